// Binary STL. It has no field for a unit or an up axis, and slicers take it to be in millimetres with z up.
import { VoxelError } from '../../core/error.js';
import type { Task } from '../../core/task.js';
import type { Vec3 } from '../../core/types.js';
import { MILLIMETERS } from '../../core/units.js';
import { meshBounds } from '../../mesh/bounds.js';
import type { IndexedMesh } from '../../mesh/mesh.js';
import { addNormal } from '../mesh/normal.js';
import { commentFor, RECORDS_PER_STEP, writeRecords, type MeshWriter } from '../mesh/writer.js';

const HEADER = 84;
const RECORD = 50;
/** Nearer the origin than this many times its size, a mesh would gain too few digits by being moved there. */
const FAR = 16;
/** The most that rounding may move a vertex, as a share of the mesh's size. */
const MOST_ROUNDING = 1 / 256;

export const writeStl: MeshWriter = async (mesh, sink, task) => {
  const { positions, indices, unit, up } = mesh;
  const count = indices.length / 3;
  const scale = MILLIMETERS.get(unit ?? '') ?? 1;
  // Metres with y up are glTF's convention. Elsewhere y is up only by default, which is no reason to move coordinates.
  const standsUp = unit === 'meter' && up === 'y';

  if (scale !== 1 || positions instanceof Float64Array) await checkFloat32(mesh, scale, task);

  sink.reserve(HEADER + count * RECORD);
  const header = new Uint8Array(HEADER);
  new TextEncoder().encodeInto(
    commentFor({ space: mesh.space, unit: MILLIMETERS.has(unit ?? '') ? 'millimeter' : undefined }).padEnd(80),
    header,
  );
  new DataView(header.buffer).setUint32(80, count, true);
  sink.write(header);

  /** The normal, and then the three corners. */
  const record = new Float32Array(12);
  await writeRecords(sink, count, RECORD, task, (triangle, view, at) => {
    for (let corner = 0; corner < 3; corner++) {
      const from = 3 * indices[3 * triangle + corner];
      record[3 + 3 * corner] = scale * positions[from];
      record[4 + 3 * corner] = scale * (standsUp ? 0 - positions[from + 2] : positions[from + 1]);
      record[5 + 3 * corner] = scale * positions[standsUp ? from + 1 : from + 2];
    }
    setNormal(record);
    for (let i = 0; i < 12; i++) view.setFloat32(at + 4 * i, record[i], true);
    if (at === 0) task.report(triangle / count);
  });
};

/** Refuses a mesh so far from the origin that float32 would bend it, or flatten triangles and so open holes. */
async function checkFloat32(mesh: IndexedMesh, scale: number, task: Task): Promise<void> {
  const { positions, indices } = mesh;
  const box = await meshBounds(mesh, task);
  const size = Math.max(box[3] - box[0], box[4] - box[1], box[5] - box[2]);
  const reach = Math.max(...box.map(Math.abs));
  if (reach <= FAR * size) return;
  const corners = new Float64Array(9);
  const rounded = new Float32Array(9);
  const hasArea = (points: ArrayLike<number>) => {
    const normal: Vec3 = [0, 0, 0];
    addNormal(normal, points, 0, 1, 2);
    return normal.some(Boolean);
  };
  await task.inSteps(indices.length / 3, RECORDS_PER_STEP, (from, to) => {
    for (let triangle = from; triangle < to; triangle++) {
      for (let i = 0; i < 9; i++)
        corners[i] = scale * positions[3 * indices[3 * triangle + Math.floor(i / 3)] + (i % 3)];
      rounded.set(corners);
      const isBent = corners.some((value, i) => Math.abs(value - rounded[i]) > MOST_ROUNDING * scale * size);
      if (!isBent && (hasArea(rounded) || !hasArea(corners))) continue;
      const found = `the mesh lies ${+reach.toPrecision(3)} from the origin, where STL's float32 is too coarse for it`;
      throw new VoxelError('bad-mesh', `${found}; write PLY, 3MF or GLB, or move it to the origin`);
    }
  });
}

function setNormal(r: Float32Array): void {
  const x = (r[7] - r[4]) * (r[11] - r[5]) - (r[8] - r[5]) * (r[10] - r[4]);
  const y = (r[8] - r[5]) * (r[9] - r[3]) - (r[6] - r[3]) * (r[11] - r[5]);
  const z = (r[6] - r[3]) * (r[10] - r[4]) - (r[7] - r[4]) * (r[9] - r[3]);
  const length = Math.sqrt(x * x + y * y + z * z) || 1;
  r[0] = x / length;
  r[1] = y / length;
  r[2] = z / length;
}
