import {html, withCode} from './dom.js';
import {present} from './numbers.js';
import {historyPlot, samplesPlot} from './plots.js';

/** @import {Row} from './findings.js' */
/** @import {Evidence} from './types.js' */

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

/**
 * All that is known of one finding.
 * @param {Row} row
 * @returns {HTMLElement[]}
 */
export function evidenceOf(row) {
  const title = html('h3', {}, [html('code', {}, [row.label]), ` ${row.metric}`]);
  if (row.evidence === undefined) {
    const values = [row.baselineText, row.valueText].filter(Boolean).join(' → ');
    return [title, html('p', {}, [`${values} (${row.changeText})`])];
  }
  const terms = row.evidence.details.flatMap(([label, text]) => [
    html('dt', {}, [label]),
    html('dd', {}, label === 'fix' || label === 'try' ? withCode(text) : [text]),
  ]);
  return [
    title,
    html('p', {}, [row.evidence.message]),
    html('dl', {}, terms),
    html('div', {class: 'plots'}, plotsOf(row, row.evidence)),
  ];
}
