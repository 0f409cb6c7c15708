// How thick the wall is at each voxel. From the voxel, climb the depth below the surface for as long as it rises steeply.
// The climb ends on the ridge in the middle of the wall, and the thickness is twice the depth there. From the edge of a
// block it leads to the block's middle, so edges are not thin, as they are by the largest ball that holds the voxel.
import { VoxelError } from '../core/error.js';
import type { Task } from '../core/task.js';
import type { Vec3 } from '../core/types.js';
import { perAxis, triple } from '../core/vector.js';
import { say } from '../core/wording.js';
import type { FieldStream } from '../volume/field-stream.js';
import { pointAt } from '../volume/orientation.js';
import type { Volume } from '../volume/volume.js';
import { headerOf, type GridHeader } from '../volume/voxel-grid.js';

/**
 * Between two faces at an angle α, the depth rises by sin(α / 2) along their ridge. So a wedge under 30° is a wall that
 * tapers, and a blunter one is an edge. Any more would stop climbs on the corners of a cube that is turned.
 */
const STEEP = 0.25;
/** The 26 neighbours can miss a ridge's direction by 27°. Steps of up to this many voxels miss it by 9°. */
const LONG_STEP = 3;
/** Across the ridge, the depth falls by cos(α / 2). This is for 43°. */
const OPPOSITE = 0.93;
/** The same for a line that is square to both faces, but for rounding. */
const SQUARE = 0.98;
/** Depths are kept from this many voxels outside the surface, where the ridge of a wall that holds no centre is seen. */
const OUTSIDE = 3;
/** Depths are measured this many voxels beyond the grid, since a fitted one ends right at a wall's side. */
const BORDER = 2;
/** Beyond those lie zeros, so that no step leaves the array. */
const MARGIN = BORDER + LONG_STEP;
/** A sheet has no thickness, and 0 means outside. In voxels. */
const THINNEST = 0.01;
/** Each takes 4 bytes, though only near the solid. */
const MAX_VOXELS = 2 ** 30;
const MAX_LEVEL = 0xffff;
const VOXELS_PER_STEP = 1 << 14;

export function checkThicknessSize({ dims }: GridHeader): void {
  if (dims[0] * dims[1] * dims[2] <= MAX_VOXELS) return;
  const problem = `a thickness field of ${dims.join(' × ')} voxels is over the limit of 1024³`;
  throw new VoxelError('too-large', say`${problem}; use larger voxels, or {tight}`);
}

/** The grid on which `Depths` reads the distances for this one. */
export function withBorder(grid: GridHeader): GridHeader {
  const dims = perAxis((a) => grid.dims[a] + 2 * BORDER);
  const affine = [...grid.affine.slice(0, 12), ...pointAt(grid, triple(-BORDER)), 1];
  return headerOf({ ...grid, dims, affine, origin: undefined });
}

/** The thickness in each voxel of `solid`. The depths must not be clamped within it. */
export function thicknessOf(depths: Depths, solid: Volume, task: Task): FieldStream {
  const [nx, ny, nz] = solid.dims;
  const ridges = new Ridges(depths);
  const slice = new Float32Array(nx * ny);
  const thinnest = THINNEST * Math.min(...solid.voxelSize);
  return {
    header: { ...headerOf(solid), kind: 'thickness' },
    async *slabs() {
      for (let z = 0; z < nz; z++) {
        slice.fill(0);
        await task.inSteps(ny, Math.ceil(VOXELS_PER_STEP / nx), (from, to) => {
          for (let y = from; y < to; y++) {
            for (let x = 0, at = depths.placeOf(0, y, z); x < nx; x++, at++) {
              if (depths.levels[at] === 0 || !solid.get(x, y, z)) continue;
              slice[y * nx + x] = Math.max(thinnest, 2 * depths.lengthOf(ridges.above(at)));
            }
          }
        });
        task.report((z + 1) / nz);
        yield { z, depth: 1, data: slice };
      }
    },
  };
}

/** Depths below the surface, in 16 bits. Far outside they are 0, so that those pages of memory are never taken. */
export class Depths {
  readonly levels: Uint16Array;
  readonly strides: Vec3;
  /** A voxel's edges, in levels. */
  readonly edges: Vec3;
  /** The level of the surface. */
  readonly surface: number;
  /** One level, in mesh units. */
  readonly #unit: number;

