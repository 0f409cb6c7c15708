// The operation `invert`.
import type { Task } from '../core/task.js';
import type { Vec3 } from '../core/types.js';
import { perAxis } from '../core/vector.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { COLUMN_WORDS, LAYER_SLICES, layerCount, layerWords, SLICES_BELOW } from '../volume/bits.js';
import { pointAt } from '../volume/orientation.js';
import { countedVolume } from '../volume/volume.js';
import type { GridHeader } from '../volume/voxel-grid.js';
import { longestEdge, mapSlices, slicesOf, withWarnings, type FieldResult } from './distance-field.js';
import type { Operation } from './operations.js';
import { STEP, withBits } from './result.js';

/** A centre right on the surface is outside, so it must come out inside: by this share of a voxel. */
const JUST_INSIDE = 1e-6;
/** A box's triangles, by corners whose three bits tell their sides on x, y and z. */
const BOX_CORNERS = [
  0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5,
];

export const onBits: Operation['onBits'] = async (volume, { task }) => {
  const { dims, data: given } = volume;
  const data = new Uint32Array(given.length);
  for (let layer = 0, words = layerWords(dims); layer < layerCount(dims); layer++) {
    const inGrid = SLICES_BELOW.subarray(Math.min(LAYER_SLICES, dims[2] - layer * LAYER_SLICES) * COLUMN_WORDS);
    await task.inSteps(words, STEP, (from, to) => {
      for (let i = layer * words + from; i < layer * words + to; i++) data[i] = ~given[i] & inGrid[i % COLUMN_WORDS];
    });
  }
  return withBits(countedVolume({ ...volume, colors: undefined }, volume.count), data, task);
};

/** A solver wants the distance to the walls alone. For a mesh or a hollow, the grid's border is a surface too. */
export const onDistances: Operation['onDistances'] = async ({ field, isHeld, isStale }, work) => {
  const { offset = 0, hollow } = work.options;
  const { header } = field;
  const hasBorder = Boolean(hollow) || !work.needsDistances;
  const [alongX, alongY, alongZ] = header.dims.map((count, axis) =>
    Float32Array.from({ length: count }, (_, i) =>
      hasBorder ? -Math.min(i + 0.5, count - i - 0.5) * header.voxelSize[axis] : -Infinity,
    ),
  );
  const justInside = -JUST_INSIDE * longestEdge(header);
  const inverted = mapSlices(field, header.band ?? Infinity, work.task, (from, to, z) => {
    for (let y = 0, i = 0; y < alongY.length; y++) {
      const ofRow = Math.max(alongY[y], alongZ[z]);
      for (let x = 0; x < alongX.length; x++, i++) to[i] = Math.max(-from[i] || justInside, ofRow, alongX[x]);
    }
  });
  // Where shrinking has dissolved a part, the numbers outside are still distances to it.
  return { field: inverted, isHeld, isStale, isStaleInside: offset < 0, cutters: [borderOf(header)] };
};

/** The share of each voxel that is left for a fluid. */
export function ofFractions(source: FieldResult, task: Task): FieldResult {
  const { header } = source;
  const slice = new Float32Array(header.dims[0] * header.dims[1]);
  return Object.assign(withWarnings(source, []), {
    async *slabs() {
      let z = 0;
      for await (const shares of slicesOf(source)) {
        for (let i = 0; i < slice.length; i++) slice[i] = 1 - shares[i];
        await task.pause();
        yield { z: z++, depth: 1, data: slice };
      }
    },
  });
}

function borderOf(grid: GridHeader): IndexedMesh {
  const cornerAt = (bits: number): Vec3 => perAxis((a) => ((bits >> a) & 1) * grid.dims[a] - 0.5);
  const corners = Array.from({ length: 8 }, (_, bits) => pointAt(grid, cornerAt(bits)));
  return { positions: Float64Array.from(corners.flat()), indices: Uint32Array.from(BOX_CORNERS), space: grid.space };
}
