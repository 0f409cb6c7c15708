// Makes of any triangles a surface that faces outward, with a cap on each hole: weld, close cracks, gather into
// patches, orient, cap.
import { concatenate } from '../../core/concatenate.js';
import type { Task } from '../../core/task.js';
import type { Box } from '../../core/types.js';
import { dot } from '../../core/vector.js';
import { normalOf } from '../../geometry/triangle.js';
import type { Snapped } from '../../grid/lattice.js';
import { isClosed } from '../closedness.js';
import { CAP, ROUNDING, SHEET, WALL, type Faces } from '../faces.js';
import { capHoles } from './cap-holes.js';
import { closeCracks } from './cracks.js';
import { orientPatches, type Verdict } from './orient.js';
import { findPatches, isPanel, type Patches } from './patches.js';
import { STEP } from './topology.js';
import { weldFaces, type Welded } from './weld.js';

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
  /** The corners of the walls alone. */
  walls: Uint32Array;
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
  const { steps, keys } = given;
  const senses = new Int32Array(given.indices.length / 3).fill(1);
  const welded = await weldFaces({ steps, keys, indices: given.indices, positions: points, senses }, task);
  const hadCracks = await closeCracks(welded, task);
  const mesh = hadCracks ? await weldFaces(welded, task) : welded;
  const patches = await findPatches(mesh, task);
  const verdicts = await orientPatches(mesh, patches, box, coincident, task);

  const sorter = new FaceSorter(mesh, patches, verdicts);
  await task.inSteps(mesh.senses.length, STEP, (from, to) => sorter.sort(from, to));
  const { sheets, patchAt, patchOfWall, outward, inward, twoSided } = sorter;
  const walls = sorter.walls.subarray(0, 3 * sorter.wallCount);

  const { positions } = mesh;
  const spanned = (await isClosed(walls, mesh.keys, task)) ? undefined : await capHoles(mesh, walls, task);
  const capCorners: number[] = [];
  const caps: Cap[] = [];
  const firstCap = (walls.length + sheets.length) / 3;
  let hasHoles = false;
  await task.inSteps(spanned?.ends.length ?? 0, 1 << 12, (from, to) => {
    for (let rim = from; spanned && rim < to; rim++) {
      const [start, end] = [spanned.ends[rim - 1] ?? 0, spanned.ends[rim]];
      const { area, isFlat, isSlit } = measureCap(positions, spanned.indices, start, end);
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

  const indices = concatenate(Uint32Array, [walls, sheets, capCorners]);
  const roles = new Uint8Array(indices.length / 3)
    .fill(WALL)
    .fill(SHEET, walls.length / 3)
    .fill(CAP, firstCap);
  const snapped = { steps: mesh.steps, keys: mesh.keys, indices: concatenate(Uint32Array, [walls, capCorners]) };
  const faces = { positions, indices, roles };
  const hadOpenEdges = hadCracks || sorter.hasOpenSheet;
  return { faces, snapped, walls, caps, patchOfWall, hadOpenEdges, isClosed: !hasHoles, outward, inward, twoSided };
}

/** Parts the faces into sheets and walls, and turns the walls outward. */
class FaceSorter {
  readonly walls: Uint32Array;
  wallCount = 0;
  readonly sheets: number[] = [];
  readonly patchOfWall: Uint32Array;
  /** For each vertex, the patch of a wall that it belongs to. */
  readonly patchAt: Uint32Array;
  hasOpenSheet = false;
  outward = 0;
  inward = 0;
  twoSided = 0;

  constructor(
    private readonly mesh: Welded,
    private readonly patches: Patches,
    private readonly verdicts: Verdict[],
  ) {
    this.walls = new Uint32Array(mesh.indices.length);
    this.patchOfWall = new Uint32Array(mesh.senses.length);
    this.patchAt = new Uint32Array(mesh.keys.length);
  }

  sort(from: number, to: number): void {
    const { indices, senses } = this.mesh;
    const { list, patchOf, turns } = this.patches;
    for (let face = from, at = 3 * from; face < to; face++, at += 3) {
      const patch = patchOf[face];
      const verdict = this.verdicts[patch];
      if (verdict === 'back') this.twoSided++;
      else if (verdict === 'sheet') {
        this.sheets.push(indices[at], indices[at + 1], indices[at + 2]);
        this.hasOpenSheet ||= senses[face] !== 0 && list[patch].freeEdges > 0;
      } else {
        const turn = verdict * turns[face];
        for (let corner = 0; corner < 3; corner++) {
          this.walls[3 * this.wallCount + ((3 + turn * corner) % 3)] = indices[at + corner];
          this.patchAt[indices[at + corner]] = patch;
        }
        this.patchOfWall[this.wallCount++] = patch;
        if (senses[face] === 0) this.twoSided++;
        else if (senses[face] * turn > 0) this.outward++;
        else this.inward++;
      }
    }
  }
}

const normal = new Float64Array(3);
const sum = new Float64Array(3);

/** A slit is a rim with no width, as a T-junction leaves. */
function measureCap(positions: Float64Array, indices: Uint32Array, from: number, to: number) {
  let [area, isSlit] = [0, true];
  sum.fill(0);
  for (let triangle = from; triangle < to; triangle++) {
    const twiceArea = normalOf(positions, indices, triangle, normal);
    let size = 0;
    for (let a = 0; a < 3; a++) {
      sum[a] += (normal[a] * twiceArea) / 2;
      for (let corner = 3 * triangle + 1; corner < 3 * triangle + 3; corner++)
        size = Math.max(size, Math.abs(positions[3 * indices[3 * triangle] + a] - positions[3 * indices[corner] + a]));
    }
    area += twiceArea / 2;
    isSlit &&= twiceArea <= ROUNDING * size;
  }
  // Where a rim bends inward, triangles of its cap overlap and cancel, so their directions are taken without their signs.
  let shadow = 0;
  for (let triangle = from; triangle < to; triangle++)
    shadow += (normalOf(positions, indices, triangle, normal) * Math.abs(dot(normal, sum))) / 2;
  return { area, isSlit, isFlat: area * Math.sqrt(dot(sum, sum)) < FLAT * shadow };
}
