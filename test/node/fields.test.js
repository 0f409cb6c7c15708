// Each field against brute force, within the tolerances of docs/fields.md.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { Field, uvSphere, voxelize, voxelizeField } from 'voxel-view';
import { rod } from '../../bench/meshes.js';
import { knot } from '../../bench/yardstick.js';
import { box, flipped, join, subdivided, tetrahedron, unitGrid } from '../rules/meshes.js';
import { digestOf, PINNED } from '../support/field-digests.js';
import { BoxScene, distanceTo, eachVoxel, steepestStep, trianglesOf, volumeOf } from '../support/field-reference.js';
import { withHelp } from '../support/helpers.js';
import { seeded } from '../support/random.js';

const near = (actual, expected, tolerance, what) =>
  assert.ok(Math.abs(actual - expected) <= tolerance, `${what}: ${actual}, and not ${expected} ± ${tolerance}`);

const filledVolume = ({ data, voxelSize: [x, y, z] }) => data.reduce((sum, share) => sum + share, 0) * x * y * z;

const codes = ({ warnings }) => warnings.map(({ code }) => code);

/** Holds a distance field to `expected(centre)`, by magnitude, and its signs to the centres of `voxelize`. */
async function checkDistances(mesh, grid, band, expected, { stride = 1, exact = 0.01 } = {}) {
  const field = await voxelizeField(mesh, { ...grid, field: 'distance', band });
  const [shortest, longest] = [Math.min(...field.voxelSize), Math.max(...field.voxelSize)];
  const visit = (value, centre, voxel) => {
    const distance = Math.min(Math.abs(expected(centre)), (band ?? Infinity) * longest);
    const tolerance = band || distance <= 3 * longest ? exact : Math.max(exact, 0.25);
    near(Math.abs(value), distance, tolerance * shortest, `voxel ${voxel}`);
  };
  eachVoxel(field, visit, stride);
  assert.deepEqual(field.toVolume().data, (await voxelize(mesh, { ...grid, keepThin: false })).data);
  return field;
}

async function checkFractions(scene, grid, tolerance, sumTolerance, stride = 1) {
  const field = await voxelizeField(scene.mesh, { ...grid, field: 'fraction' });
  const visit = (value, centre, voxel) =>
    near(value, scene.fraction(centre, field.voxelSize), tolerance, `voxel ${voxel}`);
  eachVoxel(field, visit, stride);
  if (sumTolerance) near(filledVolume(field) / scene.volume, 1, sumTolerance, 'the sum');
  return field;
}

const moved = ({ positions, indices }, scale, shift) => ({
  positions: Float64Array.from(positions, (value) => value * scale + shift),
  indices,
});

/** The triangles of a bowl with a warped rim. No cap closes it, so the centres of its mesh are voted on. */
const BOWL = trianglesOf(uvSphere()).filter(([[x, y, z]]) => y < x * z - 0.05);

const CLOSED = {
  'a knot': [knot(30, 6), { size: [26, 23, 21] }],
  'a knot on unequal voxels': [knot(30, 6), { size: [30, 9, 17], bounds: [-1, -1, -1, 1, 1, 1] }],
  'a knot that the grid cuts': [knot(30, 6), { size: 19, bounds: [0.1, -0.3, -0.2, 0.7, 0.3, 0.4] }],
  'a knot beside the grid': [knot(30, 6), { size: 9, bounds: [3, 3, 3, 4, 4, 4] }],
  'a tiny knot far from the origin': [moved(knot(30, 6), 1e-3, 1e5), { size: 20, padding: 2 }],
  'a knot wound inward': [flipped({ positions: trianglesOf(knot(30, 6)).flat(2) }), { size: 20 }],
  'a knot finer than the grid': [knot(120, 12), { size: 9 }],
  'a rod of slivers': [rod(100), { size: 27 }],
  'a corner of a huge box': [box([0.3, 0.4, 0.2], [1e7, 1e7, 1e7]), { size: 10, bounds: [-1, -1, -1, 1, 1, 1] }],
  'one voxel': [box([0, 0, 0], [1, 2, 3]), { size: 1 }],
  'a column of several layers': [box([0.2, 0.3, 1.7], [2.4, 1.6, 258.2]), unitGrid([3, 2, 261])],
};

