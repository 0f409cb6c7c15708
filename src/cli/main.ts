#!/usr/bin/env node
import { isMainThread } from 'node:worker_threads';
import { version } from '../../package.json';
import { VoxelError } from '../core/error.js';
import { explainMemory } from '../core/limits.js';
import { parseCommand } from './args.js';
import { HELP } from './help.js';
import { inFlags } from './report.js';
import { print } from './terminal.js';

const [FAILED, WRONG_USAGE] = [1, 2];

function fail(status: number, message: string): void {
  process.exitCode = status;
  print('stderr', `voxel-view: ${message}`);
}

async function main(): Promise<void> {
  process.stderr.on('error', () => {});
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader that has gone, as after `| head`, is no failure of ours.
    if (error.code !== 'EPIPE') fail(FAILED, `cannot write to standard output: ${error.message}`);
  });
  try {
    const command = parseCommand(process.argv.slice(2));
    if (command === 'help') process.stdout.write(HELP);
    else if (command === 'version') print('stdout', version);
    else if ('output' in command) await (await import('./single.js')).runSingle(command);
    else if ('folder' in command) await (await import('./batch.js')).runBatch(command, new URL(import.meta.url));
    else await (await import('./measure.js')).runMeasuring(command);
  } catch (caught) {
    const error = explainMemory(caught);
    fail(error instanceof VoxelError && error.code === 'bad-option' ? WRONG_USAGE : FAILED, inFlags(error));
  }
}

// A batch starts this same script as its workers.
await (isMainThread ? main() : import('./batch-worker.js'));
