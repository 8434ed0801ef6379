import {callout, html, withCode} from './dom.js';

const WAIVER = /--waive|`waivers`/;

/**
 * Flags and items of YAML become a block, with a line for each flag. A copy of it is one line.
 * @param {string | HTMLElement} piece
 */
function spreadOut(piece) {
  if (typeof piece === 'string' || !piece.textContent?.startsWith('-')) return piece;
  const flags = piece.textContent.split(/(?<= )(?=--(?:waive|reason) )/);
  return html('code', {class: 'block'}, flags.map((flag) => html('span', {}, [flag])));
}

/**
 * What to do next. The ways to waive a failure are folded, since the fix comes first.
 * @param {string[]} steps
 */
export function nextSteps(steps) {
  const waivers = steps.filter((step) => WAIVER.test(step));
  return [
    callout('Next', 'other', steps.filter((step) => !WAIVER.test(step))),
    waivers.length === 0 ? null : html('details', {id: 'waivers'}, [
      html('summary', {}, ['Let it in without a fix']),
      html('ul', {}, waivers.map((step) => html('li', {}, withCode(step).map(spreadOut)))),
    ]),
  ];
}