for (const [name, [mesh, grid]] of Object.entries(CLOSED)) {
  test(`distances of ${name}`, async () => {
    const triangles = trianglesOf(mesh);
    const stride = triangles.length > 100 ? 41 : 1;
    for (const band of [undefined, 1.5, 7]) {
      await checkDistances(mesh, grid, band, (centre) => distanceTo(triangles, centre), { stride });
    }
  });
  if (grid.bounds && !name.includes('unequal')) continue;
  test(`the fractions of ${name} sum to its volume`, async () => {
    const field = await voxelizeField(mesh, { ...grid, field: 'fraction' });
    const volume = Math.abs(volumeOf(moved(mesh, 1, -mesh.positions[0])));
    near(filledVolume(field) / volume, 1, 1e-5, 'the sum');
  });
}

function randomBoxes(random, count, snap) {
  const place = (from, to) => (snap ? Math.round(from + random() * (to - from)) + 0.3 : from + random() * (to - from));
  return Array.from({ length: count }, () => {
    const low = [0, 1, 2].map(() => place(-7, 0));
    return { low, high: low.map((start) => place(start + 2, 7)) };
  });
}

const AROUND = { size: [21, 22, 23], bounds: [-12, -12.5, -13, 12, 12.5, 13] };

for (let seed = 1; seed <= 4; seed++) {
  test(`a random tetrahedron's distances, seed ${seed}`, async () => {
    const random = seeded(seed);
    const mesh = tetrahedron(Array.from({ length: 4 }, () => [0, 1, 2].map(() => random() * 30 - 15)));
    await checkDistances(mesh, AROUND, seed % 2 ? 3 : undefined, (centre) => distanceTo(trianglesOf(mesh), centre), {
      stride: 5,
    });
  });

  test(`walls thinner than a voxel, and boxes that touch, seed ${seed}`, async () => {
    const random = seeded(seed);
    // The gap is wider than 1/8 voxel, under which faces are in contact.
    const [wall, gap] = [0.02 + random() * 0.3, 0.15 + random() * 0.2];
    const boxes = [
      { low: [-6, -5, -4.4], high: [5, 6, -4.4 + wall] },
      { low: [-6, -5, -4.4 + wall + gap], high: [0.7, 6, 5] },
      { low: [0.7, -3, -2], high: [5.2, 4, 3] },
    ];
    const scene = new BoxScene(boxes, seed > 2 ? random : undefined);
    await checkDistances(scene.mesh, AROUND, 3, (centre) => scene.signedDistance(centre), { stride: 3 });
    await checkFractions(scene, AROUND, 0.01, 1e-5, seed > 2 ? 5 : 1);
  });

  for (const subtract of [false, true]) {
    test(`boxes that overlap${subtract ? ', less one' : ''}, seed ${seed}`, async () => {
      const random = seeded(seed);
      const boxes = randomBoxes(random, 4, seed % 2);
      if (subtract) boxes.push({ low: [-2.7, -9, -1.7], high: [1.3, 2.3, 9], subtract });
      const scene = new BoxScene(boxes, seed > 2 ? random : undefined);
      const expected = (centre) => scene.signedDistance(centre);
      const field = await checkDistances(scene.mesh, AROUND, undefined, expected, { stride: 7, exact: 0.2 });
      assert.ok(steepestStep(field) < 1.2);
      await checkFractions(scene, AROUND, 0.04, 0.002, 7);
    });
  }
}

test('the tip of a spike or a fine needle leaves no mark in a large plate', async () => {
  const ball = trianglesOf(uvSphere()).flat(2);
  const grid = { size: [200, 200, 12], bounds: [-100, -100, -8, 100, 100, 4] };
  const random = seeded(5);
  const tips = [-60, -20, 20, 60].flatMap((x) => [-60, 0, 60].map((y) => [x + 8 * random(), y + 8 * random()]));
  const needle = (x, y) => ({ positions: ball.map((value, i) => value * [0.7, 0.7, 4][i % 3] + [x, y, 1.7][i % 3]) });
  const spike = (x, y) =>
    tetrahedron([
      [x, y, -2.3],
      [x + 9, y, 30],
      [x - 7, y + 8, 30],
      [x - 5, y - 9, 30],
    ]);
  const mesh = join(box([-150, -150, -40], [150, 150, 0.3]), ...tips.map(([x, y]) => (y > 50 ? needle : spike)(x, y)));
  const field = await voxelizeField(mesh, { ...grid, field: 'distance', band: 4 });
  for (const [x, y] of tips)
    near(field.get(Math.floor(x + 100), Math.floor(y + 100), 5), -2.8, 0.2, `under ${x}, ${y}`);
});

