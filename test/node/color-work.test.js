// The ways in which colour and reading save or share work change no result.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { encode as encodePng } from 'fast-png';
import { CylinderGeometry, Quaternion, SphereGeometry, Triangle, Vector3 } from 'three';
import { loadMesh, voxelize } from 'voxel-view';
import { withHelp } from '../support/helpers.js';
import { measure } from '../support/measure.js';
import { BOX, obj } from '../support/mesh-files.js';
import { seeded } from '../support/random.js';

/** Triangle n has the colour n. */
function numbered(geometry) {
  const positions = Float64Array.from(geometry.toNonIndexed().attributes.position.array);
  const ofTriangle = new Int32Array(positions.length / 9).map((_, i) => i);
  const list = Array.from(ofTriangle, (i) => ({ color: [0, (i >> 8) / 255, (i & 255) / 255] }));
  return { positions, materials: { list, ofTriangle } };
}

test('on a leaning rod of slivers or of few facets, each voxel has the colour of a closest triangle (seeds 0 to 3)', async () => {
  for (let seed = 0; seed < 4; seed++) {
    const [facets, size] = seed < 3 ? [80, 20] : [12, 48];
    const random = seeded(seed);
    const turn = new Quaternion(random(), random(), random(), random()).normalize();
    const mesh = numbered(new CylinderGeometry(0.4, 0.5, 3, facets).applyQuaternion(turn).translate(100 * seed, 0, 0));
    const corner = (i) => new Vector3().fromArray(mesh.positions, 3 * i);
    const triangles = mesh.materials.list.map(
      (_, i) => new Triangle(corner(3 * i), corner(3 * i + 1), corner(3 * i + 2)),
    );
    const volume = await voxelize(mesh, { size, surface: 'conservative', color: true });
    assert(volume.count > 200);
    for (const [i, voxel] of [...volume].entries()) {
      const centre = new Vector3(...volume.toWorld(...voxel));
      const distances = triangles.map((triangle) =>
        triangle.closestPointToPoint(centre, new Vector3()).distanceTo(centre),
      );
      assert(distances[volume.colors.rgb[i]] - Math.min(...distances) < 1e-9, `seed ${seed}, voxel ${voxel}`);
    }
  }
});

test('colours are the same on one thread and on three', async () => {
  const mesh = numbered(new SphereGeometry(1, 100, 100));
  const paint = async (threads) => (await voxelize(mesh, { size: 300, color: true, threads })).colors;
  assert.deepEqual(await withHelp('paint', () => paint(3)), await paint(1));
});

test('a large image and a long polygon, which another thread takes so that an abort can end it, read as ever', async () => {
  const { signal } = new AbortController();
  const data = new Uint8Array(1500 * 1500).map((_, i) => i % 251);
  const files = [
    new File([`mtllib a.mtl\nvt 0 0\n${obj(BOX)}`], 'a.obj'),
    new File(['newmtl a\nmap_Kd a.png\n'], 'a.mtl'),
    new File([encodePng({ width: 1500, height: 1500, channels: 1, data }, { zlib: { level: 0 } })], 'a.png'),
  ];
  const { texture } = (await loadMesh(files, { color: true, signal })).materials.list[0];
  assert(data.every((grey, i) => texture.data[4 * i] === grey));

  // A comb of 3000 teeth on a bar: each step of 2 along x adds an area of 3.
  const teeth = Array.from({ length: 6001 }, (_, x) => `v ${x} ${1 + (x % 2)} 0\n`).join('');
  const comb = `${teeth}v 6000 0 0\nv 0 0 0\nf ${Array.from({ length: 6003 }, (_, i) => i + 1).join(' ')}\n`;
  assert.equal(measure(await loadMesh(new File([comb], 'a.obj'), { signal })).area, 9000);
});
