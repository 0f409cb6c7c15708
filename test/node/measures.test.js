import assert from 'node:assert/strict';
import { test } from 'node:test';
import { convert, cylinder, Field, joinMeshes, measure, uvSphere, Volume, voxelize, voxelizeField } from 'voxel-view';
import { voxelsOf } from '../support/slow-operations.js';
import { areaAndVolume, boxes } from '../support/surfaces.js';

function assertNear(found, expected, tolerance) {
  const isNear = [found].flat().every((value, i) => Math.abs(value - [expected].flat()[i]) <= tolerance);
  assert.ok(isNear, `${found} is not within ${tolerance} of ${expected}`);
}

function assertMeasures(found, { volume, area }) {
  assertNear(found.volume, volume, 0.001 * volume);
  assertNear(found.area, area, 0.01 * area);
}

test('overlaps and touching faces count once, and each part by itself', async () => {
  const parts = [boxes([0, 0, 0, 10, 10, 10]), boxes([5, 5, 5, 15, 15, 15]), boxes([-4, 0, 0, 0, 10, 10])];
  const mesh = { ...(await joinMeshes(parts)), unit: 'millimeter' };
  const whole = await measure(mesh);
  assertMeasures(whole, { volume: 2000 - 125 + 400, area: 1200 - 150 + 160 });
  const moment = 1000 * 5 + 1000 * 10 - 125 * 7.5;
  assertNear(
    whole.centroid,
    [moment - 800, moment + 2000, moment + 2000].map((sum) => sum / 2275),
    0.01,
  );
  assertNear(whole.bounds, [-4, 0, 0, 15, 15, 15], 0.01);
  assert.deepEqual(
    whole.parts.map(({ name, label, unit }) => [name, label, unit]),
    [1, 2, 3].map((n) => [`part ${n}`, n, 'millimeter']),
  );
  assertMeasures(whole.parts[1], { volume: 1000, area: 600 });
  assertMeasures(whole.parts[2], { volume: 400, area: 360 });
});

test('a closed mesh has its signed volume, also on a coarse grid and with a wall far thinner than a voxel', async () => {
  const foil = boxes([0, 0, 0, 100, 100, 100], [99.9, 0.1, 0.1, 0.1, 99.9, 99.9]);
  for (const mesh of [uvSphere(), foil]) {
    assertMeasures(await measure(mesh, { size: 8, rotate: [10, 20, 30] }), areaAndVolume(mesh));
  }
});

test('the measures of a mesh are those after its operations', async () => {
  const cube = boxes([0, 0, 0, 20, 20, 20]);
  assertMeasures(await measure(cube, { subtract: boxes([5, 5, 10, 15, 15, 20]) }), { volume: 7000, area: 2800 });
  const shell = { volume: 40 * 6 * 6 - 38 * 4 * 4, area: 4 * (40 * 6 + 38 * 4) + 2 * (36 + 16) };
  assertMeasures(await measure(boxes([0, 0, 0, 40, 6, 6]), { voxelSize: 1, hollow: 1 }), shell);
});

test('voxels are counted, each label by itself, on a turned grid too', async () => {
  const dims = [20, 10, 12];
  const data = Uint16Array.from(voxelsOf(dims), ([x, , z]) => (z > 9 ? 0 : x < 5 ? 7 : 2));
  const affine = [0, 2, 0, 0, -1, 0, 0, 0, 0, 0, 3, 0, 100, 0, 0, 1];
  const labels = new Field({ dims, kind: 'label', data, affine, labels: [{ value: 7, name: 'spleen' }] });
  const { parts, ...whole } = await measure(labels);
  assert.deepEqual(
    [whole.volume, whole.centroid, whole.bounds],
    [12000, [95.5, 19, 13.5], [90.5, -1, -1.5, 100.5, 39, 28.5]],
  );
  assert.deepEqual(
    parts.map(({ name, label, volume }) => [name, label, volume]),
    [
      ['label 2', 2, 9000],
      ['spleen', 7, 3000],
    ],
  );
  assert.deepEqual(await measure(labels.toVolume()), whole);
  assert.equal((await measure(Volume.fromDense([0], { dims: [1, 1, 1] }))).volume, 0);
});

test('the area of a ball in voxels is not that of its steps', async () => {
  const ball = uvSphere();
  const { volume, area } = areaAndVolume(ball);
  const grid = { size: 48, padding: 2 };
  const fields = ['distance', 'fraction'].map((field) => voxelizeField(ball, { ...grid, field }));
  for (const voxels of await Promise.all([voxelize(ball, grid), ...fields])) {
    const found = await measure(voxels);
    assertNear(found.volume, volume, 0.01 * volume);
    assertNear(found.area, area, 0.02 * area);
  }
});

/** The least and the greatest thickness among the voxels that have one and pass a test. */
function rangeOf(field, isTaken = () => true) {
  const values = voxelsOf(field.dims)
    .filter((voxel) => isTaken(field.toWorld(...voxel)))
    .map((voxel) => field.get(...voxel));
  const sorted = Float32Array.from(values.filter(Boolean)).sort();
  return [sorted[0], sorted.at(-1)];
}

test('a thickness is right to a voxel in every voxel, on edges and corners too', async () => {
  for (const rotate of [undefined, [20, 30, 40]]) {
    for (const [mesh, thickness, scale] of [
      [boxes([0, 0, 0, 20, 20, 20]), 20],
      [boxes([0, 0, 0, 13, 21, 30]), 13],
      [boxes([0, 0, 0, 30, 30, 2.4]), 2.4],
      [boxes([0, 0, 0, 30, 30, 0.3]), 0.3],
      [uvSphere(), 24, 12],
      [cylinder(), 10, [5, 20, 5]],
    ]) {
      const field = await voxelizeField(mesh, { field: 'thickness', voxelSize: 1, rotate, scale });
      assertNear(rangeOf(field), [thickness, thickness], 1);
      assert.deepEqual(field.toVolume().data, (await voxelize(mesh, { voxelSize: 1, rotate, scale })).data);
    }
  }
});

test('a fin is thin and its block is not, and a hollow wall is as thick as was asked', async () => {
  const options = { field: 'thickness', voxelSize: 0.5 };
  const finned = await voxelizeField(boxes([0, 0, 0, 12, 12, 12], [11, 5, 0, 24, 6.5, 12]), options);
  assertNear(
    rangeOf(finned, ([x]) => x < 12),
    [12, 12],
    0.5,
  );
  assertNear(
    rangeOf(finned, ([x]) => x > 13),
    [1.5, 1.5],
    0.5,
  );
  const { field } = await convert(uvSphere(), { ...options, scale: 8, hollow: 2 });
  assert.equal(field.kind, 'thickness');
  assertNear(rangeOf(field), [2, 2], 0.5);
});

test("a mask's steps are not thin, and a thickness may be asked for beside a mesh", async () => {
  const [plate, options] = [boxes([0, 0, 0, 24, 24, 6]), { voxelSize: 1, rotate: [20, 30, 40] }];
  const { field } = await convert(await voxelize(plate, options), { field: 'thickness' });
  // The tip of a corner can be a lone voxel that sticks out.
  const wrong = field.data.filter((thickness) => thickness > 0 && Math.abs(thickness - 6) > 1);
  assert.ok(wrong.length <= 8 && field.toVolume().count > 3400, `${wrong}`);
  const { mesh } = await convert(plate, { ...options, field: 'thickness', style: 'smooth' });
  assertNear(areaAndVolume(mesh).volume, 24 * 24 * 6, 10);
});
