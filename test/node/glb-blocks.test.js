import assert from 'node:assert/strict';
import { test } from 'node:test';
import { NodeIO } from '@gltf-transform/core';
import { KHRMeshQuantization } from '@gltf-transform/extensions';
import { decode } from 'fast-png';
import { validateBytes } from 'gltf-validator';
import { Matrix4, Triangle, Vector2, Vector3 } from 'three';
import { encodeMesh, loadMesh, toMesh, Volume } from 'voxel-view';
import { measure } from '../support/measure.js';
import { boxes } from '../support/surfaces.js';
import { fieldsOf, lopsided } from '../support/volumes.js';

const open = async (bytes) =>
  (await new NodeIO().registerExtensions([KHRMeshQuantization]).readBinary(bytes)).getRoot();
const primitiveOf = (node) => node.getMesh().listPrimitives()[0];
const isValid = async (bytes) => assert.deepEqual((await validateBytes(bytes)).issues.messages, []);

// Plain at the bottom, and no two neighbours alike above.
const colorOf = (x, y, z) => (y < 2 ? 0 : (x * 0x330001 + y * 0x002f00 + z * 0x000031) & 0xffffff);
const isSet = (x, y, z) => y < 5 || lopsided(x, y, z);
const volumeOn = (grid, dims = [7, 9, 6]) => new Volume(fieldsOf(dims, isSet, { colorOf, ...grid }));

/** Each triangle in the world, with the texture's colour at any point of its plane. */
function* trianglesOf(root) {
  const { width, height, data } = decode(root.listTextures()[0].getImage());
  for (const node of root.listNodes()) {
    const primitive = primitiveOf(node);
    const matrix = new Matrix4().fromArray(node.getWorldMatrix());
    const indices = primitive.getIndices().getArray();
    for (let at = 0; at < indices.length; at += 3) {
      const read = (name) => [0, 1, 2].map((i) => primitive.getAttribute(name).getElement(indices[at + i], []));
      const corners = read('POSITION').map((point) => new Vector3(...point).applyMatrix4(matrix));
      const uvs = read('TEXCOORD_0').map((uv) => new Vector2(...uv));
      const colorAt = (point) => {
        const { x, y } = Triangle.getInterpolation(point, ...corners, ...uvs, new Vector2());
        return Buffer.from(data).readUIntBE(3 * (Math.floor(y * height) * width + Math.floor(x * width)), 3);
      };
      yield { triangle: new Triangle(...corners), colorAt };
    }
  }
}

for (const [name, grid, Positions, dims] of [
  ['an upright grid', { origin: [-3, 2, 0.5], voxelSize: [0.5, 0.25, 2] }, Uint8Array],
  ['a long grid', {}, Uint16Array, [256, 3, 1]],
  ['a turned grid', { affine: [0.6, 0.8, 0, 0, -0.8, 0.6, 0, 0, 0, 0, 2, 0, 1, 2, 3, 1] }, Uint8Array],
  ['a mirrored grid', { affine: [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1] }, Float32Array],
  ['a sheared grid', { affine: [1, 0, 0, 0, 0.5, 1, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1] }, Float32Array],
  ['a grid of micrometres', { origin: [3e-6, 0, 0], voxelSize: [1e-6, 1e-6, 1e-6] }, Float32Array],
  ['a grid far from the origin', { origin: [4e9, 0, 0] }, Uint8Array],
]) {
  test(`each face of blocks on ${name} has its voxel's colour, also just over a triangle's edge`, async () => {
    const volume = volumeOn(grid, dims);
    const bytes = await encodeMesh(await toMesh(volume), 'glb');
    await isValid(bytes);
    const root = await open(bytes);
    const primitive = primitiveOf(root.listNodes()[0]);
    assert.ok(primitive.getAttribute('POSITION').getArray() instanceof Positions);
    assert.ok(primitive.getIndices().getArray() instanceof Uint16Array);

    const toVoxels = new Matrix4().fromArray(volume.affine).invert();
    const edge = Math.min(...volume.voxelSize);
    const handedness = Math.sign(toVoxels.determinant());
    let signedVolume = 0;
    for (const { triangle, colorAt } of trianglesOf(root)) {
      const [a, b, c] = [triangle.a, triangle.b, triangle.c].map((point) => point.clone().applyMatrix4(toVoxels));
      const inward = new Triangle(a, b, c).getNormal(new Vector3()).multiplyScalar(-0.5 * handedness);
      const middle = triangle.getMidpoint(new Vector3());
      const voxelUnder = (point) => point.clone().applyMatrix4(toVoxels).add(inward).round();
      for (const corner of [triangle.a, triangle.b, triangle.c]) {
        const step = middle
          .clone()
          .sub(corner)
          .setLength(0.1 * edge);
        const [inside, outside] = [corner.clone().add(step), corner.clone().sub(step)];
        assert.equal(colorAt(inside), volume.getColor(...voxelUnder(inside)));
        assert.equal(colorAt(outside), colorAt(inside));
      }
      signedVolume += (handedness * a.dot(b.cross(c))) / 6;
    }
    assert.ok(Math.abs(signedVolume - volume.count) < 0.01, `${signedVolume} for ${volume.count} voxels`);
  });
}

test('a box with a colour for each voxel is twelve triangles', async () => {
  const box = new Volume(fieldsOf([9, 8, 7], () => true, { colorOf: (x, y, z) => x + 256 * y + 65536 * z }));
  const read = await loadMesh(await encodeMesh(await toMesh(box), 'glb'));
  assert.equal(read.indices.length, 36);
  assert.deepEqual(measure(read).box, [0, 0, 0, 9, 8, 7]);
});

test('blocks that were moved, shaded or cut since are written as they are', async () => {
  const blocks = await toMesh(volumeOn({}));
  for (const edited of [
    { ...blocks, positions: blocks.positions.map((value) => 1.3 * value) },
    { ...blocks, colors: blocks.colors.map((channel, i) => (i < 3 ? 1 : channel)) },
    { ...blocks, indices: blocks.indices.slice(0, -3) },
  ]) {
    const read = await loadMesh(await encodeMesh(edited, 'glb'), { color: true });
    const byCorner = ({ indices }, values) => Array.from(indices, (n) => values[3 * n].toFixed(3));
    assert.deepEqual(byCorner(read, read.positions), byCorner(edited, edited.positions));
    assert.deepEqual(byCorner(read, read.colors), byCorner(edited, edited.colors));
  }
});

test('parts become nodes, with their names and colours', async () => {
  const parts = [
    { name: 'liver "<1>"', triangles: 12 },
    { name: 'nothing', triangles: 0 },
    { name: 'spleen', triangles: 12 },
  ];
  const list = [{ color: [1, 0, 0] }, { color: [0, 0, 1] }];
  const ofTriangle = Int32Array.from({ length: 24 }, (_, i) => +(i >= 12));
  const mesh = { ...boxes([0, 0, 0, 1, 1, 1], [1, 0, 0, 3, 1, 1]), parts, materials: { list, ofTriangle } };
  const bytes = await encodeMesh(mesh, 'glb');
  await isValid(bytes);
  const found = (await open(bytes)).listNodes().map((node) => {
    const primitive = primitiveOf(node);
    return [
      node.getName(),
      primitive.getMaterial().getBaseColorFactor(),
      primitive.getAttribute('POSITION').getCount(),
    ];
  });
  assert.deepEqual(found, [
    ['liver "<1>"', [1, 0, 0, 1], 8],
    ['spleen', [0, 0, 1, 1], 8],
  ]);
});
