import { existsSync } from 'node:fs';
import type { Conversion } from './args.js';
import { convert } from './convert.js';
import { commitDrafts, discardDrafts, onInterrupt, signalsHandled, type Draft } from './drafts.js';
import { printMeasures } from './measure-table.js';
import { firstFileOf } from './output-format.js';
import { blockLines, summaryOf, warningLines } from './report.js';
import { clearProgress, print, showPhase } from './terminal.js';

/** Carries out one conversion on this thread, and prints its result. */
export async function runSingle(conversion: Conversion): Promise<void> {
  const { output, flags } = conversion;
  const { json, quiet } = flags;
  if (flags.skipExisting && existsSync(firstFileOf(output))) {
    if (json || !quiet) print('stdout', json ? JSON.stringify({ skipped: true }) : `${output}: skipped, as it exists`);
    return;
  }

  const drafts: Draft[] = [];
  const discard = () => discardDrafts(drafts);
  let stopListening: (() => void) | undefined;
  process.once('exit', discard);
  const report = await convert(conversion, {
    onDraft(draft) {
      // A handler has to wait for the work to pause, so there is none until there is a file to remove.
      stopListening ??= onInterrupt(discard);
      drafts.push(draft);
    },
    onProgress: quiet ? undefined : showPhase,
  });
  await signalsHandled();
  commitDrafts(drafts);
  stopListening?.();

  clearProgress();
  if (!quiet) for (const line of warningLines(report)) print('stderr', line);
  if (json || !quiet) print('stdout', json ? JSON.stringify(report) : `${output}: ${summaryOf(report)}`);
  if (!json && !quiet) for (const line of blockLines(report)) print('stdout', line);
  if (report.measures && !json) printMeasures(report.measures);
}
