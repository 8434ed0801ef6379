import {button, html, searchBox, section} from './dom.js';
import {frameAt, framesOf, placeFrames, searchFrames, stackOf} from './frames.js';
import {countText, largest, pointsText, shareText} from './numbers.js';
import {hideTooltip, showTooltip} from './tooltip.js';

/** @import {Frame, Placed} from './frames.js' */
/** @import {Evidence, Profile} from './types.js' */

const FRAME_HEIGHT = 20;

/** @param {{baseline: number, value: number}} shares */
function sharesText({baseline, value}) {
  return `${shareText(baseline)} → ${shareText(value)} (${pointsText(value - baseline)})`;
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
  /** @type {Set<Frame>} A blamed path, or what a search found. */
  #lit = new Set();
  /** @type {Map<Frame, HTMLElement>} */
  #drawn = new Map();
  /** @type {'baseline' | 'value'} */
  #side = 'value';
  #fullColour = 1;
  #canvas = html('div', {class: 'frames'});
  #box = html('div', {class: 'card scroller'}, [this.#canvas]);
  #chooser = html('select', {'aria-label': 'Profile'});
  #status = html('span', {role: 'status'});
  #legend = html('span', {class: 'legend'});
  #search = searchBox('Search frames', (query) => this.#find(query));

  /** @param {Profile[]} profiles At least one. */
  constructor(profiles) {
    this.#profiles = profiles;
    this.#chooser.append(...profiles.map((profile) => html('option', {}, [profileName(profile)])));
    this.#chooser.hidden = profiles.length === 1;
    this.#chooser.addEventListener('change', () => this.#show(this.#chooser.selectedIndex));
    const sides = html('select', {'aria-label': 'Widths'}, [
      html('option', {}, ['Widths: new']),
      html('option', {}, ['Widths: baseline']),
    ]);
    sides.addEventListener('change', () => {
      this.#side = sides.selectedIndex === 0 ? 'value' : 'baseline';
      this.#draw();
    });
    this.#canvas.addEventListener('pointerleave', hideTooltip);
    this.#canvas.addEventListener('focusout', hideTooltip);
    const reset = button(['Reset'], () => this.#show(this.#chooser.selectedIndex));
    this.element = section('flame', 'Flame graph', [this.#chooser, sides, reset, this.#search], [
      this.#box,
      html('p', {class: 'hint spread'}, [this.#status, this.#legend]),
    ]);
    this.#show(0);
  }

  /**
   * Lights up the finding's blamed path, or nothing if it is not about a profile.
   * @param {Evidence | undefined} evidence
   */
  blame(evidence) {
    const index = this.#profiles.findIndex(({source, testbed, group}) =>
      source === evidence?.source && testbed === evidence.testbed && group === evidence.group);
    this.#show(index < 0 ? this.#chooser.selectedIndex : index);
    if (index < 0 || evidence === undefined) return;
    const end = frameAt(this.#frames, evidence.path) ?? frameAt(this.#frames, [evidence.name]);
    if (end === undefined) return;
    this.#lit = new Set(stackOf(end));
    this.#status.textContent = `The path to ${end.name}: ${sharesText(end)}`;
    this.#draw();
    this.#box.scrollTop = (end.depth + 4) * FRAME_HEIGHT - this.#box.clientHeight;
  }

  /** @param {number} index */
  #show(index) {
    const profile = this.#profiles[index];
    this.#chooser.selectedIndex = index;
    this.#frames = framesOf(profile.tree);
    this.#zoomed = undefined;
    const changes = this.#frames.map(({baseline, value}) => Math.abs(value - baseline));
    this.#fullColour = Math.max(1, largest(changes));
    this.#legend.replaceChildren(
      pointsText(-this.#fullColour), html('i'), pointsText(this.#fullColour));
    this.#search.value = '';
    this.#find('');
  }

  /** @param {string} query */
  #find(query) {
    if (query === '') {
      const {sampling} = this.#profiles[this.#chooser.selectedIndex];
      this.#lit = new Set();
      this.#status.textContent = `${sampling}${sampling && '. '}Click a frame to zoom.`;
    } else {
      const found = searchFrames(this.#frames, query);
      this.#lit = found.frames;
      this.#status.textContent = `Matching frames: ${countText(found.frames.size)}` +
        (found.frames.size > 0 ? `, ${sharesText(found)}` : '');
    }
    this.#draw();
  }

  #draw() {
    const zoomed = this.#zoomed ?? this.#frames[0];
    const placed = placeFrames(zoomed, this.#side, this.#lit);
    this.#drawn = new Map(placed.map((place) => [place.frame, this.#frameButton(place, zoomed)]));
    this.#canvas.replaceChildren();
    for (const node of this.#drawn.values()) this.#canvas.append(node);
    this.#canvas.classList.toggle('dimmed', this.#lit.size > 0);
    const depth = largest(placed.map(({frame}) => frame.depth));
    this.#canvas.style.height = `${(depth + 1) * FRAME_HEIGHT}px`;
  }

  /**
   * @param {Placed} place
   * @param {Frame} zoomed
   */
  #frameButton({frame, left, width}, zoomed) {
    const change = frame.value - frame.baseline;
    const strength = Math.abs(change) / this.#fullColour;
    const label = strength >= 0.2 ? html('b', {}, [` ${pointsText(change)}`]) : null;
    const node = button(width > 0.015 ? [frame.name, label] : [], () => this.#zoom(frame), {
      class: `frame ${change > 0 ? 'gained' : 'lost'}`,
      style: `left: ${100 * left}%; width: ${100 * width}%; top: ${frame.depth * FRAME_HEIGHT}px;` +
        `--strength: ${100 * strength}%`,
      tabindex: frame === zoomed ? 0 : -1,
      'aria-label': `${frame.name}, ${sharesText(frame)}`,
    });
    node.classList.toggle('lit', this.#lit.has(frame));
    node.classList.toggle('caller', frame.depth < zoomed.depth);
    node.addEventListener('pointermove', (at) => showTooltip(at, frame.name, sharesText(frame)));
    node.addEventListener('keydown', (event) => this.#move(event, frame));
    return node;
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
    showTooltip({x: left, y: bottom}, to.name, sharesText(to));
  }
}
