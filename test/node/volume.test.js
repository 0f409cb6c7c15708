import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';
import { Volume } from 'voxel-view';
import { codeOf } from '../support/docs.js';
import { fieldsOf, lopsided, PLACED } from '../support/volumes.js';

const [nx, ny, nz] = [3, 2, 161];
const ALL = Array.from({ length: nx * ny * nz }, (_, i) => [i % nx, Math.floor(i / nx) % ny, Math.floor(i / nx / ny)]);
const PATTERN = ALL.map((voxel) => lopsided(...voxel));
const SET = ALL.filter((_, i) => PATTERN[i]);
const colorOf = (x, y, z) => (z % 2 ? x + 256 * z : undefined);
const volume = new Volume(fieldsOf([nx, ny, nz], lopsided, { ...PLACED, colorOf }));

test('get, count, toDense and the iterator tell of the same voxels', () => {
  assert.deepEqual(
    ALL.map((voxel) => volume.get(...voxel)),
    PATTERN,
  );
  assert.equal(volume.count, SET.length);
  assert.deepEqual(volume.toDense(), Uint8Array.from(PATTERN));
  assert.deepEqual([...volume], SET);
});

test("the manual's code reads the bits", () => {
  const code = `${codeOf('rules.md', 'Bits', 'js')}; isSet === 1`;
  assert.deepEqual(
    ALL.map(([x, y, z]) => runInNewContext(code, { data: volume.data, nx, ny, x, y, z })),
    PATTERN,
  );
});

test('nothing is set outside the grid', () => {
  const full = new Volume(fieldsOf([2, 2, 2], () => true));
  for (const voxel of ['-1 1 0', '2 0 0', '0 2 0', '0 0 -1', '0 0 2', 'NaN 0 0']) {
    assert.equal(full.get(...voxel.split(' ').map(Number)), false, voxel);
  }
});

test('toWorld and toPoints give centres', () => {
  assert.deepEqual(volume.toWorld(2, 1, 0), [-0.25, 20.75, 0.5]);
  assert.deepEqual(volume.toPoints(), Float32Array.from(SET.flatMap((voxel) => volume.toWorld(...voxel))));
});

test('a structured clone makes an equal volume, colours and all', () => {
  const copy = new Volume(structuredClone(volume));
  assert.deepEqual(copy, volume);
  assert.deepEqual(
    ALL.map((voxel) => copy.getColor(...voxel)),
    ALL.map((voxel, i) => (PATTERN[i] ? colorOf(...voxel) : undefined)),
  );
});

const WRONG_FIELDS = [
  [{ dims: [1, 1] }, /^dims/],
  [{ data: new Uint32Array(3) }, /4 words/],
  [{ data: Uint32Array.of(0, 0, 0, 2) }, /z ≥ 1/],
  [{ origin: [0, NaN, 0] }, /^origin/],
  [{ voxelSize: [1, 0, 1] }, /^voxelSize/],
  [{ up: 'x' }, /^up/],
];
for (const [fields, message] of WRONG_FIELDS) {
  test(`a Volume refuses wrong fields: ${message.source}`, () => {
    const make = () => new Volume({ dims: [1, 1, 1], data: new Uint32Array(4), ...fields });
    assert.throws(make, { code: 'bad-option', message });
  });
}

test('toDense and toPoints refuse results over 1 GiB', () => {
  const large = new Volume({ dims: [1025, 1024, 1024], data: new Uint32Array(1025 * 1024 * 32).fill(-1, 0, 3e6) });
  assert.throws(() => large.toDense(), { code: 'too-large', message: /toDense/ });
  assert.throws(() => large.toPoints(), { code: 'too-large', message: /toPoints/ });
});
