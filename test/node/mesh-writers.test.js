import assert from 'node:assert/strict';
import { test } from 'node:test';
import { strFromU8, unzipSync } from 'fflate';
import { validateBytes } from 'gltf-validator';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { PLYLoader } from 'three/addons/loaders/PLYLoader.js';
import { STLLoader } from 'three/addons/loaders/STLLoader.js';
import { encodeMesh, loadMesh, toMesh, Volume } from 'voxel-view';
import { measure } from '../support/measure.js';
import { seeded } from '../support/random.js';
import { boxes } from '../support/surfaces.js';
import { fieldsOf, lopsided } from '../support/volumes.js';

const FORMATS = ['stl', 'obj', 'ply', 'glb', '3mf'];
const BOX = boxes([1, 2, 3, 2, 4, 7]);

const colorOf = (x, y, z) => (x * 0x330001 + y * 0x002f00 + z * 0x000031) & 0xffffff;
const blocks = await toMesh(new Volume(fieldsOf([5, 4, 3], lopsided, { colorOf })));
const reload = async (mesh, format) => loadMesh(await encodeMesh(mesh, format), { color: true });
const modelOf = async (mesh) => strFromU8(unzipSync(await encodeMesh(mesh, '3mf'))['3D/3dmodel.model']);
const rounded = (numbers) => numbers.map((n) => +n.toPrecision(6) + 0);

/** A list of triples, such as positions, for each corner of each triangle. */
const byCorner = ({ indices }, values) => Array.from(indices).flatMap((n) => [...values.subarray(3 * n, 3 * n + 3)]);
const bytesOf = (mesh) => byCorner(mesh, mesh.colors).map((channel) => Math.round(255 * channel));

for (const format of FORMATS) {
  test(`${format} keeps each float32 coordinate, and the order of corners`, async () => {
    const random = seeded(1);
    const positions = Float32Array.from({ length: 900 }, () => (random() - 0.5) * 10 ** Math.floor(24 * random() - 12));
    const read = await reload({ positions }, format);
    assert.deepEqual(Float32Array.from(byCorner(read, read.positions)), positions);
  });
}

for (const format of ['obj', 'ply', 'glb', '3mf']) {
  test(`${format} keeps the colours of vertices and of materials`, async () => {
    // A GLB has the colours of blocks in a texture.
    const tinted = { ...blocks, blockGrid: undefined };
    assert.deepEqual(bytesOf(await reload(tinted, format)), bytesOf(blocks));
    const painted = await reload({ ...BOX, materials: { list: [{ color: [1, 0.2, 0] }] } }, format);
    assert.deepEqual(bytesOf(painted), Array(36).fill([255, 51, 0]).flat());
  });

  test(`${format} keeps a small mesh that lies far from the origin`, async () => {
    const positions = Float64Array.from(BOX.positions, (value) => 1e9 + value / 8);
    assert.deepEqual(measure(await reload({ ...BOX, positions }, format)).box, measure({ ...BOX, positions }).box);
  });
}

test('a model has its size and stands upright in each format that has a unit and an up axis', async () => {
  const [print, scene] = [
    { up: 'z', unit: 'inch' },
    { up: 'y', unit: 'meter' },
  ];
  for (const [given, format, box, unit] of [
    [print, 'stl', [25.4, 50.8, 76.2, 50.8, 101.6, 177.8]],
    [print, '3mf', [1, 2, 3, 2, 4, 7], 'inch'],
    [print, 'glb', [0.0254, 0.0762, -0.1016, 0.0508, 0.1778, -0.0508]],
    [scene, 'stl', [1000, -7000, 2000, 2000, -3000, 4000]],
    [scene, '3mf', [1, -7, 2, 2, -3, 4], 'meter'],
    [scene, 'glb', [1, 2, 3, 2, 4, 7]],
    [{ up: 'z' }, '3mf', [1, 2, 3, 2, 4, 7], 'millimeter'],
    [{ up: 'y' }, 'stl', [1, 2, 3, 2, 4, 7]],
    [print, 'obj', [1, 2, 3, 2, 4, 7]],
    [print, 'ply', [1, 2, 3, 2, 4, 7]],
  ]) {
    const read = await reload({ ...BOX, ...given }, format);
    assert.deepEqual(rounded(measure(read).box), box, `${JSON.stringify(given)} as ${format}`);
    assert.ok(measure(read).volume > 0);
    if (unit) assert.equal(read.unit, unit);
  }
});

test('a mesh in RAS says so where 3D Slicer looks', async () => {
  for (const format of ['stl', 'obj', 'ply'])
    assert.equal((await reload({ ...BOX, space: 'ras' }, format)).space, 'ras');
});

test('the Khronos validator has nothing to say about a GLB', async () => {
  for (const mesh of [blocks, { ...BOX, up: 'z', unit: 'millimeter' }]) {
    assert.deepEqual((await validateBytes(await encodeMesh(mesh, 'glb'))).issues.messages, []);
  }
});

test('three.js reads the STL, OBJ and PLY', async () => {
  const plain = { ...blocks, blockGrid: undefined };
  const [stl, obj, ply] = await Promise.all(['stl', 'obj', 'ply'].map((format) => encodeMesh(plain, format)));
  const geometries = [
    new STLLoader().parse(stl.buffer),
    new OBJLoader().parse(strFromU8(obj)).children[0].geometry,
    new PLYLoader().parse(ply.buffer).toNonIndexed(),
  ];
  for (const { attributes } of geometries)
    assert.deepEqual([...attributes.position.array], byCorner(blocks, blocks.positions));
  const stored = [...geometries[0].attributes.normal.array];
  geometries[0].computeVertexNormals();
  assert.deepEqual(rounded(stored), rounded([...geometries[0].attributes.normal.array]));
});

test('3MF joins loose triangles and drops collapsed ones, but leaves shells that touch apart', async () => {
  const count = (xml, tag) => xml.split(`<${tag} `).length - 1;
  const loose = await modelOf({ positions: [...byCorner(BOX, BOX.positions), 1, 2, 3, 1, 2, 3, 2, 4, 7] });
  assert.deepEqual([count(loose, 'vertex'), count(loose, 'triangle')], [8, 12]);
  assert.equal(count(await modelOf(boxes([0, 0, 0, 1, 1, 1], [1, 1, 0, 2, 2, 1])), 'vertex'), 16);
});

test('a wrong format or mesh is refused', async () => {
  await assert.rejects(encodeMesh(BOX, 'gltf'), { code: 'bad-option', message: /glb/ });
  await assert.rejects(encodeMesh({ ...BOX, indices: [0, 1, 8] }, 'stl'), { code: 'bad-mesh' });
});

test('a large GLB that can be aborted is packed on another thread, to the same bytes', async () => {
  const mesh = { positions: Float32Array.from({ length: 9 * 200_000 }, (_, i) => i % 1000) };
  const abortable = await encodeMesh(mesh, 'glb', { signal: new AbortController().signal });
  assert.ok(Buffer.from(abortable).equals(await encodeMesh(mesh, 'glb')));
});

test('a mesh with a part to subtract is refused, since the part would become solid', async () => {
  const parts = [
    { name: 'block', triangles: 12 },
    { name: 'drill', triangles: 12, subtract: true },
  ];
  const mesh = { ...boxes([0, 0, 0, 4, 4, 4], [1, 1, -1, 2, 2, 5]), parts };
  await assert.rejects(encodeMesh(mesh, 'stl'), { code: 'bad-mesh', message: /parts to subtract.*toMesh/ });
});
