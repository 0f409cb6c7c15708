import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { encodeVolume, Volume } from 'voxel-view';
import { seeded } from '../support/random.js';
import { fieldsOf, lopsided, PLACED } from '../support/volumes.js';
import { pathOf, python } from './python.js';

const NAMES = { hdf5: 'part.h5', npy: 'part.npy', nrrd: 'part.nrrd', vti: 'part.vti', binvox: 'part.binvox' };
const DIMS = [131, 17, 260];

async function write(format, dims, isSet = lopsided) {
  const colorOf = (x, y, z) => ((x & 255) << 16) | ((y & 255) << 8) | (z & 255);
  const volume = new Volume(fieldsOf(dims, isSet, { ...PLACED, voxelSize: [0.5, 0.25, 2], colorOf }));
  writeFileSync(pathOf(NAMES[format]), await encodeVolume(volume, format));
  return volume;
}

for (const format of Object.keys(NAMES)) {
  test(`Python finds each voxel of our ${format} in its place`, async () => {
    await write(format, DIMS);
    assert.equal(python('-m', 'read_ours', format, ...DIMS).trim(), format === 'hdf5' ? 'lzf' : '');
  });
}

test('h5py reads a single voxel, and noise', async () => {
  await write('hdf5', [1, 1, 1]);
  python('-m', 'read_ours', 'hdf5', 1, 1, 1);
  const random = seeded(2);
  const { count } = await write('hdf5', [32, 32, 128], () => random() < 0.5);
  const script = `import h5py, numpy as np
data = h5py.File("part.h5")["data"]
print(data.compression, np.unpackbits(data[()].view("u1")).sum())`;
  assert.equal(python('-c', script).trim(), `gzip ${count}`);
});

test("the command writes glitter's layout", () => {
  writeFileSync(pathOf('in.obj'), 'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n');
  execFileSync(process.execPath, ['dist/cli.js', pathOf('in.obj'), pathOf('out.h5'), '256']);
  const script = 'import h5py; data = h5py.File("out.h5")["data"]; print(data.shape, data.dtype, data.compression)';
  assert.equal(python('-c', script).trim(), '(2, 256, 256, 4) uint32 lzf');
});

test('each Python example of the docs gives a[x, y, z]', async () => {
  for (const format of ['hdf5', 'npy', 'vti']) await write(format, DIMS);
  const examples = [...readFileSync('docs/volume-formats.md', 'utf8').matchAll(/```python\n([^`]*)```/g)];
  assert.equal(examples.length, 3);
  const check = `import numpy, pattern\nprint(numpy.array_equal(a, pattern.lopsided((${DIMS}))))`;
  for (const [, code] of examples) assert.equal(python('-c', code + check).trim(), 'True');
});
