import type { Task } from '../../core/task.js';
import type { Axis } from '../../core/types.js';
import { crossingsOf, type Crossings } from '../../geometry/crossings.js';
import { Polygon, type Soup } from '../../geometry/polygon.js';
import { across, sideOf } from '../../grid/window.js';
import { centreLines, CONTACT } from '../faces.js';
import type { Solid } from '../solid.js';
import { SpanList } from '../span-list.js';
import type { StackVisitor } from '../spans.js';
import { eachFace } from '../voxel-faces.js';

/** Adds the face between a set and an empty voxel wherever `surface` does not pass between their centres. */
export async function addFilms(solid: Solid, surface: Soup, task: Task): Promise<void> {
  const { centres } = solid;
  const axes: Axis[] = [0, 1, 2];
  const bundles = axes.map((axis) => centreLines(axis, centres.window));
  for await (const crossings of crossingsOf(surface.triangles, bundles, task)) {
    const axis = axes.shift() as Axis;
    const bare = new BareFaces(solid, axis, crossings);
    await eachFace(centres, axis, bare, task);
    if (!bare.list.isEmpty) await (await bare.list.toSpans(task)).eachSpan(new Strips(axis, surface), task);
  }
}

/** Lists the faces across one axis that the surface misses, by their v, their plane and their u. */
class BareFaces implements StackVisitor {
  readonly list: SpanList;
  /** The window's first u and v, its side along u, and the two planes at which the grid cuts the mesh, or −1. */
  readonly #bounds: Int32Array;

  constructor(
    { centres: { window }, cutSides }: Solid,
    private readonly axis: Axis,
    private readonly crossings: Crossings,
  ) {
    const [u, v] = across(axis);
    const cuts = [cutSides[axis], cutSides[3 + axis]].map((side) => (side >= 0 ? side : -1));
    this.list = new SpanList([window[v], window[axis], window[u], window[3 + v], window[3 + axis] + 1, window[3 + u]]);
    this.#bounds = Int32Array.of(window[u], window[v], sideOf(window, u), ...cuts);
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
      while (at < starts[line + 1] && depths[at] <= plane - 1 - CONTACT) at++;
      const isCrossed = at < starts[line + 1] && depths[at] <= plane + CONTACT;
      if (!isCrossed && plane !== bounds[3] && plane !== bounds[4]) this.list.add(v, plane, u);
    }
  }
}

/** Adds the faces of such a list to the surface, a strip along u at a time. */
class Strips implements StackVisitor {
  readonly #strip = new Polygon();

  constructor(
    private readonly axis: Axis,
    private readonly surface: Soup,
  ) {}

  visitStack(v: number, plane: number, from: number, to: number): void {
    const { axis } = this;
    const { points } = this.#strip;
    for (let at = 0; at < 12; at += 3) {
      points[at + axis] = plane;
      points[at + ((axis + 1) % 3)] = at === 3 || at === 6 ? to : from;
      points[at + ((axis + 2) % 3)] = v + +(at > 3);
    }
    this.#strip.length = 12;
    this.surface.add(this.#strip);
  }
}
