import {button, html, searchBox, section} from './dom.js';
import {countText} from './numbers.js';

/** @import {PackedRow} from './types.js' */

/**
 * @param {PackedRow} packed
 * @param {number} rank Worst first.
 */
export function unpackRow(packed, rank) {
  const [status, folded, label, metric, baselineText, valueText, changeText, noise, limit, rule,
    baseline, value, change, evidence] = packed;
  const searched = `${label}\n${metric}\n${rule}`.toLowerCase();
  return {rank, status, shelf: folded ? FOLDED : status, label, metric, baselineText,
    valueText, changeText, noise, limit, rule, baseline, value, change, evidence, searched};
}

/** @typedef {ReturnType<typeof unpackRow>} Row */

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => string} text
 * @property {(row: Row) => string | number | null} key Null sorts last.
 * @property {boolean} [numeric] Sorts the largest first.
 */

/** @type {Column[]} */
const COLUMNS = [
  {title: 'status', text: (row) => row.shelf, key: (row) => row.rank},
  {title: 'name', text: (row) => row.label, key: (row) => row.searched},
  {title: 'metric', text: (row) => row.metric, key: (row) => row.metric},
  {title: 'baseline', text: (row) => row.baselineText, key: (row) => row.baseline, numeric: true},
  {title: 'new', text: (row) => row.valueText, key: (row) => row.value, numeric: true},
  {title: 'change', text: (row) => row.changeText, key: (row) => row.change, numeric: true},
  {title: 'noise', text: (row) => row.noise, key: (row) => parseFloat(row.noise.slice(1)) || null},
  {title: 'limit', text: (row) => row.limit, key: (row) => row.limit || null},
  {title: 'rule', text: (row) => row.rule, key: (row) => row.rule || null},
];

// Rows become elements only as they are scrolled to, this many at a time.
const ROWS_AT_A_TIME = 100;

// The shelves that start closed, beside anything that matters more.
const FOLDED = 'Same cause';
const NOISE = 'Within noise';
const SET_ASIDE = 'Set aside';
const WITHIN_LIMIT = 'Within limit';

/** @param {string} shelf */
export function toneOf(shelf) {
  return shelf.toLowerCase().replace(' ', '-');
}

/**
 * @param {Row[]} rows
 * @param {Column} column
 * @param {number} direction
 */
function sortedRows(rows, column, direction) {
  const keyed = rows.map((row) => ({row, key: column.key(row)}));
  keyed.sort((a, b) => {
    if (a.key === b.key) return a.row.rank - b.row.rank;
    if (a.key === null || b.key === null) return a.key === null ? 1 : -1;
    return a.key < b.key ? -direction : direction;
  });
  return keyed.map(({row}) => row);
}

/** The findings, in a table that sorts and filters. */
export class FindingsTable {
  /** @type {Row | null} */
  #selected = null;
  /** @type {Row[]} */
  #matching = [];
  #rows;
  #columns;
  #onSelect;
  #query = '';
  #hidden = new Set([FOLDED]);
  /** @type {Set<string>} */
  #chosen = new Set();
  /** @type {Map<string, HTMLButtonElement>} By shelf. */
  #chips = new Map();
  #head = html('tr');
  #body = html('tbody');
  #box = html('div', {class: 'card scroller'});
  #count = html('span', {role: 'status'});

