// Source lines, with their costs on each side and the messages of coverage and linters.

import {button, html, labelMore, showFew} from './dom.js';
import {amountText, counted, gainText, largest} from './numbers.js';

/** @import {Place, SourceLine, Trace} from './types.js' */

/**
 * @typedef {object} Listing What there is to show of one file.
 * @property {string} file
 * @property {Map<number, SourceLine>} lines
 * @property {Map<string, Place>} places
 */

/**
 * @typedef {{line: SourceLine, marked: boolean} | {place: Place} | {gap: true}} ListingRow
 */

/**
 * @param {Map<string, Listing>} listings
 * @param {string} file
 */
export function listingIn(listings, file) {
  const listing = listings.get(file) ?? {file, lines: new Map(), places: new Map()};
  listings.set(file, listing);
  return listing;
}

/**
 * The lines and places of the traces by file. A place that several rules name is there once.
 * @param {Trace[]} traces
 */
export function listingsOf(traces) {
  /** @type {Map<string, Listing>} */
  const listings = new Map();
  for (const {excerpts, locations} of traces) {
    for (const {file, lines} of excerpts) {
      for (const line of lines) listingIn(listings, file).lines.set(line.line, line);
    }
    /** @type {Map<string, number>} */
    const repeats = new Map();
    for (const place of locations) {
      const key = JSON.stringify(place);
      repeats.set(key, (repeats.get(key) ?? 0) + 1);
      listingIn(listings, place.file).places.set(`${key}${repeats.get(key)}`, place);
    }
  }
  return listings;
}

/** @param {Place} place */
function endOf({line, last_line: last}) {
  return Math.max(line ?? 0, last ?? 0);
}

/**
 * The lines in order, each place under its last line, and a gap where lines are left out.
 * @param {Listing} listing
 */
function listingRows({lines, places}) {
  const byEnd = [...places.values()].sort((a, b) => endOf(a) - endOf(b));
  const byStart = byEnd.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0));
  /** @type {ListingRow[]} */
  const rows = [];
  let [ended, started, markedUpTo, previous] = [0, 0, 0, Infinity];
  for (const line of [...lines.values()].sort((a, b) => a.line - b.line)) {
    while (ended < byEnd.length && endOf(byEnd[ended]) < line.line) {
      rows.push({place: byEnd[ended++]});
    }
    while (started < byStart.length && (byStart[started].line ?? 0) <= line.line) {
      markedUpTo = Math.max(markedUpTo, endOf(byStart[started++]));
    }
    if (line.line > previous + 1) rows.push({gap: true});
    rows.push({line, marked: line.line <= markedUpTo});
    previous = line.line;
  }
  return rows.concat(byEnd.slice(ended).map((place) => ({place})));
}

/** @param {SourceLine} line */
function gainOf({baseline, value}) {
  return (value ?? 0) - (baseline ?? 0);
}

/** @param {SourceLine} line */
function hasCost({baseline, value}) {
  return baseline !== null || value !== null;
}

/** @param {SourceLine} line */
function costCells(line) {
  const gain = gainOf(line);
  return [
    html('td', {class: 'baseline'}, [line.baseline === null ? null : amountText(line.baseline)]),
    html('td', {class: 'new'}, [line.value === null ? null : amountText(line.value)]),
    html('td', {class: 'change'}, [gain === 0 ? null : gainText(gain)]),
  ];
}

/**
 * @param {SourceLine} line
 * @param {boolean} marked Whether a place includes it.
 * @param {number | null} fullColour The gain that gets it, or null in a listing without costs.
 */
function lineRow(line, marked, fullColour) {
  const gain = gainOf(line);
  const row = html('tr', {
    class: gain < 0 ? 'lost' : 'gained',
    style: `--strength: ${fullColour ? (45 * Math.abs(gain)) / fullColour : 0}%`,
  }, [
    html('td', {class: 'number'}, [String(line.line)]),
    html('td', {class: 'touched'}, [line.changed ? '●' : null]),
    html('td', {class: 'text'}, [line.text]),
    ...fullColour === null ? [] : costCells(line),
  ]);
  row.classList.toggle('marked', marked);
  return row;
}

/**
 * @param {Place} place
 * @param {number} columns
 */
