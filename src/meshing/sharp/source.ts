// The surfaces that a distance field was measured to. They tell what its numbers cannot: where exactly the surface crosses
// an edge of the grid, which way it faces there, and where its own edges are.
import type { Task } from '../../core/task.js';
import type { Triangles, Vec3 } from '../../core/types.js';
import { buildTree } from '../../geometry/bvh.js';
import { ClosestPoint } from '../../geometry/closest-point.js';
import type { Frame } from '../surface.js';

/** The points at a distance from a mesh. The field's surface may be any part of them, and they may face any way. */
export interface Source {
  /** In coordinates that run along the grid's axes. */
  mesh: Triangles;
  /** The grid's lowest corner and a voxel's edges, in those coordinates. */
  origin: Vec3;
  voxelSize: Vec3;
  /** In mesh units: 0 for the mesh itself, and else the length of an offset or a wall. */
  level: number;
}

const STEP = 3 << 18;

/** Sources in a grid's frame. */
export class Sources {
  /** The last point that `project` found, and the unit direction to it from the mesh. */
  readonly point = new Float64Array(3);
  readonly away = new Float64Array(3);
  /** The level that it lies on, and how far the given point is from that level's mesh. */
  readonly nearest = { level: 0, fromMesh: 0 };
  readonly list: { mesh: Triangles; level: number }[];
  readonly #closest = new Map<Triangles, ClosestPoint>();
  readonly #frame: Frame;
  readonly #offset = new Float64Array(3);

  private constructor(list: Sources['list'], frame: Frame) {
    this.list = list;
    this.#frame = frame;
  }

  static async inFrame(sources: Source[], frame: Frame, task: Task): Promise<Sources> {
    const { unit, spacing } = frame;
    const moved = new Map<Triangles, Triangles>();
    const list: Sources['list'] = [];
    for (const { mesh, origin, voxelSize, level } of sources) {
      const own = moved.get(mesh) ?? { positions: new Float64Array(mesh.positions.length), indices: mesh.indices };
      await task.inSteps(moved.has(mesh) ? 0 : own.positions.length, STEP, (from, to) => {
        for (let a = 0; a < 3; a++) {
          for (let i = from + a; i < to; i += 3)
            own.positions[i] = ((mesh.positions[i] - origin[a]) / voxelSize[a] - 0.5) * spacing[a];
        }
      });
      moved.set(mesh, own);
      if (mesh.indices.length > 0) list.push({ mesh: own, level: Math.abs(level) / unit });
    }
    return new Sources(list, frame);
  }

  /** Call it before `project`. A smooth model needs neither. */
  async prepare(task: Task): Promise<void> {
    for (const { mesh } of this.list) {
      if (!this.#closest.has(mesh)) this.#closest.set(mesh, new ClosestPoint(mesh, await buildTree(mesh, task), 0));
    }
  }

  /** Finds the nearest point of any source, and returns its distance. */
  project(x: number, y: number, z: number): number {
    const { point, away } = this;
    const offset = this.#offset;
    let nearest = Infinity;
    for (const [mesh, closest] of this.#closest) {
      closest.find(x, y, z);
      const { positions, indices } = mesh;
      const { triangle, u, v } = closest;
      for (let a = 0; a < 3; a++) {
        const first = positions[3 * indices[3 * triangle] + a];
        const on =
          first +
          u * (positions[3 * indices[3 * triangle + 1] + a] - first) +
          v * (positions[3 * indices[3 * triangle + 2] + a] - first);
        offset[a] = (a === 0 ? x : a === 1 ? y : z) - on;
      }
      const length = Math.sqrt(offset[0] * offset[0] + offset[1] * offset[1] + offset[2] * offset[2]);
      for (const { mesh: own, level } of this.list) {
        if (own !== mesh || !(Math.abs(length - level) < nearest)) continue;
        nearest = Math.abs(length - level);
        this.nearest.level = level;
        this.nearest.fromMesh = length;
        for (let a = 0; a < 3; a++) {
          away[a] = length && offset[a] / length;
          point[a] = (a === 0 ? x : a === 1 ? y : z) - offset[a] + level * away[a];
        }
      }
    }
    return nearest;
  }

  /** How far a point is from an edge of the grid's own box, which a solid gets where two sides cut it off. */
  fromGridEdge(x: number, y: number, z: number): number {
    const { dims, spacing } = this.#frame;
    const gap = (place: number, a: number) =>
      Math.abs(Math.abs(place - ((dims[a] - 1) * spacing[a]) / 2) - (dims[a] * spacing[a]) / 2);
    const [u, v, w] = [gap(x, 0), gap(y, 1), gap(z, 2)];
    return u + v + w - Math.max(u, v, w);
  }
}
