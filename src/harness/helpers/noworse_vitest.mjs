// The module through which noworse lists and measures the benchmarks of Vitest 4 and 5.
//
// Tinybench still warms up and runs each benchmark. In a worker, this module sets the length, notes
// the CPU time, and writes a line of `noworse-json` for each result.

import fs from 'node:fs';
import {Session} from 'node:inspector';
import {createRequire, SourceMap} from 'node:module';
import path from 'node:path';
import {fileURLToPath, pathToFileURL} from 'node:url';

/**
 * @typedef {{time: number, iterations: number, warmupTime: number, warmupIterations: number,
 *   now: () => number, timestampProvider: {fn: () => number},
 *   getTask: (name: string) => Task}} Bench
 * @typedef {{error?: {message?: string}, period?: number}} Result
 * @typedef {{name: string, bench: Bench, result?: Result}} Task
 * @typedef {{name: string, mode: string, meta?: {benchmark?: boolean}, tasks?: Suite[]}} Suite
 * @typedef {{file: string, line: number, cost: number}} LineCost
 * @typedef {{name: string, self: number, total: number, lines: LineCost[]}} FunctionCost
 */

const {NOWORSE_FOLDER: FOLDER = '', NOWORSE_MEETING: MEETING} = process.env;
// "once", "lines", or the seconds for each benchmark, where 0 stands for its usual length.
const LENGTH = process.env.NOWORSE_LENGTH;
const SEPARATOR = ' > ';
const LONGEST_WAIT_FOR_OTHER_SIDE = 10_000;  // Milliseconds, like all times here.
const LEAST_PREEMPTION = 0.2;
// A benchmark may fake the timers.
const now = performance.now.bind(performance);

/** @param {string} file */
function linesOf(file) {
  return fs.existsSync(file) ? fs.readFileSync(file, 'utf8').split('\n').filter(Boolean) : [];
}

const WANTED = new Set(linesOf(path.join(FOLDER, 'wanted')));  // It is empty for a listing.

/**
 * Two sides that share a core start each step together, so they meet the same noise. One that is at
 * a step that this side has not taken is not waited for.
 * @param {string} step
 */
function meetOtherSide(step) {
  if (!MEETING) return;
  const own = path.basename(FOLDER);
  const done = new Set(linesOf(path.join(MEETING, own)));
  fs.appendFileSync(path.join(MEETING, own), `${step}\n`);
  for (const end = now() + LONGEST_WAIT_FOR_OTHER_SIDE; step !== 'end' && now() < end;) {
    const other = fs.readdirSync(MEETING).find((each) => each !== own);
    const last = other && linesOf(path.join(MEETING, other)).at(-1);
    if (last && !done.has(last)) return;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
  }
}

/** What the main thread has used so far. */
function usage() {
  const all = process.cpuUsage();  // This also brings the kernel's figures up to date.
  const cpu = (all.user + all.system) / 1e3;
  const [own, queued] = fs.existsSync('/proc/thread-self/schedstat')
    ? fs.readFileSync('/proc/thread-self/schedstat', 'utf8').split(' ').map((ns) => +ns / 1e6)
    : [cpu, 0];
  const {idle} = performance.eventLoopUtilization();
  return {wall: now(), own, queued, others: cpu - own, idle};
}

/**
 * Tinybench reads the wall clock before and after each call. The time in which the thread did not
 * run must lie in the long stretches between readings, so it is taken off those.
 */
class Stopwatch {
  readings = 0;
  last = 0;
  inside = 0;
  longInside = 0;
  long = 0;
  start = usage();

  read = () => {
    const time = now();
    const stretch = time - this.last;
    const isInside = this.readings++ % 2 === 1;
    if (isInside) this.inside += stretch;
    if (stretch > LEAST_PREEMPTION) {
      this.long += stretch;
      if (isInside) this.longInside += stretch;
    }
    return (this.last = time);
  };

  reset() {
    this.readings = this.inside = this.longInside = this.long = 0;
    this.start = usage();
    this.last = now();
  }

