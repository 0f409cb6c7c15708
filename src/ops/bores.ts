// Where drains go. A bore starts at a voxel on a cavity's side and takes the short way out. It reaches inward and outward
// until its whole cross-section, a disc, is clear of the wall. Points are in mesh units along the grid's own axes, from
// the first centre.
import type { Task } from '../core/task.js';
import type { Vec3 } from '../core/types.js';
import { cross, dot, perAxis } from '../core/vector.js';
import { directionsOf, voxelVolume } from '../volume/orientation.js';
import type { Volume } from '../volume/volume.js';
import { measurePieces } from './pieces.js';
import { forEachRun, regionAt, type Regions } from './runs.js';

export interface Bore {
  inner: Vec3;
  outer: Vec3;
}

interface Trial extends Bore {
  start: Vec3;
  /** The shares of the disc that are clear at its two ends. */
  clearInside: number;
  clearOutside: number;
  /** How far it had to go on beyond the wall for that, at the end where that is more. */
  reach: number;
}

interface Empty {
  regions: Regions;
  isOpen: Uint8Array;
}

/** How many places are tried for the lowest bore, and how many all over a cavity for the second. */
const LOWEST_PLACES = 64;
const PLACES = 512;
/** A bore goes straight down, where it is hidden and drains best, unless that is this much longer than the short way. */
const DETOUR = 1.3;
/** In diameters. Two bores any closer would leave a web between them that breaks. */
const APART = 2;
/** In diameters. From a pointed bottom, a bore goes this far inward to find its full width; and as far outward. */
const REACH = 1.5;
const OUTSIDE = -2;

const moved = (point: Vec3, direction: Vec3, length: number) => perAxis((a) => point[a] + length * direction[a]);
const lengthOf = (vector: Vec3) => Math.sqrt(dot(vector, vector));
const distance = (p: Vec3, q: Vec3) => lengthOf(moved(p, q, -1));
const unit = (vector: Vec3) => moved([0, 0, 0], vector, 1 / lengthOf(vector));

/** Two unit vectors at right angles to an axis, which with it are right-handed. */
export function across(axis: Vec3): [Vec3, Vec3] {
  const least = axis.map(Math.abs).indexOf(Math.min(...axis.map(Math.abs)));
  const u = unit(
    cross(
      axis,
      perAxis((a) => Number(a === least)),
    ),
  );
  return [u, unit(cross(axis, u))];
}

/** The ways to the whole points on a cube's surface, which are the same in every browser, as sines are not. */
const DIRECTIONS = Array.from({ length: 7 ** 3 }, (_, i) => perAxis((a) => (Math.floor(i / 7 ** a) % 7) - 3))
  .filter((point) => point.some((n) => Math.abs(n) === 3))
  .map(unit);

/** Points of a disc of radius 1: its centre, a ring halfway, and its rim. */
const DISC = [[0, 0]].concat(
  [0.5, 1].flatMap((radius) => DIRECTIONS.filter(([, , z]) => z === 0).map(([x, y]) => [radius * x, radius * y])),
);

/** One or two bores for each cavity that is wide enough, and which regions those are. */
export async function planBores(solid: Volume, empty: Empty, radius: number, task: Task) {
  const probe = new Probe(solid, empty, radius);
  const bores: Bore[] = [];
  const drained = new Set<number>();
  for (const [cavity, sides] of await sidesOfCavities(solid, empty, radius, task)) {
    const { lowest, others } = await placesOn(sides, solid, probe.down, task);
    const tryAt = async (start: Vec3, isLowest: boolean) => (await task.pause(), probe.boreAt(start, cavity, isLowest));

    let drain = await tryAt(lowest[0], true);
    for (const start of lowest.slice(1)) {
      if (isNeat(drain, radius)) break;
      const trial = await tryAt(start, true);
      if (isNeat(trial, radius) || clearOf(trial) > clearOf(drain)) drain = trial;
    }

    let fits = drain.clearInside === 1;
    let vent: Trial | undefined;
    for (const start of others) {
      if (fits && distance(start, drain.start) < APART * 2 * radius) continue;
      const trial = await tryAt(start, false);
      fits ||= trial.clearInside === 1;
      if (!isNeat(trial, radius) || !areApart(trial, drain, radius)) continue;
      vent = trial;
      break;
    }
    if (!fits) continue;
    drained.add(cavity);
    bores.push(drain, ...(vent ? [vent] : []));
  }
  return { bores, drained };
}

