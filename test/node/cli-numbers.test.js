// What only the command does with volume files and with folders.
import assert from 'node:assert/strict';
import { readFileSync, symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { loadField } from 'voxel-view';
import { assertFailed, at, boxObj, names, posixOnly, put, resultOf, run } from '../support/command.js';
import { npy, nrrd } from '../support/volume-files.js';

const BOX = boxObj([0, 0, 0, 4, 4, 4]);

test('numbers stream from file to file in their own type, from either order of axes', async () => {
  const numbers = Int32Array.from({ length: 3 * 5 * 70 }, (_, i) => 2 ** 24 + i);
  put({ 'a.npy': Buffer.concat([npy('<i4', '(3, 5, 70)'), Buffer.from(numbers.buffer)]) });
  resultOf('a.npy b.nrrd');
  resultOf('b.nrrd c.nii.gz');
  const field = await loadField(at('c.nii.gz'));
  assert.deepEqual([field.type, field.data], ['int32', (await loadField(at('a.npy'))).data]);
  assert.equal(field.get(2, 1, 69), 2 ** 24 + 2 * 350 + 70 + 69);
});

test('a file with more numbers than a field holds keeps them', () => {
  // As float32, its 270 million numbers would pass 1 GiB.
  const slices = gzipSync(Buffer.alloc(1000 * 1000 * 9, 0xfe), { level: 1 });
  const header = 'type: int8\ndimension: 3\nsizes: 1000 1000 270\nencoding: gzip';
  put({ 'a.nrrd': nrrd(header, Buffer.concat(Array(30).fill(slices))) });
  assert.equal(resultOf('a.nrrd b.npy').field, 'values');
  const written = readFileSync(at('b.npy'));
  assert.match(`${written.subarray(0, 128)}`, /'\|i1'.*\(1000, 1000, 270\)/);
  assert.deepEqual([written.length, written.readInt8(written.length - 1)], [128 + 270e6, -2]);
});

test('a scan needs --threshold or --kind to become a mesh, and several numbers a voxel are not dropped', () => {
  const fields = 'type: short\nencoding: ascii';
  put({
    'ct.nrrd': nrrd(`${fields}\ndimension: 3\nsizes: 3 1 1`, '-1000 300 -1000'),
    'rgb.nrrd': nrrd(`${fields}\ndimension: 4\nsizes: 3 1 1 1\nkinds: RGB-color space space space`, '9 8 7'),
  });
  assertFailed(run('ct.nrrd -o a.stl'), 2, /--threshold.*--kind/);
  assertFailed(run('rgb.nrrd a.npy'), 1, /3 numbers a voxel/);
});

test('a pair opens by the name of its image too', () => {
  put({ 'in.obj': BOX });
  resultOf('in.obj a.nii 4');
  const whole = readFileSync(at('a.nii'));
  whole.write('ni1', 344);
  whole.writeFloatLE(0, 108);
  put({ 'b.hdr': whole.subarray(0, 348), 'b.img': whole.subarray(352) });
  assert.equal(resultOf('b.img c.nrrd').count, 64);
});

test('a level set gets room for its band, unless the grid is given', () => {
  put({ 'in.obj': BOX });
  const sideWith = (flags) => resultOf(`in.obj a.vdb --field distance --voxel-size 1 --band 2 ${flags}`).dims[0];
  assert.deepEqual([sideWith(''), sideWith('--padding 0')], [8, 4]);
});

for (const format of ['stl', 'glb', '3mf', 'h5']) {
  test(`a batch into its own folder resumes, as ${format}`, () => {
    put({ 'in/a.obj': BOX });
    const line = `in --out-dir in --to ${format} --size 4 --skip-existing`;
    assert.equal(run(line).status, 0);
    const { status, stdout } = run(line);
    assert.deepEqual([status, stdout], [0, `in/a.${format}: skipped, as it exists\n`]);
  });
}

test("a batch into its own folder spares a user's file that has an output's name", () => {
  put({ 'in/a.off': 'OFF 4 4 0\n0 0 0\n1 0 0\n0 1 0\n0 0 1\n3 0 2 1\n3 0 1 3\n3 0 3 2\n3 1 2 3\n', 'in/a.obj': BOX });
  for (let round = 0; round < 2; round++) assert.equal(run('in --out-dir in --to obj --size 4').status, 0);
  assert.deepEqual(names('in'), ['a.obj', 'a.off', 'a_obj.obj', 'a_off.obj']);
  assert.equal(readFileSync(at('in/a.obj'), 'utf8'), BOX);
});

test('a batch follows links once, keeps a backslash in a name, and names a missing input', posixOnly, () => {
  put({ 'in/a\\b.obj': BOX, 'other/c.obj': BOX });
  symlinkSync('../other', at('in/linked'));
  symlinkSync('../in', at('other/back'));
  const { stderr } = run('in in/gone.stl --out-dir out --to npy --size 4');
  assert.deepEqual(names('out'), ['a\\b.npy', 'c.npy']);
  assert.match(stderr, /could not load \S*in\/gone.stl: there is no such file/);
});
