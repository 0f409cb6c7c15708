// Files that ITK and VTK really write are swapped in test/interop. These are the rarer forms, and damage.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { deflateSync } from 'node:zlib';
import { encodeVolume, Field, loadField, loadVolume, Volume } from 'voxel-view';
import { refuses } from '../support/reading.js';
import { fieldsOf, lopsided, PLACED } from '../support/volumes.js';

const NUMBERS = Array.from({ length: 12 }, (_, i) => 100 * i - 300);
const RAW = Buffer.from(Int16Array.from(NUMBERS).buffer);
const head = (...lines) => `${['NDims = 3', 'DimSize = 3 2 2', 'ElementType = MET_SHORT', ...lines].join('\n')}\n`;
const local = (body, ...lines) => new Blob([head(...lines, 'ElementDataFile = LOCAL'), body]);
const beside = (header, files) =>
  Object.entries({ 'a.mhd': header, ...files }).map(([name, is]) => new File([is], name));
const HALVES = { 's 01.raw': RAW.subarray(0, 12), 's 02.raw': RAW.subarray(12) };

test('every way to store the values gives the same numbers', async () => {
  const sources = [
    local(RAW),
    local(Buffer.from(RAW).swap16(), 'ElementByteOrderMSB = True'),
    local(deflateSync(RAW), 'CompressedData = True'),
    local(NUMBERS.join(' '), 'BinaryData = False'),
    beside(head('ElementDataFile = a.zraw').replace('NDims', 'CompressedData=true\r\nNDims'), {
      'a.zraw': deflateSync(RAW),
    }),
    beside(head('HeaderSize = 3', 'ElementDataFile = a.raw'), { 'a.raw': new Blob(['abc', RAW]) }),
    beside(head('HeaderSize = -1', 'ElementDataFile = a.raw'), { 'a.raw': new Blob(['abcde', RAW]) }),
    beside(head('ElementDataFile = LIST 2D', ...Object.keys(HALVES)), HALVES),
    beside(head('ElementDataFile = s %02d.raw 1 2 1'), HALVES),
  ];
  for (const source of sources) assert.deepEqual([...(await loadField(source)).data], NUMBERS);
});

test('the matrix lists the directions of the axes, in LPS and millimetres', async () => {
  const place = ['Orientation = 0 1 0 -1 0 0 0 0 1', 'Position = 5 6 7', 'ElementSize = 1 2 3'];
  const { affine, space, unit } = await loadField(local(RAW, ...place));
  assert.deepEqual([affine, space, unit], [[0, 1, 0, 0, -2, 0, 0, 0, 0, 0, 3, 0, 5, 6, 7, 1], 'lps', 'millimeter']);
});

test('bits and labels come back as they were written, packed or not', async () => {
  const volume = new Volume(fieldsOf([5, 4, 3], lopsided, { ...PLACED, space: 'ras' }));
  const labels = [{ value: 7, name: 'Nière = "a"\nb', color: 0x102030 }];
  const field = new Field({ kind: 'label', type: 'uint16', labels, dims: [2, 1, 1], data: Uint16Array.of(0, 7) });
  for (const compress of [false, true]) {
    assert.deepEqual(await loadVolume(await encodeVolume(volume, 'mha', { compress })), volume);
    assert.deepEqual(await loadField(await encodeVolume(field, 'mha', { compress })), field);
  }
});

test('a file that cannot be read says why', async () => {
  const failures = [
    [local(RAW.subarray(2)), 'bad-file', /cut off/],
    [new Blob([head()]), 'bad-file', /no ElementDataFile/],
    [local(RAW, 'ObjectType = Tube'), 'bad-file', /"Tube", not an image/],
    [local(RAW, 'ElementType = MET_STRING'), 'bad-file', /"MET_STRING"/],
    [local(RAW, 'NDims = 4', 'DimSize = 3 2 1 2'), 'bad-file', /series of volumes/],
    [local(RAW, 'DimSize = 9000 1 1'), 'too-large', /8192/],
    [local(RAW, 'DimSize = 900 900 900', 'CompressedData = True'), 'bad-file', /cut off/],
    [beside(head('ElementDataFile = gone.raw'), {}), 'load-failed', /gone.raw/],
    [beside(head('ElementDataFile = LIST'), {}), 'bad-file', /0 data files/],
  ];
  for (const [source, code, message] of failures) await refuses(loadField(source), code, message);
});
