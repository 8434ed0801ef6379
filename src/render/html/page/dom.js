// Elements are only ever built from nodes and text, never from markup, so names stay text.

import {counted} from './numbers.js';

/** @typedef {Record<string, string | number>} Attributes */
/** @typedef {Node | string | null} Child */

/**
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  for (const child of children) if (child !== null) node.append(child);
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, children = []) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, children = []) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/**
 * @param {Child[]} children
 * @param {() => void} action
 * @param {Attributes} attributes
 */
export function button(children, action, attributes = {}) {
  const node = html('button', {type: 'button', ...attributes}, children);
  node.addEventListener('click', action);
  return node;
}

/**
 * Words a button that adds `step` of the `rest`, or hides it if none are left.
 * @param {HTMLElement} more
 * @param {number} rest
 * @param {number} step
 * @param {string} noun
 */
export function labelMore(more, rest, step, noun) {
  more.hidden = rest === 0;
  more.textContent = `Show ${rest > step ? `${step} of ` : ''}${counted(rest, `more ${noun}`)}`;
}

/**
 * Fills `holder` with the first few items, and returns a button that adds the others. Items become
 * elements only then, so that a list of any length opens at once.
 * @template T
 * @param {HTMLElement} holder
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} make
 * @param {number} few
 * @param {string} noun
 */
export function showFew(holder, items, make, few, noun) {
  const step = 20 * few;
  let shown = 0;
  /** @param {number} count */
  const extend = (count) => {
    const added = items.slice(shown, shown + count).map(make);
    holder.append(...added);
    shown += added.length;
    labelMore(more, items.length - shown, step, noun);
    return added;
  };
  const more = button([], () => {
    const [first] = extend(step);
    first.tabIndex = -1;
    first.focus({preventScroll: true});
  }, {class: 'more'});
  extend(few);
  return more;
}

// After Back, a browser would give controls their old values, and tell the page nothing.
const NOT_RESTORED = {autocomplete: 'off'};

/**
 * @param {string} label
 * @param {string[]} options
 * @param {(index: number) => void} action
 */
export function chooser(label, options, action) {
  const select = html('select', {'aria-label': label, ...NOT_RESTORED},
    options.map((text) => html('option', {}, [text])));
  select.addEventListener('change', () => action(select.selectedIndex));
  return select;
}

/**
 * @param {string} label
 * @param {(query: string) => void} action Is given the query in lower case.
 */
export function searchBox(label, action) {
  const input =
    html('input', {type: 'search', placeholder: label, 'aria-label': label, ...NOT_RESTORED});
  input.addEventListener('input', () => action(input.value.trim().toLowerCase()));
  return input;
}

/**
 * @param {string} id
 * @param {string} title
 * @param {Child[]} tools Stand beside the title.
 * @param {Child[]} children
 */
export function section(id, title, tools, children) {
  const heading = html('div', {class: 'tools'}, [html('h2', {}, [title]), ...tools]);
  return html('section', {id, 'aria-label': title}, [heading, ...children]);
}

/**
 * A sentence with its `commands` as code.
 * @param {string} text
 */
export function withCode(text) {
  return text.split(/`([^`]+)`/).map((piece, i) => (i % 2 ? html('code', {}, [piece]) : piece));
}

/**
 * A box of messages, or null when there are none.
 * @param {string} title
 * @param {string} tone
 * @param {string[]} messages
 */
export function callout(title, tone, messages) {
  if (messages.length === 0) return null;
  const items = messages.map((message) => html('li', {}, withCode(message)));
  return html('div', {class: `callout ${tone}`}, [html('h2', {}, [title]), html('ul', {}, items)]);
}
