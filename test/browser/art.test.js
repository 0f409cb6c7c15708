import { expect } from 'chai';
import { convert, encodeMesh, encodeVolume, voxelize } from '/dist/voxel-view.js';
import { boxMesh, next, shown, unmountAll } from '../support/element.js';

const box = boxMesh([0, 0, 0], [8, 4, 2]);
const mesh = () => ({ ...box, colors: Float32Array.from(box.positions, (value) => Math.min(1, value)) });
const distinct = ({ colors }) => [...new Set(colors.rgb)].sort((a, b) => a - b);
const unpacked = (file) => new Response(new Blob([file]).stream().pipeThrough(new DecompressionStream('gzip'))).text();

afterEach(unmountAll);

describe('voxel art in a browser', () => {
  it('takes a palette as a count, a list, a file and a URL', async () => {
    expect(distinct(await voxelize(mesh(), { size: 16, palette: 5 }))).to.have.length(5);
    const file = new File(['000000\nffffff\n'], 'two.hex');
    for (const palette of [[0, 0xffffff], Uint32Array.of(0, 0xffffff), file, [file], URL.createObjectURL(file)]) {
      expect(distinct(await voxelize(mesh(), { size: 16, palette, dither: true }))).to.eql([0, 0xffffff]);
    }
  });

  it('gives blocks a texture in a GLB', async () => {
    const blocks = await convert(mesh(), { size: 16, palette: 8, style: 'blocks' });
    expect(new TextDecoder().decode(await encodeMesh(blocks.mesh, 'glb'))).to.include('image/png');
  });

  it("is offered by the tag, with the tag's blocks", async () => {
    const element = await shown('size="16" solid palette="#000,#fff"', { mesh: mesh() });
    expect(distinct(element.volume)).to.eql([0, 0xffffff]);
    element.setAttribute('palette', 'minecraft');
    await next(element);
    expect(await unpacked(await element.toBlob('schem'))).to.include('minecraft:white_concrete');

    const blockTable = { 'mod:night': '#000010', 'mod:day': '#fffff0' };
    element.blockTable = blockTable;
    expect(distinct((await next(element)).volume)).to.eql([0x10, 0xfffff0]);
    const saved = await unpacked(await element.toBlob('litematic'));
    expect(saved).to.include('mod:night');
    expect(saved).to.equal(await unpacked(await encodeVolume(element.volume, 'litematic', { blockTable })));
  });
});
