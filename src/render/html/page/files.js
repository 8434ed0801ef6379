import {html, section} from './dom.js';

/** @import {ReportData} from './types.js' */

/**
 * Coverage and a linter's findings by file, or null when there are none.
 * @param {ReportData['files']} files
 */
export function filesSection(files) {
  if (files.length === 0) return null;
  const items = files.map(({file, lines}) => html('li', {}, [
    html('code', {}, [file]),
    html('ul', {}, lines.map((line) => html('li', {}, [line]))),
  ]));
  return section('files', 'Coverage and findings by file', [], [
    html('ul', {class: 'card padded scroller', tabindex: 0}, items),
  ]);
}