const clearOf = ({ clearInside, clearOutside }: Trial) => clearInside + clearOutside;

/** Whether it is a plain hole through the wall, which gouges nothing else. */
const isNeat = (trial: Trial, radius: number) => clearOf(trial) === 2 && trial.reach <= radius;

/** On a curved wall the ends of two bores are closer than their starts, and may be by up to a radius. */
const areApart = (a: Trial, b: Trial, radius: number) =>
  distance(a.start, b.start) >= APART * 2 * radius &&
  Math.min(distance(a.inner, b.inner), distance(a.outer, b.outer)) >= (APART * 2 - 1) * radius;

/** For each cavity that could hold the disc, x, y and z of its voxels that touch the solid: all lowest, and many others. */
async function sidesOfCavities(solid: Volume, { regions, isOpen }: Empty, radius: number, task: Task) {
  const sizes = await measurePieces(regions, task);
  const leastVoxels = (radius ** 2 * Math.min(...solid.voxelSize)) / voxelVolume(solid);
  const stride = Math.ceil(radius / solid.voxelSize[2] / 2);
  const sides = new Map<number, number[]>();
  const [nx] = solid.dims;
  await forEachRun(regions, task, (region, column, start, end) => {
    if (isOpen[region] || sizes[region] < leastVoxels) return;
    const voxels = sides.get(region) ?? [];
    sides.set(region, voxels);
    const [x, y] = [column % nx, Math.floor(column / nx)];
    voxels.push(x, y, start, x, y, end - 1);
    for (let z = start + stride; z < end - 1; z += stride) {
      const touches =
        solid.get(x - 1, y, z) || solid.get(x + 1, y, z) || solid.get(x, y - 1, z) || solid.get(x, y + 1, z);
      if (touches) voxels.push(x, y, z);
    }
  });
  return sides;
}

/** Places to start from: on the lowest level from its middle outward, and all over from the bottom up. */
async function placesOn(sides: number[], { voxelSize }: Volume, down: Vec3, task: Task) {
  const count = sides.length / 3;
  const pointOf = (i: number) => perAxis((a) => sides[3 * i + a] * voxelSize[a]);
  const forEach = (visit: (point: Vec3) => void) =>
    task.inSteps(count, 1 << 14, (from, to) => {
      for (let i = from; i < to; i++) visit(pointOf(i));
    });

  let bottom = -Infinity;
  await forEach((point) => void (bottom = Math.max(bottom, dot(point, down))));
  const level = Math.min(...voxelSize) / 2;
  const isLowest = (point: Vec3) => dot(point, down) > bottom - level;
  const floor: Vec3[] = [];
  let sum: Vec3 = [0, 0, 0];
  await forEach((point) => isLowest(point) && floor.push(point) && (sum = moved(sum, point, 1)));
  const middle = perAxis((a) => sum[a] / floor.length);
  let central = floor[0];
  await forEach((point) => isLowest(point) && distance(point, middle) < distance(central, middle) && (central = point));

  const outward = (p: Vec3, q: Vec3) => distance(p, middle) - distance(q, middle);
  const heightOf = (point: Vec3) => Math.floor((bottom - dot(point, down)) / level);
  const onFloor = spread(floor.length, LOWEST_PLACES).map((i) => floor[i]);
  const others = [...onFloor, ...spread(count, PLACES).map(pointOf)];
  return {
    lowest: [central, ...onFloor.toSorted(outward)],
    others: others.sort((p, q) => heightOf(p) - heightOf(q) || outward(p, q)),
  };
}

/** Up to `most` of the numbers under `count`. They step by the golden ratio, so that they follow no rows of the grid. */
function spread(count: number, most: number): number[] {
  if (count <= most) return Array.from({ length: count }, (_, i) => i);
  return Array.from({ length: most }, (_, i) => Math.floor(((i * 0.6180339887498949) % 1) * count));
}

/** Tries bores on the voxels. */
class Probe {
  readonly down: Vec3;
  readonly #solid: Volume;
  readonly #empty: Empty;
  readonly #radius: number;
  readonly #step: number;

