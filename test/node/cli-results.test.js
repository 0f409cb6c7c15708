// Fields, operations and meshes from the command, on boxes whose results can be counted by hand.
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { test } from 'node:test';
import { decode } from 'fast-png';
import { encodeVolume, Field, loadField, loadMesh, loadVolume } from 'voxel-view';
import { at, boxObj, names, posixOnly, put, resultOf, run, shell } from '../support/command.js';
import { codeOf } from '../support/docs.js';
import { npy } from '../support/volume-files.js';

const pngAt = (name) => decode(fs.readFileSync(at(name)));
const sum = (values) => values.reduce((total, value) => total + value, 0);

async function volumeOfMesh(name) {
  const { positions, indices } = await loadMesh(at(name));
  let volume = 0;
  for (let i = 0; i < indices.length; i += 3) {
    const [a, b, c] = [0, 1, 2].map((corner) => positions.subarray(3 * indices[i + corner]));
    for (let x = 0; x < 3; x++)
      volume += (a[x] * (b[(x + 1) % 3] * c[(x + 2) % 3] - b[(x + 2) % 3] * c[(x + 1) % 3])) / 6;
  }
  return volume;
}

test('several inputs are the labels of one grid, and are drawn', async () => {
  put({ 'a.obj': boxObj([0, 0, 0, 2, 1, 1]), 'b.obj': boxObj([3, 0, 0, 4, 1, 1]) });
  const result = resultOf('a.obj b.obj -o out.vti --field label --voxel-size 1 --pieces --preview out.png');
  const field = await loadField(at('out.vti'));
  assert.deepEqual([[...field.data], result.count, result.pieces], [[1, 1, 0, 2], 3, 2]);
  assert.match(`${result.names}`, /^a.*,b/);
  assert.ok(pngAt('out.png').data.some(Boolean));
});

test("a preview shows a CT in grey with the patient's left on the right, and a mask over it", async () => {
  // In RAS, x runs to the patient's right: air there, and tissue on the left.
  const data = Float32Array.from({ length: 4 ** 3 }, (_, i) => (i % 4 < 2 ? 40 : -1000));
  const scan = new Field({ kind: 'values', dims: [4, 4, 4], data, space: 'ras', up: 'z' });
  put({ 'ct.nii': await encodeVolume(scan, 'nifti'), 'organ.obj': boxObj([0, 2, 0, 2, 4, 1]) });
  const quarters = (line) => {
    resultOf(`${line} --preview out.png`);
    const { data, width } = pngAt('out.png');
    const pixel = (x, y) => [...data.subarray((y * width + x) * 4, (y * width + x) * 4 + 3)];
    return [pixel(300, 250), pixel(470, 250), pixel(470, 470)];
  };
  const [black, grey] = [0, 128].map((shade) => [shade, shade, shade]);
  assert.deepEqual(quarters('ct.nii ct.nrrd'), [black, grey, grey]);
  const [air, organ, behind] = quarters('organ.obj mask.nii --like ct.nii --space ras');
  assert.deepEqual([air, behind, organ[2] > organ[0] + 50], [black, grey, true]);
});

test('a field keeps its numbers from file to file, unless --threshold or the format makes bits of it', async () => {
  put({ 'in.obj': boxObj([0, 0, 0, 4, 4, 4]) });
  assert.equal(resultOf('in.obj a.nrrd 8 --padding 2 --field distance --band 1 --compress').count, 4 ** 3);
  assert.equal(resultOf('a.nrrd b.h5').field, 'distance');
  const field = await loadField(at('b.h5'));
  assert.deepEqual(
    [0, 1, 2, 3].map((x) => +field.get(x, 3, 3).toFixed(3)),
    [1, 0.5, -0.5, -1],
  );
  assert.equal(resultOf('b.h5 c.binvox').count, 4 ** 3);
  assert.equal(resultOf('b.h5 c.npy --threshold -0.75').count, 8 ** 3 - 2 ** 3);
});

test('a file of 0 and one other number keeps it, unless that is the 1 or 255 of a mask', async () => {
  const levels = [1, 255, 7, -1, NaN];
  const fileOf = (level) => Buffer.concat([npy('<f4', '(2, 1, 1)'), Buffer.from(Float32Array.of(0, level).buffer)]);
  put(Object.fromEntries(levels.map((level) => [`at${level}.npy`, fileOf(level)])));
  assert.equal(run('--out-dir out --to npz', ...names()).status, 0);
  const kept = await Promise.all(levels.map(async (level) => (await loadField(at(`out/at${level}.npz`))).data[1]));
  assert.deepEqual(kept, [1, 1, 7, -1, NaN]);
});

