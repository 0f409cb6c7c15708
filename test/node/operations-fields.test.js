import assert from 'node:assert/strict';
import { test } from 'node:test';
import { applyOperations, countPieces, Field, hollow, offset, toMesh, voxelize, voxelizeField } from 'voxel-view';
import { measure } from '../support/measure.js';
import { areaAndVolume, boxes, distancesOf, isWatertight } from '../support/surfaces.js';

const fromCentre = (x, y, z) => Math.hypot(x - 15.3, y - 15.6, z - 15.1);
const ball = (band) => {
  const clamped = (...voxel) => Math.max(-(band ?? 99), Math.min(band ?? 99, fromCentre(...voxel) - 9));
  return new Field(distancesOf([32, 32, 32], clamped, { band, origin: [-0.5, -0.5, -0.5] }));
};
const codesOf = ({ warnings }) => warnings.map(({ code }) => code);

/** Asserts that each vertex lies on a sphere of one of the radii, and that each sphere has some. */
async function assertSpheres(field, radii, tolerance) {
  const { positions } = await toMesh(field, { tolerance: 0 });
  const found = new Set();
  for (let at = 0; at < positions.length; at += 3) {
    const radius = fromCentre(...positions.subarray(at, at + 3));
    found.add(radii.find((wanted) => Math.abs(radius - wanted) < tolerance) ?? radius);
  }
  assert.deepEqual(found, new Set(radii));
}

function assertNear(found, expected, tolerance) {
  assert.ok(Math.abs(found - expected) <= tolerance, `${found} is not within ${tolerance} of ${expected}`);
}

test('offset and hollow move the surface of a field by parts of a voxel, and leave their input alone', async () => {
  const field = ball();
  assert.deepEqual(
    (await offset(field, 1.25)).data,
    field.data.map((distance) => distance - 1.25),
  );
  await assertSpheres(await offset(field, -2.3), [6.7], 0.03);
  await assertSpheres(await hollow(field, 2.3), [9, 6.7], 0.03);
  assert.deepEqual(field.data, ball().data);
});

test('a band gets narrower by the offset, and one that is too narrow is measured again', async () => {
  const moved = await offset(ball(3), 1.5);
  assert.deepEqual([moved.band, moved.get(0, 0, 0), moved.get(15, 15, 15)], [1.5, 1.5, -1.5]);
  await assertSpheres(moved, [10.5], 0.03);
  await assertSpheres(await offset(ball(2), 4.5), [13.5], 0.1);
  await assertSpheres(await hollow(ball(2), 4.5), [9, 4.5], 0.1);
});

test('a field warns when it is cut off, when a wall is too thin, and when nothing is left', async () => {
  assert.deepEqual(codesOf(await offset(ball(), 6)), []);
  assert.deepEqual(codesOf(await offset(ball(), 7)), ['clipped']);
  assert.deepEqual(codesOf(await hollow(ball(), 0.5)), ['thin-wall']);
  const gone = await offset(ball(2), -10);
  assert.deepEqual(codesOf(gone), ['empty']);
  assert.equal((await offset(gone, 5)).toVolume().count, 0);
});

test('a fitted grid is padded for an offset, and a given one is not', async () => {
  const cube = boxes([0, 0, 0, 10, 10, 10]);
  for (const grid of [{ voxelSize: 0.5 }, { size: 30 }, { size: 30, tight: true, padding: 1 }]) {
    const field = await applyOperations(cube, { ...grid, field: 'distance', band: 2, offset: 2.2 });
    assert.deepEqual(codesOf(field), []);
    assertNear(field.band, 2 * field.voxelSize[0], 1e-9);
    measure(await toMesh(field)).box.forEach((side, i) => assertNear(side, i < 3 ? -2.2 : 12.2, 0.01));
    assert.deepEqual(codesOf(await applyOperations(cube, { ...grid, offset: 2.2 })), []);
  }
  const fixed = await applyOperations(cube, { size: 12, bounds: [-1, -1, -1, 11, 11, 11], offset: 2.2 });
  assert.deepEqual([fixed.origin, codesOf(fixed)], [[-1, -1, -1], ['clipped']]);
});

