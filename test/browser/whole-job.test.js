// The tag as the whole of a page: it reads a file once, operates on it, and gives files.
import { expect } from 'chai';
import { convert, encodeMesh, encodeVolume, Field, loadField, loadVolume, voxelize } from '/dist/voxel-view.js';
import {
  boxMesh,
  choose,
  control,
  drop,
  frames,
  mount,
  next,
  objFile,
  part,
  record,
  rejection,
  save,
  shown,
  unmountAll,
  until,
} from '../support/element.js';
import { pixelsOf, pixelsWhere } from '../support/pictures.js';
import { inWorker } from '../support/workers.js';

const box = () => boxMesh([0, 0, 0], [12, 10, 8]);
const SMALL = 'style="width: 60px; height: 60px"';
const bytesOf = async (blob) => new Uint8Array(await blob.arrayBuffer());

afterEach(unmountAll);

describe('attributes', () => {
  it('an operation implies `solid`', async () => {
    const element = await shown(`voxel-size="1" hollow="2" ${SMALL}`, { mesh: box() });
    expect(element.volume.count).to.equal(12 * 10 * 8 - 8 * 6 * 4);
    element.removeAttribute('hollow');
    element.largest = true;
    expect((await next(element)).volume.count).to.equal(12 * 10 * 8);
  });

  it('`parts`, or a list as `mesh`, gives several meshes one grid', async () => {
    const files = [objFile(boxMesh([0, 0, 0], [2, 1, 1]), 'a.obj'), objFile(boxMesh([3, 0, 0], [4, 1, 1]), 'b.obj')];
    const element = mount(
      `<voxel-view parts="${files.map(URL.createObjectURL).join(' ')}" field="label" voxel-size="1" ${SMALL}></voxel-view>`,
    );
    const [{ bounds, triangles }, { field }] = await Promise.all([next(element, 'load'), next(element)]);
    expect([bounds, triangles, [...field.data]]).to.eql([[0, 0, 0, 4, 1, 1], 24, [1, 1, 0, 2]]);
    element.mesh = files.reverse().map((file) => [file]);
    expect([...(await next(element)).field.data]).to.eql([2, 2, 0, 1]);
  });

  it('`mesh-style` and `normalize` are the options `style` and `normalize`', async () => {
    const element = Object.assign(mount(`<voxel-view size="8" mesh-style="smooth" normalize ${SMALL}></voxel-view>`), {
      mesh: box(),
    });
    const { volume, mesh } = await next(element);
    const expected = await convert(box(), { size: 8, style: 'smooth', normalize: true });
    expect([volume.origin, mesh.positions]).to.eql([expected.volume.origin, expected.mesh.positions]);
  });

  it('are those of every option that a page can use', () => {
    const later =
      'keep-thin invert piece-at drain subtract tolerance palette dither block-table only labels kind unit scale rotate';
    expect(customElements.get('voxel-view').observedAttributes).to.include.members(later.split(' '));
  });

  it('a list of fields shows the first, and gives one file of all', async () => {
    const element = mount(`<voxel-view field="thickness,distance" voxel-size="2" ${SMALL}></voxel-view>`);
    const { field, fields } = await next(Object.assign(element, { mesh: box() }));
    expect([field === fields[0], fields.map(({ kind }) => kind)]).to.eql([true, ['thickness', 'distance']]);
    expect((await loadField(await element.toBlob('npz'), { array: 'distance' })).data).to.eql(fields[1].data);
    expect((await loadField(await element.toBlob('nrrd'))).data).to.eql(field.data);
    expect(part(element, 'legend').textContent).to.include('thickness');
  });

  it('a message names options as attributes', async () => {
    const element = mount('<voxel-view shape="cone" size="8" voxel-size="1"></voxel-view>');
    await until(() => part(element, 'error')?.textContent.includes('voxel-size'));
  });
});

describe('a dropped file', () => {
  it('is read once, though attributes change while it is read and a run fails', async () => {
    await voxelize(box(), { size: 1 });
    await inWorker(() => {
      self.reads = 0;
      for (const name of ['arrayBuffer', 'stream']) {
        const read = Blob.prototype[name];
        Blob.prototype[name] = function () {
          self.reads += this.name === 'part.obj';
          return read.call(this);
        };
      }
    });
    const element = mount(`<voxel-view voxel-size="1" hollow="2" controls ${SMALL}></voxel-view>`);
    const [loads, heard] = [record(element, 'load'), record(element.parentNode, 'load')];
    drop(element, [objFile(box(), 'part.obj')]);
    await next(element, 'progress');
    element.voxelSize = 1e-6;
    await next(element, 'error');
    element.voxelSize = 2;
    expect((await next(element)).volume.dims).to.eql([6, 5, 4]);
    await next(Object.assign(element, { color: true }));
    await Promise.all([element.toBlob('stl'), element.measure()]);
    expect(await inWorker(() => self.reads)).to.equal(1);
    expect(loads).to.eql([{ name: 'part.obj', bounds: [0, 0, 0, 12, 10, 8], unit: undefined, triangles: 12 }]);
    expect(heard).to.eql([]);
  });

  it('can be chosen instead, where the page has named no model', async () => {
    const element = mount('<voxel-view size="4" controls></voxel-view>');
    await element.updateComplete;
    const { click } = HTMLInputElement.prototype;
    HTMLInputElement.prototype.click = function () {
      const transfer = new DataTransfer();
      transfer.items.add(objFile(box()));
      this.files = transfer.files;
      this.dispatchEvent(new Event('change'));
    };
    control(element, 'Choose a file').click();
    HTMLInputElement.prototype.click = click;
    await next(element);
    await until(() => control(element, 'Open a file'));
    element.shape = 'cone';
    await until(() => !control(element, 'Open a file'));
  });
});