function placeRow(place, columns) {
  const end = endOf(place);
  const lines = end > (place.line ?? end) ? `lines ${place.line}–${end}: ` : `line ${end}: `;
  return html('tr', {class: 'place'}, [
    html('td', {colspan: 2}),
    html('td', {colspan: columns - 2}, [end > 0 ? lines : null, html('b', {}, [place.message])]),
  ]);
}

/**
 * @param {Listing} listing
 * @param {number} fullColour The gain of a line that gets the strongest colour.
 */
export function listingTable(listing, fullColour = 0) {
  const hasCosts = [...listing.lines.values()].some(hasCost);
  const columns = hasCosts ? 6 : 3;
  const body = html('tbody');
  const more = showFew(body, listingRows(listing), (row) => {
    if ('place' in row) return placeRow(row.place, columns);
    if ('line' in row) return lineRow(row.line, row.marked, hasCosts ? fullColour : null);
    return html('tr', {class: 'gap'}, [html('td', {colspan: columns}, ['⋮'])]);
  }, hasCosts ? 1000 : 40, 'row');
  const head = html('thead', {}, [html('tr', {}, [
    html('td', {colspan: 3}),
    ...['baseline', 'new', 'change'].map((title) => html('th', {class: title}, [title])),
  ])]);
  return html('div', {class: 'listing'}, [html('table', {}, [hasCosts ? head : null, body]), more]);
}

/**
 * A long listing of costs, cut down to the lines that changed most and two on each side of them.
 * @param {Listing} listing
 * @returns {Listing}
 */
function abridged(listing) {
  const [longestWhole, mostLines, context] = [20, 4, 2];
  const lines = [...listing.lines.values()];
  const moved = lines.filter((line) => gainOf(line) !== 0)
    .sort((a, b) => Math.abs(gainOf(b)) - Math.abs(gainOf(a))).slice(0, mostLines);
  if (lines.length <= longestWhole || moved.length === 0) return listing;
  const near =
    lines.filter(({line}) => moved.some((each) => Math.abs(each.line - line) <= context));
  return {...listing, lines: new Map(near.map((line) => [line.line, line]))};
}

/**
 * @param {Listing} listing
 * @param {number} fullColour
 */
function listingFigure(listing, fullColour) {
  const brief = abridged(listing);
  const table = listingTable(brief, fullColour);
  const more = button([], () => {
    const whole = listingTable(listing, fullColour);
    table.replaceWith(whole);
    more.hidden = true;
    whole.tabIndex = -1;
    whole.focus({preventScroll: true});
  }, {class: 'more'});
  labelMore(more, listing.lines.size - brief.lines.size, Infinity, 'line');
  const places = listing.places.size > 1 ? ` ${counted(listing.places.size, 'place')}` : null;
  return html('figure', {},
    [html('figcaption', {}, [html('code', {}, [listing.file]), places]), table, more]);
}

/**
 * What the marks and the figures of a listing mean.
 * @param {SourceLine[]} lines
 * @param {string} counts
 */
export function listingHint(lines, counts = '') {
  const parts = [
    lines.some(hasCost) && (counts === '' ? 'The figures are the cost of each line.' :
      `The figures are the ${counts} of each line in one iteration, with the calls that it makes.`),
    lines.some(({changed}) => changed) && '● marks a line that the change touched.',
  ].filter(Boolean);
  return parts.length === 0 ? null : html('p', {class: 'hint'}, [parts.join(' ')]);
}

/**
 * Every file of one finding, or null when it has no lines. That of the largest cause comes first,
 * and then those with the largest gains.
 * @param {Trace} trace
 */
export function sourceView(trace) {
  const listings = [...listingsOf([trace]).values()];
  if (listings.length === 0) return null;
  const lines = listings.flatMap((listing) => [...listing.lines.values()]);
  const fullColour = largest(lines.map((line) => Math.abs(gainOf(line))));
  const files = html('div');
  /** @param {Listing} listing */
  const mostGained = (listing) => largest([0, ...[...listing.lines.values()].map(gainOf)]);
  /** @param {Listing} listing */
  const leads = ({file}) => Number(file === trace.causes[0]?.file);
  listings.sort((a, b) => leads(b) - leads(a) || mostGained(b) - mostGained(a));
  const more = showFew(files, listings, (each) => listingFigure(each, fullColour), 3, 'file');
  return html('div', {class: 'source'}, [files, more, listingHint(lines, trace.counts)]);
}
