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
const caption = (page) => page.locator('#flame [role=status]').textContent();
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
    assert.match(await page.locator('#flame [role=status]').textContent(), /72.50% → 75.70%/);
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

test('the story and the next steps are on the first screen, in plain names', () =>
  visit(examplePage(), async (page) => {
    assert.match(await page.locator('.story').textContent(),
      /^BM_CountDistinct is 55% slower, because Normalize at words.cc:16/);
    assert.ok(await isOnScreen(page.locator('.callout', {hasText: 'noworse accept'})));
    assert.doesNotMatch(await page.locator('main').innerText(), /abi:|__libc_start/);
  }));

test('a row within the noise has its limit and its noise', () =>
  visit(examplePage(), async (page) => {
    await page.locator('#findings input').fill('BM_Hash cpu_time');
    const cells = await page.locator('#findings tbody td').allTextContents();
    assert.equal(cells[0], 'Within noise');
    assert.match(cells.join('|'), /\|±[\d.]+%\|10% and 1ns\|/);
    assert.match(await page.locator('#evidence dl').innerText(), /noise\s+±[^]*limit\s+10%/);
    await page.locator('#evidence svg text', {hasText: 'median'}).first().waitFor();
  }));

test('each figure of a symbol says what it is', () =>
  visit(examplePage(), async (page) => {
    const card = await page.locator('#evidence').innerText();
    assert.match(card, /own cost, without its callees, on all call paths/);
    assert.match(card, /2pt and 5%: a regression must exceed both.*pt is a point of the whole/);
    assert.match(await caption(page), /with its callees, on this call path alone/);
    await page.locator('#flame input').fill('normalize');
    assert.match(await caption(page), /Matching frames: 2. Together, with their callees/);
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
    assert.match(await caption(page), /Matching frames: 1, 0 of them in this zoom/);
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

test('intervals are plotted against zero and the limit', () =>
  visit(examplePage(), async (page) => {
    const x = async (selector, name) =>
      Number(await page.locator(`#intervals ${selector}`).first().getAttribute(name));
    const order = [await x('.zero', 'x1'), await x('.limit', 'x1'), await x('.range.failed', 'x1'),
      await x('.dot.failed', 'cx'), await x('.range.failed', 'x2')];
    assert.deepEqual(order, order.toSorted((a, b) => a - b));
  }));

test('coverage and findings are listed by file', () => {
  const at = (file, line, message) => ({file, line, message});
  const findings = [
    {status: 'fail', change: 'regressed', name: 'E501', group: 'a.py', file: 'a.py',
      metric: 'findings',
      baseline: 0, value: 1, locations: [at('a.py', 3, 'too long')]},
    {status: 'fail', change: 'added', name: 'total', metric: 'coverage', unit: '%', value: 50,
      locations: [at('a.py', 9, 'not covered'), at('b.py', 2, 'not covered')]},
    {status: 'info', change: 'regressed', name: 'b.py', metric: 'coverage', unit: '%', baseline: 80,
      value: 60},
  ];
  return visit(pageOf({schema: 1, verdict: 'fail', errors: [], findings}), async (page) => {
    const [a, b] = await page.locator('#files > ul > li').allInnerTexts();
    assert.match(a, /^a.py[^]*line 3: too long[^]*line 9: not covered/);
    assert.match(b, /^b.py[^]*line 2: not covered[^]*80.00% → 60.00%/);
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
  const run = (line) => assert.equal(spawnSync('sh', ['-ec', line], {cwd}).status, 0, line);
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'noworse.yaml'), 'sources: {size: size.csv}\n');
  run('git init -q && git remote add origin https://me:secret@example.invalid/o/r.git');
  for (const size of [100, 150]) {
    run(`{ echo name,bytes; seq -f 'f%g,${size}' 30; } > size.csv; git add size.csv;` +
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
