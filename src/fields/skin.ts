// A mesh follows the signs of a distance field, and thin parts hold too few centres to have any. So the voxels that keep
// them are made negative, and the numbers around them are lowered alike, which puts a smooth skin around each.
import type { Task } from '../core/task.js';
import type { Vec3 } from '../core/types.js';
import type { Spans, StackVisitor } from '../solid/spans.js';
import type { FieldSlab } from '../volume/field-stream.js';

/** No centre lies nearer to the skin than this, in voxels, so that the mesh has no triangle without area. */
const CLEARANCE = 0.05;

const THIN = 1;
const BESIDE = 2;

/** `thin` are the kept voxels whose centre is outside, and `edge` is a voxel's shortest edge. */
export async function addSkin(slab: FieldSlab, thin: Spans, [nx, ny]: Vec3, edge: number, task: Task): Promise<void> {
  const skin = new Skin(slab, nx | 0, ny | 0, edge);
  await thin.eachSpan(skin, task);
  const { marked } = skin;
  const lowered = new Float32Array(marked.length);
  await task.inSteps(marked.length, 1 << 15, (from, to) => skin.lower(from, to, lowered));
  for (let i = 0; i < marked.length; i++) slab.data[marked[i]] = lowered[i];
}

class Skin implements StackVisitor {
  /** The places in the slab of the thin voxels, and of those beside them. */
  readonly marked: number[] = [];
  readonly #marks: Uint8Array;

  constructor(
    private readonly slab: FieldSlab,
    private readonly nx: number,
    private readonly ny: number,
    private readonly edge: number,
  ) {
    this.#marks = new Uint8Array(slab.data.length);
  }

  visitStack(x: number, y: number, bottom: number, top: number): void {
    for (let z = Math.max(-1, bottom - this.slab.z); z < Math.min(this.slab.depth + 1, top - this.slab.z); z++) {
      this.#mark(x, y, z, THIN);
      for (let side = -1; side <= 1; side += 2) {
        this.#mark(x + side, y, z, BESIDE);
        this.#mark(x, y + side, z, BESIDE);
        this.#mark(x, y, z + side, BESIDE);
      }
    }
  }

  lower(from: number, to: number, lowered: Float32Array): void {
    const { data } = this.slab;
    for (let i = from; i < to; i++) {
      const at = this.marked[i];
      const value = data[at] - this.#thicknessAt(at);
      const isInside = this.#marks[at] & THIN || data[at] < 0;
      lowered[i] = isInside ? Math.min(value, -CLEARANCE * this.edge) : Math.max(value, CLEARANCE * this.edge);
    }
  }

  #mark(x: number, y: number, z: number, as: number): void {
    if (x < 0 || y < 0 || z < 0 || x >= this.nx || y >= this.ny || z >= this.slab.depth) return;
    const at = (z * this.ny + y) * this.nx + x;
    if (this.#marks[at] === 0) this.marked.push(at);
    this.#marks[at] |= as;
  }

  /** The skin's distance from the surface near a voxel: midway between the farthest thin voxel and the nearest empty one. */
  #thicknessAt(at: number): number {
    const { nx, ny } = this;
    const { data, depth } = this.slab;
    const x = at % nx;
    const y = ((at / nx) | 0) % ny;
    const z = (at / (nx * ny)) | 0;
    let farthest = 0;
    let nearest = this.edge;
    for (let k = Math.max(0, z - 1); k <= Math.min(depth - 1, z + 1); k++) {
      for (let j = Math.max(0, y - 1); j <= Math.min(ny - 1, y + 1); j++) {
        const row = (k * ny + j) * nx;
        for (let i = row + Math.max(0, x - 1); i <= row + Math.min(nx - 1, x + 1); i++) {
          if (this.#marks[i] & THIN) farthest = Math.max(farthest, data[i]);
          else if (data[i] > 0) nearest = Math.min(nearest, data[i]);
        }
      }
    }
    return (farthest + nearest) / 2;
  }
}
