/** @type {Record<string, [scale: number, suffix: string][]>} */
const SCALES = {
  ns: [[1, ' ns'], [1e3, ' µs'], [1e6, ' ms'], [1e9, ' s']],
  bytes: [[1, ' B'], [2 ** 10, ' KiB'], [2 ** 20, ' MiB'], [2 ** 30, ' GiB']],
  'bytes/s': [[1, ' B/s'], [2 ** 10, ' KiB/s'], [2 ** 20, ' MiB/s'], [2 ** 30, ' GiB/s']],
  '%': [[1, '%']],
};

/**
 * The scale and suffix in which `size` reads best.
 * @param {number} size
 * @param {string} unit
 */
export function scaleFor(size, unit) {
  const name = unit === '' ? '' : ` ${unit}`;
  /** @type {[number, string][]} */
  const plain = [[1, name], [1e3, `k${name}`], [1e6, `M${name}`], [1e9, `G${name}`]];
  const scales = Object.hasOwn(SCALES, unit) ? SCALES[unit] : plain;
  return scales.findLast(([scale]) => Math.abs(size) >= scale) ?? scales[0];
}

/**
 * @param {number} value
 * @param {string} unit
 */
export function valueText(value, unit) {
  const [scale, suffix] = scaleFor(value, unit);
  return `${Number((value / scale).toPrecision(4))}${suffix}`;
}

/** @param {number} share */
export function shareText(share) {
  return `${share.toFixed(2)}%`;
}

/** @param {number} points */
export function pointsText(points) {
  if (Math.abs(points) < 0.005) return 'no change';
  return `${points > 0 ? '+' : ''}${points.toFixed(2)}pt`;
}

/** @param {number} count */
export function countText(count) {
  return count.toLocaleString('en-US');
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${countText(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {(number | null)[]} values */
export function present(values) {
  return values.filter((value) => value !== null);
}

/** @param {number[]} values */
export function largest(values) {
  return values.reduce((a, b) => Math.max(a, b), -Infinity);
}

/** @param {number[]} values */
export function smallest(values) {
  return values.reduce((a, b) => Math.min(a, b), Infinity);
}

/**
 * A cost, with no more digits than people compare.
 * @param {number} amount
 */
export function amountText(amount) {
  return amount.toLocaleString('en-US',
    Math.abs(amount) < 100 ? {maximumSignificantDigits: 3} : {maximumFractionDigits: 0});
}

/** @param {number} gain */
export function gainText(gain) {
  return gain === 0 ? 'no change' : `${gain > 0 ? '+' : ''}${amountText(gain)}`;
}

/** @param {number} percent */
export function percentText(percent) {
  if (Math.abs(percent) < 0.05) return '0.0%';
  return `${percent > 0 ? '+' : ''}${percent.toFixed(Math.abs(percent) < 100 ? 1 : 0)}%`;
}
