// The page's two kinds of flame graph: of a profile's shares, and of one benchmark's costs.

import {chooser, html} from './dom.js';
import {FlameGraph} from './flame.js';
import {frameAt} from './frames.js';

/** @import {Row} from './findings.js' */
/** @import {Frame} from './frames.js' */
/** @import {Profile, Trace} from './types.js' */

/**
 * One iteration of a benchmark, with the path to its largest cause lit.
 * @param {Trace} trace
 */
export function benchmarkFlame({tree, counts, causes}) {
  const flame = new FlameGraph([html('h4', {}, ['Flame graph of one iteration'])]);
  flame.show({tree, functions: [], counts, about: ''}, (frames) =>
    (causes.length > 0 ? frameAt(frames, [causes[0].name], 1) : undefined));
  return flame.element;
}

/** @param {Profile} profile */
function profileName({source, testbed, group}) {
  return [source, testbed, group].filter(Boolean).join(', ');
}

/** The section that shows one profile at a time. */
export class ProfileFlames {
  #profiles;
  #chooser;
  #flame;

  /** @param {Profile[]} profiles At least one. */
  constructor(profiles) {
    this.#profiles = profiles;
    this.#chooser = chooser('Profile', profiles.map(profileName), (index) => this.#show(index));
    this.#chooser.hidden = profiles.length === 1;
    this.#flame = new FlameGraph([html('h2', {}, ['Flame graph']), this.#chooser]);
    this.element =
      html('section', {id: 'flame', 'aria-label': 'Flame graph'}, [this.#flame.element]);
    this.#show(0);
  }

  /**
   * Lights up the finding's blamed path, or nothing if it is not about a profile.
   * @param {Row | null} row
   */
  blame(row) {
    const evidence = row?.evidence;
    const index = this.#profiles.findIndex(({source, testbed, group}) =>
      source === evidence?.source && testbed === evidence.testbed && group === evidence.group);
    if (index < 0 || evidence === undefined) return this.#show(this.#chooser.selectedIndex);
    const sign = (row?.change ?? 0) < 0 ? -1 : 1;
    this.#show(index, (frames) =>
      frameAt(frames, evidence.path, sign) ?? frameAt(frames, [evidence.name], sign));
  }

  reveal() {
    this.#flame.reveal();
  }

  /**
   * @param {number} index
   * @param {(frames: Frame[]) => Frame | undefined} [blame]
   */
  #show(index, blame) {
    this.#chooser.selectedIndex = index;
    const {tree, functions, sampling} = this.#profiles[index];
    this.#flame.show({tree, functions, counts: null, about: sampling}, blame);
  }
}
