import { expect } from 'chai';
import { encodeVolume, uvSphere, voxelize, VoxelError } from '/dist/voxel-view.js';
import {
  boxMesh,
  frames,
  look,
  mount,
  next,
  objFile,
  part,
  record,
  shown,
  unmountAll,
  until,
} from '../support/element.js';
import { countCalls, inWorker, workers } from '../support/workers.js';

const box = () => boxMesh([1, 1, 1], [5, 4, 4]);
const GRID = 'size="8" bounds="0 0 0 8 8 8"';

afterEach(unmountAll);

describe('attributes and properties', () => {
  const CASES = [
    ['', { solid: false }],
    ['solid="false" size="20"', { solid: false, size: 20 }],
    ['solid size=" 20, 12 16 "', { size: [20, 12, 16] }],
    ['solid surface="thin" fill="parity" size="20"', { solid: true, surface: 'thin', fill: 'parity', size: 20 }],
    ['solid voxel-size="0.1 0.2 0.3" padding="2"', { voxelSize: [0.1, 0.2, 0.3], padding: 2 }],
    ['solid size="20" bounds="-2,-2,-2,2,2,2" up="z"', { size: 20, bounds: [-2, -2, -2, 2, 2, 2], up: 'z' }],
    ['solid size="20" bounds="fit" engine="gpu"', { size: 20, bounds: 'fit', engine: 'gpu' }],
    [
      'solid size="20" tight transform="2 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1"',
      { size: 20, tight: true, transform: [2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1] },
    ],
  ];
  const facts = ({ dims, origin, voxelSize, count, up, stats }) => [dims, origin, voxelSize, count, up, stats.engine];
  for (const [attributes, options] of CASES) {
    it(`<voxel-view ${attributes}> gives what voxelize does`, async () => {
      const { volume } = await shown(`shape="uv-sphere" ${attributes}`);
      expect(facts(volume)).to.eql(facts(await voxelize(uvSphere(), options)));
    });
  }

  it('takes values or text, and is unset by null and undefined', async () => {
    const element = await shown('', {
      mesh: box(),
      size: '8',
      bounds: new Float32Array([0, 0, 0, 8, 8, 8]),
      solid: '',
    });
    expect(element.volume.count).to.equal(36);
    Object.assign(element, { size: null, bounds: undefined, voxelSize: 0.5 });
    expect((await next(element)).volume.dims).to.eql([8, 6, 6]);
  });

  it('compares values by content', async () => {
    const size = [8, 8, 8];
    const element = await shown('solid', { mesh: box(), size });
    const before = countCalls('openScene');
    Object.assign(element, { size: [8, 8, 8], solid: 'true', fill: null, src: '/loses-to-mesh.stl' });
    await frames(1);
    element.setAttribute('size', '8,8,8');
    await frames(1);
    element.size = size;
    await frames(1);
    expect(countCalls('openScene')).to.equal(before);
    size[0] = 9;
    element.size = size;
    expect((await next(element)).volume.dims).to.eql([9, 8, 8]);
  });

  it('prefers mesh to src, and src to shape', async () => {
    const src = URL.createObjectURL(objFile(boxMesh([0, 0, 0], [2, 2, 2])));
    const element = await shown(`${GRID} solid shape="cone" src="${src}"`, { mesh: box() });
    expect(element.volume.count).to.equal(36);
    element.mesh = null;
    expect((await next(element)).volume.count).to.equal(8);
    element.removeAttribute('src');
    expect((await next(element)).volume.stats.triangles).to.be.above(12);
    element.shape = null;
    await until(() => !element.volume);
    expect(look(element).cover).to.equal(0);
  });

  it('takes properties that were set before the upgrade', async () => {
    const element = new DOMParser().parseFromString(`<voxel-view ${GRID}>`, 'text/html').querySelector('voxel-view');
    Object.assign(element, { mesh: box(), solid: true });
    mount('<voxel-view></voxel-view>').replaceWith(element);
    expect((await next(element)).volume.count).to.equal(36);
  });

  it('shows a volume file as it is', async () => {
    const volume = await voxelize(uvSphere(), { size: 12 });
    for (const format of ['nrrd', 'hdf5']) {
      const src = URL.createObjectURL(new Blob([await encodeVolume(volume, format)]));
      const element = await shown(`src="${src}" size="64"`);
      expect(element.volume.data).to.eql(volume.data);
      expect(look(element).cover).to.be.above(0.1);
    }
  });
});

