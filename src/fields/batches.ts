// Starting the engine costs more than a small part does. Closed parts whose boxes are apart cannot affect each other,
// so they are filled together.
import type { Task } from '../core/task.js';
import type { Box } from '../core/types.js';
import { perAxis } from '../core/vector.js';
import type { Fill } from '../grid/engine.js';
import type { Grid } from '../grid/grid.js';
import { VOXEL_STEPS } from '../grid/lattice-units.js';
import { snapBox, snapMesh } from '../grid/lattice.js';
import { around, type VoxelWindow } from '../grid/window.js';
import { isClosed } from '../solid/closedness.js';
import { meshBounds } from '../mesh/bounds.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { PartPicker } from '../mesh/part-picker.js';
import { isCut, partRanges, type PartRange } from '../mesh/parts.js';
import type { PlacedMesh } from '../voxelize/place.js';

export interface Member extends PartRange {
  label: number;
  /** The voxels that it can set, and an empty one above them where the grid has room, on the grid without padding. */
  window: VoxelWindow;
}

/** Parts to fill at once. */
export interface Batch {
  members: Member[];
  /** Their triangles, measured from the corner of the grid without padding. */
  mesh: IndexedMesh;
  /** The box around their windows. */
  window: VoxelWindow;
  /** The share of all parts that is done with this batch. */
  share: number;
}

const STEP = 3 << 16;
const OFF_TIES = 1 - 1e-6;

export async function batchParts(placed: PlacedMesh, fill: Fill | undefined, task: Task): Promise<Batch[]> {
  const { mesh, used, grid } = placed;
  const parts = partRanges(mesh);
  const cuts = parts.filter(isCut);
  const { keys } = await snapMesh(mesh, grid, snapBox(used, grid), task);
  const picker = new PartPicker(mesh);
  const together: Member[] = [];
  const groups: Member[][] = [];
  for (const [index, part] of parts.entries()) {
    if (part.subtract || part.triangles === 0) continue;
    const indices = mesh.indices.subarray(part.from * 3, part.to * 3);
    const closed = await isClosed(indices, keys, task);
    const streaks = !closed && (fill === 'parity' || fill === 'nonzero');
    const box = await meshBounds(await picker.pick([part], task), task);
    const member = { ...part, label: index + 1, window: windowOf(snapBox(box, grid), grid, streaks) };
    if (closed && !cuts.some(({ object }) => object === part.object)) together.push(member);
    else groups.push([member]);
  }
  groups.push(...(await groupApart(together, task)));

  const total = groups.reduce((sum, { length }) => sum + length, 0);
  const batches: Batch[] = [];
  let done = 0;
  for (const members of groups) {
    const own = cuts.filter(({ object }) => object === members[0].object);
    const window = members.map((member) => member.window).reduce(around);
    const picked = [...members, ...own];
    const { positions, indices } = await picker.pick(picked, task);
    await task.inSteps(positions.length, STEP, (from, to) => moveToCorner(positions.subarray(from, to), grid));
    const parts =
      own.length > 0 ? picked.map(({ name, triangles, subtract }) => ({ name, triangles, subtract })) : undefined;
    batches.push({ members, window, mesh: { positions, indices, parts }, share: (done += members.length) / total });
  }
  return batches;
}

/** `reach` is a part's box on the lattice. A part beside the grid keeps one voxel, so that the engine tells of it. */
function windowOf(reach: Box, { dims }: Grid, streaks: boolean): VoxelWindow {
  const within = (a: number, least: number, voxel: number) => Math.max(least, Math.min(dims[a] - 1 + least, voxel));
  const from = perAxis((a) => within(a, 0, Math.floor((reach[a] - 1) / VOXEL_STEPS)));
  // `depth` may set one voxel more than the box touches.
  const to = perAxis((a) => within(a, 1, a === 2 && streaks ? Infinity : Math.floor(reach[a + 3] / VOXEL_STEPS) + 3));
  return [...from, ...to];
}

/** Puts each part into the first group in which its window meets no other, sweeping along x. */
async function groupApart(members: Member[], task: Task): Promise<Member[][]> {
  const groups: Member[][] = [];
  let open: { window: VoxelWindow; group: number }[] = [];
  for (const member of members.sort((a, b) => a.window[0] - b.window[0])) {
    const [x0, y0, z0, , y1, z1] = member.window;
    const taken = new Set<number>();
    open = open.filter(({ window }) => window[3] > x0);
    for (const { window, group } of open) {
      if (window[1] < y1 && window[4] > y0 && window[2] < z1 && window[5] > z0) taken.add(group);
    }
    let group = 0;
    while (taken.has(group)) group++;
    (groups[group] ??= []).push(member);
    open.push({ window: member.window, group });
    await task.pause();
  }
  return groups;
}

/** Keeps off the ties of rounding, so that a smaller grid, which has another origin, rounds as the whole one does. */
function moveToCorner(positions: Float64Array, { origin, voxelSize }: Grid): void {
  for (let i = 0; i < positions.length; i++) {
    const steps = ((positions[i] - origin[i % 3]) / voxelSize[i % 3]) * VOXEL_STEPS;
    const rounded = Math.round(steps);
    positions[i] = ((rounded + (steps - rounded) * OFF_TIES) / VOXEL_STEPS) * voxelSize[i % 3];
  }
}
