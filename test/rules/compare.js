import { expect } from 'chai';
import { reference } from '../support/reference.js';
import { unitGrid } from './meshes.js';

export const RULES = [
  { fill: 'parity' },
  { fill: 'nonzero' },
  { fill: 'vote' },
  { surface: 'conservative' },
  { surface: 'thin' },
  { surface: 'depth' },
];

export const COMPOSED_RULES = [{}, { surface: 'shell' }, { solid: true, surface: 'thin' }];

/** Holds a volume to dense voxels, and names the first that differs. */
export function expectVoxels(volume, expected, label) {
  const [nx, ny] = volume.dims;
  const dense = volume.toDense();
  const i = dense.findIndex((value, at) => value !== expected[at]);
  const voxel = [i % nx, Math.floor(i / nx) % ny, Math.floor(i / (nx * ny))];
  expect(i, `${label}: voxel ${voxel} is ${dense[i]}`).to.equal(-1);
  expect(dense.length, label).to.equal(expected.length);
  expect(volume.count, `${label}: count`).to.equal(expected.reduce((sum, value) => sum + value, 0));
}

export function expectSameBits(volume, other, label) {
  expect(volume.dims, label).to.eql(other.dims);
  const word = volume.data.findIndex((value, i) => value !== other.data[i]);
  expect(word, `${label}: the first word that differs`).to.equal(-1);
  expect(volume.count, `${label}: count`).to.equal(other.count);
}

/** Holds `voxelize` to the slow reference on a grid of unit voxels. */
export async function expectReference(voxelize, mesh, dims, rules = RULES) {
  const expected = reference(mesh, { dims, origin: [0, 0, 0], voxelSize: [1, 1, 1] });
  for (const rule of rules) {
    const volume = await voxelize(mesh, { ...unitGrid(dims), ...rule });
    expectVoxels(volume, expected(rule), `${JSON.stringify(rule)} on ${dims.join(' × ')}`);
  }
}
