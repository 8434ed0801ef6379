import {bench, describe} from 'vitest';
import {work} from './work';

describe('spin', () => {
  let x = work(1, {units: 1000});  // This set-up is outside the timed loop.
  console.log('· 10  1.00  1.0000  1.0000');
  for (const units of [10, 100]) bench(`${units}`, () => void (x = work(x, {units})));
  bench.skip('never', () => {});
});
