import { expect } from 'chai';
import { encodeVolume, loadVolume, Volume } from '/dist/voxel-view.js';
import { seeded } from '../support/random.js';
import { fieldsOf, FORMATS, listOf, lopsided, PLACED } from '../support/volumes.js';

describe('volume files in a browser', () => {
  for (const format of FORMATS) {
    it(`writes and reads ${format}, and reads the file of the first release`, async () => {
      const volume = new Volume(fieldsOf([13, 7, 140], lopsided, PLACED));
      const loaded = await loadVolume(new Blob([await encodeVolume(volume, format)]));
      expect(listOf(loaded)).to.equal(listOf(volume));
      const golden = await loadVolume(`/test/golden/volume.${format}`);
      expect([golden.get(0, 0, 0), golden.get(0, 1, 0), golden.get(1, 0, 0)]).to.deep.equal([true, false, true]);
    });
  }

  it('writes noise to HDF5', async () => {
    const random = seeded(3);
    const volume = new Volume(fieldsOf([16, 16, 128], () => random() < 0.5));
    expect((await loadVolume(await encodeVolume(volume, 'hdf5'))).data).to.deep.equal(volume.data);
  });

  it('reduces many colours for .vox', async () => {
    const volume = new Volume(fieldsOf([64, 64, 1], () => true, { colorOf: (x, y) => (x << 18) | (y << 2), up: 'z' }));
    const loaded = await loadVolume(await encodeVolume(volume, 'vox'));
    expect(new Set(loaded.colors.rgb).size).to.be.within(200, 255);
    expect(loaded.getColor(63, 0, 0) >> 16).to.be.above(230);
  });

  it('reads a gzip NRRD, and names a cut-off one', async () => {
    const values = new Blob([Uint8Array.of(0, 1, 0, 1)]).stream().pipeThrough(new CompressionStream('gzip'));
    const header = 'NRRD0004\ntype: uint8\ndimension: 3\nsizes: 2 1 2\nencoding: gzip\n\n';
    const file = new Blob([header, await new Response(values).blob()]);
    expect(listOf(await loadVolume(file))).to.equal('1,0,0 1,0,1');
    expect(await loadVolume(file.slice(0, -12)).catch(({ code }) => code)).to.equal('bad-file');
  });
});
