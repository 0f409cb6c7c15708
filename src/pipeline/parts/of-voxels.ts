// `only` and `labels` on a label map or a mask.
import { VoxelError } from '../../core/error.js';
import type { Task } from '../../core/task.js';
import { say } from '../../core/wording.js';
import { checkBecomesBits, packField } from '../../volume/as-bits.js';
import { wordIndex } from '../../volume/bits.js';
import { checkFieldHeldWhole, Field, type FieldData } from '../../volume/field.js';
import { labelsOf, MOST_NAMES, type Label } from '../../volume/labels.js';
import { arrayLike } from '../../volume/number-types.js';
import { Volume } from '../../volume/volume.js';
import type { PartChoices } from '../options/parts.js';
import { missingParts } from '../../volume/label-messages.js';
import { chooseLabels, placesOf, tableOf } from './choose.js';

const STEP = 1 << 20;

/** A file's name without its extensions. */
export const stemOf = (name = '') => (/^the (data|blob)$/.test(name) ? '' : name.replace(/(\.seg)?\.\w+(\.gz)?$/i, ''));

/** Whole numbers as labels, and anything else as its solid voxels. */
export async function asLabelsOrMask(voxels: Volume | Field, task: Task): Promise<Volume | Field> {
  if (voxels instanceof Volume || voxels.kind === 'label') return voxels;
  await checkBecomesBits(voxels, task);
  return voxels.kind === 'values' ? new Field({ ...voxels, kind: 'label' }) : packField(voxels, task);
}

/** The numbers that voxels have, but for 0 and NaN. */
export async function valuesIn(data: FieldData, task: Task): Promise<Set<number>> {
  const values = new Set<number>();
  await task.inSteps(data.length, STEP, (from, to) => {
    for (let i = from, last = 0; i < to; i++) if (data[i] && data[i] !== last) values.add((last = data[i]));
    if (values.size <= MOST_NAMES) return;
    throw new VoxelError('too-large', say`it has over ${MOST_NAMES} labels; if it is a scan, set {threshold}`);
  });
  return values;
}

/** A label map's parts, by rising value: the labels that have voxels, and those of its table that `only` names. */
export async function partsOf(field: Field, { only = [] }: PartChoices, task: Task): Promise<Label[]> {
  const table = labelsOf(field);
  const values = await valuesIn(field.data, task);
  for (const place of only.flatMap((wanted) => placesOf(wanted, table))) values.add(table[place].value);
  const unnamed = Array.from(values, (value) => ({ value, name: '' }));
  return labelsOf({ labels: [...unnamed, ...table.filter(({ value }) => values.has(value))] });
}

/** Writes the `chosen` label of each of the `parts` over `labels`, which has the same grid. */
export async function paintLabels(labels: FieldData, { data }: Field, parts: Label[], chosen: number[], task: Task) {
  const byValue = new Map(parts.map(({ value }, i) => [value, chosen[i]]));
  await task.inSteps(data.length, STEP, (from, to) => {
    for (let i = from, last = 0, label = 0; i < to; i++) {
      if (data[i] !== last) label = byValue.get((last = data[i])) ?? 0;
      if (label) labels[i] = label;
    }
  });
}

export async function paintMask(labels: FieldData, { dims, data }: Volume, label: number, task: Task): Promise<void> {
  const [nx, ny, nz] = dims;
  await task.inSteps(ny * Math.ceil(nz / 32), Math.ceil(STEP / (32 * nx)), (from, to) => {
    for (let row = from; row < to; row++) {
      const [y, bottom] = [row % ny, 32 * Math.floor(row / ny)];
      for (let x = 0; x < nx; x++) {
        let at = x + nx * (y + ny * bottom);
        for (let word = data[wordIndex(nx, ny, x, y, bottom)]; word; word >>>= 1, at += nx * ny) {
          if (word & 1) labels[at] = label;
        }
      }
    }
  });
}

/** A label map of the chosen parts. A mask is one part, with the name of its file. */
export async function chooseVoxelParts(
  given: Volume | Field,
  file: string | undefined,
  options: PartChoices,
  task: Task,
): Promise<Field> {
  const voxels = await asLabelsOrMask(given, task);
  if (voxels instanceof Field && !options.only && !options.labels) return voxels;
  const [nx, ny, nz] = voxels.dims;
  checkFieldHeldWhole('label', voxels.dims);
  const isMask = voxels instanceof Volume;
  const parts = isMask ? [{ value: 1, name: stemOf(file) }] : await partsOf(voxels, options, task);
  const chosen = chooseLabels(parts, options);
  const keepsValues = !isMask && !options.labels;
  const data = keepsValues ? arrayLike(voxels.data, nx * ny * nz) : new Uint16Array(nx * ny * nz);
  await (isMask ? paintMask(data, voxels, chosen[0], task) : paintLabels(data, voxels, parts, chosen, task));
  const present = await valuesIn(data, task);
  const warnings = [...voxels.warnings, ...missingParts(parts.filter((_, i) => chosen[i] && !present.has(chosen[i])))];
  const type = keepsValues ? voxels.type : undefined;
  return new Field({ ...voxels, ...tableOf(parts, chosen), kind: 'label', type, data, warnings });
}
