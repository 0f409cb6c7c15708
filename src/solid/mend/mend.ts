// Makes of any triangles a surface that faces outward, with a cap on each hole: weld, close cracks, gather into
// patches, orient, cap.
import type { Task } from '../../core/task.js';
import type { Box, Triangles } from '../../core/types.js';
import { normalOf } from '../../geometry/triangle.js';
import type { Snapped } from '../../grid/lattice.js';
import { isClosed } from '../closedness.js';
import { CAP, ROUNDING, SHEET, WALL, type Faces } from '../faces.js';
import { capHoles } from './cap-holes.js';
import { closeCracks } from './cracks.js';
import { orientPatches } from './orient.js';
import { findPatches, isPanel } from './patches.js';
import { STEP } from './topology.js';
import { weldFaces } from './weld.js';

/** Triangles that close one rim, from `from` up to `to`. */
export interface Cap {
  from: number;
  to: number;
  area: number;
  /** The patch at its rim, and that patch's area. */
  patch: number;
  patchArea: number;
}

export interface Mended {
  /** Walls, then sheets, then caps. */
  faces: Faces;
  /** The same vertices on the lattice, with the walls and the caps. */
  snapped: Snapped;
  caps: Cap[];
  /** The patch of each wall. */
  patchOfWall: Uint32Array;
  /** Whether it had cracks, or has a sheet that is stored on one side only. */
  hadOpenEdges: boolean;
  /** Whether it has no hole, though it may have T-junctions. */
  isClosed: boolean;
  /** How many walls the file wound outward, inward, and both ways. */
  outward: number;
  inward: number;
  twoSided: number;
}

/** A rim is flat if its cap's triangles are at most this much larger than the area that it encloses, as seen from afar. */
const FLAT = 1.02;
/** A rim that is not flat is a hole's if its cap is at most this share of its patch, and else the border of a sheet. */
const HOLE = 0.25;

