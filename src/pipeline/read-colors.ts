import { Task } from '../core/task.js';
import { say } from '../core/wording.js';
import { readBlockTable } from '../formats/minecraft/block-table.js';
import { openSource } from '../formats/open.js';
import { readPalette } from '../formats/palette/read.js';
import type { Host } from '../io/host.js';
import type { ResolvedOptions, RunOptions } from './job.js';
import { badOption } from './options/row.js';

/** Reads the palette and the table of blocks, so that a fault in either shows before any work. */
export async function resolveColors(
  host: Host,
  { palette, dither, blockTable, signal, ignoresUnused }: RunOptions,
): Promise<Pick<ResolvedOptions, 'palette' | 'blocks'>> {
  if (dither && !palette && !ignoresUnused)
    throw badOption(say`{dither} mixes the colours of a palette; add {palette: 16}`);
  const task = new Task('load', { signal });
  const blocks = await readBlockTable(blockTable, host, signal);
  if (palette === 'minecraft') return { blocks, palette: blocks.map(({ rgb }) => rgb) };
  const isGiven = typeof palette === 'number' || (Array.isArray(palette) && typeof palette[0] === 'number');
  if (isGiven || !palette) return { blocks, palette: palette as ResolvedOptions['palette'] };
  return { blocks, palette: await readPalette(await openSource(palette, host, task), task) };
}
