import assert from 'node:assert/strict';
import { test } from 'node:test';
import loadManifold from 'manifold-3d';
import { countPieces, encodeMesh, Field, loadMesh, toMesh, Volume, voxelize, voxelizeField } from 'voxel-view';
import { measure, trianglesOf } from '../support/measure.js';
import { seeded } from '../support/random.js';
import { areaAndVolume, boxes, distancesOf, isWatertight } from '../support/surfaces.js';
import { fieldsOf, PLACED } from '../support/volumes.js';

const manifold = await loadManifold();
manifold.setup();

const SHAPES = [
  [9, 8, 7],
  [1, 1, 1],
  [30, 2, 3],
  [31, 3, 2],
  [33, 2, 33],
  [2, 3, 130],
  [64, 1, 4],
];
const TURNED = [0.6, 0.8, 0, 0, -1.6, 1.2, 0, 0, 0, 0, 0.5, 0, 10, -20, 30, 1];
const MIRRORED = [-1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 1, 2, 3, 1];
const GRIDS = [PLACED, { affine: TURNED }, { affine: MIRRORED }];

const volumeOf = (...fields) => new Volume(fieldsOf(...fields));
const volumeInside = ({ count, voxelSize: [x, y, z] }) => count * x * y * z;

function noise(seed, fields) {
  const random = seeded(seed);
  const isSet = (x, y, z) => x + y + z === 0 || random() < 0.3 + 0.2 * (seed % 3);
  return volumeOf(SHAPES[seed % SHAPES.length], isSet, { ...GRIDS[seed % GRIDS.length], ...fields });
}

function assertWithin(share, found, expected) {
  assert.ok(Math.abs(found / expected - 1) <= share, `${found} is not within ${100 * share}% of ${expected}`);
}

/** How many closed shells manifold-3d finds. It throws if the mesh is not a manifold. */
function countShells({ positions, indices }) {
  const mesh = new manifold.Mesh({ numProp: 3, vertProperties: Float32Array.from(positions), triVerts: indices });
  return new manifold.Manifold(mesh).decompose().length;
}

for (let seed = 0; seed < 14; seed++) {
  test(`blocks enclose their voxels, and voxelize back to the same bits (seed ${seed})`, async () => {
    const volume = noise(seed);
    const mesh = await toMesh(volume);
    assertWithin(1e-4, areaAndVolume(mesh).volume, volumeInside(volume));
    assert.deepEqual((await voxelize(mesh, { like: volume })).data, volume.data);
  });

  test(`the smooth mesh of noise is watertight, also as an STL (seed ${seed})`, async () => {
    const random = seeded(seed);
    const awkward = [0, -0, 1e-30, -1e-30, Infinity, -Infinity, NaN];
    const value = (x, y, z) => (x + y + z === 0 ? -1 : (awkward[Math.floor(20 * random())] ?? 2 * random() - 1));
    const volume = noise(seed, seed % 2 ? { origin: [1e5, -3e4, 0] } : {});
    const field = new Field({ ...volume, ...distancesOf(volume.dims, value) });
    for (const [input, solid] of [
      [volume, volume],
      [field, field.toVolume()],
    ]) {
      const mesh = await toMesh(input, { style: 'smooth' });
      assert.ok(isWatertight(await loadMesh(await encodeMesh(mesh, 'stl'))));
      assert.ok(areaAndVolume(mesh).volume > 0);
      assert.ok(countShells(mesh) >= (await countPieces(solid)).pieces);
    }
  });
}

test('each of the 256 cubes gives one closed shell for each piece', async () => {
  for (let inside = 1; inside < 256; inside++) {
    const cube = volumeOf([2, 2, 2], (x, y, z) => (inside >> (x + 2 * y + 4 * z)) & 1);
    const mesh = await toMesh(cube, { style: 'smooth' });
    assert.ok(isWatertight(mesh), `case ${inside}`);
    assert.equal(countShells(mesh), (await countPieces(cube)).pieces, `case ${inside}`);
  }
});

test('a full grid is one box, with the grid’s up axis and unit', async () => {
  const mesh = await toMesh(volumeOf([3, 4, 130], () => true, PLACED));
  const box = [-1.5, 20, 0.25, 0, 22, 65.25];
  assert.deepEqual(measure(mesh), { triangles: 12, box, area: 461, volume: 195, closed: true });
  assert.deepEqual([mesh.up, mesh.unit, mesh.colors], ['z', 'millimeter', undefined]);
});

