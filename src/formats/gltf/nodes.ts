// The nodes of a GLB: one for each part of a mesh.
import { toLinear } from '../../core/srgb.js';
import type { Task } from '../../core/task.js';
import { perAxis } from '../../core/vector.js';
import type { IndexedMesh } from '../../mesh/mesh.js';
import { partRanges } from '../../mesh/parts.js';
import { colorOfVertex, RECORDS_PER_STEP, toByte } from '../mesh/writer.js';
import { buildAtlas, type Atlas } from './atlas.js';
import { mergeFaces, type Rectangle } from './block-faces.js';
import type { GlbNode } from './pack.js';

/** A part's name, where the mesh has parts, and its triangles. */
type Part = Pick<GlbNode, 'name'> & { indices: Uint32Array };

const LINEAR_CHANNELS = Float32Array.from({ length: 256 }, (_, byte) => toLinear(byte / 255));
const MAX_UINT16 = 0xffff;
/** In a larger texture, 16 bits would miss a texel's edge by over 1/64 of it. */
const MAX_SIDE_FOR_16_BITS = 2048;
/** The two triangles of a rectangle whose corners are numbered u + 2v, wound from u to v. */
const TRIANGLES = [0, 1, 3, 0, 3, 2];

/** glTF has no mesh without triangles. */
function partsOf(mesh: IndexedMesh): Part[] {
  return partRanges(mesh)
    .filter(({ triangles }) => triangles > 0)
    .map(({ name, from, to }) => ({ name: mesh.parts && name, indices: mesh.indices.subarray(3 * from, 3 * to) }));
}

/** The highest 16-bit index is reserved. */
const indexArrayFor = (vertices: number) => (vertices <= MAX_UINT16 ? Uint16Array : Uint32Array);

/** The mesh's own triangles, at `positions`. A named part in one colour has that as its material's. */
export async function plainNodes(mesh: IndexedMesh, positions: Float32Array | Uint16Array, task: Task) {
  const numberOf = new Int32Array(positions.length / 3).fill(-1);
  const nodes: GlbNode[] = [];
  for (const { name, indices: given } of partsOf(mesh)) {
    const used = new Uint32Array(Math.min(given.length, numberOf.length));
    let count = 0;
    await task.inSteps(given.length, RECORDS_PER_STEP, (from, to) => {
      for (let i = from; i < to; i++) if (numberOf[given[i]] < 0) used[(numberOf[given[i]] = count++)] = given[i];
    });
    const vertices = used.subarray(0, count);
    const indices = await tabulate(indexArrayFor(count), given.length, (i) => numberOf[given[i]], task);
    for (const vertex of vertices) numberOf[vertex] = -1;

    const placeOf = (i: number) => 3 * vertices[(i / 3) | 0] + (i % 3);
    const Positions = positions instanceof Float32Array ? Float32Array : Uint16Array;
    const node: GlbNode = {
      name,
      indices,
      positions: await tabulate(Positions, 3 * count, (i) => positions[placeOf(i)], task),
    };
    const { colors } = mesh;
    if (colors) {
      const channel = (i: number) => LINEAR_CHANNELS[toByte(colors[placeOf(i)])];
      if (name !== undefined && hasOneColor(vertices, colors)) node.color = perAxis(channel);
      else node.colors = await tabulate(Float32Array, 3 * count, channel, task);
    }
    nodes.push(node);
  }
  return nodes;
}

function hasOneColor(vertices: Uint32Array, colors: Float32Array): boolean {
  const rgb = colorOfVertex(colors, vertices[0]);
  return vertices.every((vertex) => colorOfVertex(colors, vertex) === rgb);
}

/** Blocks, merged whatever their colours, and the texture that has those. Undefined where that gains nothing, or fails. */
export async function texturedNodes(mesh: IndexedMesh, corners: Uint16Array, task: Task) {
  const { colors } = mesh;
  const parts = partsOf(mesh);
  if (!colors || (mesh.parts && parts.every(({ indices }) => hasOneColor(indices, colors)))) return undefined;
  const merged: Rectangle[][] = [];
  for (const { indices } of parts) {
    const rectangles = await mergeFaces(corners, indices, colors, task);
    if (!rectangles) return undefined;
    merged.push(rectangles);
  }
  const atlas = await buildAtlas(merged.flat(), task);
  if (!atlas) return undefined;
  const nodes: GlbNode[] = [];
  for (const [i, { name }] of parts.entries()) nodes.push({ name, ...(await rectanglesNode(merged[i], atlas, task)) });
  return { nodes, texture: atlas.png };
}

async function rectanglesNode(rectangles: Rectangle[], { boxOf, size }: Atlas, task: Task): Promise<GlbNode> {
  const count = rectangles.length;
  const positions = new Uint16Array(12 * count);
  const indices = new (indexArrayFor(4 * count))(6 * count);
  const isNarrow = Math.max(...size) <= MAX_SIDE_FOR_16_BITS;
  const uvs = new (isNarrow ? Uint16Array : Float32Array)(8 * count);
  const encode = (share: number) => (isNarrow ? Math.round(MAX_UINT16 * share) : share);
  await task.inSteps(count, RECORDS_PER_STEP, (from, to) => {
    for (let n = from; n < to; n++) {
      const { axis, level, isForward, u, v, width, height } = rectangles[n];
      const box = boxOf(rectangles[n]);
      for (let corner = 0, vertex = 4 * n; corner < 4; corner++, vertex++) {
        positions[3 * vertex + axis] = level;
        positions[3 * vertex + ((axis + 1) % 3)] = u + width * (corner & 1);
        positions[3 * vertex + ((axis + 2) % 3)] = v + height * (corner >> 1);
        uvs[2 * vertex] = encode(box[corner & 1 ? 2 : 0] / size[0]);
        uvs[2 * vertex + 1] = encode(box[corner >> 1 ? 3 : 1] / size[1]);
      }
      for (let i = 0; i < 6; i++) indices[6 * n + i] = 4 * n + TRIANGLES[isForward ? i : 5 - i];
    }
  });
  return { positions, indices, uvs };
}

type ArrayType = Float32ArrayConstructor | Uint32ArrayConstructor | Uint16ArrayConstructor | Uint8ArrayConstructor;

/** An array of `valueAt` each place. */
export async function tabulate<T extends ArrayType>(
  Type: T,
  length: number,
  valueAt: (i: number) => number,
  task: Task,
) {
  const values = new Type(length);
  await task.inSteps(length, 1 << 18, (from, to) => {
    for (let i = from; i < to; i++) values[i] = valueAt(i);
  });
  return values as T['prototype'];
}
