import {html, svg} from './dom.js';
import {largest, scaleFor, smallest} from './numbers.js';
import {hideTooltip, showTooltip} from './tooltip.js';

/** @typedef {{x: number, y: number, title: string, text: string}} Spot */
/** @typedef {{shapes: SVGElement[], spots: Spot[]}} Drawing */
/** @typedef {{at: (value: number) => number, ticks: {at: number, text: string}[]}} Axis */

/**
 * Maps the range of `values`, with a margin, onto the pixels `from` to `to`.
 * @param {number[]} values
 * @param {string} unit
 * @param {number} from
 * @param {number} to
 * @param {number} spacing The least pixels between ticks.
 * @returns {Axis}
 */
export function linearAxis(values, unit, from, to, spacing) {
  const [least, most] = [smallest(values), largest(values)];
  const margin = Math.max(most - least, Math.abs(most) * 0.02) * 0.1 || 1;
  const [low, high] = [least >= 0 ? Math.max(0, least - margin) : least - margin, most + margin];
  /** @param {number} value */
  const at = (value) => from + ((value - low) / (high - low)) * (to - from);
  const [scale, suffix] = scaleFor(high, unit);
  const rough = ((high - low) / scale) * Math.min(0.5, spacing / Math.abs(to - from));
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((multiple) => multiple * power >= rough) ?? 10);
  const ticks = [];
  for (let i = Math.ceil(low / scale / step); i * step * scale <= high; i++) {
    ticks.push({at: at(i * step * scale), text: `${Number((i * step).toPrecision(8))}${suffix}`});
  }
  return {at, ticks};
}

/**
 * @param {string} kind
 * @param {number} x1
 * @param {number} y1
 * @param {number} x2
 * @param {number} y2
 */
export function rule(kind, x1, y1, x2, y2) {
  return svg('line', {class: kind, x1, y1, x2, y2});
}

/**
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {'start' | 'middle' | 'end'} anchor
 * @param {string} kind
 */
export function caption(text, x, y, anchor, kind = '') {
  return svg('text', {x, y, 'text-anchor': anchor, class: kind}, [text]);
}

/**
 * @param {Axis} axis
 * @param {number} top
 * @param {number} bottom
 */
export function gridAlongX(axis, top, bottom) {
  return axis.ticks.flatMap(({at, text}) => [
    rule('grid', at, top, at, bottom),
    caption(text, at, bottom + 15, 'middle'),
  ]);
}

/**
 * @param {Axis} axis
 * @param {number} left
 * @param {number} right
 */
export function gridAlongY(axis, left, right) {
  return axis.ticks.flatMap(({at, text}) => [
    rule('grid', left, at, right, at),
    caption(text, left - 6, at + 4, 'end'),
  ]);
}

/**
 * Gives the figures of the spot nearest the pointer, or of the one that the arrow keys reach.
 * @param {SVGElement} picture
 * @param {Spot[]} spots
 */
function explainSpots(picture, spots) {
  const ring = svg('circle', {class: 'ring', r: 0});
  picture.append(ring);
  let current = -1;
  /** @param {number} index */
  const show = (index) => {
    current = Math.max(0, Math.min(index, spots.length - 1));
    const {x, y, title, text} = spots[current];
    for (const [name, value] of Object.entries({cx: x, cy: y, r: 7})) {
      ring.setAttribute(name, String(value));
    }
    const box = picture.getBoundingClientRect();
    showTooltip({x: box.x + x, y: box.y + y}, title, text, picture);
  };
  const hide = () => {
    ring.setAttribute('r', '0');
    hideTooltip(picture);
  };
  /** @param {PointerEvent} event */
  const showNearest = (event) => {
    const box = picture.getBoundingClientRect();
    const distances = spots.map(({x, y}) => Math.hypot(box.x + x - event.x, box.y + y - event.y));
    show(distances.indexOf(smallest(distances)));
  };
  picture.addEventListener('pointermove', showNearest);
  picture.addEventListener('pointerup', showNearest);
  picture.addEventListener('keydown', (event) => {
    if (event.key === 'ArrowRight') show(current + 1);
    if (event.key === 'ArrowLeft') show(current - 1);
    if (event.key === 'Escape') hide();
  });
  // A finger leaves as soon as it has tapped.
  picture.addEventListener('pointerleave', (event) => event.pointerType === 'touch' || hide());
  picture.addEventListener('blur', hide);
}

/**
 * A picture that is drawn afresh at each width, so that its text keeps its size.
 * @param {string} label
 * @param {number} height
 * @param {(width: number) => Drawing} draw
 */
export function chart(label, height, draw) {
  const holder = html('div', {class: 'chart', style: `height: ${height}px`});
  new ResizeObserver(() => {
    const width = holder.clientWidth;
    if (width === 0) return;
    const {shapes, spots} = draw(width);
    const attributes = {width, height, role: 'img', 'aria-label': label, tabindex: 0};
    const picture = svg('svg', attributes, shapes);
    if (spots.length > 0) explainSpots(picture, spots);
    holder.replaceChildren(picture);
  }).observe(holder);
  return holder;
}
