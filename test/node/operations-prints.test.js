import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  applyOperations,
  convert,
  countPieces,
  Field,
  hollow,
  intersect,
  subtract,
  toMesh,
  union,
  uvSphere,
  Volume,
  voxelize,
  voxelizeField,
} from 'voxel-view';
import { voxelsOf } from '../support/slow-operations.js';
import { areaAndVolume, boxes, distancesOf, isWatertight } from '../support/surfaces.js';

const codesOf = ({ warnings }) => warnings.map(({ code }) => code);
const volumeOf = (mesh) => areaAndVolume(mesh).volume;
/** Twice the number of closed surfaces, less twice the holes through them. */
const eulerOf = ({ positions, indices }) => positions.length / 3 - indices.length / 6;

function assertNear(found, expected, tolerance) {
  assert.ok(Math.abs(found - expected) <= tolerance, `${found} is not within ${tolerance} of ${expected}`);
}

const CUBE = { ...boxes([0, 0, 0, 20, 20, 20]), up: 'z' };
const BALL = uvSphere();
const FORMS = { bits: {}, mesh: { style: 'smooth' }, distances: { field: 'distance', band: 2 } };

for (const [name, form] of Object.entries(FORMS)) {
  test(`a wall of any thickness is one closed piece (${name})`, async () => {
    for (const wall of [0.3, 1, 1.3]) {
      const { volume, mesh, field } = await convert(BALL, { scale: 10, voxelSize: 1, hollow: wall, ...form });
      assert.deepEqual(await countPieces(volume), { pieces: 1, cavities: 1 });
      assert.deepEqual(codesOf(volume), wall < 1 ? ['thin-wall'] : []);
      assert.equal(eulerOf(mesh ?? (await toMesh(field ?? volume, { style: 'smooth' }))), 4);
      const exact = (4 / 3) * Math.PI * (1000 - (10 - wall) ** 3);
      if (mesh && wall >= 1) assertNear(volumeOf(mesh), exact, 0.03 * exact);
    }
  });

  test(`a wall that leaves no cavity warns, and a void leaves no loose piece (${name})`, async () => {
    const grid = { voxelSize: 1, ...form };
    const solid = (await convert(CUBE, { ...grid, hollow: 10.5 })).volume;
    assert.deepEqual([solid.count, codesOf(solid)], [8000, ['not-hollowed']]);

    const body = [0, 0, 0, 20, 20, 20];
    const [small, tiny, large] = [
      [12, 8, 8, 8, 12, 12],
      [10.2, 9.8, 9.8, 9.8, 10.2, 10.2],
      [13, 7, 7, 7, 13, 13],
    ];
    for (const [inner, codes] of [
      [[small], []],
      [[tiny], []],
      [[large, [9, 9, 9, 11, 11, 11]], ['pieces-dropped']],
    ]) {
      const { volume, mesh } = await convert(boxes(body, ...inner), { ...grid, hollow: 2 });
      assert.deepEqual([volume.count, codesOf(volume)], [20 ** 3 - 16 ** 3, codes]);
      if (mesh) assert.equal(eulerOf(mesh), 4);
    }
  });

  test(`a drain bores two holes through the floor, by the axis that is up (${name})`, async () => {
    for (const up of name === 'bits' ? ['y', 'z'] : ['z']) {
      const { volume, mesh } = await convert(CUBE, { voxelSize: 0.5, hollow: 2, drain: 3, up, ...form });
      assert.deepEqual([await countPieces(volume), codesOf(volume)], [{ pieces: 1, cavities: 0 }, []]);
      const holes = 2 * Math.PI * 1.5 ** 2 * 2;
      assertNear(volume.count / 8, 20 ** 3 - 16 ** 3 - holes, 0.15 * holes);
      const inCore = (index) => index >= 4 && index < 36;
      const bored = voxelsOf(volume.dims).filter((voxel) => !volume.get(...voxel) && !voxel.every(inCore));
      assert.ok(bored.every((voxel) => voxel[up === 'y' ? 1 : 2] < 4));
      if (mesh) assert.deepEqual([isWatertight(mesh), eulerOf(mesh)], [true, 0]);
    }
  });

  test(`the fluid in a channel is the inverted piece that holds a point (${name})`, async () => {
    const pipes = [boxes([-1, 2, 2, 21, 6, 6]), boxes([-1, 10, 10, 21, 18, 18])];
    const block = (await convert(CUBE, { voxelSize: 1, subtract: pipes, style: 'smooth' })).mesh;
    const { volume, mesh } = await convert(block, { voxelSize: 0.5, invert: true, pieceAt: [10, 2, 4], ...form });
    assert.deepEqual([volume.count / 8, codesOf(volume)], [20 * 4 * 4, ['pieces-dropped']]);
    assert.match(volume.warnings[0].message, /^1 piece was dropped, with a volume of 1280: 80% /);
    if (mesh) assertNear(volumeOf(mesh), 320, 4);
  });

  test(`cutters are placed as the model is, and cut last (${name})`, async () => {
    const port = boxes([8, 8, 18, 12, 12, 20]);
    const inCentimetres = { ...boxes([-0.1, 0.4, 0.4, 0.2, 0.6, 0.6]), unit: 'centimeter' };
    const cut = { subtract: [port, inCentimetres], scale: 2, rotate: [90, 0, 0], voxelSize: 1, ...form };
    for (const wall of [undefined, 4]) {
      const { volume, mesh } = await convert({ ...CUBE, unit: 'millimeter' }, { ...cut, hollow: wall });
      const expected = 8 * (8000 - (wall ? 16 ** 3 : 0) - 4 * 4 * 2 - 2 * 2 * 2);
      assert.deepEqual([volume.dims, volume.count, codesOf(volume)], [[40, 40, 40], expected, []]);
      if (mesh) assert.deepEqual([isWatertight(mesh), eulerOf(mesh)], [true, wall ? 0 : 2]);
    }
  });
}

