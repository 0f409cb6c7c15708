import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Triangle, Vector3 } from 'three';
import { uvSphere, voxelize, voxelizeLayers } from 'voxel-view';
import { seeded } from '../support/random.js';

const channels = (rgb) => [rgb >> 16, (rgb >> 8) & 255, rgb & 255];
const hex = (rgb) => rgb?.toString(16).padStart(6, '0');

/** The vertex colour at the closest point, by three.js over every triangle. */
function reference({ positions, colors }, centre) {
  const point = new Vector3(...centre);
  let best = { distance: Infinity };
  for (let at = 0; at < positions.length; at += 9) {
    const corners = (values) => [0, 3, 6].map((k) => new Vector3().fromArray(values, at + k));
    const triangle = new Triangle(...corners(positions));
    const closest = triangle.closestPointToPoint(point, new Vector3());
    const distance = closest.distanceTo(point);
    if (distance >= best.distance - 1e-9) continue;
    best = { distance, color: triangle.getInterpolation(closest, ...corners(colors), new Vector3()) };
  }
  return best.color.multiplyScalar(255).toArray();
}

for (const [seed, options] of [
  { size: 12, surface: 'conservative' },
  { size: [20, 6, 9], bounds: [0, 0, 0, 8, 8, 8], surface: 'thin' },
  { size: [3, 4, 140], bounds: [2, 2, -1, 6, 6, 9], fill: 'parity' },
  { size: 10, solid: true, surface: 'depth' },
].entries()) {
  test(`random triangles take the colour of the closest point, seed ${seed}`, async () => {
    const random = seeded(seed);
    const positions = Array.from({ length: 30 * 9 }, () => random() * 8);
    const mesh = { positions, colors: Float32Array.from(positions, random) };
    const volume = await voxelize(mesh, { ...options, color: true });
    const painted = [...volume].filter((voxel) => volume.getColor(...voxel) !== undefined);
    assert.ok(painted.length > 200);
    assert.equal(painted.length, volume.colors.rgb.length);
    for (const voxel of painted) {
      const expected = reference(mesh, volume.toWorld(...voxel));
      const error = Math.max(...channels(volume.getColor(...voxel)).map((byte, k) => Math.abs(byte - expected[k])));
      assert.ok(error < 0.501, `voxel ${voxel} is off by ${error}`);
    }
  });
}

/** The colours of the four voxels along a strip in x, whose u runs from `from` to `to`. */
async function strip(fields, [from, to] = [0, 1], v = 0.5) {
  const mesh = {
    positions: [0, 0, 0.5, 4, 0, 0.5, 4, 1, 0.5, 0, 1, 0.5],
    indices: [0, 1, 2, 0, 2, 3],
    uvs: Float32Array.of(from, v, to, v, to, v, from, v),
    ...fields,
  };
  const volume = await voxelize(mesh, { size: [4, 1, 1], bounds: [0, 0, 0, 4, 1, 1], surface: 'thin', color: true });
  return [0, 1, 2, 3].map((x) => hex(volume.getColor(x, 0, 0))).join(' ');
}

const imageOf = (width, ...texels) => ({
  width,
  height: texels.length / width,
  data: Uint8Array.from(texels.flatMap((rgb) => [...channels(rgb), 255])),
});
const textured = (texture, more) => ({ materials: { list: [{ texture }], ...more } });
const RAMP = Float32Array.of(0, 0, 0, 1, 1, 1, 1, 1, 1, 0, 0, 0);

test('textures repeat, clamp and mirror, also below 0', async () => {
  const image = imageOf(2, 0xff0000, 0x0000ff);
  assert.equal(await strip(textured(image), [-1, 1]), 'ff0000 0000ff ff0000 0000ff');
  assert.equal(await strip(textured({ ...image, wrapU: 'clamp' }), [-0.5, 1.5]), 'ff0000 ff0000 0000ff 0000ff');
  assert.equal(await strip(textured({ ...image, wrapU: 'mirror' }), [-1, 1]), '0000ff ff0000 ff0000 0000ff');
});

test('the first row of a texture lies at v = 0, and v wraps by its own rule', async () => {
  const image = imageOf(1, 0xff0000, 0x00ff00);
  assert.match(await strip(textured(image), [0, 1], 0.25), /^ff0000/);
  assert.match(await strip(textured({ ...image, wrapU: 'clamp' }), [0, 1], 1.25), /^ff0000/);
  assert.match(await strip(textured({ ...image, wrapV: 'clamp' }), [0, 1], 1.25), /^00ff00/);
});