test('fractions count an overlap once where it is a small part of a finely cut mesh', async () => {
  const scene = new BoxScene([
    { low: [-10.3, -10.6, -3.1], high: [1.4, 1.2, 2.7] },
    { low: [-0.8, -1.3, -1.6], high: [9.6, 10.2, 4.4] },
  ]);
  scene.mesh = subdivided(scene.mesh, 5);
  await checkFractions(scene, AROUND, 0.02, 0.001);
});

test('flush walls that run along the lines have their share, in many columns', async () => {
  const turned = ({ positions }) => ({
    positions: trianglesOf({ positions })
      .flat()
      .flatMap(([x, y, z]) => [0.7 * (x - y), 0.7 * (x + y) + 0.001 * x, z]),
  });
  const part = (bottom, top) => turned(box([-51.3, -50.6, bottom], [50.4, 51.2, top]));
  const options = { field: 'fraction', size: [150, 150, 4], bounds: [-75, -75, 0, 75, 75, 4] };
  const [both, one] = [join(part(0.3, 3.4), part(0.6, 3.7)), part(0.3, 3.7)].map((mesh) =>
    voxelizeField(mesh, options),
  );
  const expected = (await one).data;
  (await both).data.forEach((share, i) => near(share, expected[i], 0.05, `voxel ${i}`));
});

test('an upright slit between the centres keeps its share, in a mesh with a hole and an overlap', async () => {
  const scene = new BoxScene([
    { low: [-6.3, -5.6, -4.1], high: [0.3, 6.2, 2.7] },
    { low: [0.8, -5.6, -4.1], high: [5.4, 6.2, 2.7] },
    { low: [-4.2, -4.4, -6.2], high: [4.3, 5.1, -3.3] },
  ]);
  const holed = { positions: subdivided(scene.mesh, 1).positions.slice(9) };
  const farBowl = { positions: BOWL.flat().flatMap(([x, y, z]) => [8 * x + 30, 8 * y, 8 * z]) };
  for (scene.mesh of [holed, join(holed, farBowl)]) await checkFractions(scene, AROUND, 0.02, 0.001);
});

test('a box that is stored twice counts once', async () => {
  const one = { low: [-5.3, -4.6, -3.1], high: [4.4, 5.2, 6.7] };
  const scene = new BoxScene([one, one]);
  for (const fill of ['auto', 'nonzero']) {
    await checkDistances(scene.mesh, { ...AROUND, fill }, 3, (centre) => scene.signedDistance(centre));
    await checkFractions(scene, { ...AROUND, fill }, 0.02, 0.002);
  }
});

test('a partition or a loose triangle within a box leaves no mark', async () => {
  const scene = new BoxScene([{ low: [-8, -6, -5], high: [8, 6, 5] }]);
  const shell = scene.mesh;
  const partition = (x) => ({ positions: [x, -6, -5, x, 6, -5, x, 6, 5, x, -6, -5, x, 6, 5, x, -6, 5] });
  const loose = { positions: [-6, -4, -3, 6, -4, 0, 0, 4, 3] };
  for (const sheet of [partition(0.3), partition(-6.1), flipped(partition(-6.1)), loose]) {
    scene.mesh = join(shell, sheet);
    await checkDistances(scene.mesh, AROUND, 4, (centre) => scene.signedDistance(centre), { stride: 3 });
    await checkFractions(scene, AROUND, 0.02, 0.002, 3);
  }
});

test('dozens of boxes that nearly coincide are measured to a voxel', async () => {
  const turned = (angle) => {
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const turn = ([x, y, z]) => [z, x * cos - y * sin, x * sin + y * cos];
    return {
      positions: trianglesOf(box([-4, -4, -4], [4, 4, 4])).flatMap((t) => t.flatMap((p) => turn(turn(turn(p))))),
    };
  };
  // No corner moves as far as a quarter of a voxel, so the first box stands for their union.
  const mesh = join(...Array.from({ length: 40 }, (_, i) => turned(i * 0.0005)));
  const first = trianglesOf(turned(0));
  const grid = { size: 11, bounds: [-5.7, -5.7, -5.7, 5.3, 5.3, 5.3] };
  const field = await checkDistances(mesh, grid, undefined, (centre) => distanceTo(first, centre), { exact: 0.75 });
  assert.ok(steepestStep(field) < 1.2);
});

