// CAD models have whole-number corners, so their faces lie on each other, and cuts pass right through their corners.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { countPieces, voxelize, voxelizeField } from 'voxel-view';
import { BoxScene, eachVoxel } from '../support/field-reference.js';
import { seeded } from '../support/random.js';

const boxOf = (...corners) => ({ low: corners.slice(0, 3), high: corners.slice(3) });

/** The largest error of every `stride`th distance, in voxels. */
function worstError(field, scene, stride) {
  let worst = 0;
  const visit = (value, centre) => {
    const expected = Math.max(-field.band, Math.min(field.band, scene.signedDistance(centre)));
    worst = Math.max(worst, Math.abs(value - expected) / field.voxelSize[0]);
  };
  eachVoxel(field, visit, stride);
  return worst;
}

test('a box that is turned about z has exact distances', async () => {
  for (let seed = 1; seed <= 40; seed++) {
    const random = seeded(seed);
    const whole = (from) => from + Math.floor(random() * 3);
    const scene = new BoxScene([boxOf(...[0, 0, 0, 3, 3, 3].map(whole))], random, { onlyAboutZ: true });
    const field = await voxelizeField(scene.mesh, { field: 'distance', band: 3, size: 30, padding: seed % 3 });
    assert.ok(worstError(field, scene, 13) < 0.01, `seed ${seed}`);
  }
});

test('the wall between two boxes leaves no mark where a cut passes through a corner', async () => {
  const scene = new BoxScene([boxOf(0, 1, 2, 3, 7, 8), boxOf(3, 2, 1, 6, 7, 8)]);
  const field = await voxelizeField(scene.mesh, { field: 'distance', band: 8, size: 48 });
  assert.ok(worstError(field, scene, 31) < 0.2);
});

const FLUSH = {
  'a tilted joint': [boxOf(0, 0, 0, 8, 3, 7), boxOf(2, 3, 1, 7, 6, 6)],
  'a tilted cut that is flush with the sides': [
    boxOf(0, 0, 0, 4, 3, 5),
    { ...boxOf(0, 0, 2, 4, 3, 6), subtract: true },
  ],
};

for (const [name, boxes] of Object.entries(FLUSH)) {
  test(`${name} leaves no stray voxel, and no surface`, async () => {
    for (let seed = 1; seed <= 12; seed++) {
      const scene = new BoxScene(boxes, seeded(seed));
      const options = { size: 56, keepThin: false };
      const field = await voxelizeField(scene.mesh, { ...options, field: 'distance', band: 4 });
      assert.ok(worstError(field, scene, 61) < 0.02, `seed ${seed}`);
      const volume = await voxelize(scene.mesh, options);
      assert.deepEqual(field.toVolume().data, volume.data);
      assert.deepEqual(await countPieces(volume), { pieces: 1, cavities: 0 }, `seed ${seed}`);
    }
  });
}
