import {button, chooser, html, searchBox, showFew} from './dom.js';
import {framesOf, functionsOf, isNamedBy, placeFrames, stackOf} from './frames.js';
import {amountText, counted, gainText, largest, pointsText, shareText} from './numbers.js';
import {hideTooltip, showTooltip} from './tooltip.js';

/** @import {Frame, Placed} from './frames.js' */
/** @import {Amounts, TreeFrame} from './types.js' */

/**
 * @typedef {object} Graph
 * @property {TreeFrame[]} tree
 * @property {TreeFrame[]} functions Empty if nothing is known beyond the tree.
 * @property {string | null} counts What the amounts count, or null if they are shares.
 * @property {string} about
 */

/**
 * @param {Graph} graph
 * @param {number} gain
 */
function gainIn({counts}, gain) {
  return counts === null ? pointsText(gain) : gainText(gain);
}

/**
 * @param {Graph} graph
 * @param {Amounts} amounts
 */
function amountsIn(graph, {baseline, value}) {
  const sides = [baseline, value].map(graph.counts === null ? shareText : amountText).join(' → ');
  return [sides, graph.counts, `(${gainIn(graph, value - baseline)})`].filter(Boolean).join(' ');
}

/**
 * @param {Graph} graph
 * @returns {Amounts}
 */
function wholeOf({tree, counts}) {
  if (counts === null) return {baseline: 100, value: 100};
  const outermost = tree.filter(({depth}) => depth === 0);
  return {
    baseline: outermost.reduce((sum, {baseline}) => sum + baseline, 0),
    value: outermost.reduce((sum, {value}) => sum + value, 0),
  };
}

/** A differential flame graph, callers on top. It is empty until show() is called. */
export class FlameGraph {
  /** @type {Graph} */
  #graph = {tree: [], functions: [], counts: null, about: ''};
  /** @type {Frame[]} */
  #frames = [];
  /** @type {Frame | undefined} */
  #zoomed;
  /** @type {Frame | undefined} The end of the chosen finding's path. */
  #blamed;
  /** @type {{frames: Set<Frame>, functions: TreeFrame[]} | undefined} It is lit while set. */
  #found;
  /** @type {Map<Frame, HTMLElement>} */
  #drawn = new Map();
  /** @type {'baseline' | 'value'} */
  #side = 'value';
  #fullColour = 1;
  #canvas = html('div', {class: 'frames'});
  #box = html('div', {class: 'card scroller'}, [this.#canvas]);
  #matches = html('div', {class: 'matches'});
  #status = html('span', {role: 'status'});
  #legend = html('span', {class: 'legend'});
  #search = searchBox('Search frames', (query) => this.#find(query));

