// Random assemblies with overlaps, fits, flush cuts and sheets, against brute force, within the tolerances of docs/fields.md.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { voxelize, voxelizeField } from 'voxel-view';
import { box, join, subdivided, tetrahedron, unitGrid } from '../rules/meshes.js';
import { BoxScene, distanceTo, eachVoxel, steepestStep, trianglesOf } from '../support/field-reference.js';
import { seeded } from '../support/random.js';

const GRID = { size: 24, bounds: [-12, -12, -12, 12, 12, 12] };

/** Boxes with whole-number corners, so that many of their faces are flush, and a cut among them. */
function assembly(random) {
  const whole = (from, count) => from + Math.floor(random() * count);
  const boxes = Array.from({ length: 5 }, () => {
    const low = [0, 1, 2].map(() => 2 * whole(-3, 4));
    return { low, high: low.map((start) => Math.min(6, start + 2 * whole(1, 4))) };
  });
  boxes[4].subtract = true;
  return new BoxScene(boxes, random);
}

/** A sheet through the whole scene, on one side or on both. It is cut with the rest, so it is an object of its own. */
function withSheet(scene, height, sides) {
  const corners = [
    [-7, -7, height],
    [7, -7, height],
    [0, 7, height],
  ];
  const turn = (p) => [0, 1, 2].map((a) => p.reduce((sum, at, axis) => sum + at * scene.axes[axis][a], 0));
  const sheet = [corners, corners.toReversed()].slice(0, sides).map((triangle) => triangle.map(turn));
  const parts = [...scene.mesh.parts, { name: 'sheet', triangles: sides, object: 1 }];
  return { sheet, mesh: { positions: [...scene.mesh.positions, ...sheet.flat(2)], parts } };
}

for (let seed = 1; seed <= 12; seed++) {
  test(`an assembly with ${['no sheet', 'a loose sheet', 'a two-sided sheet'][seed % 3]}, seed ${seed}`, async () => {
    const scene = assembly(seeded(seed));
    const { mesh, sheet } = seed % 3 ? withSheet(scene, 0.7, seed % 3) : { mesh: scene.mesh, sheet: [] };
    const field = await voxelizeField(mesh, { ...GRID, field: 'distance' });
    const checkDistance = (value, centre, voxel) => {
      const toBoxes = scene.signedDistance(centre);
      // Within the boxes a sheet leaves no mark, and the way from outside to a buried part of it passes their surface.
      const expected = toBoxes < 0 ? toBoxes : Math.min(toBoxes, distanceTo(sheet, centre));
      assert.ok(Math.abs(value - expected) < 0.26, `voxel ${voxel}: ${value}, and not ${expected}`);
    };
    eachVoxel(field, checkDistance, 11);
    assert.ok(steepestStep(field) < 1.3);
    assert.deepEqual(field.toVolume().data, (await voxelize(mesh, { ...GRID, keepThin: false })).data);

    const shares = await voxelizeField(mesh, { ...GRID, field: 'fraction' });
    const checkShare = (value, centre, voxel) =>
      assert.ok(Math.abs(value - scene.fraction(centre, [1, 1, 1])) < 0.04, `voxel ${voxel}: ${value}`);
    eachVoxel(shares, checkShare, 23);
    assert.ok(Math.abs(shares.data.reduce((sum, share) => sum + share, 0) / scene.volume - 1) < 0.002);
  });
}

test('a finely cut assembly is measured to a voxel, and keeps a gap that holds no centre', async () => {
  const boxes = [
    { low: [-6, -6, -6], high: [6, 6, 0] },
    { low: [-4, -4, 0], high: [2, 3, 5] },
    { low: [-1, -2, -3], high: [1, 1, 7] },
    { low: [2.4, -4, 0], high: [6, 3, 5] },
  ];
  const scene = new BoxScene(boxes, seeded(3));
  const field = await voxelizeField(subdivided({ positions: scene.mesh.positions }, 4), { ...GRID, field: 'distance' });
  const check = (value, centre, voxel) =>
    assert.ok(Math.abs(value - scene.signedDistance(centre)) < 1, `voxel ${voxel}`);
  eachVoxel(field, check, 3);
});

