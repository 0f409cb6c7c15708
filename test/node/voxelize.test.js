// What a caller of voxelize meets besides the voxels: refusals, warnings, progress and aborts.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { uvSphere, voxelize, voxelizeLayers } from 'voxel-view';
import { box, flipped, join, unitGrid } from '../rules/meshes.js';
import { refuses } from '../support/reading.js';

const CUBE = box([1, 1, 1], [5, 5, 5]);
const GRID = unitGrid([6, 6, 6]);

const WRONG_OPTIONS = [
  [{ resolution: 8 }, 'bad-option', /"resolution" is not an option/],
  [{ size: 0 }, 'bad-option', /^size/],
  [{ size: 1.5 }, 'bad-option', /^size/],
  [{ size: '8' }, 'bad-option', /^size/],
  [{ size: [8, 8] }, 'bad-option', /^size/],
  [{ voxelSize: NaN }, 'bad-option', /^voxelSize/],
  [{ size: 8, voxelSize: 1 }, 'bad-option', /size and voxelSize/],
  [{ bounds: [0, 0, 0, 1, 0, 1] }, 'bad-option', /^bounds/],
  [{ ...GRID, padding: 1 }, 'bad-option', /^padding/],
  [{ ...GRID, tight: true }, 'bad-option', /^tight/],
  [{ size: [9, 4, 9], padding: 2 }, 'bad-option', /^padding 2/],
  [{ padding: -1 }, 'bad-option', /^padding/],
  [{ transform: [1, 0, 0] }, 'bad-option', /^transform/],
  [{ up: 'x' }, 'bad-option', /^up/],
  [{ solid: 'yes' }, 'bad-option', /^solid/],
  [{ fill: 'flood' }, 'bad-option', /^fill must be one of auto, nonzero, parity, vote/],
  [{ surface: true }, 'bad-option', /^surface/],
  [{ engine: 'webgpu' }, 'bad-option', /^engine/],
  [{ signal: {} }, 'bad-option', /^signal/],
  [256, 'bad-option', /must be an object/],
  [{ size: [8193, 1, 1] }, 'too-large', /8192/],
  [{ size: 2049 }, 'too-large', /voxelizeLayers/],
  [{ voxelSize: 1e-9 }, 'too-large', /voxelSize/],
  [{ engine: 'gpu' }, 'gpu-failed', /WebGL2/],
];
for (const [options, code, message] of WRONG_OPTIONS) {
  test(`${JSON.stringify(options)} is ${code}`, () => refuses(voxelize(CUBE, options), code, message));
}

const WRONG_MESHES = [
  [{ positions: [] }, /no triangles/],
  [{ positions: CUBE.positions.with(7, Infinity) }, /vertex 2/],
  [{ positions: CUBE.positions, indices: [0, 1, 2, 0, 1, 36] }, /triangle 1.*36/],
  [{ positions: CUBE.positions, indices: [0, 1, -1] }, /-1/],
  [{ positions: Array(9).fill(3) }, /one point/],
];
for (const [mesh, message] of WRONG_MESHES) {
  test(`a mesh is bad-mesh: ${message.source}`, () => refuses(voxelize(mesh), 'bad-mesh', message));
}

test('a wrong option is found before the file is looked for', () =>
  refuses(voxelize('nowhere.stl', { size: -1 }), 'bad-option', /^size/));

test('null and undefined options count as absent', async () => {
  assert.equal((await voxelize(CUBE, { ...GRID, voxelSize: null, surface: undefined })).count, 64);
});

const [FIRST_FACE, OTHER_FACES] = [CUBE.positions.slice(0, 18), CUBE.positions.slice(18)].map((positions) => ({
  positions,
}));
const OUTCOMES = [
  // what, mesh, options, stats.fill, warnings, count
  ['a closed mesh', CUBE, {}, 'nonzero', [], 64],
  ['a mesh wound inward', flipped(CUBE), {}, 'nonzero', [], 64],
  ['a flipped face', join(flipped(FIRST_FACE), OTHER_FACES), {}, 'nonzero', ['flipped-faces'], 64],
  ['a hole', OTHER_FACES, {}, 'winding', ['open-mesh'], 64],
  ['a hole and a chosen fill', OTHER_FACES, { fill: 'vote' }, 'vote', [], 64],
  ['a hole and a shell', OTHER_FACES, { surface: 'shell' }, 'winding', ['open-mesh'], 56],
  ['a hole and no fill', OTHER_FACES, { surface: 'conservative' }, undefined, [], 216 - 8 - 8],
  ['a mesh that fills the grid', box([0, 0, 0], [6, 6, 6]), {}, 'nonzero', [], 216],
  ['a mesh that sticks out', box([1, 1, 1], [5, 5, 7]), {}, 'nonzero', ['clipped'], 80],
  ['a plate between centres', box([1, 1, 1.6], [5, 5, 2.4]), {}, 'nonzero', ['thin-parts'], 16],
  ['its centres alone', box([1, 1, 1.6], [5, 5, 2.4]), { keepThin: false }, 'nonzero', ['thin-parts', 'empty'], 0],
  ['a mesh beside the grid', box([7, 1, 1], [9, 5, 5]), {}, 'nonzero', ['clipped', 'empty'], 0],
];
for (const [what, mesh, options, ...expected] of OUTCOMES) {
  test(`the fill and the warnings of ${what}`, async () => {
    const { stats, warnings, count } = await voxelize(mesh, { ...GRID, ...options });
    assert.deepEqual([stats.fill, warnings.map(({ code }) => code), count], expected);
  });
}