describe('a hollow model', () => {
  it('is first shown cut open, and stays closed once the visitor has closed it', async () => {
    const element = await shown(`voxel-size="1" hollow="2" controls ${SMALL}`, { mesh: box() });
    expect(element.slice).to.equal('z 4');
    await element.updateComplete;
    Object.assign(control(element, 'Slice axis'), { value: '' }).dispatchEvent(new Event('change'));
    await next(Object.assign(element, { hollow: 3 }));
    expect(element.slice).to.equal(undefined);
    drop(element, [objFile(box())]);
    await next(element);
    expect(element.slice).to.equal('z 4');
  });

  it("keeps the page's own slice, and is whole without controls", async () => {
    const sliceWith = async (more) =>
      (await shown(`voxel-size="1" hollow="2" ${more} ${SMALL}`, { mesh: box() })).slice;
    expect([await sliceWith('controls slice="x 3"'), await sliceWith('')]).to.eql(['x 3', undefined]);
  });

  it('gives its measures to no model that replaces it meanwhile, whether that opens or not', async () => {
    const element = await shown(`voxel-size="1" hollow="2" ${SMALL}`, { mesh: box() });
    const measureWhile = (change) => element.measure({ onProgress: () => Object.assign(element, change) });
    expect((await measureWhile({ hollow: null })).volume).to.be.closeTo(12 * 10 * 8, 1);
    await next(Object.assign(element, { hollow: 2 }));
    const failure = await measureWhile({ mesh: new File(['Dear printer'], 'letter.stl') }).catch((error) => error);
    expect(failure.message).to.contain('letter.stl');
  });
});

describe('`load`', () => {
  it('comes before `volume`, for each new model alone, and its listener may still choose the grid', async () => {
    const element = mount(`<voxel-view ${SMALL}></voxel-view>`);
    const loads = record(element, 'load');
    element.addEventListener('load', ({ detail }) => (element.voxelSize = detail.bounds[3] / 3), { once: true });
    element.mesh = { ...box(), unit: 'inch' };
    expect((await next(element)).volume.voxelSize[0]).to.equal(4);
    element.mesh = element.volume;
    await next(element);
    expect(loads.map(({ unit, triangles }) => [unit, triangles])).to.eql([
      ['inch', 12],
      ['inch', 0],
    ]);
  });
});

describe('toBlob', () => {
  it('gives the files of the functions, for the attributes as they are now', async () => {
    const element = await shown(`size="4" ${SMALL}`, { mesh: objFile(box(), 'part.obj') });
    Object.assign(element, { size: null, voxelSize: 1, hollow: 2 });
    const options = { voxelSize: 1, hollow: 2 };
    const [stl, blocks, scan] = await Promise.all([
      element.toBlob('stl'),
      element.toBlob('ply', { style: 'blocks' }),
      element.toBlob('nifti', { compress: true }),
    ]);
    expect([stl, blocks, scan].map(({ name }) => name)).to.eql(['part.stl', 'part-blocks.ply', 'part.nii.gz']);
    for (const [file, format, style] of [
      [stl, 'stl', 'smooth'],
      [blocks, 'ply', 'blocks'],
    ]) {
      const { mesh } = await convert(objFile(box()), { ...options, style });
      expect(await bytesOf(file)).to.eql(await encodeMesh(mesh, format));
    }
    expect((await loadVolume(scan)).count).to.equal(element.volume.count);
  });

  it("gives a field's numbers, or its solid in a format without any", async () => {
    const element = Object.assign(
      mount(`<voxel-view field="distance" voxel-size="2" padding="1" loading="lazy" hidden></voxel-view>`),
      { mesh: box() },
    );
    expect((await loadField(await element.toBlob('nrrd'))).kind).to.equal('distance');
    expect((await loadVolume(await element.toBlob('vox'))).count).to.equal(6 * 5 * 4);
  });

  it('comes although the model is replaced meanwhile', async () => {
    const element = await shown(`voxel-size="0.25" ${SMALL}`, { mesh: box() });
    const file = await element.toBlob('stl', { onProgress: () => (element.mesh = null) });
    expect([(await voxelize(file, { size: 6, tight: true })).count, element.volume]).to.eql([6 * 5 * 4, undefined]);
  });

  it('rejects where there is no result, for a wrong format or option, and when aborted', async () => {
    const element = mount(`<voxel-view ${SMALL}></voxel-view>`);
    const messageOf = async (...args) => (await rejection(element.toBlob(...args))).message;
    expect(await messageOf('stl')).to.include('no model');
    element.src = '/missing.stl';
    expect(await messageOf('stl')).to.include('404');
    Object.assign(element, { mesh: box(), size: 4 });
    expect(await messageOf('fbx')).to.match(/format must be.*3mf/);
    expect(await messageOf('npy', { style: 'smooth' })).to.include('style');
    const controller = new AbortController();
    const aborted = messageOf('stl', { signal: controller.signal });
    controller.abort(new Error('enough'));
    expect(await aborted).to.equal('enough');
  });
});

