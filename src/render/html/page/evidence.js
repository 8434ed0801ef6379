import {causesView} from './causes.js';
import {html, withCode} from './dom.js';
import {benchmarkFlame} from './flames.js';
import {present} from './numbers.js';
import {historyPlot, samplesPlot} from './plots.js';
import {sourceView} from './source.js';

/** @import {Row} from './findings.js' */
/** @import {Evidence, Trace} from './types.js' */

/**
 * @param {string} title
 * @param {HTMLElement | null} plot
 */
function titledPlot(title, plot) {
  return plot && html('figure', {}, [html('figcaption', {}, [title]), plot]);
}

/**
 * @param {Row} row
 * @param {Evidence} evidence
 */
function plotsOf(row, {baseline_samples: before, samples, history, threshold, unit}) {
  const plots = [];
  // One share a side has no spread to show, and the flame graph says more.
  if (present([...before, ...samples]).length > (unit === '%' ? 2 : 0)) {
    plots.push(titledPlot('Samples', samplesPlot([
      {name: 'baseline', centre: row.baseline, samples: present(before)},
      {name: 'new', centre: row.value, samples: present(samples)},
    ], threshold, unit)));
  }
  if (history.length > 1) {
    plots.push(titledPlot('History', historyPlot(history, unit, row.value, threshold)));
  }
  return plots;
}

// What to do comes before the lines and pictures, and the rest of the details after them.
const LEADING_DETAILS = ['fix', 'try', 'advice', 'note'];

/** @param {Evidence['details']} details */
function detailList(details) {
  return details.length === 0 ? null : html('dl', {}, details.flatMap(([label, text]) => [
    html('dt', {}, [label]),
    html('dd', {}, LEADING_DETAILS.includes(label) ? withCode(text) : [text]),
  ]));
}

/** @param {Trace} trace */
function traceViews(trace) {
  const {causes, excerpts, tree} = trace;
  return [
    causesView(causes, excerpts.length === 0),
    sourceView(trace),
    tree.length === 0 ? null : benchmarkFlame(trace),
  ];
}

/**
 * All that is known of one finding.
 * @param {Row} row
 * @param {string[]} told The stories that the page starts with.
 * @returns {HTMLElement[]}
 */
export function evidenceOf(row, told) {
  const title = html('h3', {}, [html('code', {}, [row.label]), ` ${row.metric}`]);
  if (row.evidence === undefined) {
    const values = [row.baselineText, row.valueText].filter(Boolean).join(' → ');
    return [title, html('p', {}, [`${values} (${row.changeText})`])];
  }
  const {message, story, details, trace} = row.evidence;
  return [
    title,
    story && !told.includes(story) ? html('p', {}, withCode(story)) : null,
    html('p', {}, [message]),
    detailList(LEADING_DETAILS.flatMap((lead) => details.filter(([label]) => label === lead))),
    ...trace ? traceViews(trace) : [],
    detailList(details.filter(([label]) => !LEADING_DETAILS.includes(label))),
    html('div', {class: 'plots'}, plotsOf(row, row.evidence)),
  ].filter((part) => part !== null);
}
