import { expect } from 'chai';

/** Small meshes with known answers, one for each way in which voxelizers go wrong. */
export function caseTests({ it, voxelize }, cases) {
  for (const { name, mesh, options, expect: expected } of cases) {
    it(name, async () => {
      const result = await voxelize(mesh, options).catch((error) => error);
      expect(result.code, result.message).to.equal(expected.error);
      if (expected.error) return;
      expect(result.count).to.equal(expected.count);
      if (expected.dims) expect(result.dims).to.eql(expected.dims);
      if (expected.data) expect([...result.data]).to.eql(expected.data);
      if (expected.warnings) expect(result.warnings.map(({ code }) => code)).to.eql(expected.warnings);
      for (const voxel of expected.set ?? []) expect(result.get(...voxel), `${voxel}`).to.equal(true);
    });
  }
}