test('a round pin in a bore of other facets leaves no surface', async () => {
  const prism = (sides, radius) => {
    const at = (i, z) => [
      radius * Math.cos((2 * Math.PI * (i % sides)) / sides),
      radius * Math.sin((2 * Math.PI * (i % sides)) / sides),
      z,
    ];
    const wedge = (i) => [
      at(i, -9),
      at(i + 1, -9),
      at(i + 1, 9),
      at(i, -9),
      at(i + 1, 9),
      at(i, 9),
      [0, 0, 9],
      at(i, 9),
      at(i + 1, 9),
      [0, 0, -9],
      at(i + 1, -9),
      at(i, -9),
    ];
    return { positions: Array.from({ length: sides }, (_, i) => wedge(i)).flat(2) };
  };
  const block = box([-9, -9, -9], [9, 9, 9]);
  const parts = [
    { name: 'block', triangles: 12 },
    { name: 'bore', triangles: 4 * 32, subtract: true },
    { name: 'pin', triangles: 4 * 21, object: 1 },
  ];
  const field = await voxelizeField(
    { ...join(block, prism(32, 4), prism(21, 4)), parts },
    { ...GRID, field: 'distance' },
  );
  const check = (value, centre) =>
    assert.ok(Math.abs(Math.abs(value) - distanceTo(trianglesOf(block), centre)) < 0.26, `${centre}`);
  eachVoxel(field, check, 5);
});

test('labels keep a thin seal and a pin, and missing-parts names a part that is covered', async () => {
  const pieces = {
    covered: box([1, 1, 1], [3, 3, 3]),
    base: box([0, 0, 0], [8, 8, 4]),
    seal: box([0, 0, 4], [8, 8, 4.2]),
    pin: box([3.6, 3.6, 5], [3.8, 3.8, 9]),
  };
  const mesh = {
    ...join(...Object.values(pieces)),
    parts: Object.keys(pieces).map((name) => ({ name, triangles: 12 })),
  };
  const { data, warnings } = await voxelizeField(mesh, { ...unitGrid([8, 8, 9]), field: 'label' });
  assert.deepEqual(
    [1, 2, 3, 4].map((label) => data.filter((value) => value === label).length),
    [0, 256, 64, 4],
  );
  assert.deepEqual(
    warnings.map(({ code }) => code),
    ['thin-parts', 'missing-parts'],
  );
  assert.match(warnings[0].message, /68 voxels/);
  assert.match(warnings[1].message, /of 1 "covered"\./);
});

for (let seed = 1; seed <= 4; seed++) {
  test(`a block that lies askew on another, and within 1/8 voxel of it, leaves no surface there, seed ${seed}`, async () => {
    const random = seeded(seed);
    const tilt = ([x, y, z]) => [x, y, z + 0.06 + 0.004 * x + 0.003 * y];
    const [left, right] = [-9 + 3 * random(), 2 + 3 * random()];
    const upper = trianglesOf(box([left, -6.3, 0], [right, 3.4, 6])).flatMap((corners) => corners.flatMap(tilt));
    const mesh = join(box([-10, -10, -6], [10, 10, 0]), { positions: upper });
    const scene = new BoxScene([
      { low: [-10, -10, -6], high: [10, 10, 0] },
      { low: [left, -6.3, 0], high: [right, 3.4, 6.06] },
    ]);
    const field = await voxelizeField(mesh, { ...GRID, field: 'distance' });
    const check = (value, centre, voxel) =>
      assert.ok(Math.abs(value - scene.signedDistance(centre)) < 0.35, `voxel ${voxel}: ${value}`);
    eachVoxel(field, check, 3);
  });
}

