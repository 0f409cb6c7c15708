import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  applyOperations,
  components,
  countPieces,
  encodeVolume,
  Field,
  fillCavities,
  hollow,
  intersect,
  largestPiece,
  loadVolume,
  offset,
  subtract,
  union,
  Volume,
} from 'voxel-view';
import { seeded } from '../support/random.js';
import { slowCavities, slowOffset, slowRegions } from '../support/slow-operations.js';
import { fieldsOf, PLACED } from '../support/volumes.js';

/** Among them are single rows, and columns that end at a word, and just past a word or a layer. */
const SHAPES = [
  [9, 8, 7],
  [1, 1, 70],
  [40, 1, 1],
  [1, 33, 2],
  [5, 4, 32],
  [4, 6, 33],
  [3, 4, 128],
  [5, 3, 161],
  [13, 12, 11],
];

const volumeOf = (...fields) => new Volume(fieldsOf(...fields));
const codesOf = ({ warnings }) => warnings.map(({ code }) => code);
const inBox =
  (from, to) =>
  (...voxel) =>
    voxel.every((n) => n >= from && n < to);

function noise(seed, share, fields) {
  const random = seeded(seed);
  return volumeOf(SHAPES[seed % SHAPES.length], () => random() < share, fields);
}

/** Compares the words too, so that no bit lies above the grid. */
function assertVoxels(volume, dense) {
  const expected = Volume.fromDense(dense, volume);
  assert.deepEqual(volume.data, expected.data);
  assert.equal(volume.count, expected.count);
}

for (let seed = 0; seed < 27; seed++) {
  test(`offset and hollow agree with a ball moved over the grid (seed ${seed})`, async () => {
    const random = seeded(100 + seed);
    const voxelSize = seed % 2 ? [1, 1, 1] : [0, 1, 2].map(() => 0.5 + 2 * random());
    const distance = seed % 4 === 1 ? 1 + (seed % 3) : 4 * random();
    const [sparse, dense] = [noise(seed, 0.01, { voxelSize }), noise(seed, 0.99, { voxelSize })];
    assertVoxels(await offset(sparse, distance), slowOffset(sparse, distance));
    const core = slowOffset(dense, -distance);
    assertVoxels(await offset(dense, -distance), core);
    assertVoxels(
      await hollow(dense, distance),
      dense.toDense().map((set, i) => set - core[i]),
    );
  });

  test(`pieces and cavities agree with a flood fill (seed ${seed})`, async () => {
    const volume = noise(seed, [0.3, 0.6, 0.8][Math.floor(seed / 9)]);
    const [pieces, cavities] = [slowRegions(volume, 1), slowCavities(volume)];
    const labels = new Uint16Array(volume.toDense().length);
    pieces.forEach((piece, rank) => piece.forEach((place) => (labels[place] = rank + 1)));
    const filled = volume.toDense();
    for (const place of cavities.flat()) filled[place] = 1;

    assert.deepEqual((await components(volume)).data, labels);
    assertVoxels(
      await largestPiece(volume),
      labels.map((label) => label === 1),
    );
    assertVoxels(await fillCavities(volume), filled);
    assert.deepEqual(await countPieces(volume), { pieces: pieces.length, cavities: cavities.length });
  });
}

test('a long offset reaches across words and layers', async () => {
  const dot = volumeOf([3, 2, 300], (x, y, z) => x + y === 0 && (z === 5 || z === 290), { voxelSize: [20, 30, 1] });
  for (const distance of [45, 140, 1e30]) assertVoxels(await offset(dot, distance), slowOffset(dot, distance));
  const rod = volumeOf([3, 3, 300], (x, y, z) => z !== 200, { voxelSize: [100, 100, 1] });
  for (const distance of [-70, -1e30]) assertVoxels(await offset(rod, distance), slowOffset(rod, distance));
});

test('an offset of three voxels is three voxels, however float64 rounds', async () => {
  const dot = volumeOf([9, 9, 9], inBox(4, 5), { voxelSize: [0.2, 0.2, 0.2] });
  assert.equal((await offset(dot, 0.6)).count, 123);
  assert.equal((await offset(dot, 0)).count, 1);
});

test('offset warns when it is cut off, on each side, and when nothing is left', async () => {
  for (const at of [
    [1, 4, 4],
    [7, 4, 4],
    [4, 1, 4],
    [4, 7, 4],
    [4, 4, 1],
    [4, 4, 7],
  ]) {
    const dot = volumeOf([9, 9, 9], (...voxel) => String(voxel) === String(at));
    assert.deepEqual(codesOf(await offset(dot, 1.9)), []);
    assert.deepEqual(codesOf(await offset(dot, 2)), ['clipped']);
    assert.deepEqual(codesOf(await offset(dot, -1)), ['empty']);
  }
});

test('a wall thinner than a voxel gives a warning', async () => {
  const cube = volumeOf([9, 9, 9], inBox(1, 8), { voxelSize: [1, 1, 2] });
  assert.deepEqual(codesOf(await hollow(cube, 1.5)), ['thin-wall']);
  assert.deepEqual(codesOf(await hollow(cube, 2)), []);
});

