import {html, showFew} from './dom.js';
import {amountText, gainText} from './numbers.js';

/** @import {Cause} from './types.js' */

/** @param {Cause} cause */
function causePlace({name, file, line, changed}) {
  if (!file || (file === name && !line)) return null;
  return html('span', {class: 'hint'}, [file, line ? `:${line}` : '', changed ? ', changed' : '']);
}

/** @param {Cause} cause */
function causeAmounts({counts, baseline, value}) {
  if (value === null || counts === '') return null;
  return html('span', {class: 'amounts'}, [
    `${amountText(baseline ?? 0)} → ${amountText(value)} ${counts} `,
    html('b', {}, [gainText(value - (baseline ?? 0))]),
  ]);
}

/** @param {string} line */
function patchLine(line) {
  if (line.startsWith('+')) return html('ins', {}, [line]);
  return html(line.startsWith('-') ? 'del' : 'span', {}, [line]);
}

/**
 * @param {Cause} cause
 * @param {boolean} quoted
 */
function causeItem(cause, quoted) {
  const {name, label, share, via, via_label: viaLabel, text, patch} = cause;
  const width = Math.max(0, Math.min(share ?? 0, 100));
  return html('li', {}, [
    html('span', {class: 'function'}, [
      html('code', {title: name}, [label]), ' ', causePlace(cause),
      via && html('span', {class: 'hint via', title: via}, [`mostly in ${viaLabel}`]),
    ]),
    causeAmounts(cause),
    share === null ? null : html('span', {class: 'share'}, [
      html('i', {style: `--part: ${width}%`}), `${Math.round(share)}% of the increase`,
    ]),
    quoted && text ? html('samp', {}, [text]) : null,
    patch.length === 0 ? null : html('samp', {class: 'patch'}, patch.map(patchLine)),
  ]);
}

/**
 * The functions or parts that grew, or null when there are none.
 * @param {Cause[]} causes Largest first.
 * @param {boolean} quoted Whether each has its source line with it.
 */
export function causesView(causes, quoted) {
  if (causes.length === 0) return null;
  const list = html('ul');
  const more = showFew(list, causes, (cause) => causeItem(cause, quoted), 3, 'cause');
  return html('div', {class: 'causes'}, [html('h4', {}, ['Causes']), list, more]);
}