test('a box that is stored 60 times has the fields of one', async () => {
  const scene = new BoxScene([{ low: [-2.3, -2.6, -2.1], high: [2.4, 2.2, 2.7] }], seeded(1));
  scene.mesh = join(...Array(60).fill(scene.mesh));
  const grid = { size: 9, bounds: [-4.5, -4.5, -4.5, 4.5, 4.5, 4.5] };
  await checkDistances(scene.mesh, grid, 3, (centre) => scene.signedDistance(centre));
  await checkFractions(scene, grid, 0.06, 0.01);
});

test('flipped faces change nothing', async () => {
  const scene = new BoxScene([{ low: [-5.3, -4.6, -3.1], high: [4.4, 5.2, 6.7] }], seeded(1));
  const triangles = trianglesOf(scene.mesh).map((corners, i) => (i % 3 ? corners : corners.reverse()));
  scene.mesh = { positions: triangles.flat(2) };
  await checkDistances(scene.mesh, AROUND, 3, (centre) => scene.signedDistance(centre));
  assert.deepEqual(codes(await checkFractions(scene, AROUND, 0.01, 1e-5, 7)), ['flipped-faces']);
});

for (const face of [0, 2, 5]) {
  test(`a box without face ${face} is spanned`, async () => {
    const scene = new BoxScene([{ low: [-5.3, -4.6, -6.1], high: [4.4, 5.2, 6.7] }], face === 2 && seeded(1));
    scene.mesh = { positions: scene.mesh.positions.toSpliced(face * 18, 18) };
    for (const grid of [AROUND, { size: 16 }]) {
      const field = await checkDistances(scene.mesh, grid, 4, (centre) => scene.signedDistance(centre), {
        exact: 0.05,
      });
      assert.ok(steepestStep(field) < 1.02, `a step of ${steepestStep(field)}`);
      assert.deepEqual(codes(field), ['open-mesh']);
      near(
        filledVolume(await voxelizeField(scene.mesh, { ...grid, field: 'fraction' })) / scene.volume,
        1,
        0.06,
        'the sum',
      );
    }
  });
}

test('distances never jump, whatever the fill makes of loose triangles', async () => {
  const random = seeded(5);
  const mesh = { positions: Array.from({ length: 9 * 12 }, () => random() * 24 - 12) };
  for (const fill of ['auto', 'parity', 'nonzero', 'vote']) {
    const field = await voxelizeField(mesh, { ...AROUND, field: 'distance', band: 3, fill });
    assert.ok(steepestStep(field) < 1.02, `${fill}: a step of ${steepestStep(field)}`);
    assert.deepEqual(field.toVolume().data, (await voxelize(mesh, { ...AROUND, fill, keepThin: false })).data);
  }
});

test('a centre on the surface keeps its sign', async () => {
  const mesh = box([0.5, 0.5, 0.5], [3.5, 3.5, 3.5]);
  const field = await voxelizeField(mesh, { ...unitGrid([4, 4, 4]), field: 'distance' });
  assert.equal(field.toVolume().count, 27);
  assert.equal(field.get(1, 1, 1), -1);
});

test('a mesh without area gives finite distances', async () => {
  const field = await voxelizeField({ positions: [0, 0, 0, 1, 1, 1, 2, 2, 2] }, { size: 4, field: 'distance' });
  assert.ok(field.data.every((value) => value > 0 && value < 10));
  assert.ok(codes(field).includes('empty'));
});

test('a wall that holds no centre has fractions, and no warning', async () => {
  const field = await voxelizeField(box([0, 0, 1.1], [4, 4, 1.2]), { ...unitGrid([4, 4, 4]), field: 'fraction' });
  near(field.get(2, 2, 1), 0.1, 1e-6, 'a cell');
  assert.deepEqual(field.warnings, []);
});

/** Labels by voxelizing each part on the whole grid, with the parts that cut it. */
async function labelsByParts(pieces, field, options) {
  const labels = new Uint16Array(field.data.length);
  const cuts = pieces.filter(({ subtract }) => subtract);
  for (const [index, piece] of pieces.entries()) {
    if (piece.subtract) continue;
    const volume = await voxelize(assembly([piece, ...cuts]), { ...options, solid: true });
    volume.toDense().forEach((set, i) => set && (labels[i] = index + 1));
  }
  return labels;
}

