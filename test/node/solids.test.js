// The default solid on one small mesh for each way in which models are imperfect, as docs/rules.md states it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { countPieces, loadMesh, uvSphere, voxelize, voxelizeField } from 'voxel-view';
import { cracked, foliage } from '../../bench/awkward.js';
import { rod } from '../../bench/meshes.js';
import { knot } from '../../bench/yardstick.js';
import { box, flipped, join, octahedron, tetrahedron, unitGrid } from '../rules/meshes.js';
import { BoxScene, trianglesOf } from '../support/field-reference.js';
import { seeded } from '../support/random.js';

const inFolder = (name) => fileURLToPath(new URL(`../solids/${name}`, import.meta.url));
const codes = ({ warnings }) => warnings.map(({ code }) => code);
const sameBits = (one, other) => Buffer.from(one.data.buffer).equals(Buffer.from(other.data.buffer));
const mapped = (mesh, move) => ({ positions: trianglesOf(mesh).flat().flatMap(move) });

/** A function that turns a point about the origin. */
function randomTurn(random) {
  const [x, y, z] = new BoxScene([], random).axes;
  return (p) => [0, 1, 2].map((a) => p[0] * x[a] + p[1] * y[a] + p[2] * z[a]);
}

function shuffled(mesh, random) {
  const keyed = trianglesOf(mesh).map((triangle) => [random(), triangle]);
  return { positions: keyed.sort(([a], [b]) => a - b).flatMap(([, triangle]) => triangle.flat()) };
}

const valueAt = (grid, point) =>
  grid.get(...point.map((at, a) => Math.floor((at - grid.origin[a]) / grid.voxelSize[a])));

/** How many voxels of a surface have no voxel of the solid in or beside them. */
function lostOf(surface, solid) {
  const around = Array.from({ length: 27 }, (_, i) => [
    (i % 3) - 1,
    (Math.floor(i / 3) % 3) - 1,
    Math.floor(i / 9) - 1,
  ]);
  const isLost = ([x, y, z]) => !solid.get(x, y, z) && !around.some(([i, j, k]) => solid.get(x + i, y + j, z + k));
  return [...surface].filter(isLost).length;
}

async function check(mesh, options, turn, expected) {
  const solid = await voxelize(mesh, options);
  const voxel = solid.voxelSize[0] ** 3;
  const { pieces, cavities } = await countPieces(solid);
  // A corner of a clean body may have a centre that touches the others only at an edge.
  const ofClean = await countPieces(await voxelize(mesh, { ...options, fill: 'nonzero' }));
  assert.equal(pieces, solid.warnings.length > 0 ? 1 : ofClean.pieces);
  assert.equal(lostOf(await voxelize(mesh, { ...options, surface: 'thin' }), solid), 0);
  assert.equal(cavities, expected.cavities ?? cavities);
  for (const point of expected.set ?? []) assert.ok(valueAt(solid, turn(point)), `${point} is empty`);
  for (const point of expected.empty ?? []) assert.ok(!valueAt(solid, turn(point)), `${point} is set`);
  if (expected.count) assert.ok(solid.count >= expected.count[0] && solid.count <= expected.count[1], `${solid.count}`);
  if (expected.volume)
    assert.ok(Math.abs((solid.count * voxel) / expected.volume - 1) < 0.06, `${solid.count * voxel}`);

  const volume = expected.fractions ?? expected.volume;
  if (volume) {
    const { data } = await voxelizeField(mesh, { ...options, field: 'fraction' });
    const sum = data.reduce((total, share) => total + share, 0) * voxel;
    assert.ok(Math.abs(sum / volume - 1) < 0.002, `the fractions give ${sum}`);
  }
  if (expected.distance) {
    const field = await voxelizeField(mesh, { ...options, field: 'distance' });
    for (const [point, distance] of expected.distance) {
      assert.ok(Math.abs(valueAt(field, turn(point)) - distance) < 1.3, `at ${point}: ${valueAt(field, turn(point))}`);
    }
  }
  return solid;
}