test('the gap between two blocks in contact leaves no surface on the floor that they stand on', async () => {
  const blocks = (gap) => [
    { low: [-10, -10, -8], high: [10, 10, 0] },
    { low: [-8, -8, 0], high: [0.2, 8, 8] },
    { low: [0.2 + gap, -8, 0], high: [8, 8, 8] },
  ];
  const [apart, together] = [0.06, 0].map((gap) => new BoxScene(blocks(gap)));
  const field = await voxelizeField(apart.mesh, { ...GRID, field: 'distance' });
  const check = (value, centre, voxel) =>
    assert.ok(Math.abs(value - together.signedDistance(centre)) < 0.26, `voxel ${voxel}: ${value}`);
  eachVoxel(field, check, 3);
});

for (let seed = 1; seed <= 6; seed++) {
  test(`parts with clearances under 1/8 voxel are measured as one body, to a voxel, seed ${seed}`, async () => {
    const random = seeded(seed);
    const boxes = assembly(random).boxes.map(({ low, high }) => ({ low, high }));
    const clearance = 0.05;
    const shrunk = boxes.map(({ low, high }) => ({
      low: low.map((side) => side + clearance * random()),
      high: high.map((side) => side - clearance * random()),
    }));
    const [together, apart] = [boxes, shrunk].map((some) => new BoxScene(some, seeded(seed)));
    const field = await voxelizeField(apart.mesh, { ...GRID, field: 'distance' });
    const check = (value, centre, voxel) =>
      assert.ok(Math.abs(value - together.signedDistance(centre)) < 1 + clearance, `voxel ${voxel}: ${value}`);
    eachVoxel(field, check, 5);
  });
}

// Past these many triangles, seams are not looked for, and the grid lines alone say where a face is buried.
for (const [seed, name, halvings, missing, grid = GRID] of [
  [1, 'an open assembly of thousands of triangles', 3, 1],
  [2, 'an open assembly of thousands of triangles', 3, 1],
  [3, 'a closed assembly of 60,000 triangles', 5, 0],
  [4, 'the middle of such an assembly', 5, 0, { size: 7, bounds: [-4, -3, -4, 3, 4, 3] }],
]) {
  test(`${name} is measured to a voxel, and never jumps, seed ${seed}`, async () => {
    const boxes = assembly(seeded(seed)).boxes.map(({ low, high }) => ({ low, high }));
    const scene = new BoxScene(boxes, seeded(seed));
    const { positions } = subdivided({ positions: scene.mesh.positions }, halvings);
    const field = await voxelizeField({ positions: positions.slice(9 * missing) }, { ...grid, field: 'distance' });
    const check = (value, centre, voxel) =>
      assert.ok(Math.abs(value - scene.signedDistance(centre)) < 1, `voxel ${voxel}: ${value}`);
    eachVoxel(field, check, 3);
    assert.ok(steepestStep(field) < 1.05, `a step of ${steepestStep(field)}`);
  });
}

for (const halvings of [0, 5]) {
  test(`a rod between all grid lines counts beside a cut, with triangles halved ${halvings} times`, async () => {
    const rod = tetrahedron([
      [3.1, 3.1, -5],
      [3.2, 3.1, -5],
      [3.1, 3.2, -5],
      [3.1, 3.1, 9],
    ]);
    const pieces = [box([-9, -9, -9], [9, 9, 0]), rod, box([-8, -8, -3], [2.2, 8, 11])].map((piece) =>
      subdivided(piece, halvings),
    );
    const parts = pieces.map(({ positions }, i) => ({
      name: `${i}`,
      triangles: positions.length / 9,
      subtract: i === 2,
    }));
    const field = await voxelizeField({ ...join(...pieces), parts }, { ...GRID, field: 'distance' });
    const beside = field.get(15, 15, 18);
    assert.ok(Math.abs(beside - distanceTo(trianglesOf(rod), field.toWorld(15, 15, 18))) < 0.01, `${beside}`);
    assert.ok(Math.abs(field.get(7, 12, 12) - 3.5) < 0.01, `in the cut: ${field.get(7, 12, 12)}`);
  });
}