const assembly = (pieces) => ({
  ...join(...pieces),
  parts: pieces.map(({ positions, subtract, object }, i) => ({
    name: `part ${i}`,
    triangles: positions.length / 9,
    subtract,
    object,
  })),
});

for (const [seed, rules] of [{}, { surface: 'conservative' }, { surface: 'thin' }, { fill: 'parity' }].entries()) {
  test(`labels are those of each part by itself, with ${JSON.stringify(rules)}, seed ${seed}`, async () => {
    const random = seeded(seed);
    const pieces = Array.from({ length: 30 }, (_, i) => {
      const centre = [random() * 26 - 13, random() * 26 - 13, random() * 26 - 13];
      const reach = i % 5 ? 3 : 9;
      const piece = box(
        centre.map((at) => at - random() * reach),
        centre.map((at) => at + random() * reach),
      );
      const positions = i % 7 === 3 ? piece.positions.slice(9) : (i % 7 === 5 ? flipped(piece) : piece).positions;
      return { positions, object: i % 3, subtract: i === 10 };
    });
    const options = { size: [20, 25, 140], bounds: [-12, -12, -12, 12, 12, 12], ...rules };
    const field = await voxelizeField(assembly(pieces), { ...options, field: 'label' });
    assert.deepEqual(field.data, await labelsByParts(pieces, field, options));
    assert.equal(field.names[29], 'part 29');
    assert.ok(new Set(field.data).size > 15);
  });
}

test('every field has the grid of voxelize, and one part has its bits', async () => {
  const mesh = uvSphere();
  const options = {
    size: 24,
    padding: 3,
    tight: true,
    transform: [1, 0, 0, 0, 0, 0.5, 0, 0, 0.2, 0, 0.7, 0, 5, 0, 0, 1],
  };
  const volume = await voxelize(mesh, options);
  for (const kind of ['distance', 'fraction', 'label']) {
    const field = await voxelizeField(mesh, { ...options, field: kind });
    assert.ok(field instanceof Field);
    assert.deepEqual(
      [field.kind, field.dims, field.affine, field.stats.fill],
      [kind, volume.dims, volume.affine, 'nonzero'],
    );
    if (kind !== 'fraction') assert.deepEqual(field.toVolume().data, volume.data);
  }
});

test('distances on a turned grid', async () => {
  const scene = new BoxScene([{ low: [-5.3, -4.6, -3.1], high: [4.4, 5.2, 6.7] }]);
  const affine = [0, 0.6, 0.8, 0, 0, -1.2, 0.9, 0, -1, 0, 0, 0, 8, 3, -12, 1];
  const like = new Field({ kind: 'label', dims: [16, 12, 17], affine, data: new Uint16Array(16 * 12 * 17) });
  await checkDistances(scene.mesh, { like }, 4, (centre) => scene.signedDistance(centre));
});

test('a field that is too large is refused before the mesh is read', async () => {
  await assert.rejects(voxelizeField('no such file.stl', { field: 'distance', size: 646 }), {
    code: 'too-large',
    message: /646 × 646 × 646.*over the limit/,
  });
  await assert.rejects(voxelizeField(uvSphere(), { field: 'label', voxelSize: 0.001 }), { code: 'too-large' });
});

test('without WebAssembly, distances and fractions say what they need, and labels and operations work', () => {
  const script = `
    import { offset, toMesh, uvSphere, voxelizeField } from 'voxel-view';
    const make = (field) => voxelizeField(uvSphere(), { field, size: 8 });
    const errors = await Promise.all(['distance', 'fraction'].map((field) => make(field).catch((error) => error)));
    const { indices } = await toMesh(await offset((await make('label')).toVolume(), -0.3), { style: 'smooth' });
    console.log(JSON.stringify([errors.map(({ code, message }) => ({ code, message })), indices.length]));`;
  const flags = ['--import', 'data:text/javascript,delete globalThis.WebAssembly', '--input-type=module'];
  const [errors, corners] = JSON.parse(execFileSync(process.execPath, [...flags, '--eval', script]));
  assert.deepEqual(
    errors.map(({ code }) => code),
    ['worker-failed', 'worker-failed'],
  );
  assert.match(errors[0].message, /need WebAssembly with SIMD.*'wasm-unsafe-eval'/);
  assert.ok(corners > 0);
});