for (const [seed, expected] of JSON.parse(readFileSync(inFolder('expect.json'))).entries()) {
  test(`${expected.trait}: as it is, turned with seed ${seed}, and shuffled`, async () => {
    const mesh = await loadMesh(inFolder(expected.file));
    const { voxelSize } = await check(mesh, { size: 96, padding: 2 }, (point) => point, expected);

    const random = seeded(seed);
    const turn = randomTurn(random);
    const [turned, options] = [mapped(mesh, turn), { voxelSize, padding: 2 }];
    const solid = await check(turned, options, turn, expected);
    const again = await voxelize(shuffled(turned, random), options);
    assert.ok(sameBits(again, solid));
    assert.deepEqual(again.warnings, solid.warnings);
  });
}

const moved = (mesh, scale, shift = [0, 0, 0]) => mapped(mesh, (p) => p.map((at, a) => at * scale + shift[a]));
const unitBall = () => mapped(uvSphere(), (p) => p.map((at) => at / Math.hypot(...p)));

test('a small inverted part is found in any order of the triangles', async () => {
  const [ball, part] = [moved(unitBall(), 20), box([17, -1, -1], [22, 1, 1])];
  const expected = await voxelize(join(ball, part), { size: 48, fill: 'nonzero' });
  for (let seed = 0; seed < 5; seed++) {
    const solid = await voxelize(shuffled(join(ball, flipped(part)), seeded(seed)), { size: 48 });
    assert.ok(sameBits(solid, expected), `seed ${seed}`);
    assert.deepEqual(codes(solid), ['flipped-faces']);
  }
});

const CLEAN = {
  box: box([0, 0, 0], [9, 2.2, 5]),
  ball: moved(unitBall(), 1.6),
  octahedron: octahedron([0, 0, 0], 7),
  tetrahedron: tetrahedron([
    [5, 5, 5],
    [5, -5, -5],
    [-5, 5, -5],
    [-5, -5, 5],
  ]),
  knot: moved(knot(90, 9), 12),
};

for (const [name, mesh] of Object.entries(CLEAN)) {
  test(`a clean ${name} keeps the bits of nonzero in 20 turns`, async () => {
    for (let seed = 0; seed < 20; seed++) {
      const turned = mapped(mesh, randomTurn(seeded(seed)));
      const solid = await voxelize(turned, { voxelSize: 1, padding: 1 });
      assert.ok(sameBits(solid, await voxelize(turned, { voxelSize: 1, padding: 1, fill: 'nonzero' })), `seed ${seed}`);
      assert.deepEqual(codes(solid), []);
    }
  });
}

const THIN = {
  'a rod of 0.1 voxel': box([0, 0, 0], [30, 0.1, 0.1]),
  'a rod of 0.9 voxel': box([0, 0, 0], [30, 0.9, 0.9]),
  'a rod of 1.3 voxel': box([0, 0, 0], [30, 1.3, 1.3]),
  'a round rod': mapped(rod(12), (p) => p.map((at) => at * 2)),
  'a loose strip': { positions: [0, 0, 0, 30, 0, 0, 30, 0.3, 0, 0, 0, 0, 30, 0.3, 0, 0, 0.3, 0] },
  'a blade': tetrahedron([
    [0, 0, 0],
    [0, 3, 0],
    [0, 1.5, 0.2],
    [40, 1.5, 0],
  ]),
  'a crumb': tetrahedron([
    [0, 0, 0],
    [0.3, 0, 0],
    [0, 0.3, 0],
    [0, 0, 0.3],
  ]),
};

for (const [name, mesh] of Object.entries(THIN)) {
  test(`${name} is whole and in one piece in 12 turns, within its conservative voxels' reach`, async () => {
    for (let seed = 0; seed < 12; seed++) {
      const [turned, options] = [mapped(mesh, randomTurn(seeded(seed))), { voxelSize: 1, padding: 1 }];
      const [solid, touched] = [
        await voxelize(turned, options),
        await voxelize(turned, { ...options, surface: 'conservative' }),
      ];
      assert.deepEqual(
        [(await countPieces(solid)).pieces, lostOf(touched, solid), lostOf(solid, touched)],
        [1, 0, 0],
        `seed ${seed}`,
      );
    }
  });
}

