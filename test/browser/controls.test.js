import { expect } from 'chai';
import 'axe-core/axe.js';
import { loadVolume, voxelize } from '/dist/voxel-view.js';
import {
  boxMesh,
  choose,
  control,
  drop,
  keyboard,
  mount,
  next,
  objFile,
  part,
  redrawn,
  save,
  shown,
  unmountAll,
  until,
} from '../support/element.js';

const WRITTEN_ONLY = ['vdb', 'png', 'schem', 'litematic'];
const MESHES = ['stl', 'obj', 'ply', 'glb', '3mf'];

const box = () => boxMesh([0, 0, 0], [8, 4, 2]);
const openBox = () => ({ ...box(), indices: box().indices.subarray(3) });

afterEach(unmountAll);

describe('controls', () => {
  it('are absent without the attribute', async () => {
    const element = await shown('shape="cone" size="8" controls="false"');
    expect(part(element, 'toolbar')).to.equal(null);
    expect(drop(element, [objFile(box())])).to.equal(false);
  });

  it('set the view and the slice', async () => {
    const element = await shown('shape="cone" size="16" controls');
    await redrawn(element, () => control(element, 'Mesh').click());
    expect([element.view, control(element, 'Mesh').ariaPressed]).to.eql(['mesh', 'true']);
    await redrawn(element, () => control(element, 'Slice').click());
    expect([control(element, 'Slice axis').value, control(element, 'Slice index').value]).to.eql(['z', '8']);
    await redrawn(element, () => choose(control(element, 'Slice axis'), 'y', 'change'));
    await redrawn(element, () => choose(control(element, 'Slice index'), '2', 'input'));
    expect(element.slice).to.equal('y 2');
    await redrawn(element, () => (element.slice = 'x 99'));
    expect([control(element, 'Slice axis').value, control(element, 'Slice index').value]).to.eql(['x', '15']);
  });

  it('download each format, named after the source', async () => {
    const element = await shown('size="8" solid controls', { mesh: objFile(box(), 'my.part.obj') });
    const names = [];
    for (const { value } of control(element, 'File format').options) {
      const link = await save(element, value);
      names.push(link.download);
      if (WRITTEN_ONLY.includes(value)) continue;
      const again = await (MESHES.includes(value) ? voxelize(link.href, { size: 8 }) : loadVolume(link.href));
      expect(again.count, value).to.equal(64);
    }
    expect(names).to.eql([...control(element, 'File format').options].map(({ text }) => `my.part${text}`));
    expect(names).to.include.members(['my.part.h5', 'my.part.vox', 'my.part.nrrd', 'my.part.stl']);
  });

  it('take dropped files, until the page names another source', async () => {
    const element = await shown('shape="cone" size="8" solid controls');
    expect(drop(element, [new File([''], 'box.mtl'), objFile(box())])).to.equal(true);
    expect((await next(element)).volume.count).to.equal(64);
    element.shape = 'cylinder';
    expect((await next(element)).volume.stats.triangles).to.be.above(12);
  });
});

describe('messages', () => {
  it('show progress while a run lasts', async () => {
    const element = mount('<voxel-view shape="cone" size="400"></voxel-view>');
    await until(() => part(element, 'progress')?.value > 0);
    await until(() => !part(element, 'progress'));
    expect(part(element, 'status').textContent).to.include('400 × 400 × 400');
  });

  it('show warnings', async () => {
    const element = await shown('size="8" solid', { mesh: openBox() });
    await until(() => part(element, 'warning'));
    expect(element.volume.warnings[0].code).to.equal('open-mesh');
    expect(part(element, 'warning').textContent.trim()).to.equal(element.volume.warnings[0].message);
  });

  it('stay text', async () => {
    const markup = '<b>bold<b>';
    const element = Object.assign(mount('<voxel-view></voxel-view>'), { mesh: new File(['?'], markup), alt: markup });
    await until(() => part(element, 'error'));
    expect(part(element, 'error').textContent).to.include(markup);
    expect(element.shadowRoot.querySelector('b')).to.equal(null);
  });
});

describe('accessibility', () => {
  it('names the picture by `alt`, or else by a summary', async () => {
    const element = await shown('size="8" solid', { mesh: box() });
    await element.updateComplete;
    expect(part(element, 'canvas').ariaLabel).to.include('64 voxels');
    element.alt = 'A brick';
    await element.updateComplete;
    expect(part(element, 'canvas').ariaLabel).to.equal('A brick');
  });

  it('reaches the picture and every control by Tab, with a visible focus', async () => {
    const element = await shown('shape="cone" size="8" slice="z 4" controls');
    element.parentNode.insertBefore(document.createElement('button'), element).focus();
    await element.updateComplete;
    for (const stop of element.shadowRoot.querySelectorAll('canvas, button, select, input')) {
      await keyboard.press('Tab');
      expect(element.shadowRoot.activeElement === stop, stop.outerHTML).to.equal(true);
      expect(getComputedStyle(stop).outlineStyle).to.equal('solid');
    }
  });

  for (const scheme of ['light', 'dark']) {
    it(`has no violation on a ${scheme} page, in any state`, async () => {
      document.documentElement.style.colorScheme = scheme;
      document.body.style.background = 'Canvas';
      const warned = await shown('size="8" solid controls slice="z 4"', { mesh: openBox() });
      const holder = warned.parentNode;
      const others = ['size="x" shape="cone" controls', 'controls', 'alt=""', 'shape="cone" size="8" view="slice"'];
      holder.insertAdjacentHTML('beforeend', others.map((text) => `<voxel-view ${text}></voxel-view>`).join(''));
      await next(holder.lastChild);
      const { violations, passes } = await window.axe.run(holder);
      expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).to.eql([]);
      expect(passes.map(({ id }) => id)).to.include.members(['button-name', 'select-name', 'role-img-alt']);
    });
  }
});
