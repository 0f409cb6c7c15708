import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { loadMesh, loadVolume } from 'voxel-view';
import { fieldsOf, lopsided, PLACED } from '../support/volumes.js';
import { pathOf, python } from './python.js';

python('-m', 'write_theirs');
const filesLike = (pattern) => readdirSync(pathOf('.')).filter((name) => pattern.test(name));
const wanted = fieldsOf([21, 13, 140], lopsided);

for (const name of filesLike(/^(any|placed)-/)) {
  test(`loadVolume reads ${name}`, async () => {
    const { dims, data, origin, voxelSize } = await loadVolume(pathOf(name));
    assert.deepEqual([dims, data], [wanted.dims, wanted.data]);
    if (name.startsWith('placed')) assert.deepEqual([origin, voxelSize], [PLACED.origin, [0.5, 0.25, 2]]);
  });
}

test('an HDF5 volume without attributes is the cube [-1, 1]³', async () => {
  const { dims, data, origin, voxelSize } = await loadVolume(pathOf('glitter.h5'));
  assert.deepEqual(
    [dims, origin, voxelSize],
    [
      [21, 13, 256],
      [-1, -1, -1],
      [2 / 21, 2 / 13, 2 / 256],
    ],
  );
  assert.deepEqual(data, wanted.data);
});

for (const name of filesLike(/^mesh-/)) {
  test(`loadMesh reads ${name}`, async () => {
    const { positions, indices, bounds } = await loadMesh(pathOf(name));
    assert.equal(`${positions} ${indices}`, '0,0,0,1,0,0,0,1,0,0,0,1 0,2,1,0,1,3,0,3,2,1,2,3');
    assert.deepEqual(bounds, [-1, -1, -1, 1, 1, 1]);
  });
}

test('an HDF5 mesh gets the cube only if its triangles lie in it', async () => {
  assert.ok((await loadMesh(pathOf('nearly-inside.h5'))).bounds);
  assert.ok((await loadMesh(pathOf('stray-vertex.h5'))).bounds);
  assert.equal((await loadMesh(pathOf('outside.h5'))).bounds, undefined);
});

const REFUSALS = [
  [loadMesh, 'negative-index', 'bad-mesh', /triangle 0 has the index -1/],
  [loadMesh, 'wrapping-index', 'bad-mesh', /index 4294967296/],
  [loadMesh, 'at-infinity', 'bad-mesh', /vertex 0 is not finite/],
  [loadMesh, 'no-faces', 'bad-mesh', /no triangles/],
  [loadMesh, 'quads', 'bad-file', /shape \(1, 4\)/],
  [loadMesh, 'no-indices', 'bad-file', /no dataset "indices".*"faces"/],
  [loadMesh, 'many-triangles', 'too-large', /50000001 triangles/],
  [loadMesh, 'unwritten', 'bad-file', /more than unwritten.h5 can hold/],
  [loadMesh, 'glitter', 'bad-file', /holds a volume/],
  [loadVolume, 'outside', 'bad-file', /holds a mesh/],
  [loadVolume, 'huge', 'too-large', /4096 × 4096 × 4096/],
  [loadVolume, 'wrong-dims', 'bad-file', /does not fit/],
];

for (const [load, name, code, message] of REFUSALS) {
  test(`${load.name} refuses ${name}.h5`, () => assert.rejects(load(pathOf(`${name}.h5`)), { code, message }));
}
