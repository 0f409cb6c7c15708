// Voxels as the input of `like`, `field` and `space`. ITK's resampling is compared in test/interop.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { convert, encodeVolume, Field, toMesh, Volume, voxelize, voxelizeField } from 'voxel-view';
import { put, resultOf } from '../support/command.js';
import { seeded } from '../support/random.js';
import { assertNear, refuses } from '../support/reading.js';
import { fieldsOf, listOf, lopsided, numbersOf, TURNED } from '../support/volumes.js';

const voxelsOf = ([nx, ny, nz]) =>
  Array.from({ length: nx * ny * nz }, (_, i) => [i % nx, Math.floor(i / nx) % ny, Math.floor(i / nx / ny)]);
const gridOf = (dims, fields) => new Volume(fieldsOf(dims, () => false, fields));

test('a linear function of the place stays that on a turned grid, in another space and unit', async () => {
  const valueAt = ([x, y, z]) => 3 * x - 2 * y + z;
  const grid = { dims: [30, 30, 30], origin: [-0.03, 0, 0.01], voxelSize: [0.001, 0.001, 0.001], unit: 'meter' };
  const data = Float32Array.from(voxelsOf(grid.dims), (voxel) => valueAt(gridOf(grid.dims, grid).toWorld(...voxel)));
  const like = gridOf([4, 3, 2], TURNED);
  const { field } = await convert(new Field({ ...grid, kind: 'values', data }), { like });
  assert.deepEqual([field.affine, field.space, field.unit], [like.affine, 'ras', 'millimeter']);
  const inLps = ([x, y, z]) => [-x / 1000, -y / 1000, z / 1000];
  assertNear(
    field.data,
    voxelsOf(like.dims).map((voxel) => valueAt(inLps(like.toWorld(...voxel)))),
  );
});

test('labels and bits take the nearest voxel, are 0 outside, and warn of what is cut off', async () => {
  const labels = new Field({ kind: 'label', dims: [3, 1, 1], data: Uint8Array.of(9, 1, 5), names: ['a'] });
  const like = gridOf([6, 1, 1], { origin: [-1, 0, 0], voxelSize: [0.5, 1, 1] });
  const { field } = await convert(labels, { like });
  assert.deepEqual([field.data, field.names], [Uint8Array.of(0, 0, 9, 9, 1, 1), ['a']]);
  assert.match(field.warnings[0].message, /^33% of the voxels lie outside/);
  assert.deepEqual([...(await voxelize(await encodeVolume(labels, 'nrrd'), { like })).toDense()], [0, 0, 1, 1, 1, 1]);
});

test('whole numbers in even regions are taken for labels, unless kind says otherwise', async () => {
  const like = gridOf([1, 1, 1], { origin: [3.25, 0, 0] });
  const valueOf = async (numbers, kind) => {
    const field = new Field({ kind: 'values', dims: [8, 1, 1], data: Uint8Array.from(numbers) });
    return (await convert(field, { like, kind })).field.data[0];
  };
  const regions = [1, 1, 1, 1, 9, 9, 9, 9];
  assert.deepEqual([await valueOf(regions), await valueOf(regions, 'values')], [1, 3]);
  assert.equal(await valueOf([0, 1, 2, 3, 4, 5, 6, 7]), 3.25);
});

test('a grid that only mirrors the axes keeps every number and its type, and every colour', async () => {
  const like = gridOf([3, 1, 1], { affine: [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 2.5, 0.5, 0.5, 1] });
  const scan = new Field({ kind: 'values', dims: [3, 1, 1], data: Int16Array.of(-1000, 0, 40) });
  assert.deepEqual((await convert(scan, { like })).field.data, Int16Array.of(40, 0, -1000));
  const painted = new Volume(fieldsOf([3, 1, 1], (x) => x < 2, { colorOf: (x) => 7 + x }));
  const mirrored = await voxelize(painted, { like });
  assert.deepEqual([listOf(mirrored), [...mirrored.colors.rgb]], ['1,0,0 2,0,0', [8, 7]]);
});

test('distances go on rising beyond their grid, up to the band', async () => {
  const field = new Field({ kind: 'distance', dims: [2, 1, 1], data: Float32Array.of(-0.5, 0.5), band: 2 });
  assert.deepEqual([...(await convert(field, { like: gridOf([4, 1, 1]) })).field.data], [-0.5, 0.5, 1.5, 2]);
});

for (const [seed, share] of [0.02, 0.5, 0.97].entries()) {
  test(`a mask's distances are those to the nearest voxel of the other kind (seed ${seed})`, async () => {
    const random = seeded(seed);
    const mask = new Volume(fieldsOf([9, 7, 6], () => random() < share, { voxelSize: [0.5, 0.75, 2] }));
    // With the empty voxels around the grid.
    const others = voxelsOf([11, 9, 8]).map((voxel) => voxel.map((index) => index - 1));
    const expected = voxelsOf(mask.dims).map((voxel) => {
      const gaps = (other) =>
        other.map((index, a) => Math.max(0, Math.abs(index - voxel[a]) - 0.5) * mask.voxelSize[a]);
      const isSolid = mask.get(...voxel);
      const ways = others.filter((other) => mask.get(...other) !== isSolid).map((other) => Math.hypot(...gaps(other)));
      return (isSolid ? -1 : 1) * Math.min(...ways);
    });
    assertNear((await voxelizeField(mask, { field: 'distance' })).data, expected, 1e-5);
    const banded = await voxelizeField(await encodeVolume(mask, 'nrrd'), { field: 'unsigned', band: 0.25 });
    assertNear(
      banded.data,
      expected.map((distance) => Math.min(0.5, Math.abs(distance))),
      1e-5,
    );
  });
}

test('what cannot be had from voxels is refused', async () => {
  const scan = new Field(numbersOf('values', [3, 3, 3]));
  await refuses(convert(scan, { field: 'distance' }), 'bad-option', /threshold/);
  await refuses(convert(gridOf([2, 2, 2]), { field: 'fraction' }), 'bad-option', /measured from a mesh/);
  const unsigned = await encodeVolume(new Field({ ...numbersOf('fraction', [3, 3, 3]), kind: 'unsigned' }), 'nrrd');
  await refuses(convert(unsigned, { style: 'blocks' }), 'bad-option', /no inside/);
});

test('space chooses the patient axes of a mesh that is made of voxels', async () => {
  const mask = new Volume(fieldsOf([3, 3, 3], lopsided, { origin: [10, 20, 30], space: 'ras' }));
  const lowest = ({ positions }) => [0, 1, 2].map((a) => Math.min(...positions.filter((_, i) => i % 3 === a)));
  const { mesh } = await convert(mask, { style: 'blocks', space: 'lps' });
  assert.deepEqual(lowest(mesh), [-13, -23, 30]);
  assert.deepEqual(await toMesh(mask, { style: 'blocks', space: 'lps' }), mesh);

  put({ 'mask.nii': await encodeVolume(mask, 'nifti') });
  assert.match(resultOf('mask.nii -o a.glb --blocks').warnings[0].message, /--space lps/);
  for (const space of ['lps', 'ras'])
    assert.deepEqual(resultOf(`mask.nii -o a.3mf --blocks --space ${space}`).warnings, []);
});
