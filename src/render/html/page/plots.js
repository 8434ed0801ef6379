import {caption, chart, gridAlongX, gridAlongY, linearAxis, rule} from './chart.js';
import {svg} from './dom.js';
import {present, valueText} from './numbers.js';

/** @import {Drawing} from './chart.js' */
/** @import {Point} from './types.js' */

/** @typedef {{name: 'baseline' | 'new', centre: number | null, samples: number[]}} Side */

/**
 * Each side's samples in a strip, with its centre and the limit.
 * @param {Side[]} sides
 * @param {number | null} threshold
 * @param {string} unit
 */
export function samplesPlot(sides, threshold, unit) {
  const [height, left, top, bottom] = [190, 62, 20, 168];
  const values = present([threshold, ...sides.flatMap((side) => [side.centre, ...side.samples])]);
  return chart('The samples of both sides against the limit', height, (width) => {
    const x = linearAxis(values, unit, left, width - 24, 70);
    /** @type {Drawing} */
    const {shapes, spots} = {shapes: gridAlongX(x, top, bottom), spots: []};
    sides.forEach(({name, centre, samples}, strip) => {
      const middle = top + ((strip + 0.5) * (bottom - top)) / sides.length;
      shapes.push(caption(name, 0, middle + 4, 'start'));
      if (centre !== null) {
        shapes.push(rule('centre', x.at(centre), middle - 24, x.at(centre), middle + 24));
        shapes.push(caption('median', x.at(centre) + 4, middle + 30, 'start'));
      }
      samples.forEach((sample, i) => {
        // The golden ratio spreads the dots evenly, and the same way each time.
        const y = middle + 36 * (((0.5 + i * 0.618) % 1) - 0.5);
        shapes.push(svg('circle', {class: `dot ${name}`, cx: x.at(sample), cy: y, r: 3.5}));
        spots.push({x: x.at(sample), y, title: valueText(sample, unit), text: `${name} sample`});
      });
    });
    if (threshold !== null) {
      const at = x.at(threshold);
      const anchor = at > width - 70 ? 'end' : 'middle';
      shapes.push(rule('limit', at, top - 4, at, bottom));
      shapes.push(caption(`limit ${valueText(threshold, unit)}`, at, top - 9, anchor, 'strong'));
    }
    return {shapes, spots};
  });
}

/** @param {string} label */
function shortLabel(label) {
  if (/^[0-9a-f]{40,}$/.test(label)) return label.slice(0, 10);
  return label.length > 18 ? `…${label.slice(-17)}` : label;
}

/** @param {Point} point */
function endLabel({date, label}) {
  return date?.slice(0, 10) ?? shortLabel(label);
}

/**
 * The points over time with their steps marked, and after them the value being judged, if any.
 * @param {Point[]} history
 * @param {string} unit
 * @param {number | null} value
 * @param {number | null} threshold
 */
export function historyPlot(history, unit, value = null, threshold = null) {
  const [height, top, bottom] = [170, 20, 148];
  /** @type {Point[]} */
  const points = value === null ? history : [...history, {label: 'new', value, step: false}];
  const values = present([threshold, ...points.map((point) => point.value)]);
  if (values.length === 0) return null;
  return chart('The history, with its steps', height, (width) => {
    const y = linearAxis(values, unit, bottom, top, 26);
    const left = 12 + 6.5 * Math.max(...y.ticks.map((tick) => tick.text.length), 4);
    const pitch = (width - left) / points.length;
    /** @type {Drawing} */
    const {shapes, spots} = {shapes: gridAlongY(y, left, width), spots: []};
    let line = '';
    let labelled = -Infinity;
    points.forEach((point, i) => {
      if (point.value === null) return;
      const [cx, cy] = [left + (i + 0.5) * pitch, y.at(point.value)];
      const judged = i === history.length;
      if (!judged) line += `${line === '' || point.step ? 'M' : 'L'}${cx} ${cy}`;
      if (point.step) shapes.push(rule('step', cx - pitch / 2, top - 4, cx - pitch / 2, bottom));
      if (point.step && cx - labelled > 90) {
        labelled = cx;
        const anchor = cx > width - 60 ? 'end' : 'middle';
        shapes.push(caption(shortLabel(point.label), cx - pitch / 2, top - 9, anchor, 'strong'));
      }
      const r = judged ? 5 : Math.min(3, Math.max(1, pitch / 2));
      shapes.push(svg('circle', {class: `dot ${judged ? 'new' : 'baseline'}`, cx, cy, r}));
      const text = valueText(point.value, unit) + (point.step ? ', a new level' : '');
      const title =
        [point.label, point.date?.slice(0, 10), point.subject].filter(Boolean).join(' ');
      spots.push({x: cx, y: cy, title, text});
    });
    shapes.push(svg('path', {class: 'trend', d: line}));
    shapes.push(caption(endLabel(points[0]), left, bottom + 15, 'start'));
    shapes.push(caption(endLabel(points[points.length - 1]), width, bottom + 15, 'end'));
    if (threshold !== null) {
      shapes.push(rule('limit', left, y.at(threshold), width, y.at(threshold)));
      shapes.push(caption('limit', left + 4, y.at(threshold) - 5, 'start', 'strong'));
    }
    return {shapes, spots};
  });
}
