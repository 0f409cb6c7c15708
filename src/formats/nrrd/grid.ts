// Which of a NRRD file's axes are those of space, and where they lie.
import { quote } from '../../core/error.js';
import type { Space } from '../../core/types.js';
import { badFile } from '../../io/errors.js';
import { affineOf, numbersIn, straightSteps } from '../volume/reader.js';
import { perAxisWords, type NrrdHeader } from './header.js';

/** The patient spaces by their initials, each with the sign that x takes in ours. Any other space counts as LPS. */
const SPACES: Record<string, [Space, number] | undefined> = { lps: ['lps', 1], ras: ['ras', 1], las: ['ras', -1] };

export interface Axes {
  sizes: number[];
  /** The axes of space. A picture has only two, and is one slice. */
  spatial: number[];
  /** The one of four axes that is left over. */
  extra?: number;
  /** Whether that runs through several volumes, and not through a colour's channels or a segmentation's layers. */
  isSeries: boolean;
}

export function axesOf(header: NrrdHeader): Axes {
  const { fields } = header;
  const sizes = numbersIn('sizes', fields.get('sizes'), numbersIn('dimension', fields.get('dimension'), 1)[0]);
  const all = sizes.map((_, axis) => axis);
  if (sizes.length < 2 || sizes.length > 4) throw badFile(`it has the sizes ${quote(sizes)}; save it with three axes`);
  if (sizes.length < 4) return { sizes, spatial: all, isSeries: false };
  const kinds = perAxisWords(header, 'kinds').map((kind) => kind.toLowerCase());
  const directions = perAxisWords(header, 'spacedirections');
  const channel =
    all.find((axis) => kinds[axis] && !/^(domain|space|none|\?\?\?)$/.test(kinds[axis])) ??
    all.find((axis) => directions[axis] === 'none');
  // Where nothing names a channel, it comes first, unless the first axis is said to be one of space.
  const startsInSpace = /^(\(|domain|space)/.test(directions[0] ?? kinds[0] ?? '');
  const extra = channel ?? (startsInSpace ? 3 : 0);
  // 3D Slicer keeps a sequence in a list, first or last. A list that comes first may also be a segmentation's layers,
  // or if it has a direction, which Slicer's has not, a voxel's channels.
  const isSegmented = [...header.keys.keys()].some((key) => key.startsWith('Segment'));
  const isLayers = extra === 0 && kinds[0] === 'list' && (isSegmented || directions[0]?.startsWith('('));
  const isSeries = !isLayers && (/^(time|list)$/.test(kinds[extra]) || (extra > 0 && channel === undefined));
  return { sizes, spatial: all.filter((axis) => axis !== extra), extra, isSeries: isSeries && sizes[extra] > 1 };
}

export function placeOf(header: NrrdHeader, axes: Axes): { affine: number[]; space: Space } {
  const { spacing, centre } = unturnedPlace(header, axes);
  const directions = perAxisWords(header, 'spacedirections');
  const given = (directions.length === axes.sizes.length ? axes.spatial.map((axis) => directions[axis]) : directions)
    .filter((word) => word.startsWith('('))
    .map((word) => numbersIn('space directions', word));
  // Some writers give the channels an axis of space too. No step of the grid goes along that one.
  const unused = given[0]?.length === 4 ? [0, 1, 2, 3].findLast((a) => given.every((step) => !step[a])) : undefined;
  const name = header.fields.get('space')?.toLowerCase() ?? '';
  const initials = name.includes('-') ? name.replace(/(\w)\w*-?/g, '$1') : name;
  const [space, xSign] = SPACES[initials.slice(0, 3)] ?? ['lps', 1];
  const inThree = (vector: number[]) => {
    const [x = 0, y = 0, z = 0] = vector.filter((_, a) => a !== unused);
    return [xSign * x, y, z];
  };

  const steps = straightSteps(spacing).map((step, axis) => inThree(given[axis] ?? step));
  if (given.length === 2 && (steps[0][2] || steps[1][2])) steps[2] = unitNormal(steps[0], steps[1]);
  const origin = header.fields.get('spaceorigin');
  return { affine: affineOf(origin ? inThree(numbersIn('space origin', origin)) : centre, steps), space };
}

/** The place that a file gives axis by axis. `axis mins` is the grid's edge, or for samples on nodes, the first of them. */
function unturnedPlace(header: NrrdHeader, { sizes, spatial }: Axes): { spacing: number[]; centre: number[] } {
  const wordOf = (name: string, axis: number) => perAxisWords(header, name)[spatial[axis]];
  const spacing = [];
  const centre = [];
  for (let axis = 0; axis < 3; axis++) {
    const [given, min, max] = ['spacings', 'axismins', 'axismaxs'].map((name) => Number(wordOf(name, axis)));
    const onNodes = (wordOf('centerings', axis) ?? wordOf('centers', axis))?.toLowerCase() === 'node';
    const spanned = (max - min) / (sizes[spatial[axis]] - (onNodes ? 1 : 0));
    spacing.push(given || (Number.isFinite(spanned) && spanned) || 1);
    centre.push((min || 0) + (onNodes || !header.fields.has('axismins') ? 0 : spacing[axis] / 2));
  }
  return { spacing, centre };
}

function unitNormal(u: number[], v: number[]): number[] {
  const normal = [0, 1, 2].map((a) => u[(a + 1) % 3] * v[(a + 2) % 3] - u[(a + 2) % 3] * v[(a + 1) % 3]);
  const length = Math.sqrt(normal.reduce((sum, value) => sum + value * value, 0));
  return normal.map((value) => value / length);
}