  /** @param {HTMLElement[]} heading The title, and any controls that stand beside it. */
  constructor(heading) {
    const sides = chooser('Widths', ['Widths: new', 'Widths: baseline'], (index) => {
      this.#side = index === 0 ? 'value' : 'baseline';
      this.#draw();
    });
    this.#canvas.addEventListener('pointerleave', () => hideTooltip(this.#canvas));
    this.#canvas.addEventListener('focusout', () => hideTooltip(this.#canvas));
    const reset = button(['Reset'], () => this.#reset());
    this.element = html('div', {class: 'flame'}, [
      html('div', {class: 'tools'}, [...heading, sides, reset, this.#search]),
      this.#matches,
      this.#box,
      html('p', {class: 'hint spread'}, [this.#status, this.#legend]),
    ]);
    // The box cannot scroll until it is in the page.
    new ResizeObserver((_, observer) => {
      observer.disconnect();
      this.#scrollTo(this.#blamed);
    }).observe(this.#box);
  }

  /**
   * @param {Graph} graph
   * @param {(frames: Frame[]) => Frame | undefined} blame Picks the end of the path to light up.
   */
  show(graph, blame = () => undefined) {
    this.#graph = graph;
    this.#frames = framesOf(graph.tree, wholeOf(graph));
    this.#blamed = blame(this.#frames);
    const most = largest(this.#frames.map(({baseline, value}) => Math.abs(value - baseline)));
    this.#fullColour = graph.counts === null ? Math.max(1, most) : most || 1;
    this.#legend.replaceChildren(
      gainIn(graph, -this.#fullColour), html('i'), gainIn(graph, this.#fullColour));
    this.#reset();
  }

  /** Scrolls the window as little as shows the lit path, or its end if it is too long. */
  reveal() {
    if (this.#blamed) this.#drawn.get(this.#blamed)?.scrollIntoView({block: 'nearest'});
  }

  #reset() {
    this.#search.value = '';
    this.#find('');
  }

  /**
   * A search is over the whole profile, so it ends the zoom.
   * @param {string} query
   */
  #find(query) {
    const frames = query === '' ? [] : this.#frames.slice(1).filter((f) => isNamedBy(f, query));
    const {functions} = this.#graph;
    this.#found = query === '' ? undefined : {
      frames: new Set(frames),
      functions:
        functions.length > 0 ? functions.filter((f) => isNamedBy(f, query)) : functionsOf(frames),
    };
    this.#zoomed = undefined;
    this.#draw();
    this.#listMatches();
    frames.sort((a, b) => b[this.#side] - a[this.#side]);
    this.#scrollTo(this.#found ? frames.at(0) : this.#blamed);
  }

  /** @param {Frame | undefined} frame */
  #scrollTo(frame) {
    const node = frame && this.#drawn.get(frame);
    const beyond = node ? node.offsetTop + 3 * node.offsetHeight - this.#box.clientHeight : 0;
    this.#box.scrollTop = Math.max(0, beyond);
  }

  // The graph lacks the smallest call paths, so a sum of its frames is no function's total.
  #listMatches() {
    this.#matches.replaceChildren();
    if (!this.#found?.functions.length) return;
    const drawn = new Set([...this.#found.frames].map(({name}) => name));
    const list = html('ul');
    const more = showFew(list, this.#found.functions, (each) => html('li', {}, [
      html('code', {title: each.name}, [each.label]), ` ${amountsIn(this.#graph, each)}`,
      drawn.has(each.name) ? null : html('span', {class: 'hint'}, [' not in the graph']),
    ]), 5, 'function');
    const scope = this.#graph.functions.length > 0 ? 'on all call paths' : 'in the frames drawn';
    this.#matches.append(
      html('p', {class: 'hint'}, [`Each function with its callees, ${scope}:`]), list, more);
  }

  /** @param {Frame} frame */
  #frameText(frame) {
    return `${amountsIn(this.#graph, frame)} with its callees, on this call path alone`;
  }

  #caption() {
    const zoomed = this.#zoomed;
    const zoom = zoomed?.parent ? `Zoomed to ${zoomed.label}: ${this.#frameText(zoomed)}. ` : '';
    if (this.#found) {
      const {frames, functions} = this.#found;
      const shown = [...frames].filter((frame) => this.#drawn.has(frame)).length;
      return `${zoom}Found ${counted(functions.length, 'function')}, ` +
        `with ${counted(frames.size, 'frame')} in the graph` +
        (shown < frames.size ? ` and ${shown} in this zoom.` : '.');
    }
    if (zoom !== '') return zoom;
    if (this.#blamed) return `The path to ${this.#blamed.label}: ${this.#frameText(this.#blamed)}`;
    const {about} = this.#graph;
    return `${about}${about && '. '}Click a frame to zoom.`;
  }

  #draw() {
    const zoomed = this.#zoomed ?? this.#frames[0];
    const lit = this.#found?.frames ?? new Set(this.#blamed ? stackOf(this.#blamed) : []);
    const placed = placeFrames(zoomed, this.#side, lit);
    this.#drawn = new Map(placed.map((place) => [place.frame, this.#frameButton(place, zoomed)]));
    this.#canvas.replaceChildren();
    for (const [frame, node] of this.#drawn) {
      node.classList.toggle('lit', lit.has(frame));
      this.#canvas.append(node);
    }
    this.#canvas.classList.toggle('dimmed', lit.size > 0);
    const depth = largest(placed.map(({frame}) => frame.depth));
    this.#canvas.style.height = `calc(${depth + 1} * var(--frame-height))`;
    this.#status.textContent = this.#caption();
  }

  /**
   * @param {Placed} place
   * @param {Frame} zoomed
   */
  #frameButton({frame, left, width}, zoomed) {
    const change = frame.value - frame.baseline;
    const strength = Math.abs(change) / this.#fullColour;
    const label = strength >= 0.2 ? html('b', {}, [` ${gainIn(this.#graph, change)}`]) : null;
    const node = button(width > 0.015 ? [frame.label, label] : [], () => this.#zoom(frame), {
      class: `frame ${change > 0 ? 'gained' : 'lost'}`,
      style: `left: min(${100 * left}%, 100% - 4px); width: ${100 * width}%;` +
        `top: calc(${frame.depth} * var(--frame-height)); --strength: ${100 * strength}%`,
      tabindex: frame === zoomed ? 0 : -1,
      'aria-label': `${frame.label}, ${amountsIn(this.#graph, frame)}`,
    });
    node.classList.toggle('caller', frame.depth < zoomed.depth);
    node.addEventListener('pointermove', (at) => this.#explain(at, frame));
    node.addEventListener('keydown', (event) => this.#move(event, frame));
    return node;
  }

  /**
   * @param {{x: number, y: number}} at
   * @param {Frame} frame
   */
  #explain(at, frame) {
    showTooltip(at, frame.name, this.#frameText(frame), this.#canvas);
  }

  /** @param {Frame} frame */
  #zoom(frame) {
    this.#zoomed = frame;
    this.#draw();
    this.#drawn.get(frame)?.focus();
  }

  /**
   * @param {KeyboardEvent} event
   * @param {Frame} from
   */
  #move(event, from) {
    if (event.key === 'Escape') this.#zoom(this.#frames[0]);
    if (!event.key.startsWith('Arrow')) return;
    event.preventDefault();
    const row = [...this.#drawn.keys()].filter(({depth}) => depth === from.depth);
    const to = {
      ArrowUp: from.parent,
      ArrowDown: from.children.find((child) => this.#drawn.has(child)),
      ArrowLeft: row[row.indexOf(from) - 1],
      ArrowRight: row[row.indexOf(from) + 1],
    }[event.key];
    const node = to && this.#drawn.get(to);
    if (!to || !node) return;
    node.focus();
    const {left, bottom} = node.getBoundingClientRect();
    this.#explain({x: left, y: bottom}, to);
  }
}
