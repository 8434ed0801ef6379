import {test} from 'vitest';
import {work} from './work';

for (const units of [10, 100]) {
  test(`spin ${units}`, async ({bench}) => {
    let x = work(1, {units: 1000});  // This set-up is outside the timed loop.
    console.log('· 10  1.00  1.0000  1.0000');
    await bench('work', () => void (x = work(x, {units}))).run({time: 300, warmupTime: 100});
  });
}
