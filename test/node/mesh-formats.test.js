import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { loadMesh } from 'voxel-view';
import { BOX_FILES } from '../support/box-files.js';
import { measure } from '../support/measure.js';
import { BOX, concat, obj, off, ply, stlBinary, stlText, threeMf, utf8 } from '../support/mesh-files.js';
import { seeded } from '../support/random.js';
import { assertBox, assertNear, load, refuses } from '../support/reading.js';

const TEXT_FILES = ['text.stl', 'box.obj', 'text.ply', 'box.off'];
const VERTICES = 'v 0 0 0\nv 1 0 0\nv 0 1 0\n';

for (const [name, content] of Object.entries(BOX_FILES)) {
  test(`${name} is read with its name, with none and with a wrong one`, async () => {
    for (const as of [name.toUpperCase(), 'download', 'wrong.off']) assertBox(await load(as, content));
    assert.equal((await load(name, content)).up, /stl|3mf|step/.test(name) ? 'z' : 'y');
  });

  test(`${name} is refused wherever it is cut off`, async () => {
    const bytes = typeof content === 'string' ? utf8(content) : content;
    // An OBJ has no counts, so one that ends with a whole face is simply a smaller mesh.
    const lengths = name === 'box.obj' ? [4, 13, 69] : [0.2, 0.35, 0.5, 0.7, 0.95].map((part) => part * bytes.length);
    for (const length of lengths) await refuses(load(name, bytes.subarray(0, length)), 'bad-file', /cut off/);
  });
}

const SAVED_AS = {
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  CR: (text) => text.replaceAll('\n', '\r'),
  'a byte order mark': (text) => `\uFEFF${text}`,
  tabs: (text) => text.replaceAll(' ', '\t'),
  'spare white space': (text) => `\n ${text.replaceAll(' ', '   ').replaceAll('\n', ' \n\n\t')}`,
  comments: (text) => `# größe\n${text.replaceAll('\n', ' # 1 2 3\n# f 1 2 3\n')}`,
  capitals: (text) => text.toUpperCase(),
  'no last line end': (text) => text.trimEnd(),
};
for (const [how, change] of Object.entries(SAVED_AS)) {
  test(`text with ${how} reads as its clean twin`, async () => {
    for (const name of TEXT_FILES) {
      for (const as of [name, 'download']) assertBox(await load(as, change(BOX_FILES[name])));
    }
  });
}

test('text and float64 files keep their precision', async () => {
  const positions = BOX.positions.map((value) => 6378137.123456789 + value / 3);
  const mesh = { positions, indices: BOX.indices };
  for (const file of [obj(mesh), off(mesh), ply(mesh), ply(mesh, 'binary_big_endian', 'double'), threeMf(mesh)]) {
    assert.deepEqual([...(await load('download', file)).positions], positions);
  }
  assert.deepEqual(measure(await load('a.stl', stlText(mesh))), measure(mesh));
});

test('numbers read as JavaScript reads them (seed 1)', async () => {
  const double = fc.double({ noNaN: true, min: -1e300, max: 1e300 });
  const spelled = fc.oneof(
    double.map(String),
    fc.tuple(double, fc.nat(20)).map(([value, digits]) => value.toExponential(digits).toUpperCase()),
    fc.stringMatching(/^[+-]?(\d{1,18}\.?|\d{0,9}\.\d{1,18})(e[+-]?\d{1,2})?$/),
  );
  const words = fc.sample(spelled, { numRuns: 6000, seed: 1 });
  const text = words.map((word, i) => (i % 3 ? ` ${word}` : `\nv ${word}`)).join('');
  assert.deepEqual([...(await load('a.obj', `${text}\nf 1 2 3`)).positions], words.map(Number));
});

test('concave polygons keep their area, their facing and every corner (seed 2)', async () => {
  const random = seeded(2);
  for (let round = 0; round < 200; round++) {
    // A skyline with corners along its straight stretches, as the caps of a prism of height 1.
    const heights = Array.from({ length: 2 + Math.floor(random() * 12) }, () => 1 + Math.floor(random() * 3));
    const top = heights.flatMap((y, x) =>
      y === heights[x - 1]
        ? [[x + 1, y]]
        : [
            [x, y],
            [x + 1, y],
          ],
    );
    const outline = [[0, 0], ...top, [heights.length, 0], [1, 0]].reverse();
    outline.push(...outline.splice(0, Math.floor(random() * outline.length)));
    const n = outline.length;
    const turned = (point) => point.map((_, axis) => point[(axis + round) % 3]).join(' ');
    const vertices = [0, 1].flatMap((z) => outline.map(([x, y]) => turned([x, y, z])));
    const ring = [...outline.keys()];
    const faces = [
      ring.toReversed(),
      ring.map((i) => i + n),
      ...ring.map((i) => [i, (i + 1) % n, ((i + 1) % n) + n, i + n]),
    ];
    const text = ['OFF', `${2 * n} ${n + 2} 0`, ...vertices, ...faces.map((face) => [face.length, ...face].join(' '))];

    const { triangles, area, volume, closed } = measure(await load('a.off', text.join('\n')));
    const cap = heights.reduce((a, b) => a + b);
    const sides = outline.reduce(
      (sum, [x, y], i) => sum + Math.hypot(x - outline.at(i - 1)[0], y - outline.at(i - 1)[1]),
      0,
    );
    assert.deepEqual([triangles, area, volume, closed], [4 * n - 4, 2 * cap + sides, cap, true]);
  }
});

