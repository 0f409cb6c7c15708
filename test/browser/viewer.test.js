// The tag as a viewer: its camera, its slice, lazy loading, picks, warnings, and voxels that it is handed.
import { expect } from 'chai';
import { Box3, BoxGeometry, Group, Matrix4, Mesh, Vector3 } from 'three';
import { encodeVolume, Field, voxelize, voxelizeField } from '/dist/voxel-view.js';
import {
  at,
  boxMesh,
  choose,
  control,
  drop,
  frames,
  keyboard,
  look,
  mount,
  mouse,
  next,
  objFile,
  part,
  redrawn,
  save,
  shown,
  textOf,
  unmountAll,
  until,
} from '../support/element.js';
import { countCalls } from '../support/workers.js';

const box = () => boxMesh([0, 0, 0], [8, 4, 2]);
const SMALL = 'style="width: 120px; height: 120px"';

afterEach(unmountAll);

describe('loading="lazy"', () => {
  it('starts nothing until the element nears the screen, and then stays awake', async () => {
    const runs = countCalls('openScene');
    const element = mount('<voxel-view loading="lazy" shape="cone" size="8" style="margin-top: 5000px"></voxel-view>');
    element.refresh();
    await frames();
    expect(countCalls('openScene')).to.equal(runs);
    scrollTo(0, 5000 - innerHeight - 100);
    await next(element);
    scrollTo(0, 0);
    await frames();
    element.size = 9;
    expect((await next(element)).volume.dims).to.eql([9, 9, 9]);
  });

  it('starts once the attribute is taken away', async () => {
    const element = mount('<voxel-view loading="lazy" shape="cone" size="8" hidden></voxel-view>');
    await frames();
    expect(element.volume).to.equal(undefined);
    element.removeAttribute('loading');
    await next(element);
  });
});

describe('the picture is not lost', () => {
  it("on a new grid the visitor's slice keeps its place, and the page's its index", async () => {
    const element = await shown('solid size="8" slice="x 2" controls', { mesh: box() });
    const sliceAfter = async (properties) => {
      await next(Object.assign(element, properties));
      return element.slice;
    };
    expect(await sliceAfter({ size: 16 })).to.equal('x 2');
    // Its middle lies at x = 6.25.
    choose(control(element, 'Slice index'), '12', 'input');
    expect(await sliceAfter({ size: 4 })).to.equal('x 3');
    expect(await sliceAfter({ size: 48 })).to.equal('x 37');
    expect(await sliceAfter({ size: 24, padding: 4 })).to.equal('x 16');
    expect(await sliceAfter({ mesh: boxMesh([50, 0, 0], [58, 4, 2]) })).to.equal('x 12');
  });

  it('a dropped file starts with no cut and no zoom, and with its voxels if it has no mesh', async () => {
    const element = await shown('size="8" controls view="mesh" slice="z 0"', { mesh: box() });
    element.focus();
    await keyboard.press('+');
    drop(element, [new File([await encodeVolume(element.volume, 'binvox')], 'box.binvox')]);
    await next(element);
    await element.updateComplete;
    expect([element.slice, element.camera.split(' ')[2]]).to.eql([undefined, '1']);
    expect([control(element, 'Voxels').ariaPressed, control(element, 'Mesh').disabled]).to.eql(['true', true]);
    drop(element, [objFile(box())]);
    await next(element);
    await until(() => !control(element, 'Mesh').disabled);
  });

  for (const size of ['width: 320px; height: 200px', 'width: 200px; height: 320px']) {
    it(`the toolbar covers none of a tall slice at ${size}`, async () => {
      const mesh = boxMesh([0, 0, 0], [2, 8, 2]);
      const element = await shown(`solid tight size="8" view="slice" controls style="${size}"`, { mesh });
      const canvas = part(element, 'canvas');
      const [top, bottom] = element.shadowRoot.querySelectorAll('[part=toolbar]');
      const isClear = (y, height) => !canvas.getContext('2d').getImageData(0, y, 320, height).data.some(Boolean);
      await until(() => isClear(0, top.offsetTop + top.offsetHeight - 1) && isClear(bottom.offsetTop + 1, 320));
      expect(look(element).cover).to.be.above(0.03);
    });
  }
});

describe('a picked voxel', () => {
  const attributes = 'solid tight size="8" view="slice" slice="z 1"';

  it('is marked, named and announced with `controls`, until Escape', async () => {
    const element = await shown(`${attributes} controls`, { mesh: { ...box(), unit: 'millimeter' } });
    await frames();
    const plain = look(element).hash;
    await redrawn(element, () => mouse.click(...at(element, 0.45, 0.55)));
    const words = 'Voxel 3, 1, 1 at 3.5, 1.5, 1.5 mm';
    expect(textOf(element, 'readout')).to.equal(words);
    expect([...element.shadowRoot.querySelectorAll('[aria-live]')].map((node) => node.textContent)).to.include(words);
    expect((await redrawn(element, () => keyboard.press('Escape'))).hash).to.equal(plain);
    expect(part(element, 'readout')).to.equal(null);
  });

  it('is left to the page without them', async () => {
    const element = await shown(attributes, { mesh: box() });
    await Promise.all([next(element, 'voxelpick'), mouse.click(...at(element))]);
    await element.updateComplete;
    expect(part(element, 'readout')).to.equal(null);
  });
});

