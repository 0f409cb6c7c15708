// A case for every option, for the test that all surfaces agree. In each, leaving out any one option changes the file.
import { convert, encodeVolume, Field, uvSphere, Volume } from 'voxel-view';
import { obj, ply } from './mesh-files.js';
import { boxes } from './surfaces.js';

const ball = uvSphere({ rings: 7, segments: 10 });
const block = boxes([0, 0, 0, 4, 5, 6]);

const rainbow = Array.from({ length: ball.positions.length / 3 }, (_, i) => {
  const place = [...ball.positions.slice(3 * i, 3 * i + 3)];
  return `v ${place.join(' ')} ${place.map((value) => (value + 1) / 2).join(' ')}\n`;
});

/** A block with a cavity, and a crumb beside it. */
const crumbly = Volume.fromDense(
  Array.from({ length: 12 * 7 * 7 }, (_, i) => (i % 12 < 7 ? i !== 3 + 12 * (3 + 7 * 3) : i === 11)),
  { dims: [12, 7, 7] },
);
const scan = Volume.fromDense(new Uint8Array(12 ** 3), {
  dims: [12, 12, 12],
  origin: [-6, -6, -4],
  unit: 'millimeter',
});
const ramp = new Field({
  kind: 'values',
  dims: [4, 4, 4],
  data: Float32Array.from({ length: 64 }, (_, i) => i - 20.5),
});
const { fields } = await convert(ball, { size: 6, field: ['distance', 'fraction'] });

export const FILES = {
  'ball.ply': ply(ball),
  'rainbow.obj': rainbow.join('') + obj(ball).replace(/^v .*\n?/gm, ''),
  'block.obj': obj(block),
  'lid.obj': obj(boxes([0, 0, 7, 4, 5, 8])),
  'peg.obj': obj(boxes([1, 1, -1, 2, 2, 7])),
  'overlap.obj': obj(boxes([0, 0, 0, 4, 4, 4], [2, 2, 2, 6, 6, 6])),
  'fin.obj': obj(boxes([0, 0, 0, 4, 4, 4], [4, 0, 1.9, 8, 4, 2.1])),
  'crumbly.nrrd': await encodeVolume(crumbly, 'nrrd'),
  'scan.nrrd': await encodeVolume(scan, 'nrrd'),
  'ramp.npy': await encodeVolume(ramp, 'npy'),
  'fields.vti': await encodeVolume(fields, 'vti'),
  'blocks.json': JSON.stringify({ 'minecraft:stone': '#707070', 'minecraft:red_wool': '#a02020' }),
};

/** These must not change a result, so their cases show only that they are taken. */
export const WITHOUT_EFFECT = ['engine', 'threads', 'format', 'root'];

const SHEAR = [1, 0, 0, 0, 0.5, 1, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1];

export const CASES = [
  [
    'ball.ply',
    'nrrd',
    { size: [12, 10, 9], padding: 1, tight: true, transform: SHEAR, scale: [1, 2, 1], rotate: [0, 0, 30] },
  ],
  ['block.obj', 'nifti', { voxelSize: 0.25, bounds: [-1, -1, 0, 1, 1, 1], normalize: true, compress: true }],
  ['overlap.obj', 'vti', { size: 9, fill: 'parity', surface: 'thin', solid: true, up: 'z' }],
  ['fin.obj', 'npy', { voxelSize: 1, keepThin: false, engine: 'cpu', threads: 1, format: 'obj', root: '.' }],
  [
    'ball.ply',
    'nrrd',
    {
      like: 'scan.nrrd',
      space: 'ras',
      unit: 'cm',
      scale: [0.3, 0.4, 0.5],
      transform: SHEAR.with(12, 0.2).with(13, 0).with(14, 0),
    },
  ],
  ['rainbow.obj', 'ply', { size: 8, color: true, style: 'blocks' }],
  ['rainbow.obj', 'vox', { size: 12, palette: 4, dither: true }],
  ['rainbow.obj', 'schem', { size: 8, blockTable: 'blocks.json' }],
  ['ball.ply', 'npz', { size: 10, field: 'distance', band: 2, sparse: true }],
  [
    ['block.obj', 'lid.obj', 'peg.obj'],
    'nrrd',
    { voxelSize: 1, field: 'label', only: ['block', 'lid'], labels: [5, 2] },
  ],
  ['crumbly.nrrd', 'nrrd', { padding: 1, offset: 1, largest: true }],
  ['crumbly.nrrd', 'npy', { fillCavities: true }],
  ['ball.ply', 'stl', { size: 16, hollow: 0.3, tolerance: 0.03, style: 'smooth' }],
  ['block.obj', 'npy', { voxelSize: 0.25, hollow: 0.5, drain: 0.75, subtract: 'peg.obj' }],
  ['crumbly.nrrd', 'npy', { invert: true, pieceAt: [3.5, 3.5, 3.5] }],
  ['ramp.npy', 'binvox', { threshold: 10 }],
  ['ramp.npy', 'nrrd', { kind: 'distance' }],
  ['fields.vti', 'nrrd', { array: 'fraction' }],
].map(([source, format, options]) => ({ source, format, options }));
