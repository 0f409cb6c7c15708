// The last stage: from voxels to triangles.
import type { IndexedMesh } from '../mesh/mesh.js';
import { smoothField } from '../meshing/smooth-field.js';
import { recordSolid, solidOf } from '../meshing/solid.js';
import { locatesSurface, onGrid, toMesh, type MeshStyle } from '../meshing/to-mesh.js';
import { Volume } from '../volume/volume.js';
import { isMesh, type Job } from './job.js';
import { MESHING_BAND, operate, withSharedProgress } from './operate.js';

export async function meshed(given: Job, style: MeshStyle): Promise<{ mesh: IndexedMesh; solid: Volume }> {
  const { input, options } = given;
  // Surface voxels have no distance field, so they are smoothed as bits.
  const fromDistances =
    isMesh(input) && style === 'smooth' && !options.surface && (options.field ?? 'distance') === 'distance';
  const { job, task } = withSharedProgress(
    fromDistances ? { ...given, options: { ...options, field: 'distance', band: MESHING_BAND } } : given,
  );
  const voxels = await operate(job, false, task);

  if (voxels instanceof Volume || style === 'blocks' || !locatesSurface(voxels.header.kind)) {
    const solid = voxels instanceof Volume ? voxels : await solidOf(voxels, task);
    return { mesh: await toMesh(solid, style, task), solid };
  }
  const recording = recordSolid(voxels, task);
  const mesh = onGrid(await smoothField(recording.stream, task), voxels.header);
  const solid = await recording.solid();
  if (isMesh(input) && options.color) {
    const { paintVertices } = await import('../ops/vertex-colors.js');
    await paintVertices(mesh, solid, input, options, task);
  }
  task.report(1);
  return { mesh, solid };
}
