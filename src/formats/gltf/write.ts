// GLB, which is in metres with y up. The nodes' transform brings the mesh there, so its vertices are not rounded again.
// Those of blocks are the whole numbers of their voxels' corners.
import { mirrors, fromMatrix4, multiply, type Affine } from '../../core/affine.js';
import { checkBytes, MAX_RESULT_BYTES } from '../../core/limits.js';
import type { Task } from '../../core/task.js';
import { offThread } from '../../core/threads/off-thread.js';
import { MILLIMETERS } from '../../core/units.js';
import { dot, perAxis } from '../../core/vector.js';
import { meshBounds } from '../../mesh/bounds.js';
import type { IndexedMesh } from '../../mesh/mesh.js';
import type { MeshWriter } from '../mesh/writer.js';
import { cornersOf } from './block-faces.js';
import { plainNodes, tabulate, texturedNodes } from './nodes.js';
import { glbKernel, type GlbContent } from './pack.js';

/** Packing more than this would keep an abort waiting. */
const QUICK_BYTES = 4e6;
/** A mesh this many times its size from the origin would lose a noticeable part of float32's digits. */
const FAR = 16;
/** glTF-Transform leaves out a translation of under this many metres. */
const LEAST_TRANSLATION = 1e-5;
/** A cosine under this is a right angle. */
const RIGHT_ANGLE = 1e-6;

export const writeGlb: MeshWriter = async (mesh, sink, task) => {
  const scale = (MILLIMETERS.get(mesh.unit ?? '') ?? 1000) / 1000;
  const turn = mesh.up === 'z' ? [1, 0, 0, 0, 0, -1, 0, 1, 0] : [1, 0, 0, 0, 1, 0, 0, 0, 1];
  const toScene = [...turn.map((value) => value * scale), 0, 0, 0];
  const content = (await blocksContent(mesh, toScene, task)) ?? (await plainContent(mesh, toScene, task));

  const arrays = content.nodes.flatMap(({ positions, indices, colors, uvs }) => [positions, indices, colors, uvs]);
  const bytes = arrays.reduce((sum, array) => sum + (array?.byteLength ?? 0), 0);
  checkBytes('the GLB file', bytes, MAX_RESULT_BYTES, 'use larger voxels, or the format ply');
  await task.pause(0.3);
  if (task.signal && bytes > QUICK_BYTES) sink.write(await offThread('glb', glbKernel, content, task));
  else sink.write(await (await glbKernel(undefined, task))(content));
  return { triangles: content.nodes.reduce((sum, { indices }) => sum + indices.length / 3, 0) };
};

async function plainContent(mesh: IndexedMesh, toScene: Affine, task: Task): Promise<GlbContent> {
  const centre = await centreIfFar(mesh, task);
  const { length } = mesh.positions;
  const positions = await tabulate(Float32Array, length, (i) => mesh.positions[i] - centre[i % 3], task);
  return { nodes: await plainNodes(mesh, positions, task), matrix: toMatrix4(multiply(toScene, moveBy(centre))) };
}

async function centreIfFar(mesh: IndexedMesh, task: Task): Promise<number[]> {
  if (mesh.positions instanceof Float32Array) return [0, 0, 0];
  const box = await meshBounds(mesh, task);
  const size = Math.max(...perAxis((a) => box[a + 3] - box[a]));
  return perAxis((a) => (Math.abs(box[a]) > FAR * size ? box[a] / 2 + box[a + 3] / 2 : 0));
}

/** Undefined for a mesh that is not of blocks. */
async function blocksContent(mesh: IndexedMesh, toScene: Affine, task: Task): Promise<GlbContent | undefined> {
  const corners = mesh.blockGrid && (await cornersOf(mesh, mesh.blockGrid, task));
  if (!mesh.blockGrid || !corners) return undefined;
  const grid = multiply(fromMatrix4(mesh.blockGrid), moveBy([-0.5, -0.5, -0.5]));
  const place = multiply(toScene, grid);
  const { nodes, texture } = (await texturedNodes(mesh, corners, task)) ?? {
    nodes: await plainNodes(mesh, corners, task),
    texture: undefined,
  };

  const isWhole = fitsNode(place);
  // Otherwise the vertices take the grid's axes, and the node moves only as far as float32 would not do.
  const shift = mesh.positions instanceof Float32Array ? [0, 0, 0] : perAxis((a) => grid[9 + a]);
  for (const node of nodes) {
    const whole = node.positions;
    const placed = (i: number, a = i % 3) =>
      grid[a] * whole[i - a] + grid[3 + a] * whole[i - a + 1] + grid[6 + a] * whole[i - a + 2] + grid[9 + a] - shift[a];
    if (!isWhole) node.positions = await tabulate(Float32Array, whole.length, placed, task);
    else if (whole.every((value) => value <= 0xff)) node.positions = new Uint8Array(whole);
  }
  return { nodes, texture, matrix: toMatrix4(isWhole ? place : multiply(toScene, moveBy(shift))) };
}

/** Whether a node keeps a transform exactly. It cannot shear, and engines differ on one that mirrors. */
function fitsNode(place: Affine): boolean {
  const steps = [0, 3, 6].map((column) => perAxis((a) => place[column + a]));
  const isSheared = steps.some((step, axis) => {
    const next = steps[(axis + 1) % 3];
    return Math.abs(dot(step, next)) > RIGHT_ANGLE * Math.hypot(...step) * Math.hypot(...next);
  });
  const translation = Math.max(...perAxis((a) => Math.abs(place[9 + a])));
  const isLeftOut = translation <= LEAST_TRANSLATION && translation > RIGHT_ANGLE * Math.hypot(...steps[0]);
  return !isSheared && !mirrors(place) && !isLeftOut;
}

const moveBy = (offset: number[]): Affine => [1, 0, 0, 0, 1, 0, 0, 0, 1, ...offset];

const toMatrix4 = (m: Affine) => [0, 3, 6, 9].flatMap((at) => [m[at], m[at + 1], m[at + 2], at === 9 ? 1 : 0]);