test('union, intersect and subtract work voxel by voxel, and prefer the first colour', async () => {
  const a = noise(7, 0.5, { ...PLACED, colorOf: (x) => (x % 2 ? 0xff0000 : undefined) });
  const b = noise(16, 0.5, { ...PLACED, colorOf: () => 0x0000ff });
  const [first, second] = [a.toDense(), b.toDense()];
  for (const [operation, rule] of [
    [union, (p, q) => p | q],
    [intersect, (p, q) => p & q],
    [subtract, (p, q) => p & ~q],
  ]) {
    const result = await operation(a, b);
    assertVoxels(
      result,
      first.map((set, i) => rule(set, second[i])),
    );
    const colors = [...result].map((voxel) => a.getColor(...voxel) ?? b.getColor(...voxel));
    assert.deepEqual([...result.colors.rgb], colors.filter(Boolean));
    assert.deepEqual(
      [...result].map((voxel) => result.getColor(...voxel)),
      colors,
    );
  }
  assert.deepEqual([a.toDense(), b.toDense()], [first, second]);
});

test('every operation keeps the grid, and the colours of the voxels that remain', async () => {
  const affine = [0, 2, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 5, 6, 7, 1];
  const cube = volumeOf([9, 9, 9], inBox(1, 8), { affine, space: 'ras', up: 'z', unit: 'inch', colorOf: (x) => x });
  const gridOf = ({ dims, origin, voxelSize, affine, space, up, unit }) => [
    dims,
    origin,
    voxelSize,
    affine,
    space,
    up,
    unit,
  ];
  for (const result of await Promise.all([offset(cube, -1), hollow(cube, 1), fillCavities(cube), largestPiece(cube)])) {
    assert.deepEqual(gridOf(result), gridOf(cube));
    assert.deepEqual(
      [...result.colors.rgb],
      [...result].map(([x]) => x),
    );
  }
  assert.deepEqual(gridOf(await components(cube)), gridOf(cube));
});

test('applyOperations does them in the order of the command', async () => {
  const volume = noise(8, 0.04);
  const byHand = await hollow(await largestPiece(await fillCavities(await offset(volume, 1.5))), 1.5);
  const applied = await applyOperations(volume, { hollow: 1.5, largest: true, fillCavities: true, offset: 1.5 });
  assertVoxels(applied, byHand.toDense());
});

test('a volume in RAS combines with one at the same place in LPS', async () => {
  const [a, b] = [0.3, 0.6].map((share) => noise(0, share, { origin: [3, -20, 5] }));
  const inRas = await loadVolume(await encodeVolume(b, 'nifti'));
  const [found, wanted] = [await union(a, inRas), await union(a, b)];
  assert.deepEqual([inRas.space, found.space, found.affine, found.data], ['ras', 'lps', a.affine, wanted.data]);
  await assert.rejects(union(a, new Volume({ ...b, space: 'ras' })), /differ in origin.*from ras to .*lps/);
});

test('mistakes are refused, with the way out', async () => {
  const volume = noise(0, 0.5);
  const fractions = new Field({ dims: [1, 1, 1], kind: 'fraction', data: Float32Array.of(1) });
  const sheared = noise(0, 0.5, { affine: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0.3, 1, 0, 0, 0, 0, 1] });
  for (const [call, message] of [
    [() => union(volume, noise(1, 0.5)), /differ in dims.*like/],
    [() => subtract(volume, noise(0, 0.5, { origin: [0, 0.5, 0] })), /differ in origin/],
    [() => intersect(volume, noise(0, 0.5, { voxelSize: [1, 1, 2] })), /differ in voxelSize/],
    [() => union(volume, fractions), /not a Field; call its toVolume/],
    [() => fillCavities('part.stl'), /takes voxels, not "part.stl"/],
    [() => offset(fractions, 1), /needs distances/],
    [() => offset(volume, NaN), /distance must be a finite number/],
    [() => offset(sheared, 1), /sheared/],
    [() => hollow(volume, 0), /wall must be a number above 0/],
  ]) {
    await assert.rejects(call, { code: 'bad-option', message });
  }
});

test('more pieces than labels are refused, but can be counted and thinned out', async () => {
  const checkers = volumeOf([64, 64, 33], (x, y, z) => (x + y + z) % 2);
  await assert.rejects(components(checkers), { code: 'too-large', message: /67584 pieces.*largestPiece/ });
  assert.equal((await countPieces(checkers)).pieces, 67584);
  assert.deepEqual([...(await largestPiece(checkers))], [[1, 0, 0]]);
});

test('each operation reports progress up to 1, and stops at an abort', async () => {
  const volume = noise(7, 0.5);
  const calls = [(options) => offset(volume, 2, options), (options) => union(volume, volume, options)];
  for (const call of [
    ...calls,
    ...[fillCavities, components].map((operation) => (options) => operation(volume, options)),
  ]) {
    const fractions = [];
    await call({ onProgress: ({ fraction }) => fractions.push(fraction) });
    assert.deepEqual(fractions, fractions.toSorted());
    assert.equal(fractions.at(-1), 1);
    const controller = new AbortController();
    await assert.rejects(call({ signal: controller.signal, onProgress: () => controller.abort() }), {
      name: 'AbortError',
    });
  }
});
