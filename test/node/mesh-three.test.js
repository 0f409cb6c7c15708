// three.js as a source of meshes, and as the judge of how a glTF is posed.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as THREE from 'three';
import { Line2 } from 'three/addons/lines/Line2.js';
import { LineGeometry } from 'three/addons/lines/LineGeometry.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { loadMesh, voxelize } from 'voxel-view';
import { posedGltf } from '../support/posed-gltf.js';
import { measure } from '../support/measure.js';
import { seeded } from '../support/random.js';
import { assertNear, load, refuses } from '../support/reading.js';

/** x y z of each vertex, where three.js's own code puts it. */
function worldVertices(scene) {
  const positions = [];
  scene.updateMatrixWorld(true);
  scene.traverse((object) => {
    for (let i = 0; object.isMesh && i < object.geometry.attributes.position.count; i++) {
      positions.push(...object.getVertexPosition(i, new THREE.Vector3()).applyMatrix4(object.matrixWorld));
    }
  });
  return positions;
}

for (const traits of [['skin'], ['morph'], ['skin', 'morph'], ['skin', 'morph', 'quantized']]) {
  test(`a glTF with ${traits.join(', ')} stands as in three.js (seeds 0 to 4)`, async () => {
    for (let seed = 0; seed < 5; seed++) {
      const glb = posedGltf(seeded(seed), traits).glb();
      const { scene } = await new GLTFLoader().parseAsync(glb.buffer, '');
      const expected = worldVertices(scene);
      assertNear([...(await load('a.glb', glb)).positions], expected, 1e-4);
      assertNear([...(await loadMesh(scene)).positions], expected, 1e-9);
    }
  });
}

test('a skin that mirrors leaves the solid wound outward', async () => {
  const writer = posedGltf(seeded(0), ['skin']);
  for (const joint of writer.json.skins[0].joints) writer.json.nodes[joint] = {};
  writer.json.nodes[1] = { scale: [-1, 1, 1], children: [2, 3] };
  delete writer.json.skins[0].inverseBindMatrices;
  writer.json.nodes[0] = { children: [1, 4] };
  assertNear([measure(await load('a.glb', writer.glb())).volume], [6]);
});

const unitCube = new THREE.BoxGeometry(1, 1, 1).translate(0.5, 0.5, 0.5);
const painted = (color, more) => new THREE.MeshBasicMaterial({ color, ...more });

test('an Object3D brings its world transforms, instances and colours, and leaves out what is not drawn', async () => {
  const row = new THREE.InstancedMesh(unitCube, painted(0xffff00), 3);
  for (const i of [0, 1, 2]) row.setMatrixAt(i, new THREE.Matrix4().makeTranslation(2 * i, 2, 0));
  row.setColorAt(1, new THREE.Color(0x00ffff));
  row.count = 2;
  const mirrored = Object.assign(new THREE.Mesh(unitCube, painted(0x336699)), { name: 'mirrored' });
  mirrored.scale.x = -2;
  const hidden = Object.assign(new THREE.Group(), { visible: false }).add(new THREE.Mesh(unitCube));
  const group = new THREE.Group().add(row, mirrored, hidden, new THREE.Points(unitCube), new THREE.Mesh());
  new THREE.Scene().add(group).position.set(10, 0, 0);

  const mesh = await loadMesh(group, { color: true });
  assert.deepEqual(mesh.parts, [
    { name: 'mesh 0', triangles: 24 },
    { name: 'mirrored', triangles: 12 },
  ]);
  const { box, volume } = measure(mesh);
  assert.deepEqual([box, volume], [[8, 0, 0, 13, 3, 1], 4]);
  const { colors } = await voxelize(group, { voxelSize: 1, color: true });
  assert.deepEqual([...colors.rgb], [0x336699, 0x336699, 0xffff00, 0x00ff00]);
  assert.equal((await loadMesh(group)).materials, undefined);
  await refuses(loadMesh(new THREE.Scene()), 'bad-mesh', /no triangles/);
});

test("each group of a geometry takes its own material, with the texture's matrix and alphaTest", async () => {
  const map = new THREE.DataTexture(Uint8Array.of(0, 0, 0, 0, 200, 40, 20, 255), 2, 1);
  map.offset.x = 0.25;
  const geometry = new THREE.PlaneGeometry(4, 2, 1, 2).translate(2, 1, 0.5);
  geometry.addGroup(0, 6, 0);
  geometry.addGroup(6, 6, 1);
  const card = new THREE.Mesh(geometry, [painted(0x0000ff), painted(0xffffff, { map, alphaTest: 0.5 })]);
  const { colors } = await voxelize(card, { voxelSize: 1, color: true, surface: 'thin', bounds: [0, 0, 0, 4, 2, 1] });
  assert.deepEqual([...colors.index], [1, 2, 3, 4, 5, 6, 7]);
  assert.deepEqual([...colors.rgb], [...Array(3).fill(0xc82814), ...Array(4).fill(0x0000ff)]);
});

const boxOfScene = async (...objects) => measure(await loadMesh(new THREE.Scene().add(...objects))).box;

test('a thick line, and what has the scale 0, are not there', async () => {
  const line = new Line2(new LineGeometry().setPositions([0, 0, 0, 9, 9, 9]));
  const gone = new THREE.Group().add(new THREE.Mesh(unitCube));
  gone.position.set(1e6, 0, 0);
  gone.scale.setScalar(0);
  const pool = new THREE.InstancedMesh(unitCube, painted(0), 2);
  pool.setMatrixAt(0, new THREE.Matrix4().makeScale(0, 0, 0).setPosition(0, -1e6, 0));
  assert.deepEqual(await boxOfScene(line, gone, pool), [0, 0, 0, 1, 1, 1]);
});

test('an LOD is its finest level, whichever a camera chose', async () => {
  const lod = new THREE.LOD()
    .addLevel(new THREE.Mesh(new THREE.BoxGeometry(9, 9, 9)), 10)
    .addLevel(new THREE.Mesh(unitCube));
  assert.deepEqual(await boxOfScene(lod), [0, 0, 0, 1, 1, 1]);
  const camera = new THREE.PerspectiveCamera().translateZ(50);
  camera.updateMatrixWorld();
  lod.update(camera);
  assert.deepEqual(await boxOfScene(lod), [0, 0, 0, 1, 1, 1]);
});

test('each instance has the pose of setMorphAt', async () => {
  const geometry = unitCube.clone();
  geometry.morphAttributes.position = [unitCube.clone().scale(1, 5, 1).attributes.position];
  const row = new THREE.InstancedMesh(geometry, painted(0), 2);
  row.setMatrixAt(1, new THREE.Matrix4().makeTranslation(2, 0, 0));
  for (const i of [0, 1]) row.setMorphAt(i, { morphTargetInfluences: [i / 2] });
  const { box, volume } = measure(await loadMesh(row));
  assert.deepEqual([box, volume], [[0, 0, 0, 3, 3, 1], 4]);
});

test("spare vertices at a buffer's end are not drawn", async () => {
  const corners = unitCube.toNonIndexed().attributes.position.array;
  for (const spare of [[7, 7, 7], Array(9).fill(NaN)]) {
    const geometry = new THREE.BufferGeometry();
    geometry.setAttribute('position', new THREE.Float32BufferAttribute([...corners, ...spare], 3));
    assert.equal(measure(await loadMesh(geometry)).volume, 1);
    assert.equal(measure(await loadMesh(new THREE.Mesh(geometry))).volume, 1);
  }
});
