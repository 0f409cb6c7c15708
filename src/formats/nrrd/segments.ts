// 3D Slicer's segmentations. Keys such as `Segment0_Name` describe each segment: it is the voxels that have its
// `LabelValue` in its `Layer`. Segments that overlap lie in different layers, which are the file's first axis.
import { quote } from '../../core/error.js';
import type { Task } from '../../core/task.js';
import type { Vec3, Warning } from '../../core/types.js';
import { labelColor, type Label } from '../../volume/labels.js';
import type { NumberArray } from '../../volume/number-types.js';
import { colorOf } from '../volume/notes.js';
import type { StoredArray } from '../volume/reader.js';
import { X_FASTEST } from '../volume/walk.js';

export interface Segment {
  layer: number;
  /** The number in its layer's voxels. */
  stored: number;
  /** Its value is `stored`, unless an earlier segment has that. */
  label: Label;
}

export function readSegments(keys: Map<string, string>): Segment[] {
  const segments: Segment[] = [];
  for (let i = 0; ['ID', 'Name', 'LabelValue'].some((name) => keys.has(`Segment${i}_${name}`)); i++) {
    const key = (name: string) => keys.get(`Segment${i}_${name}`);
    // Before version 4.11, each segment had a layer to itself.
    const stored = Number(key('LabelValue') ?? 1);
    const layer = Number(key('Layer') ?? (key('LabelValue') ? 0 : i));
    const given = colorOf(key('Color')?.split(/\s+/).map(Number) ?? []);
    const color = given === undefined || given === labelColor(stored) ? {} : { color: given };
    if (Number.isSafeInteger(stored) && stored !== 0) {
      segments.push({ layer, stored, label: { value: stored, name: key('Name') ?? '', ...color } });
    }
  }
  const taken = new Set<number>();
  const clashing = segments.filter(({ stored }) => taken.size === taken.add(stored).size);
  let free = 1;
  for (const { label } of clashing) {
    while (taken.has(free)) free++;
    taken.add((label.value = free));
  }
  return segments;
}

/** The keys for labels in one layer. Slicer needs a name, a colour and an extent for each. */
export function segmentKeys(labels: Label[], dims: Vec3): [key: string, value: string][] {
  const extent = dims.map((length) => `0 ${length - 1}`).join(' ');
  const keys = labels.flatMap(({ value, name, color = labelColor(value) }, i) =>
    Object.entries({
      ID: `Segment_${value}`,
      Name: name || `Segment_${value}`,
      Color: [16, 8, 0].map((shift) => +(((color >> shift) & 255) / 255).toFixed(6)).join(' '),
      LabelValue: `${value}`,
      Layer: '0',
      Extent: extent,
    }).map(([key, text]): [string, string] => [`Segment${i}_${key}`, text]),
  );
  return [...keys, ['Segmentation_ContainedRepresentationNames', 'Binary labelmap|']];
}

type ReadLayers = () => Promise<StoredArray>;

/**
 * Joins layers into one label a voxel. Where segments overlap, the smallest has the voxel, so that a lesion is not
 * lost within its organ. Finding their sizes takes one pass over the file.
 */
export async function joinLayers(segments: Segment[], read: ReadLayers, task: Task): Promise<ReadLayers> {
  const sizes = segments.map(() => 0);
  const overlapping = new Set<string>();
  let shared = 0;
  const count = (found: number[]) => {
    for (const segment of found) sizes[segment]++;
    if (found.length === 1) return 0;
    shared++;
    for (const segment of found) overlapping.add(segments[segment].label.name);
    return 0;
  };
  const counting = labelVoxels(await read(), segments, count);
  while (!(await counting.next()).done) await task.pause();

  const message = `the segments ${quote([...overlapping])} overlap in ${shared} voxels, each of which went to the smallest; to keep them whole, save them one by one`;
  const warnings: Warning[] = shared > 0 ? [{ code: 'labels-overlap', message }] : [];
  const smallest = (found: number[]) => segments[found.reduce((a, b) => (sizes[a] < sizes[b] ? a : b))].label.value;
  const isNarrow = segments.every(({ label }) => label.value > 0 && label.value < 2 ** 16);
  return async () => ({
    type: isNarrow ? { kind: 'uint', size: 2 } : { kind: 'int', size: 8 },
    order: X_FASTEST,
    pieces: [{ values: labelVoxels(await read(), segments, smallest) }],
    warnings,
  });
}

/** A number for each voxel: 0 where there is no segment, and else what `choose` makes of the indices of those there. */
async function* labelVoxels(
  { order, pieces }: StoredArray,
  segments: Segment[],
  choose: (found: number[]) => number,
): AsyncGenerator<NumberArray> {
  const layers = Array.from({ length: order.channels?.count ?? 1 }, () => new Map<number, number>());
  segments.forEach(({ layer, stored }, i) => layers[layer]?.set(stored, i));
  // An array may end within a voxel.
  const found: number[] = [];
  let layer = 0;
  for await (const numbers of pieces[0].values) {
    const labels = new Float64Array(Math.floor((layer + numbers.length) / layers.length));
    for (let i = 0, voxel = 0; i < numbers.length; i++) {
      const segment = numbers[i] === 0 ? undefined : layers[layer].get(numbers[i]);
      if (segment !== undefined) found.push(segment);
      if (++layer < layers.length) continue;
      if (found.length > 0) {
        labels[voxel] = choose(found);
        found.length = 0;
      }
      voxel++;
      layer = 0;
    }
    yield labels;
  }
}
