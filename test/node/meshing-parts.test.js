// Labels as parts, parts in files, and blocks that slicers find closed.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { encodeMesh, encodeVolume, Field, loadMesh, loadVolume, toMesh, Volume } from 'voxel-view';
import { assertFailed, at, boxObj, names, put, resultOf, run } from '../support/command.js';
import { measure } from '../support/measure.js';
import { seeded } from '../support/random.js';
import { voxelsOf } from '../support/slow-operations.js';
import { areaAndVolume, isWatertight } from '../support/surfaces.js';
import { fieldsOf, PLACED } from '../support/volumes.js';

const dims = [12, 6, 5];
const labels = new Field({
  dims,
  voxelSize: [1, 1, 2],
  kind: 'label',
  data: Uint16Array.from(voxelsOf(dims), ([x, y, z]) => (x < 5 ? 3 : x < 10 ? 700 : x + y + z === 11 ? 8 : 0)),
  labels: [
    { value: 3, name: '../a "b" <&>', color: 0xff8000 },
    { value: 5, name: 'absent' },
    { value: 700, name: 'liver' },
  ],
});
const VOLUMES = [300, 6, 300];

function partsOf(mesh) {
  let start = 0;
  return mesh.parts.map(({ triangles }) => ({
    ...mesh,
    indices: mesh.indices.subarray(start, (start += 3 * triangles)),
  }));
}

for (const style of ['smooth', 'blocks']) {
  test(`each label is a named, coloured part with its voxels’ volume, as ${style} and in files`, async () => {
    const mesh = await toMesh(labels, { style });
    const expected = ['../a "b" <&>', 'label 8', 'liver'];
    assert.deepEqual(
      mesh.parts.map(({ label }) => label),
      [3, 8, 700],
    );
    for (const format of [undefined, 'glb', 'obj', '3mf']) {
      const read = format ? await loadMesh(await encodeMesh(mesh, format), { color: true }) : mesh;
      assert.deepEqual(
        read.parts.map(({ name }) => name),
        expected,
        format,
      );
      partsOf(read).forEach((part, i) =>
        assert.ok(Math.abs(areaAndVolume(part).volume / VOLUMES[i] - 1) < 0.01, format),
      );
    }
    assert.deepEqual(
      [...mesh.colors.subarray(0, 3)].map((channel) => Math.round(255 * channel)),
      [255, 128, 0],
    );
  });
}

for (let seed = 0; seed < 4; seed++) {
  test(`each edge of blocks has exactly two triangles in STL and 3MF (seed ${seed})`, async () => {
    const random = seeded(seed);
    const colorOf = seed % 2 ? () => (random() < 0.8 ? 0xff0000 : 0x00ff00) : undefined;
    const volume = new Volume(fieldsOf([7, 6, 5], () => random() < 0.5 + seed / 7, { ...PLACED, colorOf }));
    const mesh = await toMesh(volume);
    for (const format of ['stl', '3mf']) {
      const read = await loadMesh(await encodeMesh(mesh, format));
      assert.ok(isWatertight(read), format);
      assert.deepEqual({ ...measure(read), triangles: 0 }, { ...measure(mesh), triangles: 0, closed: true });
    }
  });
}

test('{name} writes a file for each label, within its folder', async () => {
  put({ 'seg.nrrd': await encodeVolume(labels, 'nrrd') });
  const { files } = resultOf('seg.nrrd -o organs/{name}.stl');
  assert.deepEqual(names('organs'), ['_._a _b_ _&_.stl', 'label 8.stl', 'liver.stl']);
  for (const [i, { path }] of files.entries()) {
    assert.ok(Math.abs(areaAndVolume(await loadMesh(at(path))).volume / VOLUMES[i] - 1) < 0.01);
  }
  resultOf('seg.nrrd masks/{name}.nii --only liver,8');
  assert.deepEqual(names('masks'), ['label 8.nii', 'liver.nii']);
  assert.equal((await loadVolume(at('masks/liver.nii'))).count, 150);
});

test('{name} writes each part of a mesh on the grid of all, and replaces no input', async () => {
  put({ 'two.obj': `o two\n${boxObj([0, 0, 0, 4, 4, 4])}o Two\n${boxObj([2, 0, 0, 8, 4, 4], 8)}` });
  resultOf('two.obj {name}.npy --voxel-size 1');
  const volumes = [await loadVolume(at('two.npy')), await loadVolume(at('Two-2.npy'))];
  assert.deepEqual(
    volumes.map(({ dims, count }) => [...dims, count]),
    [
      [8, 4, 4, 64],
      [8, 4, 4, 96],
    ],
  );
  assertFailed(run('two.obj -o {name}.obj --voxel-size 1'), 2, /would be lost/);
});
