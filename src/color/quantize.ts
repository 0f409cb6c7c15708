// Chooses a few colours to stand for many, by Ward's clustering: the two clusters whose merging adds the least error
// are merged, until few enough are left. A cluster weighs only the cube root of its count. So a lamp of a few voxels
// outlasts the thirtieth shade of a white wall, which it would not if every voxel's error counted alike.
import type { Task } from '../core/task.js';
import type { Vec3 } from '../core/types.js';
import { perAxis } from '../core/vector.js';
import { pointOf, sortByHue, squaredDistance } from './perceptual.js';

/** Clustering takes the square of this in time, so similar colours start out together until there are no more. */
const FIRST_CLUSTERS = 2048;
/** A colour with this share of its cluster is a flat paint, and is kept exactly. */
const FLAT_SHARE = 1 / 4;
const STEP = 1 << 14;

/** How often each 0xRRGGBB has been seen. */
export class Histogram {
  /** Its pages of memory are taken only where they are written. */
  readonly counts = new Uint32Array(1 << 24);
  /** In the order of their first sight. */
  readonly colors: number[] = [];

  async add(colors: ArrayLike<number>, task: Task): Promise<void> {
    await task.inSteps(colors.length, 16 * STEP, (from, to) => {
      for (let i = from; i < to; i++)
        if (this.counts[colors[i] & 0xffffff]++ === 0) this.colors.push(colors[i] & 0xffffff);
    });
  }
}

interface Cluster {
  mean: Vec3;
  count: number;
  weight: number;
  /** Lists of its colours. */
  members: number[][];
  /** The cluster that it is cheapest to merge with, and that cost. */
  partner?: Cluster;
  cost: number;
}

/** Up to `most` of the histogram's own colours. `place` gives the space in which errors are measured. */
export async function quantize({ colors, counts }: Histogram, most: number, task: Task, place = pointOf) {
  if (colors.length <= most) return colors;
  const clusters: Cluster[] = [];
  for (const members of await inCubes(colors, Math.max(FIRST_CLUSTERS, 2 * most), task)) {
    const count = members.reduce((sum, rgb) => sum + counts[rgb], 0);
    const mean: Vec3 = [0, 0, 0];
    for (const rgb of members) place(rgb).forEach((value, a) => (mean[a] += (value * counts[rgb]) / count));
    clusters.push({ mean, count, weight: Math.cbrt(count), members: [members], cost: Infinity });
    await task.pause();
  }
  await task.inSteps(clusters.length, 64, (from, to) => clusters.slice(from, to).forEach((it) => pair(it, clusters)));
  while (clusters.length > most) {
    mergeCheapest(clusters);
    await task.pause();
  }

  const chosen: number[] = [];
  for (const { members, mean, count } of clusters) {
    const all = members.flat();
    let [commonest, central, least] = [all[0], all[0], Infinity];
    await task.inSteps(all.length, STEP, (from, to) => {
      for (const rgb of all.slice(from, to)) {
        if (counts[rgb] > counts[commonest]) commonest = rgb;
        const distance = squaredDistance(place(rgb), mean);
        if (distance < least) [central, least] = [rgb, distance];
      }
    });
    chosen.push(counts[commonest] > FLAT_SHARE * count ? commonest : central);
  }
  return sortByHue(chosen);
}

/** Groups colours by the smallest cubes of red, green and blue of which they fill no more than `most`. */
async function inCubes(colors: number[], most: number, task: Task): Promise<number[][]> {
  for (let side = 1; ; side++) {
    const cubes = new Map<number, number[]>();
    const step = (channel: number) => Math.floor((channel & 255) / side);
    for (let i = 0; i < colors.length && cubes.size <= most; i++) {
      const cube = (step(colors[i] >> 16) << 16) | (step(colors[i] >> 8) << 8) | step(colors[i]);
      if (!cubes.get(cube)?.push(colors[i])) cubes.set(cube, [colors[i]]);
      if (i % STEP === 0) await task.pause();
    }
    if (cubes.size <= most) return [...cubes.values()];
  }
}

const costOf = (a: Cluster, b: Cluster) =>
  (squaredDistance(a.mean, b.mean) * a.weight * b.weight) / (a.weight + b.weight);

function pair(cluster: Cluster, clusters: Cluster[]): void {
  cluster.cost = Infinity;
  for (const other of clusters) {
    const cost = other === cluster ? Infinity : costOf(cluster, other);
    if (cost >= cluster.cost) continue;
    cluster.cost = cost;
    cluster.partner = other;
  }
}

function mergeCheapest(clusters: Cluster[]): void {
  const kept = clusters.reduce((best, cluster) => (cluster.cost < best.cost ? cluster : best));
  const gone = kept.partner as Cluster;
  clusters.splice(clusters.indexOf(gone), 1);
  const count = kept.count + gone.count;
  kept.mean = perAxis((a) => (kept.mean[a] * kept.count + gone.mean[a] * gone.count) / count);
  kept.count = count;
  kept.weight = Math.cbrt(count);
  kept.members.push(...gone.members);
  // The merged cluster is paired anew too, so a pair that has become cheaper is found from its side.
  for (const cluster of clusters) if (cluster.partner === kept || cluster.partner === gone) pair(cluster, clusters);
}