test('a rectangle has one colour, which is that of its voxels', async () => {
  const colorOf = (x, y, z) => [0x000000, 0xff8000, undefined][(x > 2) + (y > 1 && z > 3)];
  const volume = volumeOf([6, 4, 8], () => true, { colorOf });
  const mesh = await toMesh(volume);
  assert.ok(mesh.indices.length / 3 <= 40);
  trianglesOf(mesh).forEach((corners, triangle) => {
    const centre = [0, 1, 2].map((a) =>
      Math.min(volume.dims[a] - 1, (corners[0][a] + corners[1][a] + corners[2][a]) / 3),
    );
    const rgb = volume.getColor(...centre) ?? 0xcccccc;
    for (const vertex of mesh.indices.subarray(3 * triangle, 3 * triangle + 3)) {
      const bytes = [...mesh.colors.subarray(3 * vertex, 3 * vertex + 3)].map((channel) => Math.round(255 * channel));
      assert.deepEqual(bytes, [rgb >> 16, (rgb >> 8) & 255, rgb & 255]);
    }
  });
  const smooth = await toMesh(volume, { style: 'smooth' });
  assert.equal(smooth.colors.length, smooth.positions.length);
});

test('a ball has its volume and its area, from distances, from fractions and from bits', async () => {
  const radius = 20;
  const field = new Field(distancesOf([44, 44, 44], (x, y, z) => Math.hypot(x - 21.3, y - 21.6, z - 21.1) - radius));
  const fractions = field.data.map((distance) => Math.max(0, Math.min(1, 0.5 - distance)));
  for (const [input, ofVolume, ofArea] of [
    [field, 0.002, 0.002],
    [new Field({ ...field, kind: 'fraction', data: fractions }), 0.003, 0.01],
    [field.toVolume(), 0.01, 0.02],
  ]) {
    const { area, volume } = areaAndVolume(await toMesh(input, { style: 'smooth' }));
    assertWithin(ofVolume, volume, (4 / 3) * Math.PI * radius ** 3);
    assertWithin(ofArea, area, 4 * Math.PI * radius ** 2);
  }
});

test('smoothing keeps a sheet, a rod and a speck that are one voxel thick', async () => {
  for (const dims of [
    [9, 9, 1],
    [9, 1, 1],
    [1, 1, 1],
  ]) {
    const volume = volumeOf(dims, () => true);
    const mesh = await toMesh(volume, { style: 'smooth' });
    assertWithin(0.01, areaAndVolume(mesh).volume, volume.count);
    measure(mesh).box.forEach((side, i) => assert.ok(Math.abs(side - (i < 3 ? 0 : dims[i - 3])) < 0.5));
  }
});

test('a field that fills its fitted grid is closed where the mesh ends', async () => {
  const field = await voxelizeField(boxes([1, 2, 3, 5, 5.3, 6.4]), { field: 'distance', band: 2, voxelSize: 0.5 });
  const { box, closed } = measure(await toMesh(field));
  assert.ok(closed);
  [1, 2, 3, 5, 5.3, 6.4].forEach((side, i) => assertWithin(0.002, box[i], side));
  assert.equal(measure(await toMesh(field, { style: 'blocks' })).triangles, 12);
});

test('no voxels give no triangles and a warning, and no file', async () => {
  for (const style of ['blocks', 'smooth']) {
    const mesh = await toMesh(
      volumeOf([2, 2, 2], () => false),
      { style },
    );
    assert.deepEqual([mesh.indices.length, mesh.warnings[0].code], [0, 'empty']);
    await assert.rejects(encodeMesh(mesh, 'stl'), { code: 'bad-mesh' });
  }
});

test('too many triangles are refused before any is made', async () => {
  const stripes = new Volume({ dims: [512, 512, 256], data: new Uint32Array(512 * 512 * 8).fill(0x55555555) });
  await assert.rejects(toMesh(stripes, { style: 'smooth' }), { code: 'too-large', message: /larger voxels/ });
});

test('meshing stops at an abort', async () => {
  for (const style of ['blocks', 'smooth']) {
    const controller = new AbortController();
    const onProgress = ({ fraction }) => fraction > 0 && controller.abort();
    await assert.rejects(toMesh(noise(5), { style, signal: controller.signal, onProgress }), { name: 'AbortError' });
  }
});
