// Voxelizing on a given grid.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, describe, test } from 'node:test';
import { Euler, Matrix4, Vector3 } from 'three';
import { cone, encodeVolume, loadVolume, Volume, voxelize, voxelizeField, voxelizeLayers } from 'voxel-view';
import { seeded } from '../support/random.js';
import { nrrd } from '../support/volume-files.js';
import { fieldsOf, TURNED } from '../support/volumes.js';

const [LOW, HIGH] = [
  [20, 30, 40],
  [29, 37, 45],
];
const BOX = {
  positions: [0, 1, 2, 3, 4, 5, 6, 7].flatMap((i) => [0, 1, 2].map((a) => ((i >> a) & 1 ? HIGH : LOW)[a])),
  indices: [0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5],
};

/** From a point in LPS to the box's surface, negative inside. */
function distanceToBox(point) {
  const beyond = point.map((at, a) => Math.max(LOW[a] - at, at - HIGH[a]));
  return Math.hypot(...beyond.map((d) => Math.max(d, 0))) + Math.min(0, Math.max(...beyond));
}

const emptyGrid = (dims, grid) => new Volume(fieldsOf(dims, () => false, grid));
const codesOf = ({ warnings }) => warnings.map(({ code }) => code);

/** A grid around the box, turned, mirrored and spaced at random. */
function randomScan(seed, space) {
  const random = seeded(seed);
  const matrix = new Matrix4().makeRotationFromEuler(new Euler(7 * random(), 7 * random(), 7 * random()));
  matrix.scale(new Vector3(0.6 + random(), (0.6 + random()) * (seed % 2 ? -1 : 1), 0.6 + random()));
  const centre = new Vector3(24.5, 33.5, 42.5).multiply(
    space === 'ras' ? new Vector3(-1, -1, 1) : new Vector3(1, 1, 1),
  );
  matrix.setPosition(centre.sub(new Vector3(12, 13, 14).applyMatrix4(matrix)));
  return emptyGrid([25, 27, 29], { affine: matrix.elements, space });
}

for (const seed of [1, 2, 3, 4]) {
  test(`bits, distances and fractions are true on a turned grid (seed ${seed})`, async () => {
    const like = randomScan(seed, seed > 2 ? 'ras' : 'lps');
    const mask = await voxelize(BOX, { like });
    const distances = await voxelizeField(BOX, { like, field: 'distance', band: 2 });
    const fractions = await voxelizeField(BOX, { like, field: 'fraction' });
    for (const result of [mask, distances, fractions]) {
      assert.deepEqual([result.dims, result.affine, result.space], [like.dims, like.affine, like.space]);
      assert.deepEqual(result.warnings, []);
    }
    for (let i = 0; i < distances.data.length; i++) {
      const voxel = [i % 25, Math.floor(i / 25) % 27, Math.floor(i / 25 / 27)];
      const wanted = distanceToBox(like.toWorld(...voxel).map((at, a) => (like.space === 'ras' && a < 2 ? -at : at)));
      if (Math.abs(wanted) > 0.01) assert.equal(mask.get(...voxel), wanted < 0, `${voxel}`);
      if (Math.abs(wanted) < distances.band) assert.ok(Math.abs(distances.data[i] - wanted) < 0.01, `${voxel}`);
    }
    const volume = like.voxelSize.reduce(
      (product, edge) => product * edge,
      fractions.data.reduce((a, b) => a + b),
    );
    assert.ok(Math.abs(volume / (9 * 7 * 5) - 1) < 0.001, `${volume}`);
  });
}

test('the grid of a volume gives that volume again', async () => {
  const options = { solid: true, surface: 'conservative' };
  const first = await voxelize(cone(), { size: [20, 31, 17], ...options });
  const { data, origin, voxelSize } = await voxelize(cone(), { like: first, ...options });
  assert.deepEqual([data, origin, voxelSize], [first.data, first.origin, first.voxelSize]);
});

test('colours and layers follow a turned grid', async () => {
  const like = emptyGrid([12, 10, 140], { affine: [0, -1, 0, 0, 0, 0, 1, 0, 0.1, 0, 0, 0, 17.05, 39.5, 37.5, 1] });
  const colors = Float32Array.from(BOX.positions, (at, i) => (i % 3 === 0 && at === HIGH[0] ? 1 : 0));
  const whole = await voxelize({ ...BOX, colors }, { like, color: true });
  assert.deepEqual([whole.count, whole.getColor(5, 5, 30), whole.getColor(5, 5, 119)], [7 * 5 * 90, 0, 0xff0000]);
  const centres = [];
  for await (const layer of voxelizeLayers(BOX, { like })) centres.push(layer.toWorld(1, 2, 3));
  assert.deepEqual(centres, [like.toWorld(1, 2, 3), like.toWorld(1, 2, 131)]);
});

