import { hasColor, surfaceColor } from '../../color/surface.js';
import { VoxelError } from '../../core/error.js';
import type { Task } from '../../core/task.js';
import { unitNamed } from '../../core/units.js';
import { say, wordingOf } from '../../core/wording.js';
import { MemorySink, type Sink } from '../../io/sink.js';
import type { IndexedMesh } from '../../mesh/mesh.js';
import { isCut } from '../../mesh/parts.js';
import { writeColor } from '../../meshing/output.js';
import { FORMATS, type MeshOutputFormat } from '../registry.js';
import { colorOfVertex, RECORDS_PER_STEP } from './writer.js';

/** Their readers need every edge to be shared whole. Elsewhere fewer triangles count for more. */
const FOR_SLICERS: MeshOutputFormat[] = ['stl', '3mf'];

/** Writes a checked mesh to an empty sink, and tells how many triangles the file has. */
export async function writeMeshFile(mesh: IndexedMesh, format: MeshOutputFormat, sink: Sink, task: Task) {
  if (mesh.indices.length === 0) {
    const cause = mesh.warnings?.find(({ code }) => code === 'empty');
    throw new VoxelError(
      'bad-mesh',
      say`there is no mesh to write. ${cause ? wordingOf(cause) : 'It has no triangles.'}`,
    );
  }
  if (mesh.parts?.some(isCut)) {
    const advice = 'voxelize it, and write what toMesh gives';
    throw new VoxelError('bad-mesh', `the mesh has parts to subtract, which the file would hold as solid; ${advice}`);
  }
  if (mesh.unit) mesh = { ...mesh, unit: unitNamed(mesh.unit) };
  if (mesh.blockGrid && FOR_SLICERS.includes(format))
    mesh = await (await import('./close-blocks.js')).closeBlocks(mesh, task);
  const write = await FORMATS[format].writeMesh();
  const needsBaking = FORMATS[format].holds?.includes('colors') && mesh.materials && hasColor(mesh);
  const written = await write(needsBaking ? await bakeColors(mesh, task) : mesh, sink, task);
  task.report(1);
  return written?.triangles ?? mesh.indices.length / 3;
}

/** The bytes of a file that holds a checked mesh. */
export async function encodeMeshFile(mesh: IndexedMesh, format: MeshOutputFormat, task: Task) {
  const sink = new MemorySink('use larger voxels, the format 3mf, or the command line');
  await writeMeshFile(mesh, format, sink, task);
  return sink.bytes();
}

/** Turns materials and textures into the colours of vertices. A vertex is repeated for each colour that it has. */
async function bakeColors(mesh: IndexedMesh, task: Task): Promise<IndexedMesh> {
  const colorAt = surfaceColor(mesh);
  const indices = new Uint32Array(mesh.indices.length);
  const positions = new (mesh.positions instanceof Float32Array ? Float32Array : Float64Array)(3 * indices.length);
  const colors = new Float32Array(positions.length);
  // For each old vertex, 1 + its latest copy. The triangles of one material mostly come together.
  const copyOf = new Uint32Array(mesh.positions.length / 3);
  let count = 0;
  await task.inSteps(indices.length, RECORDS_PER_STEP, (from, to) => {
    for (let corner = from; corner < to; corner++) {
      const vertex = mesh.indices[corner];
      const rgb = colorAt(Math.floor(corner / 3), +(corner % 3 === 1), +(corner % 3 === 2));
      if (!copyOf[vertex] || colorOfVertex(colors, copyOf[vertex] - 1) !== rgb) {
        for (let a = 0; a < 3; a++) positions[3 * count + a] = mesh.positions[3 * vertex + a];
        writeColor(rgb, colors, 3 * count);
        copyOf[vertex] = ++count;
      }
      indices[corner] = copyOf[vertex] - 1;
    }
  });
  const { up, unit, space, parts, blockGrid } = mesh;
  const vertices = { positions: positions.subarray(0, 3 * count), colors: colors.subarray(0, 3 * count) };
  return { ...vertices, indices, up, unit, space, parts, blockGrid };
}