const SHEET = { positions: [0, 0, 1, 6, 0, 2, 0, 6, 4] };
const EMPTY = [
  ['a sheet', SHEET, {}, /is a sheet/],
  ['a two-sided sheet', join(SHEET, flipped(SHEET)), {}, /is a sheet/],
  ['a mesh far smaller than a voxel', box([1, 1, 1], [1.002, 1.002, 1.002]), {}, /thinner than a voxel/],
  ['a voxel too large', box([1, 1, 1.6], [5, 5, 2.4]), {}, /thinner than a voxel/],
  [
    'an open part and a voxel too large',
    { positions: box([1, 1, 1.6], [5, 5, 2.4]).positions.slice(0, 99) },
    {},
    /thinner than a voxel/,
  ],
  ['bounds beside the mesh', box([7, 1, 1], [9, 5, 5]), {}, /the mesh lies outside the grid\. Widen bounds/],
  ['faces that cancel', join(CUBE, flipped(CUBE)), { fill: 'nonzero' }, /cancel.*fill "auto"/],
];
for (const [cause, mesh, options, message] of EMPTY) {
  test(`the warning empty names ${cause}`, async () => {
    const { warnings } = await voxelize(mesh, { ...GRID, keepThin: false, ...options });
    assert.equal(warnings.at(-1).code, 'empty');
    assert.match(warnings.at(-1).message, message);
  });
}

test('a mesh beside the grid of like is not told to change its bounds', async () => {
  const { warnings } = await voxelize(box([7, 1, 1], [9, 5, 5]), { like: await voxelize(CUBE, GRID) });
  assert.deepEqual(
    warnings.filter(({ code }) => code === 'clipped' || code === 'empty').map(({ message }) => /bounds/.test(message)),
    [false, false],
  );
});

test('thin-parts counts the voxels that keep a plate, and its advice helps', async () => {
  for (const turn of [0, 1, 2].map((axis) => (point) => point.map((_, a) => point[(a + axis) % 3]))) {
    // The block has 8000 voxels, and the plate beside it takes 40 × 20.
    const mesh = join(box([0, 0, 0], [20, 20, 20]), box(turn([24, 0, 9.7]), turn([64, 20, 9.9])));
    for (const [keepThin, voxels, said] of [
      [true, 8800, /thickened by 800 voxels/],
      [false, 8000, /lost: 800 voxels/],
    ]) {
      const { count, warnings } = await voxelize(mesh, { voxelSize: 1, keepThin });
      assert.deepEqual([count, warnings[0].code, warnings[0].share], [voxels, 'thin-parts', 800 / 8800]);
      assert.match(warnings[0].message, said);
    }
    assert.deepEqual((await voxelize(mesh, { voxelSize: 1, solid: true, surface: 'conservative' })).warnings, []);
    assert.deepEqual((await voxelize(mesh, { voxelSize: 0.125 })).warnings, []);
  }
});

test('vertices that no triangle uses do not widen a fitted grid', async () => {
  const indices = Array.from({ length: 36 }, (_, i) => i + 1);
  assert.deepEqual(
    (await voxelize({ positions: [-9, 0, 99, ...CUBE.positions], indices }, { voxelSize: 1 })).dims,
    [4, 4, 4],
  );
});

test('progress only rises, and ends on 1', async () => {
  const fractions = [];
  const onProgress = ({ phase, fraction }) => phase === 'voxelize' && fractions.push(fraction);
  await voxelize(uvSphere(), { size: 400, onProgress });
  assert(fractions.length > 2 && fractions.every((fraction, i) => fraction > (fractions[i - 1] ?? -1)));
  assert.equal(fractions.at(-1), 1);
});

test('an abort rejects with its reason, before the call or in it', async () => {
  const reason = new Error('enough');
  await assert.rejects(voxelize(CUBE, { signal: AbortSignal.abort(reason) }), reason);
  const controller = new AbortController();
  const onProgress = ({ phase, fraction }) => phase === 'voxelize' && fraction > 0 && controller.abort(reason);
  await assert.rejects(voxelize(uvSphere(), { size: 400, signal: controller.signal, onProgress }), reason);
});

test('voxelizeLayers takes a grid too large to hold, and stops at an abort', async () => {
  const controller = new AbortController();
  const layers = voxelizeLayers(CUBE, { size: [1100, 1100, 8192], signal: controller.signal })[Symbol.asyncIterator]();
  const { value } = await layers.next();
  assert.deepEqual([value.dims, value.count], [[1100, 1100, 128], 0]);
  controller.abort();
  await assert.rejects(layers.next(), { name: 'AbortError' });
});

test("the caller's arrays are left as they were", async () => {
  const mesh = uvSphere();
  await voxelize(mesh, { size: 16, transform: [-2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 1, 1, 1, 1] });
  assert.deepEqual(mesh, uvSphere());
});
