import {caption, chart, gridAlongX, gridAlongY, linearAxis, rule} from './chart.js';
import {html, section, svg} from './dom.js';
import {shareText, smallest} from './numbers.js';

/** @import {Axis, Drawing, Spot} from './chart.js' */
/** @import {HotSpot} from './types.js' */

/** @param {HotSpot} spot */
function heatOf(spot) {
  return spot.total ?? spot.self;
}

/**
 * Shares span orders of magnitude, so their axis is logarithmic.
 * @param {number[]} shares
 * @param {number} from
 * @param {number} to
 * @returns {Axis}
 */
function shareAxis(shares, from, to) {
  const low = Math.min(0, Math.floor(Math.log10(Math.max(0.01, smallest(shares)))));
  /** @param {number} share */
  const at = (share) => from + (Math.max(0, Math.log10(share) - low) / (2 - low)) * (to - from);
  const ticks = [0.01, 0.1, 1, 10, 100].filter((share) => Math.round(Math.log10(share)) >= low);
  return {at, ticks: ticks.map((share) => ({at: at(share), text: `${share}%`}))};
}

/**
 * Names for the first few spots, where they would not overlap.
 * @param {Spot[]} spots
 * @param {number} width
 */
function spotNames(spots, width) {
  /** @type {{left: number, right: number, y: number}[]} */
  const taken = [];
  return spots.slice(0, 12).flatMap(({x, y, title}) => {
    const text = title.length > 28 ? `${title.slice(0, 27)}…` : title;
    const length = 6.5 * text.length;
    const left = x + 9 + length < width ? x + 9 : x - 9 - length;
    const right = left + length;
    if (taken.some((box) => Math.abs(box.y - y) < 13 && box.left < right && left < box.right)) {
      return [];
    }
    taken.push({left, right, y});
    return left > x
      ? [caption(text, left, y + 4, 'start', 'strong')]
      : [caption(text, right, y + 4, 'end', 'strong')];
  });
}

/**
 * Complexity against heat, or null when no function has both.
 * @param {HotSpot[]} hotSpots
 */
export function hotSpotsSection(hotSpots) {
  if (hotSpots.length === 0) return null;
  const [height, left, top, bottom] = [320, 44, 22, 282];
  const ranked = hotSpots.toSorted((a, b) => heatOf(b) * b.complexity - heatOf(a) * a.complexity);
  const complexities = ranked.flatMap((spot) => [spot.complexity, spot.baseline_complexity ?? 0]);
  const plot = chart('Complexity against share of the profile', height, (width) => {
    const x = shareAxis(ranked.map(heatOf), left + 12, width - 20);
    const y = linearAxis([0, ...complexities], '', bottom, top, 36);
    /** @type {Drawing} */
    const {shapes, spots} = {
      shapes: [...gridAlongX(x, top, bottom), ...gridAlongY(y, left, width - 20)],
      spots: [],
    };
    for (const spot of ranked) {
      const [cx, cy] = [x.at(heatOf(spot)), y.at(spot.complexity)];
      const before = spot.baseline_complexity ?? spot.complexity;
      const kind = spot.complexity > before ? 'new' : 'baseline';
      shapes.push(rule(`tail ${kind}`, cx, y.at(before), cx, cy));
      shapes.push(svg('circle', {class: `dot ${kind}`, cx, cy, r: 4.5}));
      const was = before === spot.complexity ? '' : `${before} → `;
      const total = spot.total === null ? '' : `, total ${shareText(spot.total)}`;
      const text = `complexity ${was}${spot.complexity}, self ${shareText(spot.self)}${total}`;
      spots.push({x: cx, y: cy, title: spot.name, text});
    }
    shapes.push(...spotNames(spots, width), caption('complexity', 0, 10, 'start'));
    shapes.push(caption('share of the profile', width - 8, height - 4, 'end'));
    return {shapes, spots};
  });
  const hint = 'Hot and complex is at the top right. A tail leads back to the baseline.';
  return section('hot-spots', 'Complexity against heat', [], [
    html('div', {class: 'card padded'}, [plot]),
    html('p', {class: 'hint'}, [hint]),
  ]);
}