  /**
   * @param {Row[]} rows
   * @param {number} omitted
   * @param {(row: Row | null, pointed: boolean) => void} onSelect
   */
  constructor(rows, omitted, onSelect) {
    this.#rows = rows;
    this.#onSelect = onSelect;
    if (rows.some((row) => row.status !== NOISE)) this.#hidden.add(NOISE);
    if (rows.some(({status}) => status !== NOISE && status !== SET_ASIDE)) {
      this.#hidden.add(SET_ASIDE);
    }
    if (rows.some((row) => row.status === 'Failed')) this.#hidden.add(WITHIN_LIMIT);
    this.#columns = COLUMNS.filter((column) => rows.some((row) => column.text(row) !== ''));
    this.#head.append(...this.#columns.map((column) => this.#heading(column)));
    this.#head.firstElementChild?.setAttribute('aria-sort', 'ascending');
    this.#box.append(html('table', {}, [html('thead', {}, [this.#head]), this.#body]));
    this.#box.addEventListener('scroll', () => {
      const {scrollHeight, scrollTop, clientHeight} = this.#box;
      if (scrollHeight - scrollTop < 2 * clientHeight) this.#extend();
    });
    this.#body.addEventListener('keydown', (event) => this.#move(event));
    const search = searchBox('Filter by name, metric or rule', (query) => {
      this.#query = query;
      this.refresh();
    });
    this.#makeChips();
    const more = omitted > 0 ? `; --all adds ${countText(omitted)} more` : '';
    this.element = section('findings', 'Findings', [...this.#chips.values(), search], [
      this.#box,
      html('p', {class: 'hint'}, [this.#count, more]),
    ]);
  }

  /** @param {Column} column */
  #heading(column) {
    const cell = html('th', {scope: 'col', class: column.title});
    cell.append(button([column.title], () => {
      const before = cell.getAttribute('aria-sort');
      const descending = before === null ? column.numeric : before === 'ascending';
      for (const other of this.#head.children) other.removeAttribute('aria-sort');
      cell.setAttribute('aria-sort', descending ? 'descending' : 'ascending');
      this.#rows = sortedRows(this.#rows, column, descending ? -1 : 1);
      this.refresh();
    }));
    return cell;
  }

  #makeChips() {
    const shelves = [...new Set(this.#rows.map((row) => row.shelf))];
    for (const shelf of shelves.sort((a, b) => +this.#hidden.has(a) - +this.#hidden.has(b))) {
      this.#chips.set(shelf, button([], () => {
        if (this.#isOpen(shelf)) this.#hidden.add(shelf);
        else this.#hidden.delete(shelf);
        this.#chosen.add(shelf);
        this.refresh();
      }, {class: `chip ${toneOf(shelf)}`}));
    }
  }

  /**
   * Whoever asks for a name means all but the shelves that they closed themselves.
   * @param {string} shelf
   */
  #isOpen(shelf) {
    return !this.#hidden.has(shelf) || (this.#query !== '' && !this.#chosen.has(shelf));
  }

  /** Fills the table, and chooses its first row if the chosen one is not in it. */
  refresh() {
    const words = this.#query.split(/\s+/);
    const named = this.#rows.filter((row) => words.every((word) => row.searched.includes(word)));
    for (const [shelf, chip] of this.#chips) {
      chip.textContent = `${shelf} ${countText(named.filter((row) => row.shelf === shelf).length)}`;
      chip.ariaPressed = String(this.#isOpen(shelf));
    }
    this.#matching = named.filter((row) => this.#isOpen(row.shelf));
    if (this.#selected === null || !this.#matching.includes(this.#selected)) {
      this.#selected = this.#matching.at(0) ?? null;
      this.#onSelect(this.#selected, false);
    }
    this.#body.replaceChildren();
    this.#box.scrollTop = 0;
    this.#extend();
    if (this.#body.rows.length > 0) this.#body.rows[0].tabIndex = 0;
    this.#count.textContent =
      `${countText(this.#matching.length)} of ${countText(this.#rows.length)} shown`;
  }

  #extend() {
    const start = this.#body.rows.length;
    for (const row of this.#matching.slice(start, start + ROWS_AT_A_TIME)) {
      const cells = this.#columns.map(({title, text}) =>
        html('td', {class: title}, [text(row) === '' ? null : html('span', {}, [text(row)])]));
      const line = html('tr', {class: toneOf(row.shelf), tabindex: -1}, cells);
      if (row === this.#selected) line.ariaCurrent = 'true';
      line.addEventListener('click', () => this.#select(row, line, true));
      this.#body.append(line);
    }
  }

  /**
   * @param {Row} row
   * @param {HTMLTableRowElement} line
   * @param {boolean} pointed Whether a click or Enter chose it, and not an arrow key.
   */
  #select(row, line, pointed) {
    for (const other of this.#body.querySelectorAll('[aria-current], [tabindex="0"]')) {
      other.removeAttribute('aria-current');
      other.setAttribute('tabindex', '-1');
    }
    line.ariaCurrent = 'true';
    line.tabIndex = 0;
    this.#selected = row;
    this.#onSelect(row, pointed);
  }

  /** @param {KeyboardEvent} event */
  #move(event) {
    const step = {ArrowDown: 1, ArrowUp: -1, Enter: 0, ' ': 0}[event.key];
    if (step === undefined || !(event.target instanceof HTMLTableRowElement)) return;
    event.preventDefault();
    const index = event.target.sectionRowIndex + step;
    if (index === this.#body.rows.length) this.#extend();
    const line = this.#body.rows[index];
    line?.focus();
    if (line) this.#select(this.#matching[index], line, step === 0);
  }
}
