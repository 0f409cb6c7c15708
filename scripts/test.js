// Runs the tests in Node and in Chromium, then any commands given as arguments, and ends on the totals of all.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';

const nodeTests = readdirSync('test/node')
  .filter((name) => name.endsWith('.test.js'))
  .map((name) => `test/node/${name}`);

const commands = [
  `node --test --test-reporter=spec ${nodeTests.join(' ')}`,
  'npm run --silent test:browser',
  ...process.argv.slice(2),
];

/** Runs a command, and reads its totals. One that fails counts as at least one failure. */
async function run(command) {
  const child = spawn(command, { shell: true, stdio: ['ignore', 'pipe', 'inherit'] });
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text) => {
    process.stdout.write(text);
    output += text;
  });
  const [status] = await once(child, 'close');
  const last = (pattern) => Number([...stripVTControlCharacters(output).matchAll(pattern)].at(-1)?.[1] ?? 0);
  const passed = last(/^(?:ℹ pass |# pass |(?=\d+ passed, ))(\d+)/gm);
  const failed = last(/^(?:ℹ fail |# fail |\d+ passed, )(\d+)/gm);
  return { passed, failed: Math.max(failed, status === 0 && passed > 0 ? 0 : 1) };
}

let passed = 0;
let failed = 0;
for (const command of commands) {
  const totals = await run(command);
  passed += totals.passed;
  failed += totals.failed;
}
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
