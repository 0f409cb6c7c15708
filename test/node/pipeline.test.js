// What the one pipeline adds to its stages: placing, units, `convert`, and advice as data.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  convert,
  encodeMesh,
  encodeVolume,
  lossesOf,
  offset,
  reword,
  Volume,
  voxelize,
  voxelizeField,
} from 'voxel-view';
import { assertFailed, boxObj, put, resultOf, run } from '../support/command.js';
import { boxes } from '../support/surfaces.js';

const BOX = boxes([2, 2, 2, 6, 4, 3]);

const moved = (m, [x, y, z]) => [0, 1, 2].map((a) => m[a] * x + m[4 + a] * y + m[8 + a] * z + m[12 + a]);

test('a scale of one number comes after normalize, and one of three before it', async () => {
  const half = await voxelize(BOX, { normalize: true, scale: 0.5, voxelSize: 0.125 });
  assert.deepEqual(
    [half.origin, half.dims],
    [
      [-0.5, -0.25, -0.125],
      [8, 4, 2],
    ],
  );
  const cube = await voxelize(BOX, { normalize: true, scale: [1, 2, 4], voxelSize: 0.5 });
  assert.deepEqual(
    [cube.origin, cube.dims],
    [
      [-1, -1, -1],
      [4, 4, 4],
    ],
  );
});

test('a result has its whole placing as one matrix, and none if the mesh stayed', async () => {
  const shift = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 7, 0, 0, 1];
  const placing = { transform: shift, rotate: [0, 0, 90], normalize: true, scale: 0.5, size: 8 };
  for (const { transform } of [
    await voxelize(BOX, placing),
    await voxelizeField(BOX, { ...placing, field: 'fraction' }),
  ]) {
    assert.deepEqual([moved(transform, [6, 2, 3]), transform[15]], [[0.25, 0.5, 0.125], 1]);
  }
  const like = await voxelize(BOX, placing);
  assert.equal((await voxelize(BOX, { like })).transform, undefined);
});

test('a mesh is turned into the unit of like, whether it names its own or the option does', async () => {
  const like = Volume.fromDense(new Uint8Array(8 ** 3), {
    dims: [8, 8, 8],
    voxelSize: [10, 10, 10],
    unit: 'millimeter',
  });
  const counts = [
    await voxelize({ ...BOX, unit: 'centimeter' }, { like, unit: 'inch' }),
    await voxelize(BOX, { like, unit: 'cm' }),
    await voxelize(BOX, { like, scale: 10 }),
  ].map(({ count }) => count);
  assert.deepEqual(counts, [8, 8, 8]);
});

test('convert gives only what was asked for, with one rising progress', async () => {
  const keysOf = async (options) => Object.keys(await convert(BOX, { size: 8, ...options })).sort();
  assert.deepEqual(await keysOf({}), ['volume']);
  assert.deepEqual(await keysOf({ style: 'smooth' }), ['mesh', 'volume']);
  const seen = [];
  const onProgress = ({ phase, fraction }) => phase === 'voxelize' && seen.push(fraction);
  assert.deepEqual(await keysOf({ style: 'smooth', field: 'distance', onProgress }), ['field', 'mesh', 'volume']);
  assert.deepEqual([seen, seen.at(-1)], [seen.toSorted((a, b) => a - b), 1]);
});

test('convert refuses what would do nothing to its input', async () => {
  const volume = await voxelize(BOX, { size: 8 });
  await assert.rejects(convert(volume, { size: 4 }), /^VoxelError: size is for meshes/);
  await assert.rejects(convert(BOX, { threshold: 1 }), /^VoxelError: threshold is for volume files/);
  await assert.rejects(encodeVolume(volume, 'npy', { compress: true }), /^VoxelError: compress cannot pack NumPy/);
});

test('padding gives voxels room to grow, and moves none of them', async () => {
  const { volume } = await convert(await voxelize(BOX, { voxelSize: 0.5 }), { padding: 2, offset: 1 });
  const expected = await offset(await voxelize(BOX, { voxelSize: 0.5, padding: 2 }), 1);
  assert.deepEqual([volume.origin, volume.data, volume.warnings], [expected.origin, expected.data, []]);
});

test('what a format would lose is known before it is written', async () => {
  const volume = await voxelize(BOX, { voxelSize: [1, 1, 0.5] });
  assert.deepEqual([lossesOf(volume, 'vox').map(({ code }) => code), lossesOf(volume, 'nrrd')], [['stretched'], []]);
});

test('each surface names the options of a message its own way, and a name in braces stays text', async () => {
  const error = await voxelize(BOX, { size: 4, voxelSize: 1 }).catch((thrown) => thrown);
  assert.match(error.message, /^size and voxelSize both/);
  assert.match(
    reword(error, 'page', ({ option }) => `<${option}>`),
    /^<size> and <voxelSize> both/,
  );
  put({ '{size}.obj': boxObj([0, 0, 0, 1, 1, 1]) });
  assertFailed(
    run('{size}.obj out.npy --threshold 1'),
    2,
    /--threshold is for volume files, and \{size\}\.obj is none/,
  );
});

test('the command gives no advice that only a program could follow', async () => {
  await assert.rejects(voxelize(BOX, { size: 4096 }), /voxelizeLayers or the command line/);
  put({ 'in.obj': boxObj([0, 0, 0, 1, 1, 1]) });
  assertFailed(run('in.obj out.h5 4096 --largest'), 1, /; use a smaller --size\n/);
});

test('an empty mesh blames no option that was not given', () => {
  put({ 'in.obj': boxObj([0, 0, 0, 1, 1, 1]) });
  const { stderr } = run('in.obj -o out.stl --size 8 --bounds 5,5,5,6,6,6');
  assert.match(stderr, /outside the grid/);
  assert.doesNotMatch(stderr, /offset/);
});

test('the summary gives the size in the unit that lengths are in', async () => {
  put({ 'in.glb': await encodeMesh({ ...BOX, unit: 'meter' }, 'glb') });
  assert.match(run('in.glb out.npy --voxel-size 0.5').stdout, /\(4 × 2 × 1 m, in voxels of 0\.5 m\)/);
  assert.deepEqual(moved(resultOf('in.glb out.npy 8 --scale 2').transform, [1, 1, 1]), [2, 2, 2]);
});
