// Smooth meshes: their edges, their simplifying, and their volumes.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { Vector3 } from 'three';
import { convert, encodeMesh, Field, loadMesh, toMesh, Volume } from 'voxel-view';
import { countCrossings, distancesTo, pointsOn, pointsOnSharpEdges, turned } from '../support/mesh-quality.js';
import { seeded } from '../support/random.js';
import { voxelsOf } from '../support/slow-operations.js';
import { areaAndVolume, boxes, distancesOf, isWatertight } from '../support/surfaces.js';

const smooth = async (source, options) => (await convert(source, { voxelSize: 1, style: 'smooth', ...options })).mesh;
const trianglesIn = ({ indices }) => indices.length / 3;
const maskOf = (dims, isSet, grid) =>
  Volume.fromDense(
    voxelsOf(dims).map((voxel) => isSet(...voxel)),
    { dims, ...grid },
  );

function assertNear(found, expected, share) {
  assert.ok(Math.abs(found / expected - 1) <= share, `${found} is not within ${100 * share}% of ${expected}`);
}

async function assertSound(mesh) {
  const stored = await loadMesh(await encodeMesh(mesh, 'stl'));
  assert.ok(isWatertight(stored));
  assert.equal(countCrossings(stored), 0);
}

function assertWithin(limit, mesh, points, which = 'max') {
  const distance = distancesTo(mesh, points)[which];
  assert.ok(distance <= limit, `${distance} is over ${limit}`);
}

test('the count of crossings sees two boxes that overlap', () => {
  assert.equal(countCrossings(turned(boxes([0, 0, 0, 2, 2, 2], [3, 0, 0, 4, 1, 1]))), 0);
  assert.ok(countCrossings(turned(boxes([0, 0, 0, 2, 2, 2], [1, 0.7, 0.6, 3, 3, 3]))) > 0);
});

test('a box comes back as its twelve triangles, also with its faces through the centres', async () => {
  for (const bounds of [undefined, [-2.3, -2.6, -2.8, 12.7, 10.4, 8.2], [-2.5, -2.5, -2.5, 12.5, 10.5, 8.5]]) {
    const mesh = await smooth(boxes([0, 0, 0, 10, 7, 5]), { bounds });
    assert.equal(trianglesIn(mesh), 12);
    assertWithin(0.01, mesh, pointsOnSharpEdges(boxes([0, 0, 0, 10, 7, 5]), 0.5));
    assertNear(areaAndVolume(mesh).volume, 350, 0.003);
  }
});

test('a turned box keeps its edges, in several pieces too', async () => {
  for (const [scale, tolerance] of [
    [1, 0],
    [1, undefined],
    [6, undefined],
  ]) {
    const box = turned(boxes([0, 0, 0, 20 * scale, 14 * scale, 10 * scale]));
    const mesh = await smooth(box, { tolerance });
    await assertSound(mesh);
    assertWithin(0.1, mesh, pointsOnSharpEdges(box, 0.3), 'p99');
    assertWithin(0.05, box, pointsOn(mesh, 1000), 'p99');
    assert.ok(tolerance === 0 ? trianglesIn(mesh) > 3000 : trianglesIn(mesh) < 150, `${trianglesIn(mesh)} triangles`);
  }
});

test('overlaps, cuts, offsets and hollows get sharp edges where their faces meet', async () => {
  const cube = [0, 0, 0, 16, 16, 16];
  for (const [parts, options, volume] of [
    [[cube, [8, 8, 8, 22, 22, 22]], {}, 16 ** 3 + 14 ** 3 - 8 ** 3],
    [[cube], { subtract: turned(boxes([4, 4, 8, 12, 12, 20])) }, 16 ** 3 - 8 ** 3],
    [[cube], { offset: -2.5 }, 11 ** 3],
    [[cube], { hollow: 3 }, 16 ** 3 - 10 ** 3],
  ]) {
    const mesh = await smooth(turned(boxes(...parts)), options);
    await assertSound(mesh);
    assertNear(areaAndVolume(mesh).volume, volume, 0.001);
    assert.ok(trianglesIn(mesh) < 300, `${trianglesIn(mesh)} triangles`);
  }
});

test('a solid that the grid cuts off ends in flat faces', async () => {
  const mesh = await smooth(turned(boxes([-30, -30, -5, 30, 30, 5])), { bounds: [-10, -10, -20, 10, 10, 20] });
  assertNear(areaAndVolume(mesh).volume, 4000 / (Math.cos(0.3) * Math.cos(0.5)), 0.001);
  assert.ok(trianglesIn(mesh) < 50, `${trianglesIn(mesh)} triangles`);
});

test('a face too large for one piece is simplified in strips, and joined again', async () => {
  const mesh = await smooth(boxes([0, 0, 0, 260, 250, 3]));
  assert.deepEqual([trianglesIn(mesh), isWatertight(mesh), areaAndVolume(mesh).volume], [12, true, 195_000]);
});

test('simplifying stays within its tolerance both ways, and keeps the volume', async () => {
  const wavy = (x, y, z) => Math.hypot(x - 15.3, y - 15.6, z - 15.1) - 12 + Math.sin(x / 2) * Math.cos(y / 3);
  const field = new Field(distancesOf([32, 32, 32], wavy));
  const whole = await toMesh(field, { tolerance: 0 });
  for (const [tolerance, share] of [
    [0.02, 1],
    [undefined, 0.35],
    [0.5, 0.08],
  ]) {
    const mesh = await toMesh(field, { tolerance });
    assertWithin(tolerance ?? 0.1, whole, pointsOn(mesh, 3000));
    assertWithin(tolerance ?? 0.1, mesh, pointsOn(whole, 3000));
    assertNear(areaAndVolume(mesh).volume, areaAndVolume(whole).volume, 0.004);
    assert.ok(trianglesIn(mesh) < share * trianglesIn(whole), `${trianglesIn(mesh)} of ${trianglesIn(whole)}`);
  }
  await assert.rejects(toMesh(field, { tolerance: -1 }), { code: 'bad-option', message: /tolerance/ });
});

