import { accessSync, constants, existsSync, mkdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename, join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { nodeHost } from '../io/node-host.js';
import { resolveOptions } from '../pipeline/read.js';
import type { Batch } from './args.js';
import { Lane } from './batch-lane.js';
import { expandFolder, outputStems, withoutOutputs } from './batch-files.js';
import { cannotWrite, onInterrupt } from './drafts.js';
import { usageError, type Flags } from './flags.js';
import { KeptFiles } from './kept-files.js';
import { printMeasures } from './measure-table.js';
import { blockLines, failureOf, summaryOf, warningLines, type Outcome } from './report.js';
import { clearProgress, print, showProgress } from './terminal.js';

/** Between two drawings of the progress bar, in ms. */
const REDRAW_INTERVAL = 100;

interface Item {
  input: string;
  output: string;
  /** Absent until it is done. */
  outcome?: Outcome | { skipped: true };
}

/** Converts each input by itself, on workers that run `script`. It goes on after a failure, and throws at the end. */
export async function runBatch({ inputs, folder, extension, flags }: Batch, script: URL): Promise<void> {
  // Read once, so that a bad file ends the batch before its first input.
  const { like } = await resolveOptions(nodeHost, { like: flags.like });
  makeFolder(folder);
  const found = inputs.flatMap((input) => expandFolder(input, folder));
  const items = planItems(await withoutOutputs(found, folder, extension), folder, extension, flags);
  const waiting = items.filter(({ outcome }) => !outcome).reverse();
  const threads = Math.min(flags.threads ?? Infinity, availableParallelism());
  enlargeWorkerHeaps();
  const lanes = Array.from({ length: Math.min(threads, waiting.length) }, () => new Lane(script));
  const laneFlags = { ...flags, ...(like && { like }), threads: Math.floor(threads / lanes.length) };

  // Results are printed in the order of the inputs, whichever is done first.
  let printed = 0;
  const printReady = () => {
    while (items[printed]?.outcome) printItem(items[printed++], flags);
  };
  let done = items.length - waiting.length;
  const redraw = () => {
    const progress = lanes.reduce((sum, lane) => sum + lane.progress, done);
    if (!flags.quiet) showProgress(`${done} of ${items.length} files`, progress / items.length);
  };
  const timer = setInterval(redraw, REDRAW_INTERVAL);
  const finish = async () => {
    clearInterval(timer);
    await Promise.all(lanes.map((lane) => lane.close()));
    for (const item of items.slice(printed)) printItem(item, flags);
    printed = items.length;
    clearProgress();
  };

  const stopListening = onInterrupt(finish);
  async function work(lane: Lane) {
    for (let item = waiting.pop(); item; item = waiting.pop()) {
      item.outcome = await lane.convert({ inputs: [item.input], output: item.output, flags: laneFlags });
      done++;
      printReady();
      redraw();
    }
  }
  printReady();
  await Promise.all(lanes.map(work)).finally(finish);
  stopListening();

  const failed = items.filter(({ outcome }) => outcome && 'error' in outcome).length;
  if (failed > 0) throw new Error(`${failed} of ${items.length} inputs failed`);
}

/**
 * A worker's heap starts so small that the arrays of every few inputs set off a full collection, which slows a batch of
 * fields by about a third. No option of a worker sets that size. A Node that lacks the flag would print an error, so it is
 * given only to those that are known to have it.
 */
function enlargeWorkerHeaps(): void {
  if (parseInt(process.versions.node) <= 26) setFlagsFromString('--initial-old-space-size=200');
}

function makeFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK);
  } catch (error) {
    throw usageError(cannotWrite(`into the folder ${folder}`, error));
  }
}

/** Names the outputs, and settles the items that need no work: those that would replace an input, and those to skip. */
function planItems(inputs: string[], folder: string, extension: string, flags: Flags): Item[] {
  const kept = new KeptFiles(inputs, flags);
  return outputStems(inputs).map((stem, i) => {
    const item = { input: inputs[i], output: join(folder, stem + extension) };
    try {
      kept.checkOutput(item.output);
    } catch (error) {
      return { ...item, outcome: failureOf(error) };
    }
    return flags.skipExisting && existsSync(item.output) ? { ...item, outcome: { skipped: true } } : item;
  });
}

function printItem({ input, output, outcome }: Item, { json, quiet }: Flags): void {
  if (!outcome) return;
  if (json) print('stdout', JSON.stringify({ input, output, ...outcome }));
  if ('error' in outcome) {
    return print('stderr', `voxel-view: ${input}: ${withoutName(outcome.error.message, input)}`);
  }
  if (!json && 'measures' in outcome && outcome.measures) {
    print('stdout', `${input}:`);
    printMeasures(outcome.measures);
  }
  if (quiet) return;
  if ('warnings' in outcome) for (const line of warningLines(outcome)) print('stderr', `${input}: ${line}`);
  if (!json) print('stdout', `${output}: ${'skipped' in outcome ? 'skipped, as it exists' : summaryOf(outcome)}`);
  if (!json && !('skipped' in outcome)) for (const line of blockLines(outcome)) print('stdout', line);
}

/** A reader's message starts with the file's name, which the input's path before it makes needless. */
function withoutName(message: string, input: string): string {
  const start = `${basename(input)}: `;
  return message.startsWith(start) ? message.slice(start.length) : message;
}