describe('measure', () => {
  it("gives the solid's measures, whatever is shown, and those of the attributes as they are now", async () => {
    const element = await shown(`size="4" ${SMALL}`, { mesh: { ...box(), unit: 'inch' } });
    const { volume, area, unit } = await element.measure();
    expect([Math.round(volume), unit]).to.eql([960, 'inch']);
    expect(area / 592).to.be.closeTo(1, 0.01);
    element.scale = 0.5;
    expect((await element.measure()).volume).to.be.closeTo(120, 0.1);
  });

  it('never answers for a model that has been replaced', async () => {
    const element = await shown(`size="4" offset="1" ${SMALL}`, { mesh: box() });
    const onProgress = () => Object.assign(element, { offset: null, scale: 0.5 });
    expect((await element.measure({ onProgress })).volume).to.be.closeTo(120, 0.1);
  });

  it('gives those of a volume', async () => {
    const element = await shown(SMALL, { mesh: await voxelize(box(), { voxelSize: 2 }) });
    expect((await element.measure()).volume).to.equal(960);
  });
});

describe("the toolbar's formats", () => {
  const offered = (element) => [...control(element, 'File format').options].map(({ value }) => value);
  const scan = () =>
    new Field({ kind: 'values', dims: [2, 1, 1], data: Float32Array.of(-1, 1), space: 'ras', up: 'z' });

  it('start with the likeliest for the result, and keep a choice that still suits', async () => {
    const colors = new Float32Array(24).fill(0.5);
    const element = await shown('size="8" hollow="2" controls', { mesh: { ...box(), colors } });
    const chosenAfter = async (properties) => {
      await next(Object.assign(element, properties));
      await element.updateComplete;
      return control(element, 'File format').value;
    };
    expect(await chosenAfter({ size: 9 })).to.equal('3mf');
    expect(await chosenAfter({ hollow: null, color: true })).to.equal('vox');
    expect((await save(element, 'glb')).download).to.equal('volume-blocks.glb');
    expect(await chosenAfter({ color: false, field: 'distance' })).to.equal('glb');
    expect(offered(element)[0]).to.equal('vti');
    expect(await chosenAfter({ field: null, mesh: scan() })).to.equal('nifti');
    expect(offered(element)).to.not.include.members(['stl']).and.not.include('vox');
    choose(control(element, 'File format'), 'npy', 'change');
    expect(await chosenAfter({ up: 'y' })).to.equal('npy');
  });
});

describe('a mask that is `like` a scan', () => {
  const data = Float32Array.from({ length: 8 * 8 * 8 }, (_, i) => (i % 8 < 4 ? 0 : 100));
  const scan = new Field({ kind: 'values', dims: [8, 8, 8], data, up: 'z' });
  const counts = (element) => {
    const image = pixelsOf(part(element, 'canvas'));
    const tests = [(r, g, b) => b === 0, (r, g, b) => r === 255 && b === 255, (r, g, b) => b > r + 40 && r < 80];
    return tests.map((test) => pixelsWhere(image, (r, g, b, alpha) => alpha === 255 && test(r, g, b)).length);
  };

  for (const given of ['a Field', 'a file']) {
    it(`lies over it, in a slice that meets the mask, where the scan is ${given}`, async () => {
      const like = given === 'a Field' ? scan : new File([await encodeVolume(scan, 'nifti')], 'ct.nii');
      const element = await shown('solid view="slice" style="width: 96px; height: 96px"', {
        mesh: boxMesh([0, 0, 0], [2, 4, 1]),
        like,
      });
      await frames();
      const [black, white, mask] = counts(element);
      expect([black / white, mask / white]).to.satisfy(
        ([a, b]) => Math.abs(a - 0.75) < 0.08 && Math.abs(b - 0.25) < 0.05,
      );
      element.window = '0 1000';
      await next(element);
      expect(counts(element)[1]).to.equal(0);
    });
  }
});
