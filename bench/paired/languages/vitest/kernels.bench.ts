import {bench} from 'vitest';
import * as kernels from './kernels';

let seed = 1;
const input = Array.from({length: 1 << 15}, () => (seed = (seed * 48271) % 1073741789));
const kept = [0];
for (const [name, kernel] of Object.entries(kernels)) bench(name, () => void (kept[0] = kernel(input)));
