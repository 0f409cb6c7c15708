import { nodeRuntime } from '../api/node-runtime.js';
import { readOne } from '../pipeline/read.js';
import type { Setting } from '../preview/numbers.js';
import { liesInPatient, stanceOf } from '../preview/stance.js';
import type { GridHeader } from '../volume/voxel-grid.js';
import type { Conversion } from './args.js';

/** What the inputs tell a preview: whether its grid lies in a patient, and on which scan. */
export function settingOf({ inputs, flags }: Conversion, grid: GridHeader): Setting {
  const like = flags.like as string | undefined;
  const isPatient = [...inputs, like].some((name) => liesInPatient(grid, name));
  const readLike = async () => (await readOne(nodeRuntime.host, like as string, {})).content;
  return { stance: stanceOf(grid, isPatient), like: like ? readLike : undefined };
}