test('a concave quad is cut at its dent, wherever that is', async () => {
  for (const face of ['1 2 3 4', '2 3 4 1', '3 4 1 2', '4 1 2 3']) {
    assert.equal(measure(await load('a.obj', `v 0 0 0\nv 4 0 0\nv 1 1 0\nv 0 4 0\nf ${face}`)).area, 4);
  }
});

test('OBJ: every form of corner, joined lines, and statements that hold no faces', async () => {
  const text = `o part\nf 1 2 4\n${VERTICES}v 0 0 1 1.0\nvt 0 0\nvn 0 0 1\ns off\nl 1 2\np 1\nf 1 2
f 1/1 3/1\\\n 2/1\nf -4//1 -1//1 \\\r\n -2//1\nf 2/1/1 3/1/1 4/1/1#note\n`;
  for (const color of [false, true]) {
    assert.deepEqual([...(await load('a.obj', text, { color })).indices], [0, 1, 3, 0, 2, 1, 0, 3, 2, 1, 2, 3]);
  }
});

test('STL: several solids, odd names, bad normals, one line, and padding', async () => {
  const halves = [BOX.indices.slice(0, 18), BOX.indices.slice(18)].map((indices) => stlText({ ...BOX, indices }));
  assertBox(await load('a.stl', halves.join('')));
  assertBox(
    await load('a.stl', stlText(BOX).replaceAll('part', 'facet vertex #2').replaceAll('normal 0', 'normal -1.#IND')),
  );
  assertBox(await load('a.stl', stlText(BOX).replaceAll('\n', ' ')));
  assertBox(await load('download', concat(stlBinary(BOX, 'solid'), new Uint8Array(100))));
  assertBox(await load('a.stl', stlBinary(BOX, '<html> is no more than a name here')));
});

test('STL: thousands of plain facets keep their place among others (seed 3)', async () => {
  const random = seeded(3);
  const polygons = Array.from({ length: 5000 }, (_, i) => {
    const [x, y, z] = [random(), -random(), 1e6 * random()].map((value) => +value.toPrecision(1 + (i % 17)));
    const square = [0, 1, 1, 0].map((right, corner) => [x + right, y + (corner >> 1), z]);
    return square.slice(0, i % 2300 === 5 ? 4 : 3);
  });
  const facets = polygons.map((corners, i) => {
    const vertices = corners.map((corner) => `   vertex  ${corner.join(' ')}\r\n`).join('');
    const facet = `facet normal 0 -0.0e+00 1\r\n\touter loop\r\n${vertices} endloop\r\nendfacet\r\n`;
    return i % 2400 === 9 ? facet.replace('endfacet', '# the last word\nEND FACET') : facet;
  });
  const { positions, indices } = await load('a.stl', `solid xyz\n${facets.join('')}endsolid xyz\n`);
  const expected = polygons.flatMap(([a, b, c, d]) => (d ? [a, b, c, a, c, d] : [a, b, c]));
  assert.deepEqual(
    Array.from(indices, (vertex) => [...positions.subarray(3 * vertex, 3 * vertex + 3)]),
    expected,
  );
  assert.equal(positions.buffer.byteLength, 24 * polygons.flat().length);
});

test('PLY: faces first, other elements and properties, strips, and CRLF before binary data', async () => {
  const header = `ply\nformat ascii 1.0\ncomment end_header\nelement face 1\nproperty int flags
property list uchar float texcoord\nproperty list uint8 uint32 vertex_index\nelement edge 1\nproperty int a
element tristrips 1\nproperty list int int vertex_indices
element vertex 4\nproperty float z\nproperty float nx\nproperty float y\nproperty short x\nend_header\n`;
  const mesh = await load(
    'a.ply',
    `${header}7 2 .5 .5 3 0 1 2\n9\n8 0 1 2 3 -1 3 2 1\n0 9 0 0\n0 9 0 1\n0 9 1 0\n3 9 2 1\n`,
  );
  assert.deepEqual([...mesh.indices], [0, 1, 2, 0, 1, 2, 2, 1, 3, 3, 2, 1]);
  assert.deepEqual([...mesh.positions.slice(9)], [1, 2, 3]);
  const binary = Buffer.from(BOX_FILES['little.ply']).toString('latin1');
  assertBox(await load('a.ply', Buffer.from(binary.replace('end_header\n', 'end_header\r\n'), 'latin1')));
});