describe("the mesh's space", () => {
  const like = randomScan(5, 'lps');
  const mirrored = { ...BOX, positions: BOX.positions.map((at, i) => (i % 3 < 2 ? -at : at)) };

  test('comes from the option, or else from the mesh', async () => {
    const { data } = await voxelize(BOX, { like });
    assert.deepEqual((await voxelize(mirrored, { like, space: 'ras' })).data, data);
    assert.deepEqual((await voxelize({ ...mirrored, space: 'ras' }, { like })).data, data);
    assert.deepEqual((await voxelize({ ...BOX, space: 'ras' }, { like, space: 'lps' })).data, data);
  });

  test('is named in a warning when only the other one would hit the scan', async () => {
    const missed = await voxelize(mirrored, { like });
    assert.match(missed.warnings.find(({ code }) => code === 'wrong-space').message, /to ras/);
    assert.ok(!codesOf(await voxelize(cone(), { like })).includes('wrong-space'));
  });

  test('is that of a result without like', async () => {
    const volume = await voxelize({ ...BOX, space: 'ras' }, { size: 4 });
    assert.equal((await loadVolume(await encodeVolume(volume, 'nrrd'))).space, 'ras');
  });
});

test('a mesh that misses the grid gets the same advice for labels as for bits', async () => {
  const like = emptyGrid([4, 4, 4], {});
  const { warnings } = await voxelizeField(BOX, { like, field: 'label' });
  assert.match(warnings[0].message, /against those of like/);
  assert.deepEqual(warnings, (await voxelize(BOX, { like })).warnings);
});

test('distances on a sheared grid are true lengths, with the sign of its bits', async () => {
  const affine = [0.5, 0, 0, 0, 0.1, 0.5, 0, 0, -0.2, 0.6, 1, 0, 17.6, 22.55, 37.5, 1];
  const like = emptyGrid([32, 34, 11], { affine });
  const mask = await voxelize(BOX, { like, solid: true });
  for (const band of [undefined, 1.5]) {
    const field = await voxelizeField(BOX, { like, field: 'distance', band });
    assert.deepEqual([field.toVolume().data, field.affine, field.warnings], [mask.data, like.affine, []]);
    const most = field.band ?? Infinity;
    const errors = field.data.map((value, i) => {
      const truth = distanceToBox(field.toWorld(i % 32, Math.floor(i / 32) % 34, Math.floor(i / (32 * 34))));
      return Math.abs(value - Math.max(-most, Math.min(most, truth)));
    });
    assert.ok(Math.max(...errors) < 0.25, `${Math.max(...errors)}`);
    assert.ok(errors.reduce((a, b) => a + b) / errors.length < 0.01);
  }
});

describe('of a file, like needs', () => {
  const folder = mkdtempSync(join(tmpdir(), 'voxel-view-'));
  after(() => rmSync(folder, { recursive: true }));
  const scan = emptyGrid([30, 20, 10], TURNED);
  const gridOf = async (like) => {
    const { dims, affine, space } = await voxelize(BOX, { like });
    return [dims, affine.map((value) => +value.toFixed(9) + 0), space];
  };
  const wanted = [scan.dims, TURNED.affine, 'ras'];

  test('only the header', async () => {
    for (const format of ['nrrd', 'nifti', 'vti']) {
      assert.deepEqual(await gridOf((await encodeVolume(scan, format)).subarray(0, -6000)), wanted, format);
    }
    const fields =
      'dimension: 4\nsizes: 3 2 1 50\nkinds: domain domain domain time\nencoding: bzip2\ndata file: gone.raw';
    assert.deepEqual((await gridOf(nrrd(fields)))[0], [3, 2, 1]);
  });

  test('no more of one past the limit of a file', async () => {
    const path = join(folder, 'large.nii');
    writeFileSync(path, await encodeVolume(scan, 'nifti'));
    truncateSync(path, 3 * 2 ** 30);
    assert.deepEqual(await gridOf(path), wanted);
    assert.equal((await voxelizeField(BOX, { like: path, field: 'label' })).space, 'ras');
  });

  test('all of a zip or an HDF5 file', async () => {
    const large = emptyGrid([200, 200, 60], TURNED);
    for (const format of ['npz', 'hdf5']) {
      const file = new Blob([await encodeVolume(large, format, { compress: false })]);
      assert.deepEqual(await gridOf(file), [large.dims, TURNED.affine, 'ras']);
    }
  });

  test('a volume', async () => {
    await assert.rejects(gridOf(new File(['solid a'], 'a.stl')), { code: 'unknown-format', message: /a\.stl.*NIfTI/ });
    await assert.rejects(gridOf(join(folder, 'none.nii')), { code: 'load-failed' });
  });
});
