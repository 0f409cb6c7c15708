// Makes one label map of masks, label maps and meshes. Where two overlap, the later one has the voxel.
import { Task } from '../../core/task.js';
import type { Warning } from '../../core/types.js';
import { mention, say, worded, wordingOf } from '../../core/wording.js';
import type { Engine } from '../../grid/engine.js';
import { asBits } from '../../volume/as-bits.js';
import { checkFieldHeldWhole, Field } from '../../volume/field.js';
import { MOST_NAMES, type Label } from '../../volume/labels.js';
import { Volume } from '../../volume/volume.js';
import { headerOf } from '../../volume/voxel-grid.js';
import { isMesh, type Content, type ResolvedOptions } from '../job.js';
import { badOption } from '../options/row.js';
import { place } from '../place.js';
import { sample } from '../sample.js';
import { missingParts } from '../../volume/label-messages.js';
import { chooseLabels, tableOf } from './choose.js';
import { asLabelsOrMask, paintLabels, paintMask, partsOf, stemOf, valuesIn } from './of-voxels.js';

interface Input {
  content: Content;
  name?: string;
}

/** The grid is that of `like`, or else of the first input that has one. */
export async function joinLabels(given: Input[], options: ResolvedOptions, engine: Engine): Promise<Field> {
  const task = new Task('voxelize', { signal: options.signal });
  const first = given.find(({ content }) => !isMesh(content)) as Input;
  const unused = (['size', 'voxelSize', 'bounds', 'padding', 'tight'] as const).find((name) => options[name]);
  if (unused)
    throw badOption(say`${first.name ?? 'an input'} gives the grid, so leave ${mention(unused)} out, or set {like}`);
  const like = options.like ?? headerOf(first.content as Volume | Field);
  checkFieldHeldWhole('label', like.dims);

  const inputs = [];
  for (const [i, input] of given.entries()) inputs.push(await withParts(input, i, given.length, options, task));
  const parts = numbered(inputs);
  const chosen = chooseLabels(parts, options);
  const data = new Uint16Array(like.dims[0] * like.dims[1] * like.dims[2]);
  const warnings: Warning[] = [];
  const onGrid = { ...options, like, field: undefined, style: undefined, color: false, onProgress: undefined };
  let done = 0;
  for (const { content, name, own } of inputs) {
    const labels = chosen.slice(done, (done += own.length));
    if (!labels.some(Boolean)) continue;
    const voxels = await sample({ input: (await place(content, onGrid)).input, options: onGrid, engine }).whole();
    if (voxels instanceof Volume || own.length === 1)
      await paintMask(data, await asBits(voxels, task), labels[0], task);
    else await paintLabels(data, voxels, own, labels, task);
    for (const warning of voxels.warnings) {
      warnings.push({ code: warning.code, ...worded(say`${name}: ${wordingOf(warning)}`) });
    }
  }
  const present = await valuesIn(data, task);
  const wanted = parts.map((part, i) => ({ ...part, value: chosen[i] }));
  warnings.push(...missingParts(wanted.filter(({ value }) => value && !present.has(value))));
  return new Field({ ...like, up: options.up ?? like.up, ...tableOf(parts, chosen), kind: 'label', data, warnings });
}

/** A mesh or a mask is one part, and so is every input where `labels` has a number for each. */
async function withParts(input: Input, index: number, count: number, options: ResolvedOptions, task: Task) {
  const content = isMesh(input.content) ? input.content : await asLabelsOrMask(input.content, task);
  const name = stemOf(input.name) || `part ${index + 1}`;
  const found = content instanceof Field ? await partsOf(content, options, task) : [];
  const isOne = found.length < 2 || (options.labels?.length === count && !options.only);
  // A mask's own value means nothing, unless it is named.
  const own: Label[] = !isOne || (found.length === 1 && found[0].name) ? found : [{ value: 0, name }];
  return { content, name: input.name ?? name, own };
}

/** A label map keeps its values where they are still free. Any other part gets the next after the highest. */
function numbered(inputs: { own: Label[] }[]): Label[] {
  const taken = new Set([0]);
  let highest = 0;
  return inputs.flatMap(({ own }) =>
    own.map((part) => {
      const isFree = part.value > 0 && part.value <= MOST_NAMES && !taken.has(part.value);
      const value = isFree ? part.value : highest + 1;
      if (value > MOST_NAMES) throw badOption(say`the labels pass ${MOST_NAMES}; join fewer files`);
      taken.add(value);
      highest = Math.max(highest, value);
      return { ...part, value };
    }),
  );
}
