// Peak memory belongs to a process, so each measurement of it gets its own.
import { execFileSync } from 'node:child_process';

/** Runs `script --measure ...args`, and returns the JSON that it prints. */
export function inOwnProcess(script, ...args) {
  // Through a shell that forks, since Linux counts the parent's peak memory as that of a direct child.
  const command = ['-c', '"$@"; exit $?', 'sh', process.execPath, '--expose-gc', script, '--measure', ...args];
  return JSON.parse(execFileSync('sh', command));
}

/** Gives a function that tells by how many bytes the peak of resident memory lies above what is resident now. */
export function peakGrowth() {
  const before = process.memoryUsage.rss();
  return () => process.resourceUsage().maxRSS * 1024 - before;
}
