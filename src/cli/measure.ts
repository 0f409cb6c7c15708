// What `--measure` does.
import { nodeRuntime } from '../api/node-runtime.js';
import type { TaskOptions } from '../core/task.js';
import type { Loaded } from '../pipeline/read.js';
import { run } from '../pipeline/run.js';
import type { Measuring } from './args.js';
import { CommandError } from './command-error.js';
import { optionsFor, type Flags } from './flags.js';
import { printMeasures } from './measure-table.js';
import { warningInFlags, warningLines } from './report.js';
import { clearProgress, print, showPhase } from './terminal.js';

export async function measureLoaded(inputs: (string | Loaded)[], flags: Flags, task?: TaskOptions) {
  const { warnings = [], ...measures } = await (
    await run(nodeRuntime, inputs, { ...optionsFor('convert', flags), ...task })
  ).measure();
  return { measures, warnings: warnings.map(warningInFlags) };
}

/** Measures with no output, and prints the result. */
export async function runMeasuring({ inputs, flags }: Measuring): Promise<void> {
  const report = await measureLoaded(inputs, flags, { onProgress: flags.quiet ? undefined : showPhase });
  const lines = warningLines(report);
  if (flags.strict && lines.length > 0) throw new CommandError('strict', `--strict stops at ${lines.join('; ')}`);
  clearProgress();
  if (!flags.quiet) for (const line of lines) print('stderr', line);
  if (flags.json) print('stdout', JSON.stringify(report));
  else printMeasures(report.measures);
}