  constructor(solid: Volume, empty: Empty, radius: number) {
    const upAxis = solid.up === 'y' ? 1 : 2;
    this.down = unit(perAxis((axis) => -directionsOf(solid)[axis][upAxis]));
    this.#solid = solid;
    this.#empty = empty;
    this.#radius = radius;
    this.#step = Math.min(...solid.voxelSize) / 2;
  }

  boreAt(start: Vec3, cavity: number, mustFall: boolean): Trial {
    const outward = this.#wayOut(start, mustFall);
    const exit = moved(start, outward, this.#lengthOut(start, outward, Infinity));
    const inside = this.#clearEnd(start, moved([0, 0, 0], outward, -1), cavity);
    const outside = this.#clearEnd(exit, outward, OUTSIDE);
    const reach = Math.max(inside.reach, outside.reach);
    return {
      start,
      inner: inside.end,
      outer: outside.end,
      clearInside: inside.clear,
      clearOutside: outside.clear,
      reach,
    };
  }

  /** The cavity at a point, `OUTSIDE`, or −1 in the solid. */
  #regionAt(px: number, py: number, pz: number): number {
    const { dims, voxelSize } = this.#solid;
    const x = Math.round(px / voxelSize[0]);
    const y = Math.round(py / voxelSize[1]);
    const z = Math.round(pz / voxelSize[2]);
    if (x < 0 || y < 0 || z < 0 || x >= dims[0] || y >= dims[1] || z >= dims[2]) return OUTSIDE;
    const region = regionAt(this.#empty.regions, x, y, z);
    return region >= 0 && this.#empty.isOpen[region] ? OUTSIDE : region;
  }

  #lengthOut([x, y, z]: Vec3, [dx, dy, dz]: Vec3, limit: number): number {
    for (let length = this.#step; length <= limit; length += this.#step) {
      if (this.#regionAt(x + length * dx, y + length * dy, z + length * dz) === OUTSIDE) return length;
    }
    return Infinity;
  }

  /** Steps in the voxels make the shortest ray a poor normal, so this is the mean of all that are nearly as short. */
  #wayOut(start: Vec3, mustFall: boolean): Vec3 {
    const straightDown = this.#lengthOut(start, this.down, Infinity);
    let [shortest, best] = [straightDown, this.down];
    const rays = DIRECTIONS.filter((direction) => !mustFall || dot(direction, this.down) >= 0).map((direction) => {
      const length = this.#lengthOut(start, direction, DETOUR * shortest);
      if (length < shortest) [shortest, best] = [length, direction];
      return { direction, length };
    });
    const limit = DETOUR * shortest;
    if (straightDown <= limit) return this.down;
    const near = rays.filter(({ direction, length }) => length < limit && dot(direction, best) > 0.25);
    const mean = unit(near.reduce((sum: Vec3, ray) => moved(sum, ray.direction, limit - ray.length), [0, 0, 0]));
    return this.#lengthOut(start, mean, limit) <= limit ? mean : best;
  }

  /** Moves the disc along its axis while its centre is in a region, and ends where most of it first is. */
  #clearEnd(from: Vec3, direction: Vec3, region: number) {
    const [u, v] = across(direction);
    const offsets = DISC.map(([x, y]) => perAxis((a) => this.#radius * (x * u[a] + y * v[a])));
    // The true surface lies between the centres, so the bore goes on for a voxel, where that is as clear.
    const margin = Math.max(...this.#solid.voxelSize);
    let [clear, reach, length] = [0, 0, 0];
    for (let at = 0; at <= REACH * 2 * this.#radius + margin; at += this.#step) {
      const [x, y, z] = moved(from, direction, at);
      if (this.#regionAt(x, y, z) !== region || (clear === 1 && at > reach + margin)) break;
      const inRegion = offsets.filter(([dx, dy, dz]) => this.#regionAt(x + dx, y + dy, z + dz) === region);
      const share = inRegion.length / DISC.length;
      if (share > clear) [clear, reach] = [share, at];
      if (share === clear && at <= reach + margin) length = at;
    }
    return { end: moved(from, direction, length), clear, reach };
  }
}
