// Run by tests/scripts/page_test.sh, which sets $NOWORSE and $CHROMIUM.
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import {mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {after, test} from 'node:test';
import {fileURLToPath, pathToFileURL} from 'node:url';
import {chromium} from 'playwright-core';

const folder = mkdtempSync(join(tmpdir(), 'noworse-page-'));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  chromiumSandbox: process.getuid() !== 0, // Chromium has none for root.
  args: [
    '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking',
    '--disable-component-update', '--disable-sync',
  ],
});
after(async () => {
  await browser.close();
  rmSync(folder, {recursive: true});
});

const sample = () =>
  JSON.parse(readFileSync(new URL('../golden/render/fail.json', import.meta.url), 'utf8'));

function noworse(...args) {
  const run = spawnSync(process.env.NOWORSE, args, {cwd: folder, maxBuffer: 2 ** 30});
  assert.ok(run.stdout.length > 0, String(run.stderr));
  return run.stdout;
}

function shell(cwd, line) {
  const run = spawnSync('sh', ['-ec', line], {cwd, maxBuffer: 2 ** 30});
  assert.equal(run.status, 0, `${line}\n${run.stderr}`);
  return run.stdout;
}

function pageOf(report) {
  writeFileSync(join(folder, 'report.json'), JSON.stringify(report));
  return noworse('report', 'report.json', '--format', 'html');
}

