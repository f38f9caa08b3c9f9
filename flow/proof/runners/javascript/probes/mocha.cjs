'use strict';
const assert = require('assert');
const { resolve } = require('path');
const report = require('./report.cjs');

// It has to be the copy that is running, which a wrapper may have found elsewhere.
const found = require(require.resolve('mocha', { paths: [process.argv[1], process.cwd()] }));
const Mocha = found.default || found;
const { loadFilesAsync, run } = Mocha.prototype;
const { canary } = report;

Mocha.prototype.loadFilesAsync = async function (...args) {
  Mocha.prototype.loadFilesAsync = loadFilesAsync; // a test may start a Mocha of its own
  report.begin();
  this.bail(false);
  this.options.failZero = false;
  const files = [];
  for (const file of this.files.map((path) => resolve(path))) {
    if (!report.wanted(file) && isSpec(this, file)) continue;
    files.push(file);
    this.files = [file];
    report.running('', file);
    await loadFilesAsync.apply(this, args).catch((error) => {
      console.error(error);
      report.whole(file, 'failed', error);
    });
  }
  this.files = files;
  if (canary.wanted) {
    const suite = Mocha.Suite.create(this.suite, '');
    suite.addTest(new Mocha.Test(canary.name, () => assert.equal(1, 2, canary.says)));
  }
};

// Files that `--file` names, and those with hooks or settings for all, are needed by the rest.
function isSpec(mocha, file) {
  if ([].concat(mocha.options.file || []).some((path) => resolve(path) === file)) return false;
  const source = require('fs').readFileSync(file, 'utf8');
  const hasRootHooks = /^(before|after)(Each)?\(/m.test(source);
  return !hasRootHooks && /\b(describe|context|suite|it|test)\b[.\w]*\(/.test(source);
}

Mocha.prototype.run = function (...args) {
  Mocha.prototype.run = run;
  const name = report.namer();
  const ids = new Map();
  const key = (test) => (test.retriedTest && test.retriedTest()) || test;
  const idOf = (test) => {
    if (!ids.has(key(test))) ids.set(key(test), name(test.file, test.titlePath()));
    return ids.get(key(test));
  };
  const tell = (test, status, error) => report.result(idOf(test), test.file, status, error);
  const runner = run.apply(this, args);
  const [pattern, inverted] = [runner._grep, Boolean(runner._invert)];
  const selects = (title) => title.includes(canary.name) || pattern.test(title) !== inverted;
  if (pattern !== runner._defaultGrep) runner.grep({ test: selects }, false);
  runner.on('test', (test) => report.running(idOf(test), test.file));
  runner.on('test end', () => report.running('', ''));
  runner.on('pass', (test) => tell(test, 'passed'));
  runner.on('pending', (test) => tell(test, 'skipped'));
  runner.on('fail', (failed, error) => {
    if (failed.type !== 'hook') return tell(failed, 'failed', error);
    report.result(name(failed.file, [...failed.parent.titlePath(), 'a hook']), failed.file, 'failed', error);
    return failed.parent.eachTest((test) => {
      if (!test.state && !test.isPending() && selects(test.fullTitle())) tell(test, 'failed', error);
    });
  });
  runner.prependListener('end', report.end);
  return runner;
};
