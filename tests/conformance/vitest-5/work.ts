// The types have lines of their own, which the code that runs lacks.
interface Size {
  readonly units: number;
}

export function work(x: number, size: Size): number {
  for (let i = 0; i < 1000 * size.units; ++i) x = (Math.imul(x, 1664525) + 1013904223) | 0;
  // Planted code goes here.
  return x;
}
