// A centre's two rays along one axis see the sum of the crossings before it, and that sum less the whole line's. So each
// axis is swept once with two sums, the second of which starts at minus the total. That gives six planes of bits.
import { ENDLESS, withRange, type Window } from '../grid/window.js';
import { LAYER_SLICES, popCount } from '../volume/bits.js';
import type { Pass, Work } from '../voxelize/engine.js';
import { bandRows, bandsOf, sortIntoBands, sortIntoLayers } from './bands.js';
import { Columns } from './columns.js';
import type { Crossings } from './crossings.js';
import { Sweep } from './sweep.js';

export async function votePass(work: Work): Promise<Pass> {
  const { window } = work;
  const [nx, ny] = work.dims;
  const layers = [await sortIntoLayers(work, 0), await sortIntoLayers(work, 1), await sortIntoLayers(work, 2)];
  const [alongX, alongY, alongZ] = [new Sweep(work, 0), new Sweep(work, 1), new Sweep(work, 2)];
  const pair = (length: number) => [new Int32Array(length), new Int32Array(length)];
  const [xSums, ySums] = [pair(ny * LAYER_SLICES), pair(nx * LAYER_SLICES)];
  const columns = [new Columns(nx, ny, 'nonzero'), new Columns(nx, ny, 'nonzero')];
  // For one band. Those of x and y mark only where a ray's answer changes; `yRows` has the answers in the row before.
  const [xPlanes, yPlanes, zPlanes] = [0, 1, 2].map(() => pair(Math.min(ny, bandRows(work)) * nx * 4));
  const yRows = pair(nx * 4);

  const everyBand = await sortIntoBands(work, window, 2);
  for (const band of bandsOf(work, window)) {
    await subtractTotals(alongZ.crossings, everyBand.next(), band, columns[1].sums);
  }

  return {
    async draw(layer, data) {
      const [xTriangles, yTriangles, zTriangles] = layers.map((bins) => bins.next());
      const xBands = await sortIntoBands(work, layer, 0, xTriangles);
      const yBands = await sortIntoBands(work, layer, 1, yTriangles);
      const zBands = await sortIntoBands(work, layer, 2, zTriangles);
      for (const sums of [...xSums, ...ySums, ...yRows]) sums.fill(0);
      await subtractTotals(alongX.crossings, xTriangles, layer, xSums[1]);
      await subtractTotals(alongY.crossings, yTriangles, layer, ySums[1]);
      markNonzero(ySums[1], 0, nx, yRows[1], 0, 1);

      let count = 0;
      for (const band of bandsOf(work, layer)) {
        const offset = band[1] * nx;
        markNonzero(xSums[1], band[1], band[4], xPlanes[1], band[0] - offset, nx);
        await alongX.run(xBands.next(), band, true, (x, rays, from, to) => {
          for (const i of [0, 1]) markChanges(xSums[i], rays, from, to, xPlanes[i], x - offset, nx);
        });
        await alongY.run(yBands.next(), band, band[1] === window[1], (y, rays, from, to) => {
          for (const i of [0, 1]) markChanges(ySums[i], rays, from, to, yPlanes[i], y * nx - offset, 1);
        });
        for (const i of [0, 1]) columns[i].carry(band, zPlanes[i], offset);
        await alongZ.run(zBands.next(), band, layer[2] === window[2], (z, rays, from, to) => {
          for (const i of [0, 1]) columns[i].cross(z, layer[5], rays, from, to, zPlanes[i], offset);
        });
        count += elect(band, nx, xPlanes, yPlanes, zPlanes, yRows, data);
        for (const plane of [...xPlanes, ...yPlanes, ...zPlanes]) plane.fill(0);
        await work.task.pause();
      }
      return count;
    },
  };
}

function subtractTotals(crossings: Crossings, triangles: Uint32Array, window: Window, sums: Int32Array): Promise<void> {
  return crossings.stream(triangles, withRange(window, crossings.axis, ENDLESS, ENDLESS + 1), true, () => {
    const { rays, count } = crossings;
    for (let i = 0; i < count; i++) sums[rays[i] >> 1] -= (rays[i] & 1) * 2 - 1;
  });
}

/** Flips the bit of a ray along x or y. The rays of line n, one for each slice, share the column `first` + n × `stride`. */
function flip(plane: Int32Array, ray: number, first: number, stride: number): void {
  plane[(first + (ray >> 7) * stride) * 4 + 3 - ((ray >> 5) & 3)] ^= 1 << ray;
}

function markNonzero(sums: Int32Array, from: number, to: number, plane: Int32Array, first: number, stride: number) {
  for (let ray = from * LAYER_SLICES; ray < to * LAYER_SLICES; ray++) if (sums[ray]) flip(plane, ray, first, stride);
}

function markChanges(
  sums: Int32Array,
  rays: Int32Array,
  from: number,
  to: number,
  plane: Int32Array,
  first: number,
  stride: number,
): void {
  for (let i = from; i < to; i++) {
    const ray = rays[i] >> 1;
    const before = sums[ray];
    const after = (sums[ray] = before + (rays[i] & 1) * 2 - 1);
    if (before === 0 || after === 0) flip(plane, ray, first, stride);
  }
}

/** Sets the voxels of a band that have three votes or more, and counts them. */
function elect(
  band: Window,
  nx: number,
  [xBefore, xBehind]: Int32Array[],
  [yBefore, yBehind]: Int32Array[],
  [zBefore, zBehind]: Int32Array[],
  [rowBefore, rowBehind]: Int32Array[],
  data: Int32Array,
): number {
  const offset = band[1] * nx * 4;
  const end = band[3] * 4;
  let count = 0;
  for (let row = 0; row < (band[4] - band[1]) * nx * 4; row += nx * 4) {
    for (let word = 0; word < 4; word++) {
      let a = 0;
      let b = 0;
      for (let i = band[0] * 4 + word; i < end; i += 4) {
        a ^= xBefore[row + i];
        b ^= xBehind[row + i];
        const c = (rowBefore[i] ^= yBefore[row + i]);
        const d = (rowBehind[i] ^= yBehind[row + i]);
        const e = zBefore[row + i];
        const f = zBehind[row + i];
        if ((c | d | e | f) === 0) continue;
        // Three votes are two from both halves, or two from one and an odd one from either.
        const firstTwo = (a & b) | (c & (a ^ b));
        const secondTwo = (d & e) | (f & (d ^ e));
        const won = (firstTwo & secondTwo) | ((firstTwo | secondTwo) & ((a ^ b ^ c) | (d ^ e ^ f)));
        if (won === 0) continue;
        data[offset + row + i] = won;
        count += popCount(won);
      }
    }
  }
  return count;
}