/** `points` are the mesh's vertices in voxels, and `box` holds them. Faces nearer than `coincident` voxels lie on each other. */
export async function mend(
  given: Snapped,
  points: Float64Array,
  box: Box,
  coincident: number,
  task: Task,
): Promise<Mended> {
  const welded = await weldFaces(given, points, task);
  const hadCracks = await closeCracks(welded, task);
  const mesh = hadCracks ? await weldFaces(welded, welded.positions, task) : welded;
  const patches = await findPatches(mesh, task);
  const verdicts = await orientPatches(mesh, patches, box, coincident, task);

  const counts = { outward: 0, inward: 0, twoSided: 0 };
  const lists = { walls: new Uint32Array(mesh.indices.length), sheets: [] as number[] };
  const patchAt = new Uint32Array(mesh.keys.length);
  const patchOfWall = new Uint32Array(mesh.senses.length);
  let wallsEnd = 0;
  let hadOpenEdges = hadCracks;
  await task.inSteps(mesh.senses.length, STEP, (from, to) => {
    for (let face = from; face < to; face++) {
      const verdict = verdicts[patches.patchOf[face]];
      const [a, b, c] = [mesh.indices[3 * face], mesh.indices[3 * face + 1], mesh.indices[3 * face + 2]];
      if (verdict === 'sheet') lists.sheets.push(a, b, c);
      hadOpenEdges ||=
        verdict === 'sheet' && mesh.senses[face] !== 0 && patches.list[patches.patchOf[face]].freeEdges > 0;
      if (verdict === 'back') counts.twoSided++;
      if (typeof verdict !== 'number') continue;
      const turn = verdict * patches.turns[face];
      patchOfWall[wallsEnd / 3] = patches.patchOf[face];
      lists.walls[wallsEnd++] = a;
      lists.walls[wallsEnd++] = turn > 0 ? b : c;
      lists.walls[wallsEnd++] = turn > 0 ? c : b;
      patchAt[a] = patchAt[b] = patchAt[c] = patches.patchOf[face];
      counts[mesh.senses[face] === 0 ? 'twoSided' : mesh.senses[face] * turn > 0 ? 'outward' : 'inward']++;
    }
  });
  const walls = lists.walls.subarray(0, wallsEnd);

  const { positions } = mesh;
  const spanned = (await isClosed(walls, mesh.keys, task)) ? undefined : await capHoles(mesh, walls, task);
  const capCorners: number[] = [];
  const caps: Cap[] = [];
  const firstCap = (walls.length + lists.sheets.length) / 3;
  let hasHoles = false;
  await task.inSteps(spanned?.ends.length ?? 0, 1 << 12, (from, to) => {
    for (let rim = from; spanned && rim < to; rim++) {
      const [start, end] = [spanned.ends[rim - 1] ?? 0, spanned.ends[rim]];
      const { area, isFlat, isSlit } = measureCap({ positions, indices: spanned.indices }, start, end);
      const patch = patchAt[spanned.indices[3 * start]];
      const patchArea = patches.list[patch].area;
      hasHoles ||= !isSlit;
      // A panel's cap would cancel it.
      if (!isSlit && area > HOLE * patchArea && (!isFlat || (isPanel(patches.list[patch]) && area > patchArea / 2)))
        continue;
      const first = firstCap + capCorners.length / 3;
      caps.push({ from: first, to: first + end - start, area, patch, patchArea });
      for (let corner = 3 * start; corner < 3 * end; corner++) capCorners.push(spanned.indices[corner]);
    }
  });

  const indices = joined([walls, lists.sheets, capCorners]);
  const roles = new Uint8Array(indices.length / 3)
    .fill(WALL)
    .fill(SHEET, walls.length / 3)
    .fill(CAP, firstCap);
  const snapped = { steps: mesh.steps, keys: mesh.keys, indices: joined([walls, capCorners]) };
  return {
    faces: { positions, indices, roles },
    snapped,
    caps,
    patchOfWall,
    hadOpenEdges,
    isClosed: !hasHoles,
    ...counts,
  };
}

const normal = new Float64Array(3);
const sum = new Float64Array(3);

/** A slit is a rim with no width, as a T-junction leaves. */
function measureCap(cap: Triangles, from: number, to: number) {
  const { positions, indices } = cap;
  const along = (corner: number, other: number, a: number) =>
    Math.abs(positions[3 * indices[corner] + a] - positions[3 * indices[other] + a]);
  let [area, isSlit] = [0, true];
  sum.fill(0);
  for (let triangle = from; triangle < to; triangle++) {
    const twiceArea = normalOf(cap, triangle, normal);
    let size = 0;
    for (let a = 0; a < 3; a++) {
      sum[a] += (normal[a] * twiceArea) / 2;
      size = Math.max(size, along(3 * triangle, 3 * triangle + 1, a), along(3 * triangle, 3 * triangle + 2, a));
    }
    area += twiceArea / 2;
    isSlit &&= twiceArea <= ROUNDING * size;
  }
  // Where a rim bends inward, triangles of its cap overlap and cancel, so their directions are taken without their signs.
  const enclosed = Math.sqrt(sum[0] * sum[0] + sum[1] * sum[1] + sum[2] * sum[2]);
  let shadow = 0;
  for (let triangle = from; triangle < to; triangle++) {
    shadow +=
      (normalOf(cap, triangle, normal) * Math.abs(normal[0] * sum[0] + normal[1] * sum[1] + normal[2] * sum[2])) / 2;
  }
  return { area, isSlit, isFlat: area * enclosed < FLAT * shadow };
}

export function joined(lists: ArrayLike<number>[]): Uint32Array {
  const all = new Uint32Array(lists.reduce((length, list) => length + list.length, 0));
  let at = 0;
  for (const list of lists) {
    all.set(list, at);
    at += list.length;
  }
  return all;
}
