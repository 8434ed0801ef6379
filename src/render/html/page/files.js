import {html, section, showFew} from './dom.js';
import {counted} from './numbers.js';
import {listingHint, listingIn, listingTable, listingsOf} from './source.js';

/** @import {Row} from './findings.js' */
/** @import {Listing} from './source.js' */
/** @import {ReportData} from './types.js' */

/**
 * A file's figures, which open to its lines if it has any.
 * @param {Listing} listing
 * @param {string[]} figures
 */
function fileItem(listing, figures) {
  const {file, places, lines} = listing;
  const facts = places.size > 0 ? [counted(places.size, 'place'), ...figures] : figures;
  const title = [html('code', {}, [file]), ' ', html('span', {class: 'hint'}, [facts.join('; ')])];
  if (places.size === 0) return html('div', {class: 'file'}, title);
  const fold = html('details', {class: 'file'}, [html('summary', {}, title)]);
  fold.addEventListener('click', () =>
    fold.append(listingTable(listing), listingHint([...lines.values()]) ?? ''), {once: true});
  return fold;
}

/**
 * Coverage and a linter's findings by file, those with the most places first, or null when there
 * are none.
 * @param {ReportData['files']} files
 * @param {Row[]} rows
 */
export function filesSection(files, rows) {
  const listings = listingsOf(rows.flatMap(({evidence}) =>
    (evidence?.trace?.locations.length ? [evidence.trace] : [])));
  for (const {file} of files) listingIn(listings, file);
  if (listings.size === 0) return null;
  const figures = new Map(files.map((each) => [each.file, each.figures]));
  const ranked = [...listings.values()].sort((a, b) => b.places.size - a.places.size);
  const list = html('div');
  const more =
    showFew(list, ranked, (each) => fileItem(each, figures.get(each.file) ?? []), 20, 'file');
  return section('files', 'Coverage and findings by file', [], [
    html('div', {class: 'card padded'}, [list, more]),
  ]);
}