test('--like takes the grid of a scan, whose axes may run backwards', async () => {
  const header = 'NRRD0004\ntype: uint8\ndimension: 3\nsizes: 4 1 1\nencoding: ascii\nspace: left-posterior-superior\n';
  const scan = `${header}space directions: (-1,0,0) (0,1,0) (0,0,1)\nspace origin: (1.5,0,0)\n\n0 0 0 0\n`;
  put({ 'scan.nrrd': scan, 'in.obj': boxObj([1, -1, -1, 2, 1, 1]) });
  const maskAfter = async (flags) => {
    resultOf(`in.obj mask.nii.gz --like scan.nrrd ${flags}`);
    return [...(await loadVolume(at('mask.nii.gz'))).toDense()];
  };
  assert.deepEqual(await maskAfter(''), [1, 0, 0, 0]);
  assert.deepEqual(await maskAfter('--space ras'), [0, 0, 0, 1]);
  assert.equal(resultOf('in.obj --out-dir out --to nii.gz --like scan.nrrd').count, 1);
  assert.deepEqual([...fs.readFileSync(at('mask.nii.gz')).subarray(0, 2)], [0x1f, 0x8b]);
});

test('operations come in their order, on a grid that is padded for them', async () => {
  put({ 'in.obj': boxObj([0, 0, 0, 6, 6, 6]) + boxObj([10, 0, 0, 11, 1, 1], 8) });
  // Each face of a box gains a layer, and its edges none.
  const grown = resultOf('in.obj out.npy --voxel-size 1 --offset 1');
  assert.deepEqual([grown.count, grown.pieces, grown.warnings], [6 ** 3 + 6 * 6 ** 2 + 7, 2, []]);
  const { stdout } = run('in.obj hollow.h5 --voxel-size 1 --hollow 1 --largest --fill-cavities');
  assert.match(stdout, /: 152 voxels set .*; 1 piece, 1 cavity\n$/);
  assert.equal(resultOf('hollow.h5 -o filled.glb --fill-cavities --blocks --preview out.png').triangles, 12);
  assert.equal(await volumeOfMesh('filled.glb'), 6 ** 3);
  assert.ok(pngAt('out.png').data.some(Boolean));
});

test('slices are numbered from 0, and older ones above them are pointed out', () => {
  put({ 'in.obj': boxObj([0, 0, 0, 3, 2, 2]), 's02.png': 'older' });
  assert.deepEqual(
    resultOf('in.obj s%02d.png --voxel-size 1').warnings.map(({ code }) => code),
    ['older-slices'],
  );
  assert.deepEqual(names(), ['in.obj', 's00.png', 's01.png', 's02.png']);
  assert.deepEqual([pngAt('s01.png').width, pngAt('s01.png').height], [3, 2]);
});

test("the manual's batch gives distances in [-1, 1]³", posixOnly, async () => {
  put({ 'models/cube.obj': boxObj([5, 5, 5, 9, 9, 9]), 'models/slab.obj': boxObj([0, 0, 0, 100, 100, 50]) });
  const { status, stderr } = shell(codeOf('cli.md', 'A batch', 'sh'));
  assert.deepEqual([status, stderr, names('out')], [0, '', ['cube.npz', 'slab.npz']]);
  const slab = await loadField(at('out/slab.npz'));
  assert.deepEqual(
    [slab.dims, slab.origin],
    [
      [64, 64, 64],
      [-1, -1, -1],
    ],
  );
  assert.ok(Math.abs(slab.get(32, 32, 63) - (0.5 - 1 / 64)) < 1 / 128);
  assert.equal(fs.readFileSync(at('results.jsonl'), 'utf8').trim().split('\n').length, 2);
});

