import {button, chooser, html, searchBox, section} from './dom.js';
import {frameAt, framesOf, placeFrames, searchFrames, stackOf} from './frames.js';
import {countText, largest, pointsText, shareText} from './numbers.js';
import {hideTooltip, showTooltip} from './tooltip.js';

/** @import {Row} from './findings.js' */
/** @import {Frame, Placed} from './frames.js' */
/** @import {Profile} from './types.js' */

/** @param {{baseline: number, value: number}} shares */
function sharesText({baseline, value}) {
  return `${shareText(baseline)} → ${shareText(value)} (${pointsText(value - baseline)})`;
}

/** @param {Frame} frame */
function frameText(frame) {
  return `${sharesText(frame)} with its callees, on this call path alone`;
}

/** @param {Profile} profile */
function profileName({source, testbed, group}) {
  return [source, testbed, group].filter(Boolean).join(', ');
}

/** A differential flame graph, callers on top, of one profile at a time. */
export class FlameGraph {
  #profiles;
  /** @type {Frame[]} */
  #frames = [];
  /** @type {Frame | undefined} */
  #zoomed;
  /** @type {Frame | undefined} The end of the chosen finding's path. */
  #blamed;
  /** @type {ReturnType<typeof searchFrames> | undefined} While it is set, it is what is lit. */
  #found;
  /** @type {Map<Frame, HTMLElement>} */
  #drawn = new Map();
  /** @type {'baseline' | 'value'} */
  #side = 'value';
  #fullColour = 1;
  #canvas = html('div', {class: 'frames'});
  #box = html('div', {class: 'card scroller'}, [this.#canvas]);
  #chooser;
  #status = html('span', {role: 'status'});
  #legend = html('span', {class: 'legend'});
  #search = searchBox('Search frames', (query) => this.#find(query));

  /** @param {Profile[]} profiles At least one. */
  constructor(profiles) {
    this.#profiles = profiles;
    this.#chooser = chooser('Profile', profiles.map(profileName), (index) => this.#show(index));
    this.#chooser.hidden = profiles.length === 1;
    const sides = chooser('Widths', ['Widths: new', 'Widths: baseline'], (index) => {
      this.#side = index === 0 ? 'value' : 'baseline';
      this.#draw();
    });
    this.#canvas.addEventListener('pointerleave', () => hideTooltip(this.#canvas));
    this.#canvas.addEventListener('focusout', () => hideTooltip(this.#canvas));
    const reset = button(['Reset'], () => this.#reset());
    this.element = section('flame', 'Flame graph', [this.#chooser, sides, reset, this.#search], [
      this.#box,
      html('p', {class: 'hint spread'}, [this.#status, this.#legend]),
    ]);
    this.#show(0);
  }

  /**
   * Lights up the finding's blamed path, or nothing if it is not about a profile.
   * @param {Row | null} row
   * @returns Whether it lit one.
   */
  blame(row) {
    const evidence = row?.evidence;
    const index = this.#profiles.findIndex(({source, testbed, group}) =>
      source === evidence?.source && testbed === evidence.testbed && group === evidence.group);
    this.#show(index < 0 ? this.#chooser.selectedIndex : index);
    if (index < 0 || evidence === undefined) return false;
    const sign = (row?.change ?? 0) < 0 ? -1 : 1;
    this.#blamed =
      frameAt(this.#frames, evidence.path, sign) ?? frameAt(this.#frames, [evidence.name], sign);
    this.#reset();
    return this.#blamed !== undefined;
  }

  /** Scrolls the window as little as shows the end of the lit path. */
  reveal() {
    if (this.#blamed) this.#drawn.get(this.#blamed)?.scrollIntoView({block: 'nearest'});
  }

  /** @param {number} index */
  #show(index) {
    this.#chooser.selectedIndex = index;
    this.#frames = framesOf(this.#profiles[index].tree);
    this.#blamed = undefined;
    const changes = this.#frames.map(({baseline, value}) => Math.abs(value - baseline));
    this.#fullColour = Math.max(1, largest(changes));
    this.#legend.replaceChildren(
      pointsText(-this.#fullColour), html('i'), pointsText(this.#fullColour));
    this.#reset();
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
    this.#found = query === '' ? undefined : searchFrames(this.#frames, query);
    this.#zoomed = undefined;
    this.#draw();
    const matches = [...this.#found?.frames ?? []].sort((a, b) => b[this.#side] - a[this.#side]);
    const sought = this.#found ? matches.at(0) : this.#blamed;
    const node = sought && this.#drawn.get(sought);
    this.#box.scrollTop = node ? node.offsetTop - this.#box.clientHeight / 2 : 0;
  }

  #caption() {
    const zoomed = this.#zoomed;
    const zoom = zoomed?.parent ? `Zoomed to ${zoomed.label}: ${frameText(zoomed)}. ` : '';
    if (this.#found) {
      const {frames} = this.#found;
      const shown = [...frames].filter((frame) => this.#drawn.has(frame)).length;
      return `${zoom}Matching frames: ${countText(frames.size)}` +
        (shown < frames.size ? `, ${countText(shown)} of them in this zoom` : '') +
        (frames.size > 0 ? `. Together, with their callees: ${sharesText(this.#found)}` : '');
    }
    if (zoom !== '') return zoom;
    if (this.#blamed) return `The path to ${this.#blamed.label}: ${frameText(this.#blamed)}`;
    const {sampling} = this.#profiles[this.#chooser.selectedIndex];
    return `${sampling}${sampling && '. '}Click a frame to zoom.`;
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
    const label = strength >= 0.2 ? html('b', {}, [` ${pointsText(change)}`]) : null;
    const node = button(width > 0.015 ? [frame.label, label] : [], () => this.#zoom(frame), {
      class: `frame ${change > 0 ? 'gained' : 'lost'}`,
      style: `left: min(${100 * left}%, 100% - 4px); width: ${100 * width}%;` +
        `top: calc(${frame.depth} * var(--frame-height)); --strength: ${100 * strength}%`,
      tabindex: frame === zoomed ? 0 : -1,
      'aria-label': `${frame.label}, ${sharesText(frame)}`,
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
    showTooltip(at, frame.name, frameText(frame), this.#canvas);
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
