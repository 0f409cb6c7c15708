// `labels` and `only`, and several inputs as one label map.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { convert, encodeVolume, Field, Volume, voxelize, voxelizeField } from 'voxel-view';
import { assertFailed, boxObj, put, resultOf, run } from '../support/command.js';
import { refuses } from '../support/reading.js';

/** Four bars along x, each one voxel long, and a fifth that overlaps the last. */
const NAMES = ['base', 'nut', 'nut', 'Bolt', 'cap'];
const BARS = NAMES.map((name, i) => `o ${name}\n${boxObj([Math.min(i, 3), 0, 0, i + 1, 1, 1], 8 * i)}`).join('');
const bars = new Blob([BARS]);
const ROW = { bounds: [0, 0, 0, 5, 1, 1], voxelSize: 1 };

const row = (numbers, fields) =>
  new Field({ kind: 'label', dims: [5, 1, 1], data: Int32Array.from(numbers), ...fields });
const mask = (bits, grid) => Volume.fromDense(bits, { dims: [bits.length, 1, 1], ...grid });
const tableOf = ({ labels }) => labels.map(({ value, name }) => `${value} ${name}`);
const ORGANS = row([9, 5, 0, 5, 70000], {
  labels: [
    { value: 5, name: 'liver', color: 0xaa0000 },
    { value: 6, name: 'stomach' },
    { value: 9, name: 'spleen' },
  ],
});

test('labels number the parts, which may share one, and the later part still has an overlap', async () => {
  const field = await voxelizeField(bars, { ...ROW, field: 'label', labels: [7, 2, 2, 9, 2] });
  assert.deepEqual([...field.data], [7, 2, 2, 2, 2]);
  assert.deepEqual(tableOf(field), ['2 nut + cap', '7 base', '9 Bolt']);
});

test('only keeps parts by name, in any case, or by number, and they keep their labels', async () => {
  const field = await voxelizeField(bars, { ...ROW, field: 'label', only: ['nut', 'bolt'] });
  assert.deepEqual([...field.data], [0, 2, 3, 4, 0]);
  assert.deepEqual([...(await voxelize(bars, { ...ROW, only: [1, '3'] })).toDense()], [1, 0, 1, 0, 0]);
  assert.deepEqual((await voxelize(bars, { voxelSize: 1, only: 'cap' })).origin, [3, 0, 0]);
});

test('labels may follow the items of only, or give the numbers that only then names', async () => {
  const labelsFor = async (options) => [...(await voxelizeField(bars, { ...ROW, field: 'label', ...options })).data];
  assert.deepEqual(await labelsFor({ only: ['cap', 'nut'], labels: [1, 2] }), [0, 2, 2, 1, 1]);
  assert.deepEqual(await labelsFor({ only: [8], labels: [8, 1, 8, 1, 1] }), [8, 0, 8, 0, 0]);
});

test('a label map keeps the values, names and colours of the labels that are picked', async () => {
  const { field } = await convert(ORGANS, { only: ['liver', 70000, 'stomach'] });
  assert.deepEqual([...field.data], [0, 5, 0, 5, 70000]);
  assert.deepEqual([tableOf(field), field.labels[0].color], [['5 liver', '6 stomach', '70000 '], 0xaa0000]);
  assert.match(field.warnings.find(({ code }) => code === 'missing-parts').message, /6 "stomach"/);
  assert.deepEqual([...(await convert(ORGANS, { labels: [1, 2, 1] })).field.data], [2, 1, 0, 1, 1]);
  assert.deepEqual([...ORGANS.data], [9, 5, 0, 5, 70000]);
});

test('a wrong name, count or value is refused, with the parts that there are', async () => {
  await refuses(
    convert(ORGANS, { only: 'lung' }),
    'bad-option',
    /"lung", which is none of 5 "liver", 9 "spleen", 70000/,
  );
  await refuses(convert(bars, { field: 'label', labels: [1, 2] }), 'bad-option', /2 numbers for 5 parts, 1 "base"/);
  for (const labels of [[0], [65536], [1.5], ['1'], []]) {
    await refuses(convert(bars, { field: 'label', labels }), 'bad-option', /whole numbers from 1 to 65535/);
  }
  const scan = new Field({ ...row([1, -1000, 0, 0, 0]), kind: 'values' });
  await refuses(convert(scan, { only: 1 }), 'bad-option', /neither a mask nor labels/);
});

test('masks, label maps and meshes become one label map, on the first grid, and the later one wins', async () => {
  const shifted = mask([1, 1], { origin: [1, 0, 0] });
  const box = new File([boxObj([2, 0, 0, 3, 1, 1])], 'lesion.obj');
  const { field } = await convert([row([9, 5, 0, 5, 0], { labels: ORGANS.labels }), shifted, box], { field: 'label' });
  assert.deepEqual([...field.data], [9, 10, 11, 5, 0]);
  assert.deepEqual(tableOf(field), ['5 liver', '9 spleen', '10 part 2', '11 lesion']);

  const covered = await convert([shifted, mask([1, 1, 1])], { field: 'label', like: ORGANS, labels: [4, 8] });
  assert.deepEqual([...covered.field.data], [8, 8, 8, 0, 0]);
  assert.match(covered.field.warnings[0].message, /No voxel has the label of 4 "part 1"/);
});

test('the command names the labels after their files, and refuses what would do nothing', async () => {
  put({ 'bars.obj': BARS, 'lung.nrrd': await encodeVolume(mask([1, 0]), 'nrrd') });
  put({ 'heart.npy': await encodeVolume(mask([0, 1]), 'npy') });
  assert.deepEqual(resultOf('lung.nrrd heart.npy -o a.nrrd --field label --labels 3,1').names, ['heart', '', 'lung']);
  assert.equal(resultOf('bars.obj a.binvox --voxel-size 1 --only base --only nut').count, 3);
  assert.equal(resultOf('a.nrrd -o {name}.npz --field distance,label').files.length, 2);
  assertFailed(run('lung.nrrd heart.npy -o a.nrrd'), 2, /label map with --field label/);
  assertFailed(run('lung.nrrd bars.obj -o a.nrrd --field label --size 8'), 2, /leave --size out/);
  assertFailed(run('bars.obj a.nrrd --labels 1,2,3,4,5'), 2, /add --field label/);
});