test("the manual's print is mended, hollowed, drained and sliced", posixOnly, async () => {
  // A cube of 9 mm without one triangle, and a crumb beside it.
  put({ 'broken.stl': boxObj([0, 0, 0, 9, 9, 9]).replace(/ \d\n$/, '\n') + boxObj([10, 0, 0, 11, 1, 1], 8) });
  const { status, stderr } = shell(codeOf('cli.md', 'A print', 'sh'));
  assert.equal(status, 0, stderr);
  const layers = names().filter((name) => name.startsWith('layer'));
  const printed = sum(layers.map((name) => sum(pngAt(name).data) / 255)) * 0.1 * 0.1 * 0.05;
  // The cavity has no room for a second hole.
  const drained = 9 ** 3 - 5 ** 3 - Math.PI * 1.5 ** 2 * 2;
  const shares = [
    (await volumeOfMesh('mended.stl')) / 9 ** 3,
    (await volumeOfMesh('hollow.3mf')) / drained,
    printed / drained,
  ];
  assert.ok(
    shares.every((share) => Math.abs(share - 1) < 0.02),
    `${shares}`,
  );
});

test('--measure needs no output, gives millilitres, and never takes a second scan for one', async () => {
  const labels = new Field({
    kind: 'label',
    dims: [3, 1, 1],
    data: Uint16Array.of(1, 2, 2),
    voxelSize: [10, 10, 10],
    unit: 'millimeter',
    names: ['spleen', 'liver'],
  });
  const bytes = await encodeVolume(labels, 'nrrd');
  put({ 'a.nrrd': bytes, 'b.nrrd': bytes });
  assert.match(
    run('a.nrrd --measure -q').stdout,
    /^label +name +volume \(mm³\) +volume \(ml\).*\n +1 +spleen +1000 +1 .*\n +2 +liver +2000 +2 .*\n +all +3000 +3 /,
  );
  assert.deepEqual(resultOf('a.nrrd out.npy --measure').measures, resultOf('a.nrrd --measure').measures);
  put({ 'b.nrrd': Buffer.concat([bytes, Buffer.from('\n')]) });
  run('a.nrrd b.nrrd --measure');
  assert.equal(fs.statSync(at('b.nrrd')).size, bytes.length + 1);
});

test('--subtract may be repeated, and its file is not overwritten', async () => {
  put({
    'in.obj': boxObj([0, 0, 0, 8, 8, 8]),
    'a.obj': boxObj([0, 0, 0, 2, 2, 8]),
    'b.obj': boxObj([4, 4, 4, 9, 9, 9]),
  });
  assert.equal(resultOf('in.obj -o out.stl --voxel-size 0.5 --subtract a.obj --subtract b.obj').pieces, 1);
  assert.ok(Math.abs((await volumeOfMesh('out.stl')) - (512 - 32 - 64)) < 0.1);
  assert.match(run('in.obj -o a.obj --subtract a.obj').stderr, /a\.obj is the file of --subtract, and would be lost/);
});

test('a thickness is stored with its kind, and drawn in red where it is thin', async () => {
  put({ 'in.obj': boxObj([0, 0, 0, 12, 12, 12]) + boxObj([12, 5, 0, 24, 6, 12], 8) });
  resultOf('in.obj walls.vti --voxel-size 0.5 --field thickness --preview walls.png');
  const walls = await loadField(at('walls.vti'));
  assert.deepEqual([walls.kind, Math.round(walls.get(40, 10, 12)), walls.get(40, 0, 12)], ['thickness', 1, 0]);
  const { data, width } = pngAt('walls.png');
  const aboveLegend = data.subarray(0, 4 * width * 650);
  assert.ok(aboveLegend.some((red, i) => i % 4 === 0 && red > 150 && red > 2 * data[i + 2]));
});

test('a surface is one piece though its voxels meet only at edges, and two surfaces are two', () => {
  const slope = (x) => `v ${x + 8} 0 0\nv ${x} 7 0\nv ${x} 0 9\nf -3 -2 -1\n`;
  put({ 'one.obj': slope(0), 'two.obj': slope(0) + slope(12) });
  const one = resultOf('one.obj out.npy --voxel-size 0.7 --surface thin --pieces');
  assert.equal(one.pieces, 1);
  assert.ok(resultOf('out.npy out.h5 --pieces').pieces > 10);
  assert.equal(resultOf('two.obj out.npy --voxel-size 0.7 --surface thin --pieces').pieces, 2);
  assert.equal(resultOf('one.obj out.npy --voxel-size 0.7 --surface thin --largest').count, one.count);
});