describe('warnings', () => {
  it('take a corner, open to their words, and stay closed once closed', async () => {
    const mesh = { ...box(), indices: box().indices.subarray(3) };
    const element = await shown('size="8" solid color', { mesh });
    await element.updateComplete;
    const { offsetWidth, offsetHeight } = part(element, 'warnings');
    expect(offsetWidth * offsetHeight).to.be.within(1, 0.05 * 300 * 300);
    await mouse.click(...at(element.shadowRoot.querySelector('summary')));
    expect(part(element, 'warning').checkVisibility()).to.equal(true);
    control(element, 'Close warnings').click();
    element.refresh();
    await next(element);
    await element.updateComplete;
    expect(part(element, 'warning')).to.equal(null);
  });

  it('tell what a download lost', async () => {
    const element = await shown('voxel-size="1 1 2" controls', { mesh: box() });
    await save(element, 'vox');
    await until(() => textOf(element, 'warnings').includes('stretched'));
  });
});

describe('fields and three.js', () => {
  it('`field` and `band` give the field of `voxelizeField`, and its volume', async () => {
    const element = mount('<voxel-view field="distance" band="2" size="8" padding="1"></voxel-view>');
    const { volume, field } = await next(Object.assign(element, { mesh: box() }));
    const expected = await voxelizeField(box(), { field: 'distance', band: 2, size: 8, padding: 1 });
    expect([field.data, volume.data]).to.eql([expected.data, expected.toVolume().data]);
    element.field = null;
    expect(await next(element)).to.have.keys('volume', 'preview');
  });

  it('takes an Object3D, a Box3, and a Matrix4 that is changed and set again', async () => {
    const mesh = new Group().add(new Mesh(new BoxGeometry(2, 2, 2)));
    mesh.position.set(1, 1, 1);
    const [bounds, transform] = [new Box3(new Vector3(), new Vector3(8, 8, 8)), new Matrix4()];
    const element = await shown('solid size="8"', { mesh, bounds, transform });
    expect(element.volume.count).to.equal(8);
    element.transform = transform.makeScale(2, 1, 3);
    expect((await next(element)).volume.count).to.equal(48);
  });

  it('on a turned grid, the mesh view lies where the voxels do', async () => {
    const affine = [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 9.5, -1.5, 0.5, 1];
    const like = new Field({ kind: 'values', dims: [8, 12, 2], affine, data: new Float32Array(192) });
    const element = await shown(`solid ${SMALL}`, { mesh: box(), like });
    const voxels = look(element);
    const mesh = await redrawn(element, () => (element.view = 'mesh'));
    for (const key of ['cover', 'x', 'y']) expect(mesh[key]).to.be.closeTo(voxels[key], 0.01);
  });
});

describe('voxels as `mesh`', () => {
  it('a Volume is shown as it is, and stays whole', async () => {
    const volume = await voxelize(box(), { size: 8 });
    const element = await shown('size="64" controls', { mesh: volume });
    await element.updateComplete;
    expect([element.volume.dims, element.volume.data]).to.eql([volume.dims, volume.data]);
    expect(volume.get(3, 3, 3)).to.equal(true);
    expect(look(element).cover).to.be.above(0.1);
    expect(control(element, 'Mesh').disabled).to.equal(true);
  });

  const distances = () =>
    new Field({ kind: 'distance', dims: [2, 2, 1], data: Float32Array.of(-0.5, 0.25, 1, 2), band: 2 });

  it("a Field's slice has a legend, and the value under the pointer", async () => {
    const element = Object.assign(mount('<voxel-view view="slice"></voxel-view>'), { mesh: distances() });
    const { volume, field } = await next(element);
    expect(field).to.be.instanceOf(Field);
    expect([[...field.data], volume.count]).to.eql([[-0.5, 0.25, 1, 2], 1]);
    await until(() => /distance/i.test(textOf(element, 'legend')));
    await mouse.move(...at(element, 0.7, 0.6));
    await until(() => textOf(element, 'readout') === 'Voxel 1, 0, 0 at 1.5, 0.5, 0.5: distance 0.25');
    await mouse.move(...at(element, 0.7, 0.2));
    await until(() => textOf(element, 'readout').endsWith('distance ≥ 2'));
    await mouse.move(700, 500);
    await until(() => !part(element, 'readout'));
  });

  it('labels are named, as text', async () => {
    const mesh = new Field({ kind: 'label', dims: [2, 1, 1], data: Uint16Array.of(1, 2), names: ['bolt', '<b>nut'] });
    const element = await shown('', { mesh });
    await until(() => textOf(element, 'legend') === 'bolt<b>nut');
  });

  it("the toolbar offers only the formats that hold a field's numbers, and such a file opens as a field", async () => {
    const element = await shown('controls', { mesh: distances() });
    await element.updateComplete;
    expect([...control(element, 'File format').options].map(({ value }) => value)).to.not.include('vox');
    Object.assign(element, { mesh: null, src: (await save(element, 'nrrd')).href });
    expect([...(await next(element)).field.data]).to.eql([-0.5, 0.25, 1, 2]);
    element.threshold = 0.5;
    const { volume, field } = await next(element);
    expect([volume.count, field]).to.eql([2, undefined]);
  });
});