/** A box with a cavity, and a speck beside it. */
const FLAWED = boxes([0, 0, 0, 12.2, 12.2, 12.2], [8, 4, 4, 4, 8, 8], [14, 0, 0, 16, 2, 2]);
const SOUND = boxes([0, 0, 0, 12.2, 12.2, 12.2]);
const GRID = { voxelSize: 0.5, bounds: [-1.1, -1.1, -1.1, 17, 13, 13], field: 'distance', band: 3 };

test('a filled cavity and a dropped piece leave no trace in the distances', async () => {
  const mended = await applyOperations(FLAWED, { ...GRID, fillCavities: true, largest: true });
  const sound = await voxelizeField(SOUND, GRID);
  assert.deepEqual(mended.toVolume().data, sound.toVolume().data);
  // Measuring again rounds the box's corners off.
  mended.data.forEach((distance, i) => assertNear(distance, sound.data[i], 0.5));
});

test('a wall is not left around a filled cavity, nor along a gap that an offset has closed', async () => {
  const shell = await applyOperations(FLAWED, { ...GRID, fillCavities: true, largest: true, hollow: 1.3 });
  assert.deepEqual(await countPieces(shell.toVolume()), { pieces: 1, cavities: 1 });
  const mesh = await toMesh(shell);
  assert.ok(isWatertight(mesh));
  assertNear(areaAndVolume(mesh).volume, 12.2 ** 3 - 9.6 ** 3, 15);

  const pair = boxes([0, 0, 0, 6, 8, 8], [7.5, 0, 0, 13.5, 8, 8]);
  const joined = await applyOperations(pair, { voxelSize: 0.5, field: 'distance', band: 2, offset: 1, hollow: 1.5 });
  assert.deepEqual(await countPieces(joined.toVolume()), { pieces: 1, cavities: 1 });
});

test('hollowing keeps specks of air solid, but not a small core or a cavity that was there', async () => {
  // The small box is a little thicker than two walls, and the large one has a cavity of 8 voxels in its wall.
  const small = [14, 0, 0, 18.6, 4.6, 4.6];
  const mesh = boxes([0, 0, 0, 12.2, 12.2, 12.2], [1.4, 0.4, 0.4, 0.4, 1.4, 1.4], small);
  const grid = { voxelSize: 0.5, bounds: [-1.1, -1.1, -1.1, 20, 13, 13] };
  const cavitiesOf = async (voxels) => (await countPieces(voxels.toVolume?.() ?? voxels)).cavities;
  for (const options of [grid, { ...grid, field: 'distance', band: 2 }]) {
    assert.equal(await cavitiesOf(await hollow(await applyOperations(mesh, options), 2)), 3);
    const shell = await applyOperations(mesh, { ...options, hollow: 2 });
    assert.equal(await cavitiesOf(shell), 2);
    if (options.field) assert.equal(shell.get(34, 6, 6), -1);
    assert.equal(await cavitiesOf(await applyOperations(boxes(small), { ...options, hollow: 2 })), 1);
  }
});

test('fractions follow the operations, and the labels of a mesh refuse an offset', async () => {
  const { data } = await applyOperations(SOUND, { voxelSize: 0.5, field: 'fraction', offset: -1.2 });
  assertNear(data.reduce((sum, share) => sum + share) / 8, 9.8 ** 3, 10);
  await assert.rejects(applyOperations(SOUND, { field: 'label', offset: 1 }), { code: 'bad-option' });
});

test('with no operation, the voxels are those of voxelize', async () => {
  assert.deepEqual((await applyOperations(FLAWED, { size: 20 })).data, (await voxelize(FLAWED, { size: 20 })).data);
});

test('progress rises once from 0 to 1, through voxelizing and all operations', async () => {
  for (const field of [undefined, 'distance', 'fraction']) {
    const fractions = [];
    const onProgress = ({ phase, fraction }) => phase === 'voxelize' && fractions.push(fraction);
    await applyOperations(FLAWED, { size: 24, field, offset: 1, largest: true, hollow: 2, onProgress });
    assert.deepEqual(fractions, [...new Set(fractions)].toSorted());
    assert.deepEqual([fractions[0], fractions.at(-1)], [0, 1]);
  }
});