describe('events', () => {
  it('`volume` bubbles with a preview; `progress` and `error` stay', async () => {
    const heard = ['volume', 'progress', 'error'].map((type) => record(document, type));
    const host = mount('<voxel-view></voxel-view><div></div>').nextSibling;
    host.attachShadow({ mode: 'open' }).innerHTML = '<voxel-view shape="cone" size="16"></voxel-view>';
    const element = host.shadowRoot.firstChild;
    const progress = record(element, 'progress');
    const { volume, preview } = await next(element);
    expect(element.volume).to.equal(volume);
    expect([preview.width, preview.height]).to.eql([300, 300]);
    expect(look(preview).cover).to.be.within(0.1, 0.9);
    expect(look(element).hash).to.equal(look(preview).hash);
    expect(progress.at(-1)).to.eql({ phase: 'voxelize', fraction: 1 });
    element.size = 0;
    await next(element, 'error');
    expect(heard.map((details) => details.length)).to.eql([1, 0, 0]);
  });

  it('the listener may give away the volume and the preview', async () => {
    const element = mount('<voxel-view shape="cone" size="16"></voxel-view>');
    const { volume, preview } = await next(element);
    structuredClone(0, { transfer: [volume.data.buffer, preview] });
    element.style.width = '200px';
    await until(() => part(element, 'canvas').width === 200);
    expect(look(element).cover).to.be.above(0.1);
  });

  const MISTAKES = [
    ['size="big"', 'bad-option', 'size must be'],
    ['size="8,,8,8"', 'bad-option', '"8,,8,8"'],
    ['size="99999"', 'too-large', '8192'],
    ['fill="full"', 'bad-option', 'fill must be'],
    ['view="wire"', 'bad-option', 'view must be'],
    ['slice="w 4"', 'bad-option', 'slice must be'],
    ['camera="30 up"', 'bad-option', 'camera must be'],
    ['camera="30 20 0"', 'bad-option', 'camera must be'],
    ['field="heat"', 'bad-option', 'field must be'],
    ['shape="toString"', 'bad-option', 'shape must be'],
    ['src="/missing.stl"', 'load-failed', '404'],
    ['src="/LICENSE"', 'unknown-format', 'LICENSE'],
  ];
  for (const [attribute, code, words] of MISTAKES) {
    it(`${attribute} gives ${code}, and the next good input works`, async () => {
      const element = mount(`<voxel-view ${attribute} shape="cone"></voxel-view>`);
      const error = await next(element, 'error');
      expect(error).to.be.instanceOf(VoxelError).and.include({ code });
      expect(error.message).to.include(words);
      await until(() => part(element, 'error')?.textContent === error.message);
      element.removeAttribute(attribute.split('=')[0]);
      Object.assign(element, { shape: 'cone', size: 8 });
      await next(element);
      await until(() => !part(element, 'error'));
    });
  }
});

