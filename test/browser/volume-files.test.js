import { expect } from 'chai';
import { cone, convert, encodeVolume, Field, loadField, loadVolume, Volume, voxelize } from '/dist/voxel-view.js';
import { seeded } from '../support/random.js';
import { FIELD_FORMATS, fieldsOf, FORMATS, listOf, lopsided, numbersOf, PLACED, TURNED } from '../support/volumes.js';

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

  it('writes a list of fields and a sparse file, and makes distances of a mask on another grid', async () => {
    const { fields } = await convert(cone(), { size: 16, field: ['label', 'distance'], band: 2, labels: [7] });
    const distances = await loadField(await encodeVolume(fields, 'vti'), { array: 'distance' });
    expect([fields[0].labels[0].value, distances.data]).to.deep.equal([7, fields[1].data]);
    const sparse = await loadField(await encodeVolume(distances, 'npz', { sparse: true }));
    expect(sparse.data).to.deep.equal(distances.data);
    const { volume } = await convert(await encodeVolume(fields[0], 'mha'), { like: sparse, field: 'distance' });
    expect(listOf(volume)).to.equal(listOf(fields[0].toVolume()));
  });

  for (const format of FIELD_FORMATS) {
    it(`writes and reads a field in ${format}, compressed where it can be`, async () => {
      const field = new Field(numbersOf('distance', [19, 23, 18], TURNED));
      const loaded = await loadField(await encodeVolume(field, format, { compress: format !== 'npy' }));
      expect(loaded).to.be.instanceOf(Field);
      expect(loaded.data).to.deep.equal(field.data);
      expect(loaded.space).to.equal(format === 'npy' ? 'lps' : 'ras');
    });
  }

  it('writes OpenVDB and PNG slices', async () => {
    const volume = new Volume(fieldsOf([13, 7, 3], lopsided));
    const textOf = async (format) => new TextDecoder().decode(await encodeVolume(volume, format));
    expect(await textOf('vdb')).to.match(/^ BDV[^]*fog volume/);
    expect((await textOf('png')).match(/IHDR/g)).to.have.length(3);
  });

  it('takes the grid of a file, by its URL or as a Blob, and of a volume', async () => {
    const url = '/test/golden/turned-label.nifti';
    for (const like of [url, await (await fetch(url)).blob(), await loadVolume(url)]) {
      const { dims, affine } = await voxelize(cone(), { like });
      expect([dims, affine]).to.deep.equal([[3, 2, 32], TURNED.affine]);
    }
  });

  it('reads a .nhdr with its data', async () => {
    const header = 'NRRD0004\ntype: uint8\ndimension: 3\nsizes: 2 1 1\nencoding: raw\ndata file: a.raw\n';
    expect(listOf(await loadVolume([new File(['\0\x01'], 'a.raw'), new File([header], 'a.nhdr')]))).to.equal('1,0,0');
  });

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
