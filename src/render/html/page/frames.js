// A differential call tree, and where its frames go in a flame graph. Nothing here recurses, since
// stacks may be very deep.

/** @import {Amounts, TreeFrame} from './types.js' */

/**
 * @typedef {object} Frame
 * @property {string} name
 * @property {string} label The name as people write it.
 * @property {number} baseline
 * @property {number} value
 * @property {number} depth
 * @property {Frame | null} parent
 * @property {Frame[]} children
 */

/** @typedef {{frame: Frame, left: number, width: number}} Placed In parts of the whole width. */

/**
 * The frames, callers first, under one root that stands for the whole profile.
 * @param {TreeFrame[]} tree
 * @param {Amounts} whole
 */
export function framesOf(tree, whole) {
  /** @type {Frame[]} */
  const frames = [{name: 'all', label: 'all', ...whole, depth: 0, parent: null, children: []}];
  const callers = [frames[0]];
  for (const {name, label, depth, baseline, value} of tree) {
    callers.length = Math.min(callers.length, depth + 1);
    const parent = callers[callers.length - 1];
    const frame = {name, label, baseline, value, depth: callers.length, parent, children: []};
    parent.children.push(frame);
    callers.push(frame);
    frames.push(frame);
  }
  return frames;
}

/**
 * The frame and its callers, innermost first.
 * @param {Frame} frame
 */
export function stackOf(frame) {
  const stack = [frame];
  for (let caller = frame.parent; caller !== null; caller = caller.parent) stack.push(caller);
  return stack;
}

/**
 * Spreads `zoomed` over the whole width, and leaves out what would be too thin to see.
 * @param {Frame} zoomed
 * @param {'baseline' | 'value'} side
 * @param {Set<Frame>} lit Placed however thin, with their callers.
 */
export function placeFrames(zoomed, side, lit) {
  const thinnest = 0.001;
  const kept = new Set(lit);
  for (const {parent} of kept) if (parent !== null) kept.add(parent);
  /** @type {Placed[]} */
  const placed = stackOf(zoomed).reverse().map((frame) => ({frame, left: 0, width: 1}));
  for (let next = placed.length - 1; next < placed.length; next++) {
    const {frame, width} = placed[next];
    let {left} = placed[next];
    // In a tree pieced together from a report's graphs, callees can add up to more than the caller.
    const whole = Math.max(frame[side], frame.children.reduce((sum, f) => sum + f[side], 0));
    for (const child of frame.children) {
      const part = whole > 0 ? (width * child[side]) / whole : 0;
      if (part >= thinnest || kept.has(child)) placed.push({frame: child, left, width: part});
      left += part;
    }
  }
  return placed;
}

/**
 * The frame at the end of `path`: the one with most of that path above it, and then the largest
 * change in the direction `sign`.
 * @param {Frame[]} frames
 * @param {string[]} path
 * @param {number} sign
 */
export function frameAt(frames, path, sign) {
  const inward = path.toReversed();
  const candidates = frames.slice(1).filter(({name}) => name === inward[0]).map((frame) => {
    const stack = stackOf(frame);
    const agreeing = stack.findIndex(({name, parent}, i) => parent === null || name !== inward[i]);
    return {frame, agreeing, exact: agreeing === stack.length - 1};
  });
  candidates.sort((a, b) => b.agreeing - a.agreeing ||
    (path.length > 1 ? +b.exact - +a.exact : 0) ||
    sign * ((b.frame.value - b.frame.baseline) - (a.frame.value - a.frame.baseline)));
  return candidates.at(0)?.frame;
}

/**
 * Whether a function's whole name holds `query`, or its shortened one, with or without the "<…>".
 * @param {{name: string, label: string}} symbol
 * @param {string} query In lower case.
 */
export function isNamedBy({name, label}, query) {
  const sought = query.replaceAll('...', '…');
  return [name, label, label.replaceAll('<…>', '')].some((text) =>
    text.toLowerCase().includes(sought));
}

/**
 * The frames summed by function, the largest first. A frame under one of its own name is already
 * counted there.
 * @param {Frame[]} frames
 */
export function functionsOf(frames) {
  /** @type {Map<string, TreeFrame>} */
  const sums = new Map();
  for (const frame of frames) {
    const {name, label} = frame;
    let caller = frame.parent;
    while (caller !== null && caller.name !== name) caller = caller.parent;
    if (caller?.parent) continue;
    const sum = sums.get(name) ?? {name, label, depth: 0, baseline: 0, value: 0};
    sum.baseline += frame.baseline;
    sum.value += frame.value;
    sums.set(name, sum);
  }
  return [...sums.values()].sort((a, b) => b.value - a.value);
}
