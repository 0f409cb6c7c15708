// Tells a rod from the edge of a thick body. The gauge walks into the body, away from the faces that it has met so far.
// In a rod their normals soon cancel, and under an edge the way stays free.
import type { Task } from '../../core/task.js';
import type { Triangles } from '../../core/types.js';
import { dot } from '../../core/vector.js';
import { buildTree } from '../../geometry/bvh.js';
import { RayCaster } from '../../geometry/rays.js';
import { normalOf } from '../../geometry/triangle.js';
import { THICK } from '../backing.js';
import { ROUNDING } from '../faces.js';

/** Faces enclose a thin part if their unit normals add up to less than this. Two faces 35° apart do. */
const CANCELLED = 0.6;
/** Looks start this far in front of their face, so that they meet a face that lies on it. */
const HEAD_START = 1e-3;

/** The two sides of a strip have unit normals that add up to less than this, and those at a plate's corner to √2. */
const SIDES = 1.2;

/** Between walls this far apart along a unit direction, the centres hold together by themselves. */
const enoughAlong = (x: number, y: number, z: number) => Math.abs(x) + Math.abs(y) + Math.abs(z) - HEAD_START / 2;

export const gaugeOf = async (mesh: Triangles & { positions: Float64Array }, task: Task) =>
  new Gauge(mesh, new RayCaster(mesh, await buildTree(mesh, task)));

export class Gauge {
  /** A point, and then a direction. */
  readonly #ray = new Float64Array(6);
  readonly #sum = new Float64Array(3);
  /** Of the face that the last look met. */
  readonly #exit = new Float64Array(3);

  constructor(
    private readonly mesh: Triangles,
    private readonly rays: RayCaster,
  ) {}

  /** How far behind a point of the surface the middle of a rod lies, or −1 if there is none. `along` lies in the face. */
  depthOfMiddle(point: Float64Array, normal: Float64Array, along: Float64Array): number {
    const ray = this.#ray;
    const sum = this.#sum;
    for (let a = 0; a < 3; a++) ray[a] = point[a] + HEAD_START * normal[a];
    sum.set(normal);
    let depth = -1;
    for (let faces = 1, length = 1; length >= CANCELLED; faces++) {
      if (faces === 3) return -1;
      const distance = this.#look(-sum[0] / length, -sum[1] / length, -sum[2] / length);
      if (distance >= (faces === 1 ? enoughAlong(normal[0], normal[1], normal[2]) : THICK)) return -1;
      if (faces === 1) depth = distance / 2;
      for (let a = 0; a < 3; a++) {
        sum[a] += this.#exit[a];
        ray[a] += (distance / 2) * ray[3 + a];
      }
      length = Math.sqrt(sum[0] * sum[0] + sum[1] * sum[1] + sum[2] * sum[2]);
    }
    // A strip that is wide enough is a wall, which grid lines find. One of no thickness has no sides to measure it by.
    if (depth < ROUNDING) return depth;
    for (let a = 0; a < 3; a++) ray[a] = point[a] - depth * normal[a];
    const [u, v, w] = along;
    const isNarrow =
      this.#isNarrow(normal[1] * w - normal[2] * v, normal[2] * u - normal[0] * w, normal[0] * v - normal[1] * u) ||
      this.#isNarrow(u, v, w);
    return isNarrow ? depth : -1;
  }

  /** Whether the ray's point lies between the two sides of a strip, in a direction. */
  #isNarrow(u: number, v: number, w: number): boolean {
    const reach = this.#look(u, v, w);
    this.#sum.set(this.#exit);
    if (reach + this.#look(-u, -v, -w) >= enoughAlong(u, v, w)) return false;
    for (let a = 0; a < 3; a++) this.#sum[a] += this.#exit[a];
    return dot(this.#sum, this.#sum) < SIDES * SIDES;
  }

  /** How far the body reaches from the ray's point in a direction, up to `THICK`. */
  #look(u: number, v: number, w: number): number {
    const ray = this.#ray;
    const { rays } = this;
    ray[3] = u;
    ray[4] = v;
    ray[5] = w;
    const distance = rays.firstExit(ray, THICK);
    if (distance < THICK) normalOf(this.mesh.positions, this.mesh.indices, rays.hit, this.#exit);
    return distance;
  }
}
