import {button, callout, html, searchBox, section} from './dom.js';
import {countText} from './numbers.js';
import {historyPlot} from './plots.js';

/** @import {HistoryData, Point, Series, Step} from './types.js' */

const SERIES_AT_A_TIME = 24;

/**
 * @param {Step} step
 * @param {Point} point
 */
function stepItem({change, amount, commit, values, title}, {url}) {
  return html('li', {}, [
    html('b', {class: change}, [change]), ` ${amount} at `,
    url ? html('a', {href: url, rel: 'noreferrer'}, [commit]) : commit,
    `: ${values} `, html('span', {class: 'hint'}, [title]),
  ]);
}

/** @param {Series} series */
function seriesCard({label, source, metric, unit, points, steps}) {
  const starts = new Set(steps.map((step) => step.point));
  const marked = points.map((point, i) => ({...point, step: point.step || starts.has(i)}));
  return html('article', {class: 'card padded', tabindex: -1}, [
    html('h3', {}, [html('code', {}, [label]), ` ${[metric, source].filter(Boolean).join(', ')}`]),
    historyPlot(marked, unit),
    html('ul', {class: 'steps'}, steps.map((step) => stepItem(step, points[step.point]))),
  ]);
}

/**
 * @param {HistoryData} history
 * @param {HTMLElement} main
 */
export function showHistory(history, main) {
  document.title = `noworse: ${history.headline}`;
  const cards = html('div', {class: 'plots'});
  const count = html('span', {role: 'status'});
  let matching = history.series;
  const extend = () => {
    const start = cards.childElementCount;
    cards.append(...matching.slice(start, start + SERIES_AT_A_TIME).map(seriesCard));
    more.hidden = cards.childElementCount === matching.length;
    count.textContent =
      `${countText(cards.childElementCount)} of ${countText(history.series.length)} shown`;
  };
  const more = button(['Show more'], () => {
    const first = cards.childElementCount;
    extend();
    cards.querySelectorAll('article')[first].focus();
  });
  const search = searchBox('Filter by name, metric or source', (query) => {
    const words = query.split(/\s+/);
    matching = history.series.filter(({label, metric, source}) =>
      words.every((word) => `${label}\n${metric}\n${source}`.toLowerCase().includes(word)));
    cards.replaceChildren();
    extend();
  });
  const omitted = history.omitted > 0 ? `; --all adds ${countText(history.omitted)} more` : '';
  main.append(
    html('h1', {}, [history.headline]),
    callout('Warnings', 'warned', history.warnings) ?? '',
    section('series', 'Largest lasting steps first', [search], [
      cards,
      html('p', {class: 'hint'}, [count, omitted, ' ', more]),
    ]),
  );
  extend();
}
