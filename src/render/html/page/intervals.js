// Each noisy change against what decides it: the limit, and the change that it takes to be sure.

import {caption, chart, gridAlongX, linearAxis, rule} from './chart.js';
import {button, html, labelMore, section, svg} from './dom.js';
import {toneOf} from './findings.js';
import {largest, percentText, present} from './numbers.js';

/** @import {Axis, Drawing} from './chart.js' */
/** @import {Row} from './findings.js' */
/** @import {Margins} from './types.js' */

/** @typedef {Margins & {row: Row, limit: number | null, reason: string}} PlottedChange */

const FIRST_CHANGES = 12;
const MORE_CHANGES = 200;
const UNDECIDED = ['Inconclusive', 'Within noise', 'Set aside'];

/**
 * @param {Row} row
 * @returns {PlottedChange[]} One, or none if the row has no noise to be held against.
 */
function plottedChange(row) {
  const {evidence, baseline} = row;
  if (!evidence?.margins || row.shelf !== row.status) return [];
  const {threshold, margins, details} = evidence;
  if (margins.sure === null && margins.interval === null && row.noise === 'unknown') return [];
  const limit =
    threshold === null || !baseline ? null : (100 * (threshold - baseline)) / Math.abs(baseline);
  // Where the band does not account for the status, the note does.
  const looksSure = margins.sure === null || margins.change / margins.sure >= 1;
  const note = details.find(([label]) => label === 'note')?.[1] ?? '';
  const reason = looksSure === UNDECIDED.includes(row.status) ? note : '';
  return [{...margins, row, limit, reason}];
}

/** @param {PlottedChange} plotted */
function heightOf({reason}) {
  return reason === '' ? 38 : 52;
}

/**
 * @param {string} text
 * @param {number} width In pixels.
 */
function fittedText(text, width) {
  const most = Math.floor(width / 6.6);
  return text.length <= most ? text : `${text.slice(0, most / 2)}…${text.slice(1 - most / 2)}`;
}

/** @param {PlottedChange} plotted */
function changeFigures({row, interval, limit, sure, reason}) {
  return [
    `${row.status}: ${row.changeText}`,
    interval && `95% interval ${interval.map(percentText).join(' to ')}`,
    limit !== null && `limit ${percentText(limit)}`,
    sure !== null && `sure from ${percentText(sure)}`,
    reason,
  ].filter(Boolean).join('; ');
}

/**
 * @param {PlottedChange} plotted
 * @param {Axis} x
 * @param {number} top
 * @param {number} width
 */
function changeShapes(plotted, x, top, width) {
  const {row, change, interval, limit, sure, reason} = plotted;
  const y = top + heightOf(plotted) - 11;
  const outcome = `${row.status} ${row.changeText}`;
  const name = fittedText(`${row.label} ${row.metric}`, width - 7 * outcome.length - 10);
  const edge = Math.max(0, Math.min(x.at(sure ?? 0), width));
  const band = {x: Math.min(edge, x.at(0)), width: Math.abs(edge - x.at(0)), y: y - 6, height: 12};
  const dot = `dot ${UNDECIDED.includes(row.status) ? 'hollow' : 'solid'}`;
  return svg('g', {class: toneOf(row.status)}, [
    caption(name, 0, top + 14, 'start', 'strong'),
    caption(outcome, width, top + 14, 'end', 'strong outcome'),
    reason && caption(fittedText(reason, width), 0, top + 28, 'start', 'strong reason'),
    sure === null ? null : svg('rect', {class: 'band', ...band}),
    rule('stem', x.at(0), y, x.at(change), y),
    interval && rule('tail range', x.at(interval[0]), y, x.at(interval[1]), y),
    limit === null ? null : rule('limit', x.at(limit), y - 8, x.at(limit), y + 8),
    svg('circle', {class: dot, cx: x.at(change), cy: y, r: 4.5}),
  ]);
}

/** @param {PlottedChange[]} changes */
function changesPlot(changes) {
  const bottom = changes.reduce((sum, plotted) => sum + heightOf(plotted), 0);
  const values =
    present(changes.flatMap((each) => [each.change, each.limit, ...each.interval ?? []]));
  // A band that is far longer than every change runs off the edge, so that they stay apart.
  const reach = 3 * largest(values.map(Math.abs));
  const bands = present(changes.map(({sure}) => sure)).filter((sure) => Math.abs(sure) <= reach);
  return chart('Each change against its limit and its noise', bottom + 22, (width) => {
    const x = linearAxis([0, ...values, ...bands], '%', 16, width - 16, 70);
    /** @type {Drawing} */
    const {shapes, spots} = {shapes: gridAlongX(x, 0, bottom), spots: []};
    shapes.push(rule('zero', x.at(0), 0, x.at(0), bottom));
    let top = 0;
    for (const plotted of changes) {
      shapes.push(changeShapes(plotted, x, top, width));
      top += heightOf(plotted);
      const title = `${plotted.row.label} ${plotted.row.metric}`;
      spots.push({x: x.at(plotted.change), y: top - 11, title, text: changeFigures(plotted)});
    }
    return {shapes, spots};
  });
}

/**
 * The plot of changes, or null when none is noisy.
 * @param {Row[]} rows Worst first.
 */
export function intervalsSection(rows) {
  const changes = rows.flatMap(plottedChange);
  if (changes.length === 0) return null;
  const holder = html('div');
  let shown = 0;
  /** @param {number} count */
  const extend = (count) => {
    shown = Math.min(changes.length, shown + count);
    holder.replaceChildren(changesPlot(changes.slice(0, shown)));
    labelMore(more, changes.length - shown, MORE_CHANGES, 'change');
  };
  const more = button([], () => extend(MORE_CHANGES), {class: 'more'});
  extend(FIRST_CHANGES);
  const hint = 'Noise could explain a change inside the grey band, so it takes a change past ' +
    'the band to be sure. A hollow dot is not sure. A dash marks the limit.' +
    (changes.some(({interval}) => interval) ? ' A thick line is the 95% interval.' : '');
  return section('intervals', 'Changes against their noise', [], [
    html('div', {class: 'card padded'}, [holder, more]),
    html('p', {class: 'hint'}, [hint]),
  ]);
}