describe('runs', () => {
  it('changes made together cause one run', async () => {
    const element = await shown('shape="cone" size="8"');
    const before = countCalls('openScene');
    Object.assign(element, { size: 9, solid: true, shape: 'cylinder' }).refresh();
    await next(element);
    await frames();
    expect(countCalls('openScene')).to.equal(before + 1);
  });

  it('after a storm of changes only the last one fires', async () => {
    const element = mount('<voxel-view shape="uv-sphere" solid></voxel-view>');
    const [volumes, errors] = [record(element, 'volume'), record(element, 'error')];
    for (let size = 900; size < 920; size++) {
      element.size = size;
      await next(element, 'progress');
    }
    element.src = '/missing.stl';
    await element.updateComplete;
    Object.assign(element, { src: null, size: 10 });
    await next(element);
    await frames();
    expect(volumes.map(({ volume }) => volume.dims[0])).to.eql([10]);
    expect(errors).to.eql([]);
  });

  it('view, slice, controls, alt and resizing never voxelize', async () => {
    const element = await shown('shape="cone" size="16"');
    const before = countCalls('openScene');
    Object.assign(element, { view: 'mesh', slice: 'z 4', controls: true, alt: 'A cone' }).style.width = '200px';
    await until(() => part(element, 'canvas').width === 200);
    element.view = 'wire';
    await next(element, 'error');
    element.view = 'slice';
    await frames();
    expect(countCalls('openScene')).to.equal(before);
  });

  it('a file is read once for many sizes, and again by refresh()', async () => {
    const src = URL.createObjectURL(objFile(box()));
    const element = await shown(`src="${src}" size="8"`);
    URL.revokeObjectURL(src);
    element.size = 9;
    await next(element);
    element.refresh();
    expect((await next(element, 'error')).code).to.equal('load-failed');
    expect(element.volume).to.equal(undefined);
  });

  it('refresh() on every frame keeps results coming, and ends on the last state', async () => {
    const mesh = box();
    const element = await shown('solid size="512" bounds="0 0 0 8 8 8"', { mesh });
    const volumes = record(element, 'volume');
    while (volumes.length < 3) {
      element.refresh();
      await new Promise(requestAnimationFrame);
    }
    mesh.positions.set(boxMesh([0, 0, 0], [1, 1, 1]).positions);
    element.refresh();
    await until(() => element.volume.count === 64 ** 3);
  });
});

describe('on the page', () => {
  it('runs while hidden, with a preview of 300 × 300', async () => {
    const { preview } = await next(mount('<voxel-view hidden style="width: 50px" shape="cone" size="8"></voxel-view>'));
    expect([preview.width, preview.height]).to.eql([300, 300]);
  });

  it('runs off screen, and redraws only once it is seen', async () => {
    const element = await shown('shape="cone" size="8" style="margin-top: 3000px"');
    element.style.width = '200px';
    await frames();
    expect(part(element, 'canvas').width).to.equal(300);
    element.scrollIntoView();
    await until(() => part(element, 'canvas').width === 200);
  });

  it('keeps working when moved, without a run', async () => {
    const element = await shown('shape="cone" size="8"');
    const { volume } = element;
    mount('<voxel-view></voxel-view>').replaceWith(element);
    element.style.width = '200px';
    await until(() => part(element, 'canvas').width === 200);
    expect(element.volume).to.equal(volume);
  });

  it('frees all and falls silent when removed, and runs again when put back', async () => {
    const element = await shown('shape="cone" size="8"');
    const holder = element.parentNode;
    element.size = 1000;
    await next(element, 'progress');
    const closed = countCalls('close');
    const events = ['volume', 'progress', 'error'].map((type) => record(element, type));
    element.remove();
    await frames();
    // Two scenes, and the mesh of each.
    expect(countCalls('close')).to.equal(closed + 4);
    expect([element.volume, part(element, 'canvas').width, events.flat()]).to.eql([undefined, 1, []]);
    element.size = 9;
    holder.append(element);
    expect((await next(element)).volume.dims).to.eql([9, 9, 9]);
  });

  it('forty elements share one worker and one context, and the page has none', async () => {
    const tag = (_, i) =>
      `<voxel-view shape="cone" engine="gpu" size="${8 + i}" style="width: 40px; height: 40px"></voxel-view>`;
    const elements = [...mount(Array.from({ length: 40 }, tag).join('')).parentNode.children];
    const results = await Promise.all(elements.map((element) => next(element)));
    for (const [i, { volume, preview }] of results.entries()) {
      expect(volume.dims[0]).to.equal(8 + i);
      expect(look(preview).cover).to.be.above(0.1);
      expect(part(elements[i], 'canvas').getContext('2d')).to.not.equal(null);
    }
    expect(workers).to.have.length(1);
    expect(await inWorker(() => self.contexts.length)).to.equal(1);
  });
});
