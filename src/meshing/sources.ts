// The surfaces that a distance field was measured to. They tell what its numbers cannot: where exactly the surface crosses
// an edge of the grid, which way it faces there, and where its own edges are.
import type { Triangles, Vec3 } from '../core/types.js';
import { buildTree } from '../geometry/bvh.js';
import { ClosestPoint } from '../geometry/closest-point.js';
import type { Frame } from './frame.js';
import { STEP, type Kernels } from './kernels.js';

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

/** A mesh in the frame, and the distances of its sources from it. */
interface Placed {
  mesh: Triangles & { positions: Float64Array };
  levels: number[];
  closest?: ClosestPoint;
}

/** Sources in a grid's frame, at the service of some kernels. */
export class Sources {
  readonly #placed: Placed[];
  readonly #kernels: Kernels;
  /** From the nearest point of a mesh to the point that is being projected. */
  readonly #offset = new Float64Array(3);

  private constructor(placed: Placed[], kernels: Kernels) {
    this.#placed = placed;
    this.#kernels = kernels;
    kernels.host.project = (x, y, z) => this.#project(x, y, z);
  }

  static async inFrame(sources: Source[], frame: Frame, kernels: Kernels): Promise<Sources> {
    const placed = new Map<Triangles, Placed>();
    for (const source of sources) {
      if (source.mesh.indices.length === 0) continue;
      const own = placed.get(source.mesh) ?? { mesh: await place(source, frame, kernels), levels: [] };
      own.levels.push(Math.abs(source.level) / frame.unit);
      placed.set(source.mesh, own);
    }
    const made = new Sources([...placed.values()], kernels);
    await made.#offerTriangles();
    return made;
  }

  /** Whether any is an offset surface. */
  get hasLevels(): boolean {
    return this.#placed.some(({ levels }) => levels.some((level) => level > 0));
  }

  /** Call it before a pass that projects points. A smooth model needs none. */
  async prepare(): Promise<void> {
    for (const own of this.#placed) {
      own.closest ??= new ClosestPoint(own.mesh, await buildTree(own.mesh, this.#kernels.task), 0);
    }
  }

  /** Gives the kernels the meshes that are sources themselves, to find the crossings on. */
  async #offerTriangles(): Promise<void> {
    const kernels = this.#kernels;
    const { wasm, task } = kernels;
    wasm.resize(wasm.sourcePoints.value, 0);
    wasm.resize(wasm.sourceCorners.value, 0);
    for (const { mesh, levels } of this.#placed) {
      if (!levels.includes(0)) continue;
      const first = kernels.lengthOf(wasm.sourcePoints);
      await kernels.append(wasm.sourcePoints, mesh.positions);
      await kernels.append(wasm.sourceCorners, first > 0 ? mesh.indices.map((vertex) => first + vertex) : mesh.indices);
    }
    wasm.startHits();
    await task.inSteps(kernels.lengthOf(wasm.sourceCorners) / 3, STEP, wasm.queueTriangles);
  }

  #project(x: number, y: number, z: number): void {
    const { wasm } = this.#kernels;
    const offset = this.#offset;
    let nearest = Infinity;
    if (this.#placed.length === 0) wasm.setProjection(0, 0, 0, Infinity, 0);
    for (const { mesh, levels, closest } of this.#placed) {
      const length = findOffset(mesh, closest as ClosestPoint, x, y, z, offset);
      const scale = length && 1 / length;
      for (const level of levels) {
        if (!(Math.abs(length - level) < nearest)) continue;
        nearest = Math.abs(length - level);
        wasm.setProjection(scale * offset[0], scale * offset[1], scale * offset[2], length, level);
      }
    }
  }
}

async function place({ mesh, origin, voxelSize }: Source, { spacing }: Frame, { task }: Kernels) {
  const positions = new Float64Array(mesh.positions.length);
  await task.inSteps(positions.length, 12 * STEP, (from, to) => {
    for (let a = 0; a < 3; a++) {
      for (let i = from + a; i < to; i += 3)
        positions[i] = ((mesh.positions[i] - origin[a]) / voxelSize[a] - 0.5) * spacing[a];
    }
  });
  return { positions, indices: mesh.indices };
}

/** Writes the way to a point from the nearest one of a mesh, and gives its length. */
function findOffset(mesh: Triangles, closest: ClosestPoint, x: number, y: number, z: number, offset: Float64Array) {
  closest.find(x, y, z);
  const { positions, indices } = mesh;
  const { triangle, u, v } = closest;
  for (let a = 0; a < 3; a++) {
    const first = positions[3 * indices[3 * triangle] + a];
    const second = positions[3 * indices[3 * triangle + 1] + a];
    const third = positions[3 * indices[3 * triangle + 2] + a];
    offset[a] = (a === 0 ? x : a === 1 ? y : z) - (first + u * (second - first) + v * (third - first));
  }
  return Math.sqrt(offset[0] * offset[0] + offset[1] * offset[1] + offset[2] * offset[2]);
}
