// Runs the tests in Chromium and in Node, and any commands given as arguments, two at a time. It ends on their totals.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';

const nodeTests = readdirSync('test/node')
  .filter((name) => name.endsWith('.test.js'))
  .map((name) => `test/node/${name}`);

const commands = [
  'npm run --silent test:browser',
  `node --test --test-reporter=spec ${nodeTests.join(' ')}`,
  ...process.argv.slice(2),
];

/** Runs a command, prints its output in one piece, and reads its totals. One that fails counts as at least one failure. */
async function run(command) {
  console.log(`Running ${command.replace(/ test\/node\/.*/, ' test/node')} …`);
  const child = spawn(command, { shell: true, stdio: ['ignore', 'pipe', 'inherit'] });
  const [output, [status]] = await Promise.all([text(child.stdout), once(child, 'close')]);
  process.stdout.write(output);
  const last = (pattern) => Number([...stripVTControlCharacters(output).matchAll(pattern)].at(-1)?.[1] ?? 0);
  const passed = last(/^(?:ℹ pass |# pass |(?=\d+ passed, ))(\d+)/gm);
  const failed = last(/^(?:ℹ fail |# fail |\d+ passed, )(\d+)/gm);
  return { passed, failed: Math.max(failed, status === 0 && passed > 0 ? 0 : 1) };
}

let passed = 0;
let failed = 0;
async function work() {
  while (commands.length > 0) {
    const totals = await run(commands.shift());
    passed += totals.passed;
    failed += totals.failed;
  }
}
await Promise.all([work(), work()]);
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