test('a drain opens a tilted cavity at its lowest corner', async () => {
  const options = { voxelSize: 0.5, rotate: [45, 35, 0], hollow: 1.5 };
  const [shut, open] = [await applyOperations(CUBE, options), await applyOperations(CUBE, { ...options, drain: 2 })];
  assert.deepEqual(await countPieces(open), { pieces: 1, cavities: 0 });
  const [[x, y, z]] = await subtract(await voxelize(CUBE, { voxelSize: 0.5, rotate: options.rotate }), shut);
  assert.deepEqual([shut.get(x, y, z - 1), open.get(x, y, z - 1)], [true, false]);
});

test('each cavity is drained; one that is too narrow stays solid after hollowing, and else warns', async () => {
  const bodies = boxes([0, 0, 0, 12, 12, 12], [14, 0, 0, 26, 12, 12], [28, 0, 0, 34, 6, 30]);
  const options = { voxelSize: 0.5, hollow: 2 };
  const drained = await applyOperations(bodies, { ...options, drain: 3 });
  assert.deepEqual([await countPieces(drained), codesOf(drained)], [{ pieces: 3, cavities: 0 }, []]);
  assert.ok(drained.get(62, 6, 30));
  const later = await applyOperations(await applyOperations(bodies, options), { drain: 3 });
  assert.deepEqual([await countPieces(later), codesOf(later)], [{ pieces: 3, cavities: 1 }, ['not-drained']]);
  assert.deepEqual(codesOf(await applyOperations(CUBE, { size: 20, drain: 3 })), ['not-drained']);
});

