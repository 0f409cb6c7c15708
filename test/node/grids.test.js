// Where the grid lies for each set of options. The expected values follow from docs/rules.md.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { voxelize } from 'voxel-view';
import { box } from '../rules/meshes.js';
import { listOf } from '../support/volumes.js';

/** 8 × 4 × 2 units, with its middle at (14, 22, 31). */
const BRICK = box([10, 20, 30], [18, 24, 32]);
const BOUNDED = { ...BRICK, bounds: [0, 0, 0, 32, 32, 32] };
const QUARTER_TURN = [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 100, 1];

// prettier-ignore
const GRIDS = [
  // mesh, options, dims, origin, voxelSize, count
  [BRICK, {}, [128, 128, 128], [10, 18, 27], [1 / 16, 1 / 16, 1 / 16], 128 * 64 * 32],
  [BRICK, { size: 8 }, [8, 8, 8], [10, 18, 27], [1, 1, 1], 64],
  [BRICK, { size: 1 }, [1, 1, 1], [10, 18, 27], [8, 8, 8], 1],
  [BRICK, { size: [32, 8, 16] }, [32, 8, 16], [6, 20, 27], [0.5, 0.5, 0.5], 512],
  [BRICK, { size: 12, padding: 2 }, [12, 12, 12], [8, 16, 25], [1, 1, 1], 64],
  [BRICK, { size: 8, tight: true }, [8, 4, 2], [10, 20, 30], [1, 1, 1], 64],
  [BRICK, { size: 10, tight: true, padding: 1 }, [10, 6, 4], [9, 19, 29], [1, 1, 1], 64],
  [BRICK, { size: 2, tight: true }, [2, 1, 1], [10, 20, 29], [4, 4, 4], 2],
  [BRICK, { size: 4, bounds: [10, 20, 30, 26, 28, 32] }, [4, 4, 4], [10, 20, 30], [4, 2, 0.5], 16],
  [BRICK, { voxelSize: 0.5 }, [16, 8, 4], [10, 20, 30], [0.5, 0.5, 0.5], 512],
  [BRICK, { voxelSize: [4, 1, 0.5] }, [2, 4, 4], [10, 20, 30], [4, 1, 0.5], 32],
  [BRICK, { voxelSize: 3 }, [3, 2, 1], [10, 20, 30], [3, 3, 3], 3],
  [BRICK, { voxelSize: 2, padding: 3 }, [10, 8, 7], [4, 14, 24], [2, 2, 2], 8],
  [BRICK, { voxelSize: 2, bounds: [0, 0, 0, 19, 40, 40] }, [10, 20, 20], [0, 0, 0], [2, 2, 2], 8],
  [BRICK, { voxelSize: 1, transform: QUARTER_TURN }, [4, 8, 2], [-24, 10, 130], [1, 1, 1], 64],
  [BOUNDED, { size: 16 }, [16, 16, 16], [0, 0, 0], [2, 2, 2], 8],
  [BOUNDED, { size: 16, padding: 0, tight: false }, [16, 16, 16], [0, 0, 0], [2, 2, 2], 8],
  [BOUNDED, { size: 8, bounds: 'fit' }, [8, 8, 8], [10, 18, 27], [1, 1, 1], 64],
  [BOUNDED, { size: 8, tight: true }, [8, 4, 2], [10, 20, 30], [1, 1, 1], 64],
  [BOUNDED, { size: 10, padding: 1 }, [10, 10, 10], [9, 17, 26], [1, 1, 1], 64],
  [BOUNDED, { size: 8, transform: QUARTER_TURN }, [8, 8, 8], [-26, 10, 127], [1, 1, 1], 64],
];

for (const [mesh, options, ...expected] of GRIDS) {
  test(`the grid of ${JSON.stringify(options)}${mesh.bounds ? ' on a mesh with bounds' : ''}`, async () => {
    const { dims, origin, voxelSize, count } = await voxelize(mesh, options);
    assert.deepEqual([dims, origin, voxelSize, count], expected);
  });
}

test('an excess under 1/512 voxel adds no voxel, and one over it does', async () => {
  const lengthOf = async (excess) => (await voxelize(box([0, 0, 0], [4 + excess, 1, 1]), { voxelSize: 1 })).dims[0];
  assert.deepEqual([await lengthOf(1 / 600), await lengthOf(1 / 400)], [4, 5]);
});

test('a vertex that no triangle uses does not widen the fit', async () => {
  const indices = Array.from({ length: 36 }, (_, i) => i);
  const volume = await voxelize({ positions: [...BRICK.positions, 999, 999, 999], indices }, { size: 8 });
  assert.deepEqual(volume.origin, [10, 18, 27]);
});

test('a flat mesh gets one voxel across', async () => {
  const volume = await voxelize({ positions: [0, 0, 5, 4, 0, 5, 0, 4, 5] }, { size: 4, tight: true, surface: 'thin' });
  assert.deepEqual(
    [volume.dims, volume.origin],
    [
      [4, 4, 1],
      [0, 0, 4.5],
    ],
  );
});

for (const rule of [{}, { surface: 'conservative' }, { surface: 'thin' }, { surface: 'shell' }, { surface: 'depth' }]) {
  test(`padding only moves the voxels of ${JSON.stringify(rule)}`, async () => {
    const bare = await voxelize(BRICK, { size: 8, ...rule });
    const padded = await voxelize(BRICK, { size: 14, padding: 3, ...rule });
    assert.equal(listOf(padded), listOf([...bare].map((voxel) => voxel.map((index) => index + 3))));
  });
}