test('OFF: counts against the keyword, no keyword, and a fourth coordinate', async () => {
  for (const keyword of ['OFF', 'OFF ', '', 'nOFF\n3\n']) {
    assertBox(await load('a.off', off(BOX).replace('OFF\n', keyword)));
  }
  assertNear(
    (await load('a.off', '4OFF\n3 1 0\n2 0 0 2\n0 4 0 2\n0 0 1 1\n3 0 1 2')).positions,
    [1, 0, 0, 0, 2, 0, 0, 0, 1],
  );
});

test('the format option overrides the content and the name', async () => {
  assertBox(await load('a.stl', off(BOX).replace('OFF\n', ''), { format: 'off' }));
  await refuses(load('a.obj', obj(BOX), { format: 'ply' }), 'bad-file', /does not start with "ply"/);
});

const withCount = (count) => concat(new Uint8Array(80), Uint32Array.of(count), stlBinary(BOX).subarray(84));
const REFUSALS = [
  ['a.stl', '', 'unknown-format', /^a\.stl: the file is empty/],
  ['a.stl', '\n<!DOCTYPE html><html><title>404</title>', 'unknown-format', /HTML page/],
  ['a.glb', '<?xml version="1.0"?><Error><Code>AccessDenied</Code></Error>', 'unknown-format', /AccessDenied/],
  ['a.stl', '{"error":"not found"}', 'unknown-format', /not found/],
  ['a.obj', 'Not Found', 'unknown-format', /Not Found/],
  ['a.glb', 'version https://git-lfs.github.com/spec/v1\noid sha256:0', 'unknown-format', /Git LFS/],
  ['a.obj', Buffer.from(`\uFEFF${obj(BOX)}`, 'utf16le'), 'unknown-format', /UTF-16/],
  ['a.stl', gzipSync(stlBinary(BOX)).subarray(0, 60), 'bad-file', /damaged or cut off/],
  ['a.bin', Uint8Array.from({ length: 999 }, (_, i) => i * 131), 'unknown-format', /not STL, OBJ/],
  ['a.obj', VERTICES, 'bad-mesh', /no triangles; a point cloud/],
  ['a.ply', ply({ ...BOX, indices: [] }), 'bad-mesh', /no triangles; a point cloud/],
  ['a.off', off({ ...BOX, indices: [] }), 'bad-mesh', /no triangles/],
  ['a.stl', new Uint8Array(84), 'bad-mesh', /no triangles/],
  ['a.obj', `${VERTICES}f 1 2 4\n`, 'bad-mesh', /line 4 has the index 4, out of range for 3/],
  ['a.obj', `${VERTICES}f 0 1 2\n`, 'bad-mesh', /line 4 has the index 0/],
  ['a.obj', `${VERTICES}f 1 2 -4\n`, 'bad-mesh', /line 4 has the index -4/],
  ['a.obj', `${VERTICES}f 1 2 4294967297\n`, 'bad-mesh', /index 4294967297/],
  ['a.ply', ply({ ...BOX, indices: [0, 1, -1] }), 'bad-mesh', /face 0 has the index -1/],
  ['a.off', off({ ...BOX, indices: [0, 1, 8] }), 'bad-mesh', /line 11 has the index 8/],
  ['a.obj', `v 0 nan 0\n${VERTICES}f 1 2 3 4 2`, 'bad-mesh', /vertex 0 is not finite: its y is NaN/],
  ['a.stl', stlText(BOX).replaceAll(/vertex \d/g, 'vertex -1.#INF'), 'bad-mesh', /not finite/],
  ['a.obj', `${VERTICES}v 0,5 1,5 2,5\n`, 'bad-file', /line 4 has "0,5".*decimal points/],
  ['a.obj', `v 1 2\n${VERTICES}`, 'bad-file', /line 1 ends where a number should follow/],
  ['download', withCount(2 ** 32 - 1), 'bad-file', /counts 4294967295 triangles, and its 684 bytes hold 12/],
  ['a.ply', ply(BOX).replace('property list', 'property\u00a0list'), 'bad-file', /no "property" line for the faces/],
  ['a.ply', ply(BOX).replace('vertex 8', 'vertex 2000000000'), 'bad-file', /counts 2000000000 "vertex"/],
  ['a.ply', ply(BOX).replace('1 2 3\n', '1 2 3 4\n'), 'bad-file', /line 16 has "4"/],
  ['a.off', off(BOX).replace('8 12', '8 3000000000'), 'bad-file', /counts 3000000000 faces/],
  ['a.off', 'OFF BINARY\n', 'bad-file', /binary OFF/],
];
for (const [name, content, code, message] of REFUSALS) {
  test(`${name} is ${code}: ${message.source}`, () => refuses(load(name, content), code, message));
}

test('bytes that have no name are called the data', () =>
  refuses(loadMesh(new ArrayBuffer(0)), 'unknown-format', /^the data: /));
