// A smooth mesh from bits alone. Vertices halfway between centres would give terraces, and 8% too much area. Blurring
// the bits would wipe out thin parts. So each vertex moves along its edge to the mean height of the surface around it,
// and then on until the mesh has the volume of its voxels.
import type { Task } from '../core/task.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { COLUMN_WORDS, popCount, WORD_SLICES, wordIndex } from '../volume/bits.js';
import { findColor } from '../volume/colors.js';
import type { Volume } from '../volume/volume.js';
import type { GridHeader } from '../volume/voxel-grid.js';
import { keepVolume } from './keep-volume.js';
import { BARE_COLOR, checkMeshSize } from './output.js';
import { smoothMesh, type Shape, type SmoothOptions } from './smooth.js';

/** The weights of the heights over 5 × 5 voxels, along each side. */
const BLUR = [2, 4, 4, 4, 2].map((weight) => weight / 16);

/** Half of those voxels, each of which stands for the opposite one too. */
const NEIGHBOURS = BLUR.flatMap((first, i) =>
  BLUR.map((second, j) => ({ u: i - 2, v: j - 2, weight: first * second })),
).slice(0, 12);

type Voxels = GridHeader & Pick<Volume, 'data' | 'colors'>;

type BitsShape = Shape & Required<Pick<Shape, 'crossing'>>;

export async function smoothVolume(voxels: Voxels, task: Task, options: SmoothOptions = {}): Promise<IndexedMesh> {
  await checkSmoothSize(voxels, task);
  return smoothMesh(voxels, { ...shapeOfBits(voxels), notesDebts: true, finish: keepVolume }, options, task);
}

export function shapeOfBits(voxels: Voxels): BitsShape {
  const { dims, data, colors } = voxels;
  const [nx, ny, nz] = dims;
  return {
    async *slices(workpiece) {
      const { kernels } = workpiece;
      for (let z = 0; z < nz; z++) {
        yield await workpiece.overRows('voxels', (from, to) => {
          const bits = kernels.view(kernels.wasm.sliceBits, Int32Array);
          for (let y = from; y < to; y++) {
            markSet(data, wordIndex(nx, ny, 0, y, z), z % WORD_SLICES, nx, bits, kernels.wasm.firstWordOf(y));
          }
        });
      }
    },
    crossing: meanHeights(voxels),
    color: colors && ((x, y, z) => findColor(colors, x + nx * (y + ny * z)) ?? BARE_COLOR),
  };
}

/** For each set voxel x of a row, sets bit x + 1 of the bits that start at the word `first`. */
function markSet(data: Uint32Array, word: number, bit: number, count: number, bits: Int32Array, first: number): void {
  for (let x = 1; x <= count; x++, word += COLUMN_WORDS) if (data[word] & (1 << bit)) bits[first + (x >> 5)] |= 1 << x;
}

/** Refuses a volume whose smooth mesh would be too large: that has about two triangles for each outer face. */
export async function checkSmoothSize({ dims: [nx, ny, nz], data }: Voxels, task: Task): Promise<void> {
  // Along each line of voxels, as many faces look one way as the other, so counting one way is enough.
  let faces = 0;
  for (let y = 0; y < ny; y++) {
    for (let bottom = 0; bottom < nz; bottom += WORD_SLICES) {
      for (let x = 0; x < nx; x++) {
        const word = data[wordIndex(nx, ny, x, y, bottom)];
        if (word === 0) continue;
        const left = x > 0 ? data[wordIndex(nx, ny, x - 1, y, bottom)] : 0;
        const front = y > 0 ? data[wordIndex(nx, ny, x, y - 1, bottom)] : 0;
        const below = (word << 1) | (bottom > 0 ? data[wordIndex(nx, ny, x, y, bottom - 1)] >>> 31 : 0);
        faces += 2 * (popCount(word & ~left) + popCount(word & ~front) + popCount(word & ~below));
      }
    }
    checkMeshSize(2 * faces);
    await task.pause();
  }
}

function meanHeights({ dims: [nx, ny, nz], data }: Voxels): BitsShape['crossing'] {
  const isSet = (x: number, y: number, z: number) =>
    x >= 0 && y >= 0 && z >= 0 && x < nx && y < ny && z < nz && (data[wordIndex(nx, ny, x, y, z)] >>> z) & 1;

  return (x, y, z, axis, step) => {
    const dx = axis === 0 ? step : 0;
    const dy = axis === 1 ? step : 0;
    const dz = axis === 2 ? step : 0;
    /** Whether the surface beside the voxel is higher, level or lower, seen along the edge: 1, 0 or −1. */
    const height = (i: number, j: number, k: number) => (isSet(i + dx, j + dy, k + dz) ? 1 : isSet(i, j, k) ? 0 : -1);
    let share = 0.5;
    for (const { u, v, weight } of NEIGHBOURS) {
      const i = axis === 0 ? 0 : u;
      const j = axis === 0 ? u : axis === 1 ? 0 : v;
      const k = axis === 2 ? 0 : v;
      const sum = height(x + i, y + j, z + k) + height(x - i, y - j, z - k);
      // A surface that falls or rises on both sides is a ridge or a groove, and not a terrace, so it stays.
      if (sum === 1 || sum === -1) share += sum * weight;
    }
    return share;
  };
}