test('texels blend, unless the nearest is asked for', async () => {
  const image = { ...imageOf(2, 0x000000, 0xffffff), wrapU: 'clamp' };
  assert.equal(await strip(textured(image)), '000000 404040 bfbfbf ffffff');
  assert.equal(await strip(textured({ ...image, nearest: true })), '000000 000000 ffffff ffffff');
  // A quarter and three quarters of white's light.
  assert.equal(await strip(textured(image, { linear: true })), '000000 898989 e1e1e1 ffffff');
});

test('vertex colours blend as their values, or in linear light', async () => {
  assert.equal(await strip({ colors: RAMP }), '202020 606060 9f9f9f dfdfdf');
  assert.equal(await strip({ colors: RAMP, materials: { list: [], linear: true } }), '636363 a5a5a5 cfcfcf f0f0f0');
});

test('vertex colour, material colour and texture multiply', async () => {
  const colors = new Float32Array(12).fill(0.8);
  const list = [{ color: [1, 0.5, 0.25], texture: imageOf(1, 0x64c8c8) }];
  assert.match(await strip({ colors, materials: { list } }), /^505028/);
  assert.match(await strip({ colors, materials: { list }, uvs: undefined }), /^cc6633/);
});

test('a triangle with no material, in a mesh that has some, is white', async () => {
  const materials = { list: [{ color: [1, 0, 0] }], ofTriangle: Int32Array.of(0, -1) };
  assert.equal(await strip({ materials }), 'ffffff ffffff ff0000 ff0000');
});

test('ties go to the lowest triangle, wherever it lies and however its corners round', async () => {
  for (let seed = 0; seed < 40; seed++) {
    const random = seeded(seed);
    // A fan of triangles whose shared tip is their closest point to the voxel's centre, each from another corner.
    const tip = [0.3 + random() * 0.4, 0.3 + random() * 0.4, 0.9];
    const away = () => tip.map((v) => v + (v - 0.5) * 50 + random());
    const positions = Array.from({ length: 30 }, () => [away(), away()].toSpliced(random() * 3, 0, tip)).flat(2);
    const materials = { list: [{ color: [1, 0, 0] }], ofTriangle: new Int32Array(30).fill(-1, 1) };
    const options = { size: 1, bounds: [0, 0, 0, 1, 1, 1], surface: 'conservative', color: true };
    assert.equal((await voxelize({ positions, materials }, options)).getColor(0, 0, 0), 0xff0000, `seed ${seed}`);
  }
});

test('a triangle of no area paints as its segment or point', async () => {
  const positions = [0, 0.5, 0.5, 2, 0.5, 0.5, 2, 0.5, 0.5, ...[3.5, 0.5, 0.5, 3.5, 0.5, 0.5, 3.5, 0.5, 0.5]];
  const colors = Float32Array.of(0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0);
  const options = { size: [4, 1, 1], bounds: [0, 0, 0, 4, 1, 1], surface: 'conservative', color: true };
  const volume = await voxelize({ positions, colors }, options);
  assert.deepEqual([...volume.colors.rgb].map(hex), ['400000', 'bf0000', 'ff0000', '00ff00']);
});

const sphere = uvSphere();
const painted = { ...sphere, colors: Float32Array.from(sphere.positions, (v) => v / 2 + 0.5) };

test('just the shell of a solid has colour, whole or by layer', async () => {
  const size = [20, 20, 260];
  const solid = await voxelize(painted, { size, color: true });
  const shell = await voxelize(painted, { size, surface: 'shell', color: true });
  assert.equal(shell.colors.rgb.length, shell.count);
  assert.deepEqual(solid.colors, shell.colors);
  const rgb = [];
  for await (const layer of voxelizeLayers(painted, { size, color: true })) rgb.push(...layer.colors.rgb);
  assert.deepEqual(rgb, [...solid.colors.rgb]);
});

test('coordinates in the millions give the same colours', async () => {
  const far = { ...painted, positions: Float64Array.from(sphere.positions, (v) => v + 2 ** 22), bounds: undefined };
  const [here, there] = await Promise.all([painted, far].map((mesh) => voxelize(mesh, { size: 16, color: true })));
  assert.deepEqual(there.colors, here.colors);
});

test('a mesh with no colour gives none, and a warning', async () => {
  const unused = { list: [{ color: [1, 0, 0] }], ofTriangle: new Int32Array(sphere.indices.length / 3).fill(-1) };
  for (const materials of [undefined, { list: [{}] }, unused]) {
    const volume = await voxelize({ ...sphere, materials }, { size: 8, color: true });
    assert.equal(volume.colors, undefined);
    assert.deepEqual(
      volume.warnings.map(({ code }) => code),
      ['no-color'],
    );
  }
});
