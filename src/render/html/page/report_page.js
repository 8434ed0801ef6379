import {callout, html, section, withCode} from './dom.js';
import {evidenceOf} from './evidence.js';
import {filesSection} from './files.js';
import {FindingsTable, unpackRow} from './findings.js';
import {ProfileFlames} from './flames.js';
import {hotSpotsSection} from './hot_spots.js';
import {intervalsSection} from './intervals.js';
import {nextSteps} from './next_steps.js';

/** @import {ReportData} from './types.js' */

/**
 * A small table without the columns that no row fills, or null when there are no rows.
 * @param {string} title
 * @param {string[]} headings
 * @param {string[][]} rows
 */
function plainTable(title, headings, rows) {
  if (rows.length === 0) return null;
  const used = [...headings.keys()].filter((i) => rows.some((row) => row[i] !== ''));
  /**
   * @param {'th' | 'td'} tag
   * @param {string[]} texts
   */
  const line = (tag, texts) =>
    html('tr', {}, used.map((i) => html(tag, {class: headings[i]}, [texts[i]])));
  const table = html('table', {}, [
    html('thead', {}, [line('th', headings)]),
    html('tbody', {}, rows.map((row) => line('td', row))),
  ]);
  return section(title.toLowerCase(), title, [], [html('div', {class: 'card scroller'}, [table])]);
}

/**
 * @param {ReportData} report
 * @param {HTMLElement} main
 */
export function showReport(report, main) {
  document.title = `noworse: ${report.verdict} ${report.headline}`;
  const badge = html('span', {class: `verdict ${report.verdict.toLowerCase()}`}, [report.verdict]);
  const flame = report.profiles.length > 0 ? new ProfileFlames(report.profiles) : null;
  const evidence = html('section', {id: 'evidence', class: 'card padded', 'aria-live': 'polite'});
  const rows = report.rows.map(unpackRow);
  const findings = new FindingsTable(rows, report.omitted, (row, pointed) => {
    evidence.replaceChildren(...(row === null ? [] : evidenceOf(row, report.stories)));
    flame?.blame(row);
    if (!pointed) return;
    // What a click changes may be below the screen.
    evidence.firstElementChild?.scrollIntoView({block: 'nearest'});
    flame?.reveal();
  });
  main.append(...[
    html('h1', {}, [report.verdict === '' ? null : badge, ` ${report.headline}`]),
    ...report.stories.map((story) => html('p', {class: 'story'}, withCode(story))),
    callout('Errors', 'failed', report.errors),
    callout('Take care', 'warned', report.alerts),
    callout('This change loosens its own gate', 'warned', report.policy_changes),
    report.rows.length > 0 ? findings.element : null,
    evidence,
    flame && flame.element,
    ...nextSteps(report.next_steps),
    filesSection(report.files, rows),
    intervalsSection(rows),
    hotSpotsSection(report.hot_spots),
    callout('Warnings', 'warned', report.warnings),
    callout('Notes', 'other', report.notes),
    plainTable('Rules', ['id', 'source', 'limit', 'checked', 'outcome'], report.rules),
    plainTable('Sources', ['source', 'format', 'series', 'compared with'], report.sources),
  ].filter((part) => part !== null));
  findings.refresh();
}
