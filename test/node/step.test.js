import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { loadMesh, loadVolume, voxelize } from 'voxel-view';
import { assertNear, load, refuses } from '../support/reading.js';
import { PUMP, PUMP_VOLUMES, stepBox, stepFile } from '../support/step-files.js';

/** The volume of each part, by the divergence theorem. */
function volumesOf({ positions, indices, parts }) {
  let corner = 0;
  return parts.map(({ triangles }) => {
    let sum = 0;
    for (const end = corner + 3 * triangles; corner < end; corner += 3) {
      const [a, b, c] = [0, 1, 2].map((k) => positions.subarray(3 * indices[corner + k]));
      for (let i = 0; i < 3; i++) sum += a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3]);
    }
    return sum / 6;
  });
}

const namesOf = ({ parts }) => parts.map(({ name }) => name);
const cube = (name, x) => ({ name, box: [0, 1].map((far) => [x + far, far, far]) });

test('an assembly has its parts, their names and colours, and their volumes to 0.3%, even beside a far part', async () => {
  const far = { name: 'far', at: [5000, 0, 0], bodies: [cube('', 0)] };
  const mesh = await load('pump.step', stepFile({ name: 'all', parts: [PUMP, far] }), { color: true });
  const volumes = { ...PUMP_VOLUMES, far: 1 };
  assert.deepEqual([namesOf(mesh), mesh.unit, mesh.up], [Object.keys(volumes), 'millimeter', 'z']);
  const shares = volumesOf(mesh).map((volume, i) => volume / Object.values(volumes)[i]);
  assertNear(shares, [1, 1, 1, 1, 1], 0.003);
  const { list, ofTriangle } = mesh.materials;
  assertNear(list[ofTriangle[0]].color, [0.2, 0.4, 0.6]);
  assert.equal(ofTriangle[mesh.parts[0].triangles], -1);
});

test('lengths stay in the unit of the file', async () => {
  for (const unit of ['inch', 'meter']) {
    const volume = await voxelize(new Blob([stepBox([4, 2, 1], unit)]), { voxelSize: 0.5 });
    assert.deepEqual([volume.unit, volume.dims, volume.count], [unit, [8, 4, 2], 64]);
  }
});

test("a part's several bodies have their own names, in any of STEP's escapes", async () => {
  const bodies = [cube("Geh\\X2\\00E4\\X0\\use; #1 'n' /* lid */".replaceAll("'", "''"), 0), cube('T\\X\\FCr', 2)];
  const mesh = await load('a.stp', stepFile({ name: 'case', bodies: [...bodies, cube('', 4)] }));
  assert.deepEqual(namesOf(mesh), ["Gehäuse; #1 'n' /* lid */", 'Tür', 'case']);
});

test('a gzipped file, and one with a byte order mark and CRLF, are the same mesh', async () => {
  const text = stepBox([4, 2, 1]);
  const expected = await load('a.step', text);
  assert.deepEqual(await load('a.step.gz', gzipSync(text)), expected);
  assert.deepEqual(await load('a', `\uFEFF${text.replaceAll('\n', '\r\n')}`), expected);
});

test('an assembly with a part in another file is refused, and that file is named', async () => {
  const parts = [{ name: 'lid', file: 'lid.stp' }, PUMP.parts[0]];
  await refuses(load('a.step', stepFile({ name: 'a', parts })), 'bad-file', /lie in other files, \["lid.stp"\]/);
  const drawn = await load('a.step', stepFile({ ...PUMP.parts[0], file: 'drawing.pdf' }));
  assert.deepEqual(namesOf(drawn), ['base']);
});

test('a damaged file is refused, or warned of', async () => {
  const text = stepFile({ name: 'a', bodies: [cube('one', 0), cube('two', 2)] });
  await refuses(load('a.step', text.slice(0, -200)), 'bad-file', /cut off/);
  await refuses(load('a.step', stepFile({ name: 'nothing' })), 'bad-mesh', /no solids or surfaces/);
  const nested = stepFile({ name: 'a', parts: [PUMP.parts[0]] });
  const circular = nested.replace(/(OCCURRENCE\('0','','',(#\d+)),#\d+/, '$1,$2');
  await refuses(load('a.step', circular), 'bad-file', /"a" contains itself/);
  const { warnings } = await load('a.step', text.replace(/#\d+=PLANE.*\n/, ''));
  assert.equal(warnings[0].code, 'left-out');
});

test('an abort ends the reading, even with one thread', async () => {
  const balls = Array.from({ length: 500 }, (_, i) => ({ name: 'ball', at: [3 * i, 0, 0], bodies: [{ ball: 1 }] }));
  const slow = new Blob([stepFile({ name: 'balls', parts: balls })]);
  const reading = loadMesh(slow, { threads: 1, signal: AbortSignal.timeout(300) });
  await assert.rejects(reading, { name: 'TimeoutError' });
  assert.equal((await load('a.step', stepBox([1, 1, 1]))).indices.length, 36);
});

test('DICOM, FBX and IGES are refused with a program that converts them', async () => {
  const files = [
    [`${'\0'.repeat(128)}DICM${'\x02\0'.repeat(99)}`, /DICOM.*dcm2niix/],
    ['Kaydara FBX Binary  \0\x1a\0', /FBX.*Blender/],
    [`${'a part'.padEnd(72)}S0000001\n`, /IGES.*FreeCAD/],
  ];
  for (const [content, message] of files) {
    for (const read of [loadMesh, loadVolume]) await refuses(read(new Blob([content])), 'unknown-format', message);
  }
});

test('the library lies apart with its licence, and the package stays under 35 MB', () => {
  const dist = (name) => new URL(`../../dist/${name}`, import.meta.url);
  const names = readdirSync(dist(''), { recursive: true });
  const chunk = names.find((name) => /^chunks.*-occt\.js$/.test(name));
  assert.match(readFileSync(dist(chunk), 'utf8').slice(0, 300), /LGPL/);
  for (const name of ['NOTICES.txt', 'occt/license.occt.txt']) {
    assert.match(readFileSync(dist(name), 'utf8'), /GNU LESSER GENERAL PUBLIC LICENSE/);
  }
  assert.ok(names.reduce((bytes, name) => bytes + statSync(dist(name)).size, 0) < 35e6);
});

test('a finer grid gets finer triangles', async () => {
  const file = new Blob([stepFile({ name: 'disc', bodies: [{ cylinder: [100, 1] }] })]);
  // Half-way between two corners of the usual triangles, the rim lies 0.03 inside the circle.
  const { count } = await voxelize(file, { bounds: [99, -4, 0.5, 100, 4, 0.51], voxelSize: 0.01 });
  const area = 8 - 4 ** 3 / 300;
  assertNear([count * 0.01 ** 2], [area], 0.02);
});