  /** @param {number} period The mean that Tinybench reports. */
  figures(period) {
    const end = usage();
    const own = end.own - this.start.own;
    const away = end.wall - this.start.wall - own;
    const calls = this.readings / 2;
    const cpu = (this.inside - this.longInside * Math.min(1, away / (this.long || 1))) / calls;
    // The thread also waits for the garbage collector's threads, which is not the benchmark's wait.
    const excused = end.queued - this.start.queued + 2 * (end.others - this.start.others);
    const idle = Math.max(0, end.idle - this.start.idle, away - excused);
    // A benchmark may run its calls side by side, or report a time of its own.
    const timesItself = !(Math.abs(this.inside / calls / period - 1) < 0.01);
    return {
      time: 1e6 * period,
      cpu_time: 1e6 * (timesItself ? period : cpu),
      idle: timesItself ? 1 : idle / (own + idle),
    };
  }
}

/** Counts how often each line of the project runs. It sees only code that is loaded after it. */
class LineCounter {
  session = new Session();

  constructor() {
    this.session.connect();
    this.ask('Profiler.enable');
    this.ask('Profiler.startPreciseCoverage', {callCount: true, detailed: true});
  }

  /**
   * A session within one thread answers at once.
   * @param {string} method
   * @returns {any}
   */
  ask(method, parameters = {}) {
    let answer;
    this.session.post(method, parameters, (_error, result) => (answer = result));
    return answer;
  }

  /** @returns {FunctionCost[]} What ran since the last call. */
  take() {
    /** @type {import('node:inspector').Profiler.ScriptCoverage[]} */
    const scripts = this.ask('Profiler.takePreciseCoverage').result;
    /** @type {Map<string, FunctionCost>} */
    const functions = new Map();
    this.ask('Debugger.enable');
    for (const {url, scriptId, functions: ran} of scripts) {
      const file = url.startsWith('file:') ? fileURLToPath(url) : url;
      if (!path.isAbsolute(file) || file.includes('/node_modules/') || url === import.meta.url) {
        continue;
      }
      const text = this.ask('Debugger.getScriptSource', {scriptId}).scriptSource;
      for (const [line, {name, cost}] of costsOfLines(file, text, ran)) {
        const own = functions.get(name) ?? {name, self: 0, total: 0, lines: []};
        own.total = own.self += cost;
        own.lines.push({file, line, cost});
        functions.set(name, own);
      }
    }
    this.ask('Debugger.disable');
    return [...functions.values()];
  }
}

/**
 * @param {string} file
 * @returns {(line: number, column: number) => number} From a place in the code as it ran, which
 *   counts from 0, to the line as it was written, which counts from 1.
 */
function originalLinesOf(file) {
  const payload = worker().evaluatedModules.getModuleSourceMapById(file)?.map;
  if (!payload) return (line) => line + 1;
  const map = new SourceMap(payload);
  return (line, column) => {
    const origin = map.findEntry(line, column);
    return 'originalLine' in origin ? origin.originalLine + 1 : 0;
  };
}

/**
 * A line costs as much as the most frequent block in it.
 * @param {string} file
 * @param {string} text The code as it ran.
 * @param {import('node:inspector').Profiler.FunctionCoverage[]} functions The outer ones first.
 * @returns {[number, {name: string, cost: number}][]} By line of the source as written.
 */
function costsOfLines(file, text, functions) {
  const originalLine = originalLinesOf(file);
  const blocks = new Array(text.length);
  for (const {functionName, ranges} of functions) {
    for (const {startOffset, endOffset, count} of ranges) {
      blocks.fill({name: functionName || '(anonymous)', cost: count}, startOffset, endOffset);
    }
  }
  const costs = new Map();
  let offset = 0;
  for (const [number, code] of text.split('\n').entries()) {
    for (const {index} of code.replace(/^\s*(\/\/|\/?\*).*/, '').matchAll(/\w+/g)) {
      const block = blocks[offset + index];
      if (!block?.cost) continue;
      const line = originalLine(number, index);
      if (line && block.cost > (costs.get(line)?.cost ?? 0)) costs.set(line, block);
    }
    offset += code.length + 1;
  }
  return [...costs].sort(([a], [b]) => a - b);
}