test('progress rises to 1, and an abort rejects with its reason', async () => {
  for (const field of ['distance', 'fraction', 'label']) {
    const seen = [];
    await voxelizeField(uvSphere(), {
      field,
      size: 40,
      onProgress: ({ phase, fraction }) => phase === 'voxelize' && seen.push(fraction),
    });
    assert.deepEqual(seen, seen.toSorted());
    assert.equal(seen.at(-1), 1);

    const controller = new AbortController();
    const onProgress = ({ phase, fraction }) => phase === 'voxelize' && fraction > 0 && controller.abort('enough');
    await assert.rejects(
      voxelizeField(uvSphere(), { field, size: 70, signal: controller.signal, onProgress }),
      /enough/,
    );
  }
});

test('a Field checks what it wraps, and reads as empty outside its grid', () => {
  const grid = { dims: [2, 1, 2], data: Float32Array.of(-1, 0.5, 0.75, 0) };
  const counts = ['distance', 'fraction', 'values'].map((kind) => new Field({ ...grid, kind }).toVolume().count);
  assert.deepEqual(counts, [1, 1, 3]);
  const field = new Field({ ...grid, kind: 'distance', band: 2 });
  assert.deepEqual([field.get(0, 0, 1), field.get(2, 0, 0)], [0.75, 2]);
  assert.deepEqual(new Field(structuredClone(field)), field);
  assert.throws(() => new Field({ ...grid, kind: 'speed' }), { code: 'bad-option' });
  assert.throws(() => new Field({ ...grid, kind: 'values', dims: [2, 2, 2] }), { code: 'bad-option' });
});

for (const [name, { mesh, options, digest }] of Object.entries(PINNED)) {
  test(`the numbers that browsers must give too: ${name}`, async () => {
    assert.equal(digestOf(await voxelizeField(mesh, options)), digest);
  });
}

test('threads change no label', async () => {
  const { positions, indices } = knot(60, 8);
  const knots = Array.from({ length: 12 }, (_, i) => ({
    positions: trianglesOf({ positions: positions.map((value) => value + i / 20), indices }).flat(2),
  }));
  const make = (threads) => voxelizeField(assembly(knots), { field: 'label', size: [400, 400, 100], threads });
  const [alone, shared] = [await make(1), await withHelp('changes', () => make(3))];
  assert.ok(Buffer.from(alone.data.buffer).equals(Buffer.from(shared.data.buffer)));
  assert.deepEqual(shared.warnings, alone.warnings);
});

test('threads change no number', async () => {
  const { positions, indices } = knot(250, 12);
  const once = trianglesOf({ positions, indices: indices.subarray(30) }).flat(2);
  const mesh = { positions: [...once, ...once.map((value) => value + 0.07), ...BOWL.flat(2)] };
  const band = { field: 'distance', size: 96, band: 3 };
  for (const [kernels, options] of [
    [['distance', 'crossings', 'trim'], band],
    [['background'], { ...band, size: [64, 64, 2048], bounds: [-4, -4, -128, 4, 4, 128] }],
    [['votes', 'sweep', 'survey'], { ...band, size: [320, 320, 16], bounds: [-1, -1, -1, 1, 1, 1], band: 0.1 }],
    [['distance'], { ...band, size: 64, band: 12 }],
    [['distance'], { field: 'distance', size: 96 }],
    [['fraction', 'lines'], { field: 'fraction', size: [96, 96, 256] }],
  ]) {
    const make = (threads) => voxelizeField(mesh, { ...options, threads });
    const [alone, shared] = [await make(1), await withHelp(kernels, () => make(3))];
    assert.ok(Buffer.from(alone.data.buffer).equals(Buffer.from(shared.data.buffer)), `${kernels}`);
    assert.deepEqual(shared.warnings, alone.warnings);
  }
});

test('a narrow band and a wide one, which are measured in different ways, agree within the narrow one', async () => {
  const grid = { field: 'distance', size: [41, 50, 37], padding: 3 };
  const [narrow, wide] = await Promise.all([2.5, 30].map((band) => voxelizeField(knot(200, 16), { ...grid, band })));
  narrow.data.forEach((value, i) => {
    const clamped = Math.sign(wide.data[i]) * Math.min(narrow.band, Math.abs(wide.data[i]));
    near(value, clamped, 0.002 * narrow.voxelSize[0], `voxel ${i}`);
  });
});
