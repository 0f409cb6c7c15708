import type { Task } from '../../core/task.js';
import type { Axis } from '../../core/types.js';
import { crossingsOf, type Crossings } from '../../geometry/crossings.js';
import { Polygon, type Soup } from '../../geometry/polygon.js';
import { across, sideOf } from '../../grid/window.js';
import { centreLines, ROUNDING } from '../faces.js';
import type { Solid } from '../solid.js';
import type { StackVisitor } from '../spans.js';
import { eachFace } from '../voxel-faces.js';

/** A film is made of threads, which are triangles of twice this width, in voxels. */
const THREAD = 0.005;

/** Adds the point midway between a set and an empty centre, wherever `surface` does not pass between them. */
export async function addFilms(solid: Solid, surface: Soup, task: Task): Promise<void> {
  const { centres } = solid;
  const axes: Axis[] = [0, 1, 2];
  const bundles = axes.map((axis) => centreLines(axis, centres.window));
  for await (const crossings of crossingsOf(surface.triangles, bundles, task)) {
    const axis = axes.shift() as Axis;
    await eachFace(centres, axis, new Film(solid, axis, crossings, surface), task);
  }
}

/** Lays a thread through each run of faces across one axis that the surface misses. */
class Film implements StackVisitor {
  /** The window's first u and v, its side along u, and the two planes at which the grid cuts the mesh, or −1. */
  readonly #bounds: Int32Array;
  /** The last thread, and the voxel that would lengthen it. */
  readonly #thread = new Polygon();
  readonly #next = Int32Array.of(-1, -1, -1);

  constructor(
    { centres: { window }, cutSides }: Solid,
    private readonly axis: Axis,
    private readonly crossings: Crossings,
    private readonly surface: Soup,
  ) {
    const [u, v] = across(axis);
    const cuts = [cutSides[axis], cutSides[3 + axis]].map((side) => (side >= 0 ? side : -1));
    this.#bounds = Int32Array.of(window[u], window[v], sideOf(window, u), ...cuts);
    this.#thread.length = 9;
  }

  visitStack(x: number, y: number, bottom: number, top: number): void {
    const { axis } = this;
    const { starts, depths } = this.crossings;
    const bounds = this.#bounds;
    for (let z = bottom; z < top; z++) {
      const plane = axis === 0 ? x : axis === 1 ? y : z;
      const u = axis === 0 ? y : axis === 1 ? z : x;
      const v = axis === 0 ? z : axis === 1 ? x : y;
      const line = (v - bounds[1]) * bounds[2] + u - bounds[0];
      let at = starts[line];
      while (at < starts[line + 1] && depths[at] <= plane - 1 - 2 * ROUNDING) at++;
      const isCrossed = at < starts[line + 1] && depths[at] <= plane + 2 * ROUNDING;
      if (!isCrossed && plane !== bounds[3] && plane !== bounds[4]) this.#span(x, y, z);
    }
  }

  #span(x: number, y: number, z: number): void {
    const { axis, surface } = this;
    const { points } = this.#thread;
    const next = this.#next;
    const along = axis === 2 ? 0 : 2;
    const lengthens = x === next[0] && y === next[1] && z === next[2];
    [next[0], next[1], next[2]] = [x, y, z];
    for (let a = 0; a < 3; a++) {
      const middle = next[a] + (a === axis ? 0 : 0.5);
      points[6 + a] = middle + THREAD * +(a === along);
      if (lengthens) continue;
      points[a] = middle - THREAD * +(a !== axis);
      points[3 + a] = a === along ? points[a] : 2 * middle - points[a];
    }
    next[along]++;
    surface.count -= +lengthens;
    surface.add(this.#thread);
  }
}
