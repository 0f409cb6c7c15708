import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { describe, test } from 'node:test';
import { differenceCiede2000 } from 'culori';
import { decode, encode } from 'fast-png';
import { convert, encodeMesh, encodeVolume, Volume, voxelize, voxelizeLayers } from 'voxel-view';
import { assertFailed, at, boxObj, put, resultOf, run } from '../support/command.js';
import { seeded } from '../support/random.js';
import { boxes } from '../support/surfaces.js';
import { fieldsOf } from '../support/volumes.js';

const [BLACK, WHITE, RED, BLUE] = [0, 0xffffff, 0xd02020, 0x2040c0];
const FLAT = { surface: 'thin', size: [32, 32, 1], bounds: [0, 0, -1 / 64, 1, 1, 1 / 64] };
const distinct = (...lists) => [...new Set(lists.flatMap((list) => [...list]))].sort((a, b) => a - b);
const hex = (rgb) => `#${rgb.toString(16).padStart(6, '0')}`;

function textureOf(width, height, colorAt) {
  const data = Buffer.alloc(4 * width * height, 255);
  for (let i = 0; i < width * height; i++) data.writeUIntBE(colorAt(i % width, Math.floor(i / width)), 4 * i, 3);
  return { width, height, data };
}

/** The unit square with a texture, in `cells` × `cells` pairs of triangles. */
function card(texture, cells = 1) {
  const corners = Array.from({ length: (cells + 1) ** 2 }, (_, i) => [
    (i % (cells + 1)) / cells,
    Math.floor(i / (cells + 1)) / cells,
  ]);
  const firsts = Array.from({ length: cells ** 2 }, (_, i) => i + Math.floor(i / cells));
  return {
    positions: corners.flatMap(([x, y]) => [x, y, 0]),
    uvs: Float32Array.from(corners.flat()),
    indices: firsts.flatMap((i) => [i, i + 1, i + cells + 2, i, i + cells + 2, i + cells + 1]),
    materials: { list: [{ texture }] },
  };
}

const row = (colors) => new Volume(fieldsOf([colors.length, 1, 1], () => true, { colorOf: (x) => colors[x] }));
const recolor = async (volume, options) => [...(await convert(volume, options)).volume.colors.rgb];
const cardColors = async (mesh, options) => [...(await voxelize(mesh, { ...FLAT, ...options })).colors.rgb];

describe('a count', () => {
  test('keeps the very colours of a model that has no more', async () => {
    const colors = [BLACK, 0x000001, BLUE, RED];
    const mesh = card(textureOf(256, 256, (x) => colors[x >> 6]));
    assert.deepEqual(distinct(await cardColors(mesh, { palette: 4 })), colors);
    assert.equal(distinct(await cardColors(mesh, { palette: 1 })).length, 1);
  });

  for (const [name, background] of [
    ['shades of white', (x, y, random) => 0x010101 * (215 + (x >> 3)) + Math.floor(8 * random())],
    ['a gradient from black through green and blue', (x, y) => (x << 8) | y],
  ]) {
    test(`of 16 keeps a lamp of four voxels among ${name}`, async () => {
      const random = seeded(1);
      const mesh = card(textureOf(256, 256, (x, y) => (x >> 4 === 5 && y >> 4 === 9 ? RED : background(x, y, random))));
      const colors = await cardColors(mesh, { palette: 16 });
      assert.ok(distinct(colors).length <= 16);
      assert.equal(colors.filter((rgb) => rgb === RED).length, 4);
    });
  }

  test('holds for the whole model, also layer by layer and on any number of threads', async () => {
    const rod = boxes([0, 0, 0, 1, 1, 60]);
    const mesh = { ...rod, colors: Float32Array.from(rod.positions, (value) => Math.min(1, value)) };
    const options = { voxelSize: 0.2, palette: 5, dither: true };
    const layers = [];
    for await (const { colors } of voxelizeLayers(mesh, options)) layers.push(...colors.rgb);
    assert.equal(distinct(layers).length, 5);
    assert.deepEqual(layers, [...(await voxelize(mesh, { ...options, threads: 1 })).colors.rgb]);
  });
});

