type Numbers = readonly number[];

export function hash(input: Numbers): number {
  let value = 0;
  for (let i = 0; i < 20000; ++i) value = Math.imul(value ^ input[i], 16777619);
  return value;
}

export function sort(input: Numbers): number {
  let sum = 0;
  for (let i = 0; i < 100; ++i) sum += input.slice(64 * i, 64 * i + 64).sort((a, b) => a - b)[32];
  return sum;
}

export function table(input: Numbers): number {
  const counts = new Map<number, number>();
  for (let i = 0; i < 10000; ++i) counts.set(input[i] % 32, (counts.get(input[i] % 32) ?? 0) + 1);
  return counts.size;
}

export function search(input: Numbers): number {
  let found = 0;
  for (let i = 0; i < 2000; ++i) found += Number(/1\d*7/.test(`${input[i]}`));
  return found;
}

export function encode(input: Numbers): number {
  let length = 0;
  for (let i = 0; i < 1000; ++i) length += JSON.stringify({value: [input[i]]}).length;
  return length;
}

export function chase(input: Numbers): number {
  let at = 0;
  for (let i = 0; i < 20000; ++i) at = input[(at + i) % 4096];
  return at;
}

export function pad(input: Numbers): number {
  let length = 0;
  for (let i = 0; i < 2000; ++i) length += input[i].toString(16).padStart(12).toUpperCase().length;
  return length;
}

export function root(input: Numbers): number {
  let value = 1;
  for (let i = 0; i < 5000; ++i) value = Math.sqrt(value + input[i]);
  return value;
}