for (let seed = 0; seed < 3; seed++) {
  test(`no triangles cross, in noise or in a heap of thin boxes (seed ${seed})`, async () => {
    const random = seeded(seed);
    const values = distancesOf([9, 9, 9], () => (random() - 0.5) * Math.exp(4 * random()));
    await assertSound(await toMesh(new Field(values), { tolerance: seed }));
    await assertSound(await toMesh(new Field({ ...values, kind: 'values' }), { threshold: 0, tolerance: seed }));
    const plate = () => turned(boxes([0, 0, 0, 12, 8, 0.5 + 2 * random()]), [6 * random(), 6 * random(), 6 * random()]);
    await assertSound(await smooth([plate(), plate(), plate()], { tolerance: seed / 2 }));
  });
}

test('simplifying keeps the line between two colours', async () => {
  const colors = { index: [], rgb: [] };
  voxelsOf([24, 24, 4]).forEach(([x], i) => colors.index.push(i) && colors.rgb.push(x < 9 ? 0xff0000 : 0x0000ff));
  const painted = { index: Uint32Array.from(colors.index), rgb: Uint32Array.from(colors.rgb) };
  const mesh = await toMesh(new Volume({ ...maskOf([24, 24, 4], () => true), colors: painted }), { style: 'smooth' });
  assert.ok(trianglesIn(mesh) < 600);
  for (let at = 0; at < mesh.indices.length; at += 3) {
    const corners = [...mesh.indices.subarray(at, at + 3)];
    const isMixed = new Set(corners.map((vertex) => mesh.colors[3 * vertex])).size > 1;
    assert.ok(!isMixed || corners.every((vertex) => Math.abs(mesh.positions[3 * vertex] - 9) < 0.7));
  }
});

test('a mask’s mesh has the volume of its voxels, in its thin parts too', async () => {
  const rib = maskOf([60, 30, 20], (x, y, z) => Math.hypot(Math.hypot(x - 30, y) - 25, z - 5 - x / 6) < 1.3);
  const lesion = maskOf([9, 9, 3], (x, y, z) => Math.hypot(x - 4, y - 4, 3 * z - 3) <= 4, { voxelSize: [1, 1, 3] });
  assertNear(areaAndVolume(await toMesh(rib, { style: 'smooth' })).volume, rib.count, 0.01);
  assertNear(areaAndVolume(await toMesh(lesion, { style: 'smooth' })).volume, 3 * lesion.count, 0.01);

  const isOrgan = (x, y, z) => Math.hypot(x - 13, y - 13, z - 13) < 12;
  const isVessel = (x, y, z) => x > 13 && Math.hypot(y - 10 - x / 5, z - 12 - x / 9) < 1.1;
  const mesh = await toMesh(
    maskOf([56, 27, 27], (...at) => isOrgan(...at) || isVessel(...at)),
    { style: 'smooth' },
  );
  // Flattened onto the plane x = 30, the organ has no volume.
  const beyond = { ...mesh, positions: mesh.positions.map((value, i) => (i % 3 ? value : Math.max(value, 30))) };
  assertNear(areaAndVolume(beyond).volume, maskOf([56, 27, 27], (x, y, z) => x >= 30 && isVessel(x, y, z)).count, 0.05);
});

test('a scan’s mesh lies between its grey values, also after an operation', async () => {
  const grey = (x, y, z) => Math.max(1000 - 100 * Math.hypot(x - 9.3, y - 9.6, z - 9.1), x + y + z === 0 ? 900 : -200);
  const scan = new Field({
    dims: [20, 20, 20],
    kind: 'values',
    data: Int16Array.from(voxelsOf([20, 20, 20]), (at) => grey(...at)),
  });
  const { mesh, volume } = await convert(scan, { style: 'smooth', threshold: 330, largest: true, tolerance: 0 });
  assert.equal(volume.count, scan.data.filter((value) => value > 330).length - 1);
  for (let at = 0; at < mesh.positions.length; at += 3) {
    assertNear(new Vector3().fromArray(mesh.positions, at).distanceTo(new Vector3(9.8, 10.1, 9.6)), 6.7, 0.005);
  }
  assert.equal(trianglesIn(await toMesh(scan, { threshold: 330, tolerance: 0 })), trianglesIn(mesh) + 8);
});

test('without WebAssembly, distances and masks give the same meshes', () => {
  const script = `
    import { Field, toMesh } from 'voxel-view';
    const data = new Float32Array(14 ** 3).map((_, i) => Math.sin(i % 14) + Math.cos((i % 196) / 23) * Math.sin(i / 400));
    const field = new Field({ dims: [14, 14, 14], kind: 'distance', data });
    for (const input of [field, field.toVolume()]) {
      const { positions, indices } = await toMesh(input, { style: 'smooth', tolerance: 0.3 });
      console.log(positions.join(), indices.join());
    }`;
  const run = (...flags) =>
    execFileSync(process.execPath, [...flags, '--input-type=module', '--eval', script], { encoding: 'utf8' });
  const expected = run();
  assert.ok(expected.length > 10_000);
  assert.equal(run('--import', 'data:text/javascript,delete globalThis.WebAssembly'), expected);
});