/** @type {LineCounter | undefined} */
let counter;
/** @type {WeakMap<Task, {name: string, watch: Stopwatch}>} */
const measured = new WeakMap();
/** @type {WeakSet<Bench>} */
const adjusted = new WeakSet();

/**
 * Tinybench goes by the wall clock, and a side that shares a core has half of that.
 * @param {Bench} bench
 */
function setLength(bench) {
  if (adjusted.has(bench)) return;
  adjusted.add(bench);
  if (LENGTH === 'once' || LENGTH === 'lines') {
    Object.assign(bench, {time: 0, iterations: 1, warmupTime: 0, warmupIterations: 1});
  } else if (Number(LENGTH) > 0) {
    // Starting Vitest takes far longer than a few benchmarks do, so those get more time.
    const time = Math.min(bench.time, 1e3 * Number(LENGTH) * Math.max(1, 4 / WANTED.size));
    Object.assign(bench, {time, iterations: Math.min(bench.iterations, 2)});
    bench.warmupIterations = Math.min(bench.warmupIterations, 2);
  }
  if (!MEETING) return;
  bench.time *= 2;
  bench.warmupTime *= 2;
}

/**
 * @param {string} name
 * @param {Result | undefined} result
 * @param {Stopwatch} watch
 */
function report(name, result, watch) {
  if (WANTED.size === 0) return fs.appendFileSync(path.join(FOLDER, 'listing'), `${name}\n`);
  /** @type {Record<string, unknown>} */
  const entry = {name};
  if (result?.error || result?.period === undefined) {
    entry.failure = `failed: ${result?.error?.message ?? result?.error ?? 'it was stopped'}`;
  } else {
    const {time, cpu_time, idle} = watch.figures(result.period);
    entry.time = {value: time, tolerance: 0, functions: counter?.take() ?? []};
    Object.assign(entry, {cpu_time: [cpu_time], idle: [idle], parallel: [0], waits: [0]});
  }
  fs.appendFileSync(path.join(FOLDER, 'results'), `${JSON.stringify(entry)}\n`);
}

/** @param {any} tinybench */
function watchTasks({Task: {prototype}}) {
  const {warmup, run} = prototype;
  prototype.warmup = function () {
    const own = measured.get(this);
    if (own) meetOtherSide(`warm-up of ${own.name}`);
    return warmup.call(this);
  };
  prototype.run = async function () {
    const own = measured.get(this);
    if (!own) return run.call(this);
    meetOtherSide(`run of ${own.name}`);
    counter?.ask('Profiler.takePreciseCoverage');
    own.watch.reset();
    await run.call(this);
    report(own.name, this.result, own.watch);
    return this;
  };
}

/**
 * @returns {{filepath: string, config: {name?: string}, current?: any, evaluatedModules: any}}
 */
function worker() {
  return /** @type {any} */ (globalThis).__vitest_worker__;
}

/** @type {Map<string, number>} */
const timesNamed = new Map();

/** @param {string[]} titles Those of the suites, and the benchmark's own. */
function pathOf(titles) {
  const {filepath, config} = worker();
  const file = path.relative(process.env.NOWORSE_START ?? '', filepath);
  const project = config.name?.replace(/^bench$| \(bench\)$/, '');  // Vitest 5 adds that.
  const parts = [file, ...(project ? [`[${project}]`] : []), ...titles];
  return parts.join(SEPARATOR).replace(/\s/g, ' ').trim();
}

/**
 * Namesakes are numbered.
 * @param {string[]} titles
 */
function nameOf(titles) {
  const name = pathOf(titles);
  const times = (timesNamed.get(name) ?? 0) + 1;
  timesNamed.set(name, times);
  return times > 1 ? `${name} #${times}` : name;
}

/**
 * A file's benchmarks are collected first. Each suite's own run after those of its suites.
 * @param {any} tinybench
 * @param {any} runner
 */
