import assert from 'node:assert/strict';
import { test } from 'node:test';
import { offset, toMesh, voxelize } from 'voxel-view';
import { withHelp } from '../support/helpers.js';
import { boxes } from '../support/surfaces.js';

/** Slanted, so that every piece of the work has some surface. */
const transform = [1, 0.2, 0.1, 0, 0.3, 1, 0.2, 0, 0.1, 0.3, 1, 0, 0, 0, 0, 1];
const slanted = (size) => voxelize(boxes([0, 0, 0, 1, 1, 1]), { size, transform, threads: 1 });
const isSame = (a, b) => Buffer.from(a.buffer).equals(Buffer.from(b.buffer));

test('three threads give the offset of one', async () => {
  const volume = await slanted(200);
  const [alone, shared] = [
    await offset(volume, -0.1, { threads: 1 }),
    await withHelp('withinDistance', () => offset(volume, -0.1, { threads: 3 })),
  ];
  assert.ok(alone.count > 0 && isSame(alone.data, shared.data));
});

for (const [style, kernel] of Object.entries({ blocks: 'rectangles', smooth: 'simplify' })) {
  test(`three threads give the ${style} mesh of one`, async () => {
    const volume = await slanted(style === 'blocks' ? 260 : 180);
    const [alone, shared] = [
      await toMesh(volume, { style, threads: 1 }),
      await withHelp(kernel, () => toMesh(volume, { style, threads: 3 })),
    ];
    assert.ok(isSame(alone.positions, shared.positions) && isSame(alone.indices, shared.indices));
  });
}