describe('fine stripes take the colour that covers most', () => {
  for (const [name, isRed] of [
    ['in step with the voxels', (x) => x % 4 !== 0],
    ['out of step', (x) => x % 3 > 0],
    ['at a slant', (x, y) => (x + 2 * y) % 5 < 3],
  ]) {
    test(name, async () => {
      const texture = textureOf(512, 512, (x, y) => (isRed(x, y) ? RED : WHITE));
      assert.ok(distinct(await cardColors(card(texture), { color: true })).some((rgb) => rgb !== RED));
      assert.deepEqual(distinct(await cardColors(card(texture), { palette: [WHITE, 0xe08080, RED] })), [RED]);
      assert.deepEqual(distinct(await cardColors(card(texture), { palette: 16 })), [RED]);
    });
  }

  test('and so do triangles that are smaller than a voxel', async () => {
    const mesh = card(undefined, 24);
    const ofTriangle = Int32Array.from({ length: 2 * 24 * 24 }, (_, i) => +((i >> 1) % 3 === 1));
    mesh.materials = { list: [{ color: [0, 0, 0] }, { color: [1, 1, 1] }], ofTriangle };
    const coarse = { size: [8, 8, 1], bounds: [0, 0, -1 / 16, 1, 1, 1 / 16] };
    assert.deepEqual(distinct(await cardColors(mesh, { ...coarse, color: true })), [WHITE]);
    assert.deepEqual(distinct(await cardColors(mesh, { ...coarse, palette: [WHITE, BLACK] })), [BLACK]);
  });
});

test('a voxel shows the outer of two layers, though its centre is nearer to the hidden one', async () => {
  const layers = boxes([0, 0, 0, 8, 8, 8], [0.3, 0.3, 0.3, 7.7, 7.7, 7.7]);
  const ofTriangle = Int32Array.from({ length: 24 }, (_, i) => +(i >= 12));
  const mesh = { ...layers, materials: { list: [{ color: [1, 1, 1] }, { color: [0, 0, 0] }], ofTriangle } };
  for (const voxels of [{ solid: true }, { surface: 'shell' }]) {
    const { colors } = await voxelize(mesh, { voxelSize: 1, ...voxels, palette: [BLACK, WHITE] });
    assert.deepEqual(distinct(colors.rgb), [WHITE]);
  }
});

test('colours are matched as the eye sees them, which is nearer to CIEDE2000 than by their channels', async () => {
  const random = seeded(2);
  const [palette, colors] = [16, 400].map((length) => Array.from({ length }, () => Math.floor(2 ** 24 * random())));
  const channels = (a, b) => Math.hypot(...[0, 8, 16].map((shift) => ((a >> shift) & 255) - ((b >> shift) & 255)));
  const seen = (a, b) => differenceCiede2000()(hex(a), hex(b));
  const nearestBy = (metric) =>
    colors.map((rgb) => palette.reduce((a, b) => (metric(b, rgb) < metric(a, rgb) ? b : a)));
  const errorOf = (matched) => matched.reduce((sum, rgb, i) => sum + seen(rgb, colors[i]), 0);
  const [best, ours, plain] = [nearestBy(seen), await recolor(row(colors), { palette }), nearestBy(channels)].map(
    errorOf,
  );
  assert.ok(ours - best < (plain - best) / 2, `${best}, ${ours}, ${plain}`);
});

test("dither gives a grey its share of white on every side, and leaves the palette's own colours", async () => {
  const cube = (rgb) => new Volume(fieldsOf([16, 16, 16], () => true, { colorOf: () => rgb }));
  const options = { palette: [BLACK, RED, WHITE], dither: true };
  const shares = [];
  for (const grey of [0, 0x404040, 0x777777, 0xc0c0c0, WHITE]) {
    const { volume } = await convert(cube(grey), options);
    const sides = [0, 1, 2].map((axis) => [...volume].filter((voxel) => voxel[axis] === 0));
    const counts = sides.map((side) => side.filter((voxel) => volume.getColor(...voxel) === WHITE).length);
    assert.ok(!volume.colors.rgb.includes(RED));
    shares.push(distinct(counts).map((count) => count / 256));
  }
  assert.deepEqual(shares, [[0], [1 / 4], [1 / 2], [3 / 4], [1]]);
  await assert.rejects(convert(cube(0), { dither: true }), { code: 'bad-option', message: /add palette 16/ });
});

test('meshes have only colours of the palette, also where an operation has laid voxels bare', async () => {
  const mesh = { ...boxes([0, 0, 0, 8, 8, 8]), materials: { list: [{ color: [0.9, 0.1, 0.1] }] } };
  for (const style of ['blocks', 'smooth']) {
    const made = await convert(mesh, { voxelSize: 1, offset: 1, hollow: 2, palette: [BLUE, 0xff0000], style });
    assert.deepEqual(
      made.mesh.colors,
      made.mesh.colors.map((_, i) => +(i % 3 === 0)),
    );
  }
});

