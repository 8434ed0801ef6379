import {caption, chart, gridAlongX, linearAxis, rule} from './chart.js';
import {html, section, svg} from './dom.js';
import {present} from './numbers.js';

/** @import {Drawing} from './chart.js' */
/** @import {Row} from './findings.js' */

const MOST_INTERVALS = 25;

/**
 * Each change with its range and its limit, or null when none has a range.
 * @param {Row[]} rows Worst first.
 */
export function intervalsSection(rows) {
  const ranged = rows.flatMap((row) => {
    const {evidence, change, baseline} = row;
    if (!evidence?.range || change === null || row.shelf !== row.status) return [];
    const limit =
      evidence.threshold === null || !baseline ? null : 100 * (evidence.threshold / baseline - 1);
    return [{row, change, limit, low: evidence.range[0], high: evidence.range[1]}];
  });
  if (ranged.length === 0) return null;
  const shown = ranged.slice(0, MOST_INTERVALS);
  const [pitch, top] = [34, 4];
  const bottom = top + pitch * shown.length;
  const values = present([0, ...shown.flatMap(({low, high, limit}) => [low, high, limit])]);
  const plot = chart('Each change with its interval', bottom + 22, (width) => {
    const x = linearAxis(values, '%', 16, width - 16, 70);
    /** @type {Drawing} */
    const {shapes, spots} = {shapes: gridAlongX(x, top, bottom), spots: []};
    shapes.push(rule('zero', x.at(0), top, x.at(0), bottom));
    shown.forEach(({row, change, limit, low, high}, i) => {
      const y = top + (i + 0.75) * pitch;
      const tone = row.status.toLowerCase().replace(' ', '-');
      const title = `${row.label} ${row.metric}`;
      const name = title.length * 6.5 > width ? `…${title.slice(-width / 7)}` : title;
      shapes.push(caption(name, 0, y - 11, 'start', 'strong'));
      shapes.push(rule(`tail range ${tone}`, x.at(low), y, x.at(high), y));
      shapes.push(svg('circle', {class: `dot ${tone}`, cx: x.at(change), cy: y, r: 4}));
      if (limit !== null) shapes.push(rule('limit', x.at(limit), y - 7, x.at(limit), y + 7));
      const text = `${row.changeText}, from ${low.toFixed(1)}% to ${high.toFixed(1)}%`;
      spots.push({x: x.at(change), y, title, text: text.replaceAll('-0.0%', '0.0%')});
    });
    return {shapes, spots};
  });
  const hint = 'A line is the 95% interval of a change; against stored timings, two ' +
    'deviations of their noise, of which a failure takes several. One that crosses 0 may be no ' +
    'change. A dash marks a limit that was passed.';
  const more = ranged.length > shown.length ? ` These are the first ${MOST_INTERVALS}.` : '';
  return section('intervals', 'Changes and their intervals', [], [
    html('div', {class: 'card padded'}, [plot]),
    html('p', {class: 'hint'}, [hint, more]),
  ]);
}