function enterVitest4({Task: {prototype}}, runner) {
  /** @type {string[]} */
  const due = [];
  /** @type {(suite: Suite, titles: string[]) => void} */
  const select = (suite, titles) => {
    const tasks = suite.tasks?.filter(({mode}) => mode === 'run' || mode === 'queued') ?? [];
    for (const each of tasks) select(each, [...titles, each.name]);
    for (const each of tasks.filter(({meta}) => meta?.benchmark)) {
      const name = nameOf([...titles, each.name]);
      if (WANTED.size === 0 || WANTED.has(name)) due.push(name);
      else each.mode = 'skip';
    }
  };
  const {runSuite} = runner.prototype;
  runner.prototype.runSuite = function (/** @type {Suite} */ file) {
    select(file, []);
    return runSuite.call(this, file);
  };
  const {warmup} = prototype;
  prototype.warmup = function () {
    const watch = new Stopwatch();
    setLength(this.bench);
    this.bench.now = watch.read;
    measured.set(this, {name: due.shift() ?? this.name, watch});
    return warmup.call(this);
  };
}

/**
 * A test makes its benchmarks as it runs, and may compare them. So it runs whole, or not at all.
 * @param {any} tinybench
 */
function enterVitest5({Bench: {prototype}}) {
  const {add} = prototype;
  /** @type {(this: Bench, title: string, ...rest: unknown[]) => Bench} */
  prototype.add = function (title, ...rest) {
    const test = worker().current;
    const name = nameOf([test.fullTestName, title]);
    const prefix = pathOf([test.fullTestName, '']);
    if (WANTED.size > 0 && ![...WANTED].some((each) => each.startsWith(prefix))) {
      test.context.skip();
    }
    const watch = new Stopwatch();
    setLength(this);
    this.timestampProvider = {...this.timestampProvider, fn: watch.read};
    add.call(this, title, ...rest);
    measured.set(this.getTask(title), {name, watch});
    return this;
  };
}

/** @param {string} vitest The folder of its package. */
async function enterWorker(vitest) {
  // The benchmarks' own children are left alone.
  delete process.env.NOWORSE_VITEST;
  const load = (/** @type {string} */ file) => import(pathToFileURL(fs.realpathSync(file)).href);
  const require = createRequire(path.join(vitest, 'package.json'));
  const places = (require.resolve.paths('tinybench') ?? []).map(
    (folder) => path.join(folder, 'tinybench/dist/index.js'));
  const tinybench = await load(places.find(fs.existsSync) ?? '');
  if (LENGTH === 'lines') counter = new LineCounter();
  watchTasks(tinybench);
  if (parseInt(require('./package.json').version) >= 5) return enterVitest5(tinybench);
  const runners = await load(path.join(vitest, 'dist/runners.js'));
  enterVitest4(tinybench, runners.NodeBenchmarkRunner);
}

/** @param {string} vitest The folder of its package. */
function enterMain(vitest) {
  Object.assign(process.env, {NOWORSE_VITEST: vitest, NOWORSE_START: process.cwd()});
  for (const flag of ['--run', '--no-file-parallelism', '--no-cache']) {
    const known = new RegExp(`^--(no-)?${flag.replace(/^--(no-)?|(?<=\w)-/g, '-?')}(=|$)`, 'i');
    if (!process.argv.some((each) => known.test(each))) process.argv.push(flag);
  }
  if (WANTED.size === 0) return;
  process.argv.push(...new Set([...WANTED].map((name) => name.split(SEPARATOR)[0])));
  // Each benchmark tells of its own failure.
  process.on('exit', () => {
    meetOtherSide('end');
    if (fs.existsSync(path.join(FOLDER, 'results'))) process.exitCode = 0;
  });
}

const script = fs.existsSync(process.argv[1] ?? '') ? fs.realpathSync(process.argv[1]) : '';
if (path.basename(script) === 'vitest.mjs') {
  enterMain(path.dirname(script));
} else if (process.env.NOWORSE_VITEST && script.startsWith(process.env.NOWORSE_VITEST)) {
  await enterWorker(process.env.NOWORSE_VITEST);
}
