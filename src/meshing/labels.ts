// A mesh with a part for each label, named and coloured. Each is meshed by itself, within its own box.
import { Task } from '../core/task.js';
import { perAxis } from '../core/vector.js';
import type { IndexedMesh, MeshPart } from '../mesh/mesh.js';
import { wordCount, wordIndex } from '../volume/bits.js';
import type { Field } from '../volume/field.js';
import { labelColor, labelsOf } from '../volume/labels.js';
import { Volume } from '../volume/volume.js';
import { Batches, checkMeshSize, positionArrayFor, writeColor, writePosition } from './output.js';

/** The voxels of one label, as runs along x. */
interface Region {
  /** The lowest voxel of its box, and the one beyond its highest. */
  box: number[];
  /** For each run: its first x, the x after its last, y and z. */
  runs: number[];
}

const VOXELS_PER_STEP = 1 << 18;

export async function meshLabels(
  field: Field,
  meshOf: (mask: Volume, task: Task) => Promise<IndexedMesh>,
  task: Task,
): Promise<IndexedMesh> {
  const regions = [...(await findRegions(field, task))].sort(([a], [b]) => a - b);
  const listed = new Map(labelsOf(field).map((label) => [label.value, label]));
  const positions = new Batches<Float32Array | Float64Array>(positionArrayFor(field));
  const colors = new Batches<Float32Array>(Float32Array);
  const indices = new Batches<Uint32Array>(Uint32Array);
  const parts: MeshPart[] = [];
  // Its progress would start over for each label.
  const silent = new Task('voxelize', { signal: task.signal, threads: task.threads });
  for (const [label, region] of regions) {
    const mesh = await meshOf(await maskOf(region, field, silent), silent);
    const { name, color = labelColor(label) } = { ...listed.get(label) };
    const firstVertex = positions.length / 3;
    const own = new Float32Array(mesh.positions.length);
    for (let at = 0; at < own.length; at += 3) writeColor(color, own, at);
    positions.add(mesh.positions);
    colors.add(own);
    indices.add(mesh.indices.map((vertex) => vertex + firstVertex));
    checkMeshSize(indices.length / 3);
    parts.push({ name: name || `label ${label}`, triangles: mesh.indices.length / 3, label });
    await task.pause(parts.length / (regions.length + 1));
  }
  return {
    positions: await positions.join(task),
    indices: await indices.join(task),
    colors: await colors.join(task),
    parts,
  };
}

async function findRegions({ dims: [nx, ny, nz], data }: Field, task: Task): Promise<Map<number, Region>> {
  const regions = new Map<number, Region>();
  await task.inSteps(ny * nz, Math.ceil(VOXELS_PER_STEP / nx), (from, to) => {
    for (let row = from; row < to; row++) {
      const [y, z] = [row % ny, Math.floor(row / ny)];
      for (let x = 0; x < nx; x++) {
        const label = data[row * nx + x];
        if (!label) continue;
        const start = x;
        while (x + 1 < nx && data[row * nx + x + 1] === label) x++;
        const region = regions.get(label) ?? { box: [start, y, z, 0, 0, 0], runs: [] };
        const { box, runs } = region;
        if (runs.length === 0) regions.set(label, region);
        runs.push(start, x + 1, y, z);
        box[0] = Math.min(box[0], start);
        box[1] = Math.min(box[1], y);
        box[3] = Math.max(box[3], x + 1);
        box[4] = Math.max(box[4], y + 1);
        box[5] = z + 1;
      }
    }
  });
  return regions;
}

async function maskOf({ box, runs }: Region, field: Field, task: Task): Promise<Volume> {
  const dims = perAxis((a) => box[3 + a] - box[a]);
  const data = new Uint32Array(wordCount(dims));
  await task.inSteps(runs.length, 4 * Math.ceil(VOXELS_PER_STEP / dims[0]), (from, to) => {
    for (let at = from; at < to; at += 4) {
      const [y, z] = [runs[at + 2] - box[1], runs[at + 3] - box[2]];
      for (let x = runs[at]; x < runs[at + 1]; x++)
        data[wordIndex(dims[0], dims[1], x - box[0], y, z)] |= 1 << (z & 31);
    }
  });
  const affine = [...field.affine];
  writePosition(field.affine, box[0], box[1], box[2], affine, 12);
  return new Volume({ dims, affine, data });
}
