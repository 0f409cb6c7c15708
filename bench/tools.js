// What several benchmarks share.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const CLI = resolve(import.meta.dirname, '../dist/cli.js');

/** Gives the function that runs the command once. */
export function commandOf(...args) {
  return () => execFileSync(process.execPath, [CLI, ...args], { stdio: 'ignore' });
}

/** A new folder, which is removed at the end. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'voxel-view-'));
  process.on('exit', () => rmSync(folder, { recursive: true }));
  return folder;
}

export const ratio = (one, other) => +(one / other).toFixed(2);

/** The result of `work`, its milliseconds, and the longest that a timer, and so an abort, had to wait meanwhile. */
export async function watch(work) {
  const started = performance.now();
  let [wait, last] = [0, started];
  const tick = () => ([wait, last] = [Math.max(wait, performance.now() - last), performance.now()]);
  const ticking = setInterval(tick, 5);
  const result = await work();
  tick();
  clearInterval(ticking);
  return { result, milliseconds: last - started, wait };
}
