// Other voxelizers, each making a solid n³ of [-1, 1]³.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BufferAttribute, BufferGeometry, DoubleSide, Ray, Vector3 } from 'three';
import { MeshBVH } from 'three-mesh-bvh';

/** three-mesh-bvh with one ray a column, its build included. It gives the count of voxels. */
export function raycastColumns({ positions, indices }, n) {
  const geometry = new BufferGeometry()
    .setAttribute('position', new BufferAttribute(positions, 3))
    .setIndex(new BufferAttribute(indices.slice(), 1));
  const tree = new MeshBVH(geometry);
  const ray = new Ray(new Vector3(), new Vector3(0, 0, 1));
  let count = 0;
  for (let y = 0; y < n; y++) {
    for (let x = 0; x < n; x++) {
      ray.origin.set((2 * x + 1) / n - 1, (2 * y + 1) / n - 1, -1);
      const slices = tree.raycast(ray, DoubleSide).map(({ distance }) => Math.ceil((distance * n - 1) / 2));
      slices.sort((a, b) => a - b);
      for (let i = 1; i < slices.length; i += 2) count += slices[i] - slices[i - 1];
    }
  }
  return count;
}

/** VTK's stencil. It times itself, so that starting Python does not count. Undefined: there is no Python with VTK. */
export function vtkStencil({ positions, indices }, n) {
  const folder = mkdtempSync(join(tmpdir(), 'voxel-view-bench-'));
  const files = [join(folder, 'positions'), join(folder, 'indices')];
  try {
    writeFileSync(files[0], positions);
    writeFileSync(files[1], indices);
    const script = join(import.meta.dirname, 'native_peers.py');
    const run = spawnSync(process.env.PYTHON ?? '/usr/bin/python3', [script, ...files, n], { encoding: 'utf8' });
    if (run.error || run.stderr.includes('ModuleNotFoundError')) return undefined;
    if (run.status !== 0) throw new Error(run.stderr);
    const [milliseconds, count] = run.stdout.split(' ').map(Number);
    return { milliseconds, count };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