// Opens the page as a file, and fails if it logs an error, opens a dialog or makes a request.
async function visit(html, use, options = {}) {
  const url = pathToFileURL(join(folder, 'page.html'));
  writeFileSync(url, html);
  const page = await browser.newPage(options);
  page.setDefaultTimeout(120_000);
  const faults = [];
  page.on('console', (message) => faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('dialog', (dialog) => faults.push(dialog.message()));
  page.on('request', (request) => request.url() === url.href || faults.push(request.url()));
  await page.goto(url.href);
  assert.deepEqual(faults, []);
  await use(page);
  assert.deepEqual(faults, []);
  await page.close();
}

const names = async (page) => (await page.locator('#findings td.name').allTextContents())
  .map((label) => label.replace(/^\w+: /, ''));
const sortBy = (page, column) => page.locator(`#findings th.${column} button`).click();
const frame = (page, name) => page.locator(`.frame[aria-label^="${name},"]`);
const frameNames = (page, selector) => page.locator(selector).evaluateAll((frames) =>
  frames.map((node) => node.ariaLabel.split(',')[0]));
const caption = (page) => page.locator('.flame [role=status]').textContent();
const matches = (page) => page.locator('.matches li').allTextContents();
const choose = (page, name) => page.locator('#findings td.name', {hasText: name}).first().click();
const widthOf = async (locator) => (await locator.boundingBox()).width;

test('the verdict comes first, then one row a cause, sorted and filtered', () =>
  visit(pageOf(sample()), async (page) => {
    assert.match(await page.locator('h1').textContent(), /^FAIL 3 failures/);
    assert.deepEqual((await names(page)).slice(0, 2), ['BM_Parse/4096', 'copy_bytes']);
    assert.equal((await names(page)).length, 7);
    await sortBy(page, 'name');
    assert.equal((await names(page))[0], 'BM_Decode');
    await sortBy(page, 'change');
    await sortBy(page, 'change');
    assert.equal((await names(page))[0], 'BM_Sort');
    assert.equal((await names(page)).at(-1), 'BM_Old');
    await page.getByRole('button', {name: 'Failed 3'}).click();
    assert.equal((await names(page)).length, 4);
    await page.locator('#findings input').fill('READ total');
    assert.deepEqual(await names(page), ['read_request']);
    await page.locator('#findings input').fill('copy_bytes');
    assert.deepEqual(await names(page), []);
  }));

test('a benchmark shows its samples, its limit and its history', () =>
  visit(pageOf(sample()), async (page) => {
    const [samples, history] = [0, 1].map((i) => page.locator('#evidence svg').nth(i));
    await history.waitFor();
    const positions = (selector, attribute) => samples.locator(selector).evaluateAll(
      (nodes, name) => nodes.map((node) => Number(node.getAttribute(name))), attribute);
    const [limit] = await positions('.limit', 'x1');
    assert.equal((await positions('.dot.baseline', 'cx')).filter((x) => x < limit).length, 3);
    assert.equal((await positions('.dot.new', 'cx')).filter((x) => x > limit).length, 3);
    assert.equal(await history.locator('.step').count(), 1);
    await page.locator('#hot-spots svg').hover();
    assert.match(await page.locator('#tooltip').textContent(), /open_sessioncomplexity 20 → 23/);
  }));

test('the flame graph shows blame, gives figures, zooms and searches', () =>
  visit(pageOf(sample()), async (page) => {
    await page.locator('#findings td.name', {hasText: 'copy_bytes'}).click();
    assert.deepEqual(await frameNames(page, '.frame.lit'),
      ['all', 'main', 'serve', 'read_request', 'copy_bytes']);
    await frame(page, 'copy_bytes').hover();
    assert.match(await page.locator('#tooltip').textContent(), /20.00% → 24.27% \(\+4.27pt\)/);
    const whole = await widthOf(frame(page, 'main'));
    assert.ok(Math.abs(await widthOf(frame(page, 'read_request')) / whole - 0.466) < 0.002);
    await frame(page, 'read_request').click();
    assert.equal(await widthOf(frame(page, 'read_request')), whole);
    assert.equal(await frame(page, 'write_reply').count(), 0);
    await page.getByRole('button', {name: 'Reset'}).click();
    await page.locator('#flame input').fill('RE');
    assert.deepEqual(await frameNames(page, '.frame.lit'), ['read_request', 'write_reply']);
    assert.match((await matches(page))[0], /^read_request [\d.]+% → 46.6\d%/);
  }));

test('the keyboard is enough', () =>
  visit(pageOf(sample()), async (page) => {
    await page.locator('#findings th button').last().focus();
    for (const key of ['Tab', 'ArrowDown']) await page.keyboard.press(key);
    assert.match(await page.locator('#evidence h3').textContent(), /^cpu: copy_bytes/);
    await page.locator('#flame input').focus();
    for (const key of ['Tab', 'ArrowDown', 'ArrowDown', 'ArrowRight', 'Enter']) {
      await page.keyboard.press(key);
    }
    assert.deepEqual(await frameNames(page, '.frame'), ['all', 'main', 'load_config']);
    await page.keyboard.press('Escape');
    assert.equal(await page.locator('.frame').count(), 8);
  }));

test('a dark phone needs no sideways scrolling', () =>
  visit(pageOf(sample()), async (page) => {
    for (const selector of ['html', '#findings .scroller']) {
      const excess = (node) => node.scrollWidth - node.clientWidth;
      assert.equal(await page.locator(selector).evaluate(excess), 0);
    }
    const ground = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.ok(ground.match(/\d+/g).every((channel) => channel < 64));
  }, {colorScheme: 'dark', viewport: {width: 360, height: 740}}));

test('100,000 rows sort and filter with few elements', () => {
  const findings = Array.from({length: 100_000}, (_, i) => ({
    status: 'info', change: 'regressed', name: `f${i}_`, metric: 'lines', baseline: 1, value: 2 + i,
  }));
  return visit(pageOf({schema: 1, verdict: 'pass', errors: [], findings}), async (page) => {
    await sortBy(page, 'new');
    assert.equal((await names(page))[0], 'f99999_');
    assert.equal((await names(page)).length, 100);
    await page.locator('#findings tbody tr').last().press('ArrowDown');
    assert.match(await page.locator('#evidence h3').textContent(), /^f99899_/);
    await page.locator('#findings input').fill('f54321_');
    assert.deepEqual(await names(page), ['f54321_']);
  });
});

test('names stay text', () => {
  const name = '</script><!--<img src=x onerror=alert(1)> "&amp;" {{script}} `x`';
  const text = JSON.stringify(sample()).replace(
    /copy_bytes|BM_Parse|open_session|hot-path|cycles|"ns"|"b2"|baselines\/cpu|another CPU/g,
    (found) => (found.startsWith('"') ? JSON.stringify(name) : JSON.stringify(name).slice(1, -1)));
  return visit(pageOf(JSON.parse(text)), async (page) => {
    await page.locator('#evidence svg').first().hover();
    await page.locator('#findings tbody tr').nth(1).click();
    assert.equal((await names(page))[1], name.replace('(1)', '(…)'));
    await page.locator('.frame.lit').last().hover();
    assert.equal(await page.locator('#tooltip code').textContent(), name);
    assert.equal(await page.locator('img').count(), 0);
  });
});

test('an error with nothing else is a page too', () =>
  visit(noworse('report', 'absent.json', '--format', 'html'), async (page) => {
    assert.match(await page.locator('main').textContent(), /^ERROR could not judge.*absent.json/);
  }));

test('history draws each series with its steps', () => {
  writeFileSync(join(folder, 'noworse.yaml'), 'version: 1\nsources: {size: size.csv}\n' +
    'rules: [{id: small, source: size, metric: bytes, max_regression: 1%}]\n');
  for (let run = 0; run < 8; run++) {
    writeFileSync(join(folder, 'size.csv'), `name,bytes\ngrows,${run < 4 ? 100 : 150}\nflat,7\n`);
    noworse('record');
  }
  return visit(noworse('history', '--all', '--format', 'html'), async (page) => {
    await page.locator('article svg').nth(1).waitFor();
    assert.equal(await page.locator('svg .step').count(), 1);
    assert.match(await page.locator('.steps li').textContent(), /^regressed \+50.0% at/);
    await page.locator('input').fill('flat');
    assert.deepEqual(await page.locator('h3 code').allTextContents(), ['flat']);
  });
});

const example = fileURLToPath(new URL('../../examples/regressed/', import.meta.url));
const examplePage = () =>
  noworse('check', '--config', `${example}noworse.yaml`, '--format', 'html');
const PHONE = {viewport: {width: 360, height: 740}, hasTouch: true, isMobile: true};
const LIT_PATH = ['all', 'main', 'serve', 'read_request', 'copy_bytes'];

async function isOnScreen(locator) {
  const {y, height} = await locator.boundingBox();
  return y >= 0 && y + height <= locator.page().viewportSize().height + 1;
}

test('the story and the fix are on the first screen, in plain names', () =>
  visit(examplePage(), async (page) => {
    assert.match(await page.locator('.story').textContent(),
      /^BM_CountDistinct is 55% slower, because Normalize at words.cc:16/);
    assert.ok(await isOnScreen(page.locator('#evidence dd', {hasText: 'bring it down'})));
    assert.equal(await page.locator('.callout', {hasText: 'noworse accept'}).count(), 1);
    assert.doesNotMatch(await page.locator('main').innerText(), /abi:|__libc_start/);
  }));

test('a row within the noise has its limit and its noise', () =>
  visit(examplePage(), async (page) => {
    await page.locator('#findings input').fill('BM_Hash cpu_time');
    const cells = await page.locator('#findings tbody td').allTextContents();
    assert.equal(cells[0], 'Within noise');
    assert.match(cells.join('|'), /\|±[\d.]+%\|10% and 1ns\|/);
    assert.match(await page.locator('#evidence dl').last().innerText(), /noise\s+±[^]*limit\s+10%/);
    await page.locator('#evidence svg text', {hasText: 'median'}).first().waitFor();
  }));

test('each figure of a symbol says what it is', () =>
  visit(examplePage(), async (page) => {
    const card = await page.locator('#evidence').innerText();
    assert.match(card, /own cost, without its callees, on all call paths/);
    assert.match(card, /2pt and 5%: a regression must exceed both.*pt is a point of the whole/);
    assert.match(await caption(page), /with its callees, on this call path alone/);
    await page.locator('#flame input').fill('normalize');
    assert.match(await caption(page), /^Found 1 function, with 2 frames/);
    assert.match(await page.locator('.matches').innerText(),
      /with its callees, on all call paths:\s+Normalize 20.13% → 49.18%/);
  }));

test('a search shows what it counts, and the lit path comes back', () => {
  const report = sample();
  const {tree} = report.sources.find(({profiles}) => profiles.length > 0).profiles[0];
  for (let depth = 0; depth < 60; depth++) {
    tree.push({name: depth === 59 ? 'needle' : `deep${depth}`, depth, baseline: 0.01, value: 0.01});
  }
  return visit(pageOf(report), async (page) => {
    const search = page.locator('#flame input');
    await choose(page, 'copy_bytes');
    await frame(page, 'read_request').click();
    assert.match(await caption(page), /^Zoomed to read_request/);
    await search.fill('needle');
    const [box, found] = await Promise.all(
      [page.locator('#flame .scroller'), frame(page, 'needle')].map((each) => each.boundingBox()));
    assert.ok(found.y >= box.y && found.y + found.height <= box.y + box.height);
    await frame(page, 'main').click();
    assert.match(await caption(page), /1 frame in the graph and 0 in this zoom/);
    await search.fill('');
    assert.deepEqual(await frameNames(page, '.frame.lit'), LIT_PATH);
    await search.fill('write');
    await page.getByRole('button', {name: 'Reset'}).click();
    assert.deepEqual(await frameNames(page, '.frame.lit'), LIT_PATH);
    assert.match(await caption(page), /^The path to copy_bytes/);
  });
});

test('after Back, the controls agree with the page', () =>
  visit(pageOf(sample()), async (page) => {
    await page.locator('#findings input').fill('BM_Parse');
    await page.locator('#flame input').fill('write');
    await page.getByLabel('Widths').selectOption({index: 1});
    await page.goto('about:blank');
    await page.goBack();
    await page.locator('#evidence svg').first().waitFor();
    assert.equal((await names(page)).length, 7);
    const values = (nodes) => nodes.map((node) => node.value);
    assert.deepEqual(await page.locator('input').evaluateAll(values), ['', '']);
    assert.equal(await page.getByLabel('Widths').inputValue(), 'Widths: new');
  }));

test('the card and the chips follow the filter', () =>
  visit(pageOf(sample()), async (page) => {
    for (const query of ['', 'read_request', 'bm_', 'nothing at all']) {
      await page.locator('#findings input').fill(query);
      const statuses = await page.locator('#findings td.status').allTextContents();
      for (const chip of await page.locator('.chip').all()) {
        const [, shelf, count] = (await chip.textContent()).match(/(.*) (\d+)$/);
        const expected = await chip.getAttribute('aria-pressed') === 'true' ? Number(count) : 0;
        assert.equal(statuses.filter((status) => status === shelf).length, expected);
      }
      assert.deepEqual(await page.locator('#evidence h3 code').allTextContents(),
        await page.locator('#findings [aria-current] td.name').allTextContents());
      assert.equal(await page.locator('#evidence h3').count(), Math.min(1, statuses.length));
    }
  }));

test('a phone can tap points, sees the lit path, and has large controls', () =>
  visit(pageOf(sample()), async (page) => {
    await page.locator('#evidence .dot.new').first().tap({force: true});
    assert.match(await page.locator('#tooltip').textContent(), /new sample/);
    await page.locator('#findings td.name', {hasText: 'copy_bytes'}).tap();
    assert.ok(await isOnScreen(frame(page, 'copy_bytes')));
    const controls = page.locator(':is(input, select, button:not(.frame)):visible');
    for (const control of await controls.all()) {
      assert.ok((await control.boundingBox()).height >= 44);
    }
  }, PHONE));

const reportOf = (findings, more = {}) =>
  ({schema: 1, verdict: 'fail', errors: [], findings, ...more});
const failure = (name, fields) =>
  ({status: 'fail', change: 'regressed', rule: 'r', name, metric: 'time', ...fields});
const write = (name, text) => writeFileSync(join(folder, name), text);
const range = (length, make) => Array.from({length}, (_, i) => make(i));
const cellsOf = (rows) => rows.evaluateAll((all) =>
  all.map((row) => [...row.cells].map((cell) => cell.textContent).join('|')));
const LAPTOP = {viewport: {width: 1366, height: 650}};

// Records a Go benchmark's output for each of the runs, and gives the page for the last.
function pageAfterHistory(name, runs) {
  mkdirSync(join(folder, name));
  write(`${name}/noworse.yaml`, 'sources: {bench: out.txt}\nrules: [{max_regression: 5%}]\n');
  let output;
  for (const times of runs) {
    write(`${name}/out.txt`, times.map((time, i) => `BenchmarkB${i}-2 9 ${time} ns/op\n`).join(''));
    const verb = times === runs.at(-1) ? ['check', '--format', 'html'] : ['record'];
    output = noworse(...verb, '--config', `${name}/noworse.yaml`);
  }
  return output;
}

test('the history of a finding marks a step where there is one, and nowhere else', () => {
  const past = range(14, (run) => [100 + run % 3, (run < 3 ? 100 : 150) + run % 3]);
  return visit(pageAfterHistory('steps', [...past, [400, 400]]), async (page) => {
    const plot = page.locator('#evidence figure', {hasText: 'History'}).locator('svg');
    await choose(page, 'B0');
    assert.equal(await plot.locator('.dot').last().getAttribute('class'), 'dot new');
    assert.equal(await plot.locator('.step').count(), 0);
    await choose(page, 'B1');
    const step = Number(await plot.locator('.step').getAttribute('x1'));
    const before = await plot.locator('.dot').evaluateAll((dots, x) =>
      dots.filter((dot) => dot.cx.baseVal.value < x).length, step);
    assert.equal(before, 3);
  });
});

test('a failure lies past the band of noise, and an inconclusive change inside it', () => {
  const past = range(10, (run) => range(14, () => 100 + 3 * (run % 3)));
  const last = range(14, (i) => (i === 0 ? 190 : 113));
  return visit(pageAfterHistory('suite', [...past, last]), async (page) => {
    const across = async (row, part) => {
      const {x, width} = await page.locator(`#intervals g.${row} ${part}`).first().boundingBox();
      return part === '.band' ? x + width : x + width / 2;
    };
    assert.ok(await across('failed', '.limit') < await across('failed', '.band'));
    assert.ok(await across('failed', '.band') < await across('failed', '.dot.solid'));
    assert.ok(await across('inconclusive', '.limit') < await across('inconclusive', '.dot.hollow'));
    assert.ok(await across('inconclusive', '.dot') < await across('inconclusive', '.band'));
    const alert = page.locator('.callout', {hasText: 'the whole suite moved'});
    assert.match(await alert.textContent(), /worse in 14 of 14 benchmarks, by 10% at the median/);
    assert.ok(await isOnScreen(alert));
    await page.locator('#intervals .more').click();
    await page.locator('#intervals g').nth(13).waitFor();
  });
});

test('a change that is in doubt for another reason than its size gives that reason', () =>
  visit(pageOf(reportOf([failure('a', {
    status: 'inconclusive', baseline: 100, value: 150, change_percent: 50, threshold: 105,
    interval: [48, 52], note: 'the baseline is from another CPU model',
  })], {verdict: 'inconclusive'})), async (page) => {
    assert.match(await page.locator('#intervals .reason').textContent(), /another CPU model$/);
    assert.equal(await page.locator('#intervals :is(.dot.hollow, .range)').count(), 2);
  }));

test('every uncovered stretch and every file is there, however many', () => {
  const lcov = (file, hits) =>
    `SF:${file}\n${hits.map((hit, i) => `DA:${i + 1},${hit}\n`).join('')}end_of_record\n`;
  const cwd = join(folder, 'covered');
  mkdirSync(cwd);
  write('covered/noworse.yaml', 'sources: {s: lcov.info}\n' +
    'rules: [{metric: coverage, changed: true, aggregate: total, min: 80%}]\n');
  shell(cwd, 'git init -qb main; git add .; git -c user.name=t -c user.email=t@t commit -qm a;' +
    'seq 300 > a.js; for name in b c d z; do seq 2 > $name.js; done');
  write('covered/lcov.info', lcov('a.js', range(300, (i) => i % 2)) +
    [...'bcdz'].map((name) => lcov(`${name}.js`, [1, 0])).join(''));
  const html = shell(cwd, '"$NOWORSE" check --base main --format html || true');
  return visit(html, async (page) => {
    await page.getByRole('button', {name: 'Show 2 more files'}).click();
    await page.getByRole('button', {name: /more rows/}).click();
    assert.equal(await page.locator('#evidence .place').count(), 154);
    assert.deepEqual(await page.locator('#files summary').allTextContents(),
      ['a.js 150 places', ...[...'bcdz'].map((name) => `${name}.js 1 place`)]);
    await page.locator('#files summary').last().press('Enter');
    assert.equal(await page.locator('#files .place').textContent(), 'line 2: not covered');
  });
});

test('no list ends in a count that cannot be opened', () => {
  const causes = range(5, (i) => ({name: `part${i}`}));
  const findings = range(7, (i) => failure('f', {metric: `m${i}`, baseline: 1, value: 2, causes}));
  return visit(pageOf(reportOf(findings)), async (page) => {
    await page.getByRole('button', {name: 'Show 2 more causes'}).click();
    const card = await page.locator('#evidence').innerText();
    assert.match(card, /part4[^]*m6 \+100%/);
    assert.doesNotMatch(card, /\d+ more/);
  });
});

test('coverage and findings show their lines, with each message under its last one', () => {
  const at = (file, line, last, message) => ({file, line, last_line: last, message});
  const excerpt = (file, ...numbers) =>
    ({file, lines: numbers.map((line) => ({line, text: `<b>${line}`, changed: line === 9}))});
  const findings = [
    failure('total', {metric: 'coverage', unit: '%', value: 50, severity: 1,
      locations: [at('a.py', 9, 10, 'not covered'), at('b.py', 2, 2, 'not covered')],
      excerpts: [excerpt('a.py', 8, 9, 10, 11)]}),
    failure('E501', {group: 'a.py', file: 'a.py', metric: 'findings', baseline: 0, value: 1,
      locations: [at('a.py', 3, 3, 'too long')], excerpts: [excerpt('a.py', 3)]}),
    {status: 'info', change: 'regressed', name: 'c.py', metric: 'coverage', unit: '%', baseline: 80,
      value: 60},
  ];
  const uncovered =
    ['8||<b>8', '9|●|<b>9', '10||<b>10', '|lines 9–10: not covered', '11||<b>11'];
  return visit(pageOf(reportOf(findings)), async (page) => {
    assert.deepEqual(await cellsOf(page.locator('#evidence .listing tr')),
      [...uncovered, '|line 2: not covered']);
    assert.deepEqual(await page.locator('.marked .number').allTextContents(), ['9', '10']);
    await page.locator('#files summary').first().click();
    assert.deepEqual(await cellsOf(page.locator('#files tr')),
      ['3||<b>3', '|line 3: too long', '⋮', ...uncovered]);
    assert.match(await page.locator('#files .file').last().textContent(), /^c.py.*80.00% → 60.00%/);
  });
});

test('a search gives whole totals, and finds small frames and shortened names', () => {
  const long = 'std::map<std::basic_string<char>, std::vector<int>>::find';
  const spread = range(1000, (i) => `m;c${i};spread 10\n`).join('');
  const stacks = (big) => `m;big ${big}\nm;${long} 5000\nm;tiny 1\n${spread}`;
  write('before.folded', stacks(84_999));
  write('after.folded', stacks(184_999));
  const html = noworse('diff', 'before.folded', 'after.folded', '--format', 'html');
  return visit(html, async (page) => {
    const search = page.locator('#flame input');
    await search.fill('spread');
    assert.deepEqual(await matches(page), ['spread 10.00% → 5.00% (-5.00pt) not in the graph']);
    await search.fill('tiny');
    assert.match((await matches(page))[0], /^tiny /);
    for (const query of ['map<…>::find', 'map<...>::find', 'std::map::find', 'vector<int>']) {
      await search.fill(query);
      assert.deepEqual(await frameNames(page, '.frame.lit'), ['std::map<…>::find']);
    }
  });
});

test('sorting by change puts a failure that grew from nothing first', () =>
  visit(pageOf(reportOf([
    failure('doubled', {baseline: 5, value: 10, change_percent: 100, severity: 1}),
    failure('from zero', {baseline: 0, value: 1}),
    {status: 'info', change: 'added', name: 'added', metric: 'time', value: 3},
  ])), async (page) => {
    await sortBy(page, 'change');
    assert.deepEqual(await names(page), ['from zero', 'doubled', 'added']);
  }));

const profileDiff = () => noworse('diff', `${example}before/profile.txt`,
  `${example}after/profile.txt`, '--format', 'html');

test('a fall of many times its noise is not called noise', () =>
  visit(profileDiff(), async (page) => {
    await page.locator('#findings input').fill('CountDistinct self');
    assert.match((await cellsOf(page.locator('#findings tbody tr')))[0], /^Set aside.*-22.30pt/);
    assert.match(await page.locator('#evidence').innerText(), /larger than the noise, but/);
    assert.doesNotMatch(await page.locator('#evidence').innerText(), /within the noise/);
  }));

test('on a laptop, a click or Enter brings the lit path onto the screen', () =>
  visit(pageOf(sample()), async (page) => {
    const row = page.locator('#findings tbody tr', {hasText: 'copy_bytes'}).first();
    for (const act of [() => row.click(), () => row.press('Enter')]) {
      await page.evaluate(() => scrollTo(0, 0));
      assert.ok(!await isOnScreen(frame(page, 'copy_bytes')));
      await act();
      for (const name of LIT_PATH) assert.ok(await isOnScreen(frame(page, name)), name);
    }
  }, LAPTOP));

// A benchmark that `run` found slower, with all that it tells of the cause.
function slowerBenchmark() {
  const line = (number, text, baseline, value) =>
    ({line: number, text, baseline, value, changed: number === 13});
  const node = (depth, name, baseline, value) => ({depth, name, baseline, value});
  const cause = (name, at, baseline, value, share) =>
    ({name, file: 'fill.cc', line: at, metric: 'instructions', baseline, value, share});
  return reportOf([failure('BM_Fill', {
    unit: 'ns', baseline: 1000, value: 5900, change_percent: 490, threshold: 1020, limit: '2%',
    story: 'BM_Fill is 5.9 times slower.', remedy: 'bring it down to 1.02 µs',
    causes: [{...cause('Fill', 13, 8000, 140_000, 92), changed: true, via: 'memmove',
      patch: ['   std::vector<int> v;', '-  v.reserve(n);']},
      cause('Sum', 30, 2000, 14_000, 8)],
    excerpts: [{file: 'fill.cc', lines: [line(12, '  std::vector<int> v;', 500, 0.5),
      line(13, `  v.push_back(${'i + '.repeat(40)}i);`, 8000, 140_000), line(14, '}'),
      line(30, '  sum += x;', 2000, 14_000)]}],
    tree: [node(0, 'BM_Fill', 10_500, 154_000), node(1, 'Fill', 8500, 140_000),
      node(2, 'memmove', 0, 100_000), node(1, 'Sum', 2000, 14_000)],
  }), failure('BM_Other', {baseline: 1, value: 2})], {
    next_steps: ["To let it in once, add `--waive r:BM_Fill --waive r:BM_Other --reason '…'`"],
  });
}

test('a slower benchmark has its causes, the cost of each line, and its flame graph', () =>
  visit(pageOf(slowerBenchmark()), async (page) => {
    const cause = await page.locator('.causes li').first().innerText();
    assert.match(cause, /^Fill fill.cc:13, changed\s+mostly in memmove/);
    assert.match(cause, /8,000 → 140,000 instructions \+132,000\s+92% of the increase/);
    assert.deepEqual(await page.locator('.patch del').allTextContents(), ['-  v.reserve(n);']);
    const rows = await cellsOf(page.locator('.listing tbody tr'));
    assert.equal(rows[0], '12||  std::vector<int> v;|500|0.5|-500');
    assert.match(rows[1], /^13\|●\|.*\|8,000\|140,000\|\+132,000$/);
    assert.deepEqual(rows.slice(2, 4), ['14||}|||', '⋮']);
    assert.ok(await isOnScreen(page.locator('.listing .number', {hasText: '13'})));
    assert.deepEqual(await frameNames(page, '.frame.lit'), ['all', 'BM_Fill', 'Fill']);
    const part = await widthOf(frame(page, 'memmove')) / await widthOf(frame(page, 'all'));
    assert.ok(Math.abs(part - 100 / 154) < 0.002);
    await frame(page, 'memmove').hover();
    assert.match(await page.locator('#tooltip').textContent(),
      /0 → 100,000 instructions \(\+100,000\)/);
    await choose(page, 'BM_Other');
    assert.equal(await page.locator('.frame, .listing').count(), 0);
  }, LAPTOP));

test('a long listing starts with the file and the lines that grew most', () => {
  const excerpt = (file, hot, gain) => ({file, lines: range(100, (i) =>
    ({line: i + 1, text: 'x', baseline: 5, value: i + 1 === hot ? 5 + gain : 5}))});
  const excerpts = [excerpt('a.cc', 1, 10), excerpt('z.cc', 90, 1000)];
  return visit(pageOf(reportOf([failure('BM_Long', {excerpts})])), async (page) => {
    const first = page.locator('.source figure').first();
    assert.equal(await first.locator('figcaption').textContent(), 'z.cc');
    assert.deepEqual(await first.locator('.number').allTextContents(),
      ['88', '89', '90', '91', '92']);
    await first.getByRole('button', {name: 'Show 95 more lines'}).click();
    assert.equal(await first.locator('.number').count(), 100);
  });
});

test('the ways to waive are folded, after the fix, and copy as one line', () =>
  visit(pageOf(slowerBenchmark()), async (page) => {
    assert.doesNotMatch(await page.locator('main').innerText(), /--waive/);
    await page.locator('#waivers summary').click();
    assert.match(await page.locator('main').innerText(), /bring it down[^]*--waive/);
    await page.locator('#waivers code').click();
    assert.equal((await page.evaluate(() => String(getSelection()))).trim(),
      "--waive r:BM_Fill --waive r:BM_Other --reason '…'");
  }));

// The WCAG contrast of each element's text, over the backgrounds and opacities around it.
const contrastsOf = (locator) => locator.evaluateAll((nodes) => nodes.map((node) => {
  const canvas = document.createElement('canvas').getContext('2d', {willReadFrequently: true});
  const luminance = (...layers) => {
    for (const [fillStyle, globalAlpha] of layers) {
      Object.assign(canvas, {fillStyle, globalAlpha}).fillRect(0, 0, 1, 1);
    }
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((byte) =>
      (byte <= 10 ? byte / 3294.6 : ((byte / 255 + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const card = [getComputedStyle(node.closest('.card')).backgroundColor, 1];
  const own = getComputedStyle(node.closest('.frame, tr'));
  const ratio = luminance(card, [getComputedStyle(node).color, own.opacity]) /
    luminance(card, [own.backgroundColor, own.opacity]);
  return Math.max(ratio, 1 / ratio);
}));

test('frames and source lines can be read in both themes', () =>
  visit(pageOf(slowerBenchmark()), async (page) => {
    await frame(page, 'Fill').click();
    assert.equal(await page.locator('.frame.caller').count(), 2);
    for (const colorScheme of ['dark', 'light']) {
      await page.emulateMedia({colorScheme});
      const least = Math.min(...await contrastsOf(page.locator('.frame, .listing td')));
      assert.ok(least >= 4.5, `${colorScheme}: ${least}`);
    }
  }));

test('no column falls off the edge at any width', () => {
  const report = {...sample(), findings: [...slowerBenchmark().findings, ...sample().findings]};
  Object.assign(report.findings[0], {
    severity: 1e9, rule: 'a_rule_with_a_long_name', metric: 'branch_mispredictions',
    limit: 'max 15 (ratchet) and 10%', noise: {spread: 12.5},
  });
  return visit(pageOf(report), async (page) => {
    for (const width of [1366, 1000, 768, 720, 360]) {
      await page.setViewportSize({width, height: 800});
      // The plots are drawn afresh after a change of width.
      await page.waitForFunction(() => [...document.querySelectorAll('.chart')].every((chart) =>
        chart.firstChild?.clientWidth === chart.clientWidth));
      const wider = await page.locator('html, .card, .listing, table').evaluateAll((nodes) =>
        nodes.filter((node) => node.scrollWidth > node.clientWidth).map((node) => node.innerText));
      assert.deepEqual(wider.map((text) => text.slice(0, 200)), [], `at ${width}`);
    }
  });
});

test('on two real perf reports, the flame graph agrees in sign with each finding', async () => {
  for (const sides of [['before', 'after'], ['after', 'before']]) {
    const files = sides.map((side) => `${example}${side}/profile.txt`);
    const report = noworse('diff', ...files, '--metric', 'total', '--format', 'html');
    await visit(report, async (page) => {
      await page.locator('#findings input').fill('total');
      let compared = 0;
      for (const row of await page.locator('#findings tbody tr').all()) {
        const change = parseFloat(await row.locator('td.change').textContent());
        await row.click();
        const lit = page.locator('.frame.lit').last();
        if (!(Math.abs(change) >= 1) || await lit.count() === 0) continue;
        assert.match(await lit.getAttribute('class'), change > 0 ? /gained/ : /lost/);
        compared++;
      }
      assert.ok(compared >= 2);
    });
  }
});

test('history names and links its commits, and Show more keeps the focus', () => {
  const cwd = join(folder, 'repository');
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'noworse.yaml'), 'sources: {size: size.csv}\n');
  shell(cwd, 'git init -q && git remote add origin https://me:secret@example.invalid/o/r.git');
  for (const size of [100, 150]) {
    shell(cwd, `{ echo name,bytes; seq -f 'f%g,${size}' 30; } > size.csv; git add size.csv;` +
      `git -c user.name=t -c user.email=t@t commit -qm 'Make it <${size}>'; "$NOWORSE" record`);
  }
  const html = noworse('history', '--config', join(cwd, 'noworse.yaml'), '--format', 'html');
  assert.doesNotMatch(String(html), /secret/);
  return visit(html, async (page) => {
    const step = page.locator('.steps li').first();
    assert.match(await step.textContent(), /\d{4}-\d\d-\d\d Make it <150>$/);
    assert.match(await step.locator('a').getAttribute('href'),
      /^https:\/\/example.invalid\/o\/r\/commit\/[0-9a-f]{40}$/);
    await page.locator('.dot').first().tap({force: true});
    assert.match(await page.locator('#tooltip').textContent(), /Make it <100>/);
    await page.getByRole('button', {name: 'Show more'}).press('Enter');
    const reached = page.locator('article').nth(24);
    assert.equal(await reached.evaluate((card) => card.matches(':focus')), true);
  }, PHONE);
});
