// Mistakes that show before any voxel is made.
import { triple } from '../core/vector.js';
import { mention, say } from '../core/wording.js';
import { DEFAULT_SIZE } from '../grid/grid.js';
import { checkHeldWhole } from '../volume/bits.js';
import { checkFieldHeldWhole } from '../volume/field-kinds.js';
import { isMesh, type Job, type ResolvedOptions } from './job.js';
import { spaceNeedsLike } from './options/grid-checks.js';
import { badOption } from './options/row.js';
import type { Loaded } from './read.js';

/** Refuses a result that is too large to hold whole, where the options alone show it. */
export function refuseTooLarge({ size = DEFAULT_SIZE, voxelSize, tight, like, field }: ResolvedOptions): void {
  if (voxelSize !== undefined || tight) return;
  const dims = like?.dims ?? triple(size);
  if (field) checkFieldHeldWhole(field, dims);
  else checkHeldWhole(dims);
}

/** Refuses an option that would do nothing to these inputs. */
export async function refuseUnused(inputs: Loaded[], options: ResolvedOptions): Promise<void> {
  const [{ name = 'the input' }] = inputs;
  if (inputs.every(({ content }) => isMesh(content))) {
    const unused = (['threshold', 'kind', 'array'] as const).find((option) => options[option] !== undefined);
    if (unused) throw badOption(say`${mention(unused)} is for volume files, and ${name} is none`);
    if (options.space && !options.like) throw spaceNeedsLike();
  } else if (inputs.length === 1) {
    const { optionRows } = await import('./options/index.js');
    const [unused] = optionRows().find(([option, { needsMesh }]) => needsMesh && option in options) ?? [];
    if (unused) throw badOption(say`${mention(unused)} is for meshes, and ${name} holds voxels already; leave it out`);
  }
}

/** Measures have the labels of a mesh's parts too, so this holds only where voxels are made. */
export function refuseUnusedLabels({ input, options: { labels, fields, ignoresUnused } }: Job): void {
  if (!labels || !isMesh(input) || fields?.includes('label') || ignoresUnused) return;
  throw badOption(say`{labels} numbers the parts in a label field; add {field: "label"}`);
}