  constructor({ dims, voxelSize }: GridHeader) {
    const [width, height, slices] = dims.map((count) => count + 2 * MARGIN);
    const outside = OUTSIDE * Math.max(...voxelSize);
    // Where the grid cuts the solid, a voxel may lie deeper than half the grid's shortest side.
    const deepest = 4 * Math.min(...perAxis((a) => dims[a] * voxelSize[a])) + 32 * outside;
    this.#unit = deepest / MAX_LEVEL;
    this.surface = Math.ceil(outside / this.#unit);
    this.edges = perAxis((a) => voxelSize[a] / this.#unit);
    this.strides = [1, width, width * height];
    this.levels = new Uint16Array(width * height * slices);
  }

  async read(distances: FieldStream, task: Task): Promise<void> {
    const [nx, ny] = distances.header.dims;
    for await (const { z, depth, data } of distances.slabs()) {
      await task.inSteps(depth * ny, Math.ceil((16 * VOXELS_PER_STEP) / nx), (from, to) => {
        for (let row = from; row < to; row++) {
          this.#setRow(row % ny, z + Math.floor(row / ny), data.subarray(row * nx, (row + 1) * nx));
        }
      });
    }
  }

  placeOf(x: number, y: number, z: number): number {
    return x + MARGIN + (y + MARGIN) * this.strides[1] + (z + MARGIN) * this.strides[2];
  }

  lengthOf(level: number): number {
    return (level - this.surface) * this.#unit;
  }

  #setRow(y: number, z: number, distances: ArrayLike<number>): void {
    const { levels, surface } = this;
    const perUnit = 1 / this.#unit;
    for (let x = 0, at = this.placeOf(-BORDER, y - BORDER, z - BORDER); x < distances.length; x++, at++) {
      const level = surface - distances[x] * perUnit;
      if (level >= 1) levels[at] = Math.min(MAX_LEVEL, level + 0.5);
    }
  }
}

/** Steps from a voxel to others, as differences of their places, and one over their lengths in levels. */
interface Steps {
  moves: Int32Array;
  perLength: Float64Array;
}

/** Climbs from voxels to their ridges, and remembers the result for every voxel on the way. */
class Ridges {
  readonly #depths: Depths;
  readonly #known: Uint16Array;
  readonly #short: Steps;
  readonly #long: Steps;
  readonly #path: number[] = [];

  constructor(depths: Depths) {
    this.#depths = depths;
    this.#known = new Uint16Array(depths.levels.length);
    this.#short = stepsOf(depths, (step) => Math.max(...step.map(Math.abs)) === 1);
    this.#long = stepsOf(
      depths,
      (step) => Math.max(...step.map(Math.abs)) > 1 && Math.hypot(...step) < LONG_STEP + 0.8,
    );
  }

  /** The level of the ridge that a climb from this place ends on. */
  above(start: number): number {
    const known = this.#known;
    const path = this.#path;
    let [at, count] = [start, 0];
    while (known[at] === 0) {
      const move =
        this.#steepest(at, this.#short, false) || (this.#isInWall(at) ? 0 : this.#steepest(at, this.#long, true));
      if (move === 0) known[at] = this.#crest(at);
      path[count++] = at;
      at += move;
    }
    while (count > 0) known[path[--count]] = known[at];
    return known[at];
  }

  /** The move of the steepest step, or 0 if none is steep. A long one might leap a gap, and must stay in the solid. */
  #steepest(at: number, { moves, perLength }: Steps, mayLeap: boolean): number {
    const { levels, surface } = this.#depths;
    const level = levels[at];
    let [best, steepest] = [0, STEEP];
    for (let i = 0; i < moves.length; i++) {
      const other = levels[at + moves[i]];
      const slope = (other - level) * perLength[i];
      if (slope <= steepest) continue;
      // The balls that fit around both ends cover the way between them.
      if (mayLeap && (other + level - 2 * surface) * perLength[i] < 1) continue;
      best = moves[i];
      steepest = slope;
    }
    return best;
  }

  /** Whether the depth falls on two opposite sides, as in the web between two holes, which a long step would leave. */
  #isInWall(at: number): boolean {
    const { levels } = this.#depths;
    const { moves, perLength } = this.#short;
    for (let i = 0; i < moves.length; i++) {
      const [near, far] = [levels[at + moves[i]], levels[at + 2 * moves[i]]];
      if (Math.min(levels[at] - levels[at - moves[i]], near - far) * perLength[i] > OPPOSITE && far > 0) return true;
    }
    return false;
  }

  /** The ridge passes between the centres. On a line across it the depth is a tent, with two samples on each side. */
  #crest(at: number): number {
    const { levels } = this.#depths;
    const level = levels[at];
    const { moves, perLength } = this.#short;
    let [highest, straightAcross] = [0, Infinity];
    for (let i = 0; i < moves.length; i++) {
      const next = levels[at + moves[i]];
      const rising = level - levels[at - moves[i]];
      const falling = Math.min(rising, next - levels[at + 2 * moves[i]]);
      // A level of 0 is not known.
      if (falling <= 0 || rising === level || next - level + falling < -1) continue;
      const rise = rising * Math.min(1, (next - level + falling) / (rising + falling));
      highest = Math.max(highest, rise);
      // Near a corner a slanted line may cut a flat top, and take it for a tent. One square to both faces cannot.
      if (falling * perLength[i] > SQUARE) straightAcross = Math.min(straightAcross, rise);
    }
    return Math.min(MAX_LEVEL, level + Math.min(highest, straightAcross) + 0.5);
  }
}

function stepsOf({ strides, edges }: Depths, isTaken: (step: Vec3) => boolean): Steps {
  const side = 2 * LONG_STEP + 1;
  const all = Array.from({ length: side ** 3 }, (_, i) =>
    perAxis((a) => (Math.floor(i / side ** a) % side) - LONG_STEP),
  );
  const steps = all.filter(isTaken);
  return {
    moves: Int32Array.from(steps, ([x, y, z]) => x + y * strides[1] + z * strides[2]),
    perLength: Float64Array.from(
      steps,
      (step) => 1 / Math.sqrt(step.reduce((sum, n, a) => sum + (n * edges[a]) ** 2, 0)),
    ),
  };
}
