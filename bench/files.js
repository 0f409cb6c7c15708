// Volume files: their size, the time to write and read them, and the longest wait for an abort, on the knot.
import { encodeVolume, loadField, loadVolume, voxelize, voxelizeField } from 'voxel-view';
import { CUBE, MESHES } from './meshes.js';
import { watch } from './tools.js';

const FORMS = [
  ['npy'],
  ['hdf5'],
  ['npz'],
  ['nifti', { compress: true }],
  ['nrrd', { compress: true }],
  ['vti', { compress: true }],
  ['vdb'],
  ['png'],
];

async function compare(title, voxels, load) {
  const rows = {};
  for (const [format, options] of FORMS) {
    if (format === 'png' && voxels.kind) continue;
    const written = await watch(() => encodeVolume(voxels, format, options));
    const read = ['vdb', 'png'].includes(format) ? undefined : await watch(() => load(written.result));
    rows[format + (options ? ', compressed' : '')] = {
      MB: +(written.result.length / 1e6).toFixed(2),
      'write, ms': Math.round(written.milliseconds),
      'read, ms': read && Math.round(read.milliseconds),
      'longest wait, ms': Math.round(Math.max(written.wait, read?.wait ?? 0)),
    };
  }
  console.log(title);
  console.table(rows);
}

const mesh = MESHES['knot, 70,000 triangles']();
const options = { size: 512, bounds: CUBE };
await compare('A solid at 512³', await voxelize(mesh, options), loadVolume);
const band = await voxelizeField(mesh, { ...options, size: 256, field: 'distance', band: 3 });
await compare('Distances in a band of 3 at 256³', band, loadField);
