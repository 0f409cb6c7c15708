// Files with several fields, and sparse files. NumPy, h5py and VTK read them in test/interop.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { zipSync } from 'fflate';
import { convert, encodeVolume, Field, loadField, loadVolume, Volume, voxelizeField } from 'voxel-view';
import { assertFailed, at, boxObj, put, resultOf, run } from '../support/command.js';
import { refuses } from '../support/reading.js';
import { npy } from '../support/volume-files.js';
import { fieldsOf, lopsided, numbersOf, TURNED } from '../support/volumes.js';

const KINDS = ['label', 'fraction', 'distance'];
const DIMS = [40, 13, 9];
const FIELDS = KINDS.map((kind) => new Field(numbersOf(kind, DIMS, TURNED)));
const COLORED = new Volume(
  fieldsOf([7, 5, 140], lopsided, { ...TURNED, colorOf: (x, y, z) => (z % 3 ? x * 0x10203 + y : undefined) }),
);
const BOX = boxObj([0, 0, 0, 3, 2, 1.3]);
const golden = (name) => readFileSync(new URL(`../golden/${name}`, import.meta.url));

function assertSame(found, expected) {
  const essentials = ({ kind, dims, affine, unit, names, band, data }) => ({
    kind,
    dims,
    affine,
    unit,
    names,
    band,
    data,
  });
  assert.deepEqual(essentials(found), essentials(expected));
}

for (const format of ['vti', 'npz', 'hdf5']) {
  test(`${format} holds several fields, of which array picks one`, async () => {
    const written = await Promise.all([false, true].map((compress) => encodeVolume(FIELDS, format, { compress })));
    for (const file of [...written, golden(`several-fields.${format}`)]) {
      for (const field of FIELDS) assertSame(await loadField(file, { array: field.kind }), field);
      assertSame((await convert(file)).field, FIELDS[0]);
      assert.equal((await loadVolume(file, { array: 'distance' })).count, FIELDS[2].toVolume().count);
      await refuses(loadField(file, { array: 'heat' }), 'bad-option', /"heat", and its arrays are .*"fraction"/);
    }
  });
}

test('a list of fields gives each as it is alone, with one rising progress', async () => {
  const fractions = [];
  const onProgress = ({ phase, fraction }) => phase === 'voxelize' && fractions.push(fraction);
  const grid = { size: 12, padding: 2 };
  const { fields } = await convert(new Blob([BOX]), { ...grid, field: KINDS, band: 2, onProgress });
  for (const [i, field] of KINDS.entries()) {
    assertSame(fields[i], await voxelizeField(new Blob([BOX]), { ...grid, field, band: i === 2 ? 2 : undefined }));
  }
  assert.deepEqual([fractions, fractions.at(-1)], [fractions.toSorted((a, b) => a - b), 1]);
});

test('fields that cannot share a file are refused', async () => {
  await refuses(encodeVolume(FIELDS, 'nrrd'), 'bad-option', /only one field; use one of hdf5, vti, npz/);
  await refuses(encodeVolume([FIELDS[0], FIELDS[0]], 'vti'), 'bad-option', /another kind/);
  await refuses(encodeVolume([FIELDS[0], new Field(numbersOf('fraction', DIMS))], 'vti'), 'bad-option', /one grid/);
  await refuses(encodeVolume([COLORED], 'vti'), 'bad-option', /a list must be of fields/);
  await refuses(convert(new Blob([BOX]), { field: ['label', 'label'] }), 'bad-option', /field must be/);
  await refuses(loadField(await encodeVolume(FIELDS[0], 'nrrd'), { array: 'a' }), 'bad-option', /only one array/);
});

test('a sparse file comes back whole, with the signs beyond the band and with colours', async () => {
  for (const field of FIELDS) assertSame(await loadField(await encodeVolume(field, 'npz', { sparse: true })), field);
  assertSame(await loadField(golden('sparse-distance.npz')), FIELDS[2]);
  for (const file of [await encodeVolume(COLORED, 'npz', { sparse: true }), golden('sparse-volume.npz')]) {
    assert.deepEqual(await loadVolume(file), COLORED);
  }
  const empty = new Volume(fieldsOf([3, 2, 1], () => false));
  assert.deepEqual(await loadVolume(await encodeVolume(empty, 'npz', { sparse: true })), empty);
});

test("other people's lists may be in any order, and must stay within their dims", async () => {
  const array = (shape, ...numbers) => Buffer.concat([npy('<i2', shape), Buffer.from(Int16Array.from(numbers).buffer)]);
  const listing = (...coords) =>
    zipSync({
      'coords.npy': array('(2, 3)', ...coords),
      'values.npy': array('(2,)', -7, 8),
      'dims.npy': array('(3,)', 2, 2, 1),
    });
  assert.deepEqual([...(await loadField(listing(1, 1, 0, 1, 0, 0))).data], [0, 8, 0, -7]);
  await refuses(loadField(listing(1, 1, 0, 2, 0, 0)), 'bad-file', /\[2, 0, 0\], which is none of 2 × 2 × 1/);
});

test('the command writes lists and sparse files, and refuses them before any work where they cannot be', async () => {
  put({ 'box.obj': BOX });
  assert.deepEqual(resultOf('box.obj a.h5 8 --field fraction,label').fields, ['fraction', 'label']);
  assert.equal(resultOf('a.h5 b.nrrd --array label').field, 'label');
  resultOf('box.obj a.npz 8 --field unsigned --band 1 --sparse');
  assertSame(await loadField(at('a.npz')), await voxelizeField(at('box.obj'), { size: 8, field: 'unsigned', band: 1 }));
  assertFailed(run('gone.obj a.nii --field label,fraction'), 2, /only one field/);
  assertFailed(run('gone.obj a.vti --sparse'), 2, /--sparse is for .npz/);
  assertFailed(run('box.obj a.npz --sparse --field distance'), 2, /set --band/);
});
