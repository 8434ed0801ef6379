import {html} from './dom.js';
import {showHistory} from './history_page.js';
import {showReport} from './report_page.js';

/** @import {HistoryData, ReportData} from './types.js' */

// By then every module has been evaluated, in whatever order they were joined.
document.addEventListener('DOMContentLoaded', () => {
  /** @type {ReportData | HistoryData} */
  const data = JSON.parse(document.getElementById('data')?.textContent ?? '');
  const main = html('main');
  document.addEventListener('touchmove', () => document.getElementById('tooltip')?.remove());
  document.body.prepend(main);
  if (data.kind === 'history') {
    showHistory(data, main);
  } else {
    showReport(data, main);
  }
});