test('a gap under 1/8 voxel holds no centre, and a wider one does', async () => {
  const countWith = async (gap) => {
    const mesh = join(box([0, 0, 0], [4, 4, 3.5 - gap / 2]), box([0, 0, 3.5 + gap / 2], [4, 4, 7]));
    return (await voxelize(mesh, unitGrid([4, 4, 7]))).count;
  };
  assert.deepEqual([await countWith(0.11), await countWith(0.14)], [112, 96]);
});

test('open-mesh says how much of the surface was made up', async () => {
  const [{ code, share, message }] = (
    await voxelize({ positions: box([0, 0, 0], [8, 8, 8]).positions.slice(18) }, { voxelSize: 1 })
  ).warnings;
  assert.deepEqual([code, share.toFixed(4)], ['open-mesh', (1 / 6).toFixed(4)]);
  assert.match(message, /17% of the solid's surface/);
});

test('an outer and an inner shell that are not joined make a pot with no lid', async () => {
  const withoutTop = ({ positions }) => ({
    positions: trianglesOf({ positions })
      .filter((t) => t.some((p) => p[2] < 15))
      .flat(2),
  });
  const pot = join(withoutTop(box([0, 0, 0], [20, 20, 18])), flipped(withoutTop(box([2, 2, 2], [18, 18, 17]))));
  const solid = await voxelize(pot, unitGrid([20, 20, 18]));
  assert.deepEqual(
    [...solid].filter(([x, y, z]) => x > 3 && x < 16 && y > 3 && y < 16 && z > 1),
    [],
  );
  assert.ok(solid.get(1, 10, 10) && solid.get(10, 10, 1));
});

test('a mesh that its caps close has the same centres as beside a part that needs a vote', async () => {
  const random = seeded(3);
  const whole = knot(60, 8);
  const holed = { positions: trianglesOf(whole).flatMap((triangle) => (random() < 0.02 ? [] : triangle.flat())) };
  const bowl = { positions: trianglesOf(uvSphere()).flatMap((t) => (t[0][1] < t[0][0] * t[0][2] ? t.flat() : [])) };
  const grid = { size: 45, bounds: [-1, -1, -1, 1, 1, 1], keepThin: false };
  const expected = await voxelize(whole, { ...grid, fill: 'nonzero' });
  for (const mesh of [
    holed,
    join(
      holed,
      mapped(bowl, ([x, y, z]) => [x + 3, y, z]),
    ),
  ])
    assert.ok(sameBits(await voxelize(mesh, grid), expected));
});

test('forty two-sided boxes within each other are walls and cavities in turn', async () => {
  const boxes = Array.from({ length: 40 }, (_, i) => box(Array(3).fill(0.2 + 2 * i), Array(3).fill(239.8 - 2 * i)));
  const volume = await voxelize(join(...boxes, ...boxes.map(flipped)), unitGrid([240, 240, 240]));
  const expected = boxes.reduce((sum, _, i) => sum + (-1) ** i * (240 - 4 * i) ** 3, 0);
  assert.equal(volume.count, expected);
});

test('hairline cracks are closed, and loose leaves hold nothing', async () => {
  const whole = await voxelize(knot(200, 16), { size: 64 });
  const mended = await voxelize(cracked(knot(200, 16)), { like: whole });
  const dense = mended.toDense();
  assert.ok(whole.toDense().filter((value, i) => value !== dense[i]).length < whole.count / 200);
  assert.deepEqual(
    [codes(mended).includes('open-mesh'), await countPieces(mended)],
    [true, { pieces: 1, cavities: 0 }],
  );

  const leaves = foliage(200);
  const solid = await voxelize(leaves, { size: 64 });
  assert.equal(lostOf(solid, await voxelize(leaves, { size: 64, surface: 'conservative' })), 0);
});
