// A volume on the GPU, as three tables of words. Only bricks that are partly set go up, so memory follows the surface.
import type { PreviewModel } from '../../src/preview/model.js';
import type { Task } from '../../src/core/task.js';
import type { Volume } from '../../src/volume/volume.js';
import type { Drawable } from './drawable.js';
import { createTexture } from '../gl/textures.js';
import { VOXEL_SHADERS } from './shaders.js';

/** A table's width and most rows a layer: the least texture size that WebGL2 promises. */
const SIDE = 2048;
const ROWS_A_STEP = 256;
/** Marching a ray costs about as much as this many fragments of the engine. */
const RAY_COST = 4;

export async function uploadVoxels(gl: WebGL2RenderingContext, model: PreviewModel, task: Task): Promise<Drawable> {
  const { entries, bricks, shift, dims } = model.cells;
  const colors = await hashColors(model.volume, task);
  const tables = {
    cells: await createTable(gl, entries.length, task, (words, from, to) => words.set(entries.subarray(from, to))),
    colors: await createTable(gl, colors.length, task, (words, from, to) => words.set(colors.subarray(from, to))),
    bricks: await createTable(gl, bricks.length * 4 ** shift, task, (...range) => gatherBricks(model, ...range)),
  };
  const own = { ...tables, shift, cellDims: dims, colorSlots: colors.length / 2 };
  return {
    draw: (target, uniforms, area) => target.fill(VOXEL_SHADERS, { ...uniforms, ...own }, area, RAY_COST),
    dispose: () => Object.values(tables).forEach((table) => gl.deleteTexture(table)),
  };
}

/** A list of words as an array texture. `fill` writes those from `from` to `to` at the start of `words`. */
async function createTable(
  gl: WebGL2RenderingContext,
  length: number,
  task: Task,
  fill: (words: Uint32Array, from: number, to: number) => void,
): Promise<WebGLTexture> {
  const target = gl.TEXTURE_2D_ARRAY;
  const rows = Math.ceil(length / SIDE) || 1;
  const table = createTexture(gl, gl.R32UI, SIDE, Math.min(rows, SIDE), Math.ceil(rows / SIDE));
  const words = new Uint32Array(SIDE * Math.min(rows, ROWS_A_STEP));
  await task.inSteps(rows, ROWS_A_STEP, (from, to) => {
    fill(words, from * SIDE, Math.min(length, to * SIDE));
    gl.bindTexture(target, table);
    const layer = Math.floor(from / SIDE);
    gl.texSubImage3D(target, 0, 0, from % SIDE, layer, SIDE, to - from, 1, gl.RED_INTEGER, gl.UNSIGNED_INT, words);
  });
  return table;
}

/** Brick after brick, each row by row. A brick that overhangs the grid takes in words that no ray reads. */
function gatherBricks({ volume, cells }: PreviewModel, words: Uint32Array, from: number, to: number): void {
  const { bricks, shift } = cells;
  const { data, dims } = volume;
  const last = (1 << shift) - 1;
  for (let i = from; i < to; i++) {
    const brick = i >> (2 * shift);
    words[i - from] = brick ? data[bricks[brick] + (((i >> shift) & last) * dims[0] + (i & last)) * 4] : -1;
  }
}

/**
 * The colours as a hash table with linear probing, two words a slot: z << 19 | y << 6 | x >> 7, then
 * (128 | x) << 24 | 0xRRGGBB, which is 0 in a free slot.
 */
async function hashColors({ colors, dims: [nx, ny] }: Volume, task: Task): Promise<Uint32Array> {
  const { index, rgb } = colors ?? { index: [], rgb: [] };
  const slots = index.length * 2;
  const table = new Uint32Array(slots * 2);
  await task.inSteps(index.length, 1 << 16, (from, to) => {
    for (let i = from; i < to; i++) {
      const row = Math.floor(index[i] / nx);
      const [x, y, z] = [index[i] - row * nx, row % ny, Math.floor(row / ny)];
      let slot = ((x * 0x9e3779b1 + y * 0x85ebca6b + z * 0xc2b2ae35) >>> 3) % slots;
      while (table[slot * 2 + 1]) slot = (slot + 1) % slots;
      table[slot * 2] = (z << 19) | (y << 6) | (x >> 7);
      table[slot * 2 + 1] = ((128 | x) << 24) | (rgb[i] & 0xffffff);
    }
  });
  return table;
}