test('bad values are refused with their cause', async () => {
  for (const [options, message] of [
    [{ hollow: 8, drain: 5 }, /drain 5 is wider than the cavity/],
    [{ hollow: 2, drain: 1 }, /drain 1 is thinner than a voxel's diagonal/],
    [{ drain: 0 }, /drain must be a number above 0/],
    [{ hollow: 2, pieceAt: [1, 1] }, /pieceAt must be a point/],
    [{ invert: true, padding: 2, pieceAt: [10, 10, 10] }, /pieceAt 10, 10, 10 is in no piece: it lies in empty space/],
    [{ pieceAt: [30, 0, 0] }, /beyond the grid, which goes from 0, 0, 0 to 20, 20, 20/],
    [{ pieceAt: [1, 1, 1], largest: true }, /give only one/],
    [{ subtract: 5 }, /subtract must be a mesh or a list of them/],
  ]) {
    await assert.rejects(applyOperations(CUBE, { voxelSize: 1, ...options }), { code: 'bad-option', message });
  }
  const missed = await applyOperations(CUBE, { size: 20, subtract: boxes([30, 0, 0, 40, 5, 5]) });
  assert.deepEqual([missed.count, codesOf(missed)], [8000, ['nothing-cut']]);
});

test('invert swaps every voxel of a grid of odd sides, and the shares of fractions', async () => {
  const dims = [3, 5, 131];
  const values = voxelsOf(dims).map(([x, y, z]) => (x + y * z) % 3 === 0);
  const inverted = await applyOperations(Volume.fromDense(values, { dims }), { invert: true });
  assert.deepEqual(
    inverted.data,
    Volume.fromDense(
      values.map((value) => !value),
      { dims },
    ).data,
  );
  const grid = { voxelSize: 3, field: 'fraction' };
  const shares = (await voxelizeField(CUBE, grid)).data.map((share) => 1 - share);
  assert.deepEqual((await applyOperations(CUBE, { ...grid, invert: true })).data, shares);
});

test('two distance fields combine as their bits do, and stay smooth', async () => {
  const ballAt = (centre) => (x, y, z) => Math.hypot(x - centre, y - 11.3, z - 11.6) - 9;
  const [a, b] = [11.2, 20.2].map((centre) => new Field(distancesOf([32, 24, 24], ballAt(centre))));
  const [ball, lens] = [(4 / 3) * Math.PI * 9 ** 3, (5 / 12) * Math.PI * 9 ** 3];
  for (const [combine, expected] of [
    [union, 2 * ball - lens],
    [intersect, lens],
    [subtract, ball - lens],
  ]) {
    const field = await combine(a, b);
    assert.deepEqual(field.toVolume().data, (await combine(a.toVolume(), b.toVolume())).data);
    assertNear(volumeOf(await toMesh(field)), expected, 0.02 * expected);
  }
  assert.deepEqual((await intersect(a, a)).data, a.data);
  await assert.rejects(union(a, a.toVolume()), { code: 'bad-option', message: /or give two distance fields/ });
  await assert.rejects(union(a, new Field({ ...a, kind: 'fraction' })), { message: /needs distances/ });
  assert.deepEqual(codesOf(await hollow(a, 10)), ['not-hollowed']);
});

test('fields that touch leave no gap, and a flush cut leaves no film', async () => {
  const grid = { field: 'distance', band: 2, voxelSize: 1, bounds: [-2.5, -2, -2, 13.5, 12, 12] };
  const fieldOf = (from, to, inset = 0) => voxelizeField(boxes([from, inset, inset, to, 10 - inset, 10 - inset]), grid);
  const joined = await union(await fieldOf(0.3, 4.98), await fieldOf(5.02, 9.7));
  assert.deepEqual([(await countPieces(joined.toVolume())).pieces, joined.toVolume().count], [1, 900]);
  const cut = await subtract(await fieldOf(0.3, 10.02), await fieldOf(5.5, 9.98, 2));
  assert.deepEqual([(await countPieces(cut.toVolume())).cavities, cut.toVolume().count], [0, 1000 - 5 * 36]);
});

test('labels stay labels: a filled cavity takes those around it, and a dropped piece goes', async () => {
  const dims = [12, 7, 7];
  const labelAt = (x, y, z) => (x === 11 ? 9 : x > 7 ? 0 : x < 4 ? 480000001 : 2) * (x === 11 ? y + z === 0 : 1);
  const isVoid = (x, y, z) => x > 1 && x < 6 && y === 3 && z === 3;
  const data = Int32Array.from(voxelsOf(dims), (voxel) => (isVoid(...voxel) ? 0 : labelAt(...voxel)));
  const labels = new Field({ dims, kind: 'label', data, labels: [{ value: 2, name: 'liver' }] });
  const mended = await applyOperations(labels, { fillCavities: true, largest: true });
  assert.deepEqual(
    mended.data,
    Int32Array.from(voxelsOf(dims), (voxel) => (voxel[0] < 8 ? labelAt(...voxel) : 0)),
  );
  assert.deepEqual([mended.kind, mended.labels, codesOf(mended)], ['label', labels.labels, ['pieces-dropped']]);
});

test('a fin thinner than a voxel stays through the operations, and an offset grows it from its true faces', async () => {
  const joinedByFin = boxes([0, 0, 0, 12, 12, 12], [12, 5.05, 0, 24, 5.25, 12], [24, 3, 3, 30, 9, 9]);
  for (const style of [undefined, 'smooth']) {
    const options = { voxelSize: 1, rotate: [10, 20, 30], largest: true, hollow: 2, drain: 2, style };
    const { volume } = await convert(joinedByFin, options);
    assert.deepEqual([await countPieces(volume), codesOf(volume)], [{ pieces: 1, cavities: 0 }, ['thin-parts']]);
  }
  const { mesh } = await convert(boxes([0, 0, 0, 20, 20, 0.1]), {
    voxelSize: 1,
    offset: 1.5,
    style: 'smooth',
    tolerance: 0,
  });
  const heights = mesh.positions.filter((_, i) => i % 3 === 2);
  assertNear(Math.max(...heights) - Math.min(...heights), 3.1, 0.05);
});