describe('a palette file', () => {
  const colors = [BLACK, RED, BLUE, WHITE];
  const swatches = textureOf(40, 8, (x) => [...colors, 0x00ff00][x >> 3]);
  swatches.data.forEach((_, i) => i % 4 === 3 && (i >> 2) % 40 >= 32 && (swatches.data[i] = 0));
  const entries = [[0, 255, 0, 0], ...colors.map((rgb) => [rgb >> 16, (rgb >> 8) & 255, rgb & 255, 255])];
  const files = {
    'Lospec .hex': '000000\r\nd02020\r\n2040C0\r\nffffff',
    'hex with a byte order mark and #': '\uFEFF#000000\n\n #d02020 \n#2040c0\n#fff\n',
    'hex in UTF-16': Buffer.from('\uFEFF000000\r\nd02020\r\n2040c0\r\nffffff\r\n', 'utf16le'),
    'Paint.NET': ';paint.net Palette File\n;Colors: 4\nFF000000\nFFd02020\nFF2040c0\nFFffffff\n0000ff00\n',
    GIMP: 'GIMP Palette\nName: 4 colours\nColumns: 4\n#\n  0   0   0\t0\n208  32  32\tRed 2\n 32  64 192\n255 255 255\t#fff\n',
    Aseprite: `GIMP Palette\r\nChannels: RGBA\r\n#\r\n${entries.map((entry) => `${entry.join(' ')}\tUntitled\r\n`).join('')}`,
    JASC: 'JASC-PAL\r\n0100\r\n4\r\n0 0 0\r\n208 32 32\r\n32 64 192\r\n255 255 255\r\n',
    'PNG with clear swatches': encode(swatches),
    'indexed PNG with a clear entry': encode({
      width: 5,
      height: 1,
      channels: 1,
      data: Uint8Array.of(0, 1, 2, 3, 4),
      palette: entries,
    }),
  };
  const probe = row([0x080808, 0xc03030, 0x3050c0, 0xf0f0f0, 0x00ff00]);
  for (const [name, content] of Object.entries(files)) {
    test(`is read as ${name}`, async () => {
      assert.deepEqual(
        await recolor(probe, { palette: new Blob([content]) }),
        await recolor(probe, { palette: colors }),
      );
    });
  }

  test('that is wrong is refused with its cause', async () => {
    for (const [content, message] of [
      ['', /has no colours/],
      ['000000\nd0202\n', /line 2 is "d0202"/],
      ['GIMP Palette\n0 0 256\n', /line 2 .* from 0 to 255/],
      ['<!doctype html>', /line 1/],
      [encode(textureOf(256, 256, (x, y) => 256 * x + y)), /over 4096 colours/],
      [encode(swatches).subarray(0, 60), /is no palette/],
    ]) {
      await assert.rejects(convert(probe, { palette: new File([content], 'mine.hex') }), { code: 'bad-file', message });
    }
    for (const palette of [0, 1.5, -3, 5000, [], [0x1000000], ['red'], true]) {
      await assert.rejects(convert(probe, { palette }), { code: 'bad-option', message: /palette must be/ });
    }
  });
});

describe('the command', () => {
  const ply = () =>
    encodeMesh({ ...boxes([0, 0, 0, 4, 2, 3]), materials: { list: [{ color: [0.8, 0.1, 0.1] }] } }, 'ply');

  test('lists the blocks of a schematic, shows them, and writes what the functions do', async () => {
    put({ 'in.ply': await ply(), 'table.json': '{ "mod:sky": "#0000ff" }' });
    const { stdout } = run('in.ply out.schem --voxel-size 1 --color');
    assert.match(stdout, /\n +24 minecraft:red_concrete\n$/);
    const volume = await voxelize(at('in.ply'), { voxelSize: 1, solid: true, color: true });
    assert.deepEqual(new Uint8Array(fs.readFileSync(at('out.schem'))), await encodeVolume(volume, 'schem'));

    const { blocks } = resultOf(
      'in.ply out.litematic --voxel-size 1 --surface shell --block-table table.json --preview out.png',
    );
    assert.deepEqual(blocks, { 'mod:sky': 24 });
    const { data, width } = decode(fs.readFileSync(at('out.png')));
    const [red, , blue] = data.subarray(4 * (width / 2) * (width + 1));
    assert.ok(blue > 2 * red, `${red} and ${blue}`);
    assertFailed(run('in.ply out.vox --block-table table.json'), 2, /--block-table is for/);
  });

  test('warns of a model that is taller than the world, and not of its grid', () => {
    put({ 'tall.obj': boxObj([0, 0, 0, 1, 385, 1]), 'fits.obj': boxObj([0, 0, 0, 1, 384, 1]) });
    assert.match(resultOf('tall.obj out.schem --voxel-size 1').warnings[0].message, /385 blocks tall/);
    assert.deepEqual(resultOf('fits.obj out.schem --voxel-size 1 --padding 2').warnings, []);
  });
});
