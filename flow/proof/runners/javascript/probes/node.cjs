// A reporter for `node --test` that records each result, and prints as `spec` does.
'use strict';
const { resolve } = require('node:path');
const { Readable } = require('node:stream');
const { spec } = require('node:test/reporters');
const report = require('./report.cjs');

function statusOf(type, data) {
  if (data.skip !== undefined && data.skip !== false) return 'skipped';
  if (data.todo !== undefined && data.todo !== false) return 'xfailed';
  return type === 'test:pass' ? 'passed' : 'failed';
}

// An event names the file that called `test`, which may be a helper, so the preload names the
// file that was run. Events come file by file.
async function* record(events) {
  const name = report.namer();
  const titles = [];
  let entry = '';
  let stderr = '';
  report.begin();
  for await (const event of events) {
    const { type, data } = event;
    if (type === 'test:stdout' && data.message.includes(__dirname)) {
      [entry, stderr] = [resolve(data.file), ''];
      continue;
    }
    const isFile = data.nesting === 0 && data.name && data.file && resolve(data.name) === data.file;
    if (isFile && !report.wanted(data.file)) continue;
    if (report.narrow && type === 'test:diagnostic' && !data.file) continue; // counts other files
    if (type === 'test:stderr') stderr = `${stderr}${data.message}`.slice(0, 4000);
    if (type === 'test:start') titles.splice(data.nesting, Infinity, data.name);
    if (type === 'test:pass' || type === 'test:fail') {
      const { error = {}, type: kind } = data.details;
      const status = statusOf(type, data);
      const file = entry || data.file;
      // A suite is no test, unless it is skipped or fails for a reason of its own.
      const echoes = error.failureType === 'subtestsFailed';
      if (isFile) {
        report.whole(data.file, status, stderr.replace(/^[^]*?\n(?=\w*Error\b)/, '') || error);
      } else if (kind !== 'suite' || (status !== 'passed' && !echoes)) {
        const id = name(file, [...titles.slice(0, data.nesting), data.name]);
        report.result(id, file, status, error.cause || error);
      }
    }
    yield event;
  }
  report.end();
}

module.exports = async function* (events) {
  yield* Readable.from(record(events)).pipe(new spec());
};
