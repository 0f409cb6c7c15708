// What the tag lays over its picture: none of it covers the model, moves it, or tells of another voxel.
import { expect } from 'chai';
import { Field } from '/dist/voxel-view.js';
import {
  at,
  boxMesh,
  control,
  look,
  mouse,
  part,
  press,
  redrawn,
  shown,
  textOf,
  unmountAll,
  until,
} from '../support/element.js';
import { pixelsOf, pixelsWhere } from '../support/pictures.js';

const PHONE = 'style="width: 280px; height: 300px"';

/** Whether an element lies over any solid pixel of the picture. */
function covers(element, node) {
  const [frame, { left, right, top, bottom }] = [element, node].map((box) => box.getBoundingClientRect());
  const solid = pixelsWhere(pixelsOf(part(element, 'canvas')), (r, g, b, alpha) => alpha > 200);
  expect(solid.length).to.be.above(500);
  return solid
    .map((pixel) => pixel.map((place) => place + 0.5))
    .some(
      ([x, y]) => x + frame.left >= left && x + frame.left < right && y + frame.top >= top && y + frame.top < bottom,
    );
}

const labels = (values, more) =>
  new Field({ kind: 'label', dims: [values.length, 1, 1], data: Uint16Array.from(values), ...more });

afterEach(unmountAll);

describe('notes', () => {
  // A tower, which fills its room from top to bottom, and has a hole to be warned of.
  const tower = boxMesh([0, 0, 0], [3, 8, 3]);
  const mesh = { ...tower, indices: tower.indices.subarray(3), unit: 'millimeter' };

  for (const view of ['voxels', 'slice']) {
    it(`cover none of the ${view}, and a pick moves nothing`, async () => {
      const element = await shown(`solid tight size="8" view="${view}" controls ${PHONE}`, { mesh });
      await until(() => part(element, 'warning') && !covers(element, part(element, 'warnings')));
      const room = () => element.shadowRoot.querySelector('.clear').offsetHeight;
      const before = room();
      await mouse.click(...at(element, 0.5, 0.25));
      await until(() => part(element, 'readout'));
      expect(textOf(element, 'readout')).to.match(/^Voxel \d, 7, \d at/);
      for (const name of ['readout', 'warnings']) expect(covers(element, part(element, name)), name).to.equal(false);
      expect(room()).to.equal(before);
    });
  }

  it('give way with the place, and keep the name whole', async () => {
    const mesh = labels([1], { names: ['nose cone'], origin: [-1234.567, 1234.567, 1234.567], unit: 'millimeter' });
    const element = await shown(`controls ${PHONE}`, { mesh });
    await redrawn(element, () => press(element, 'Enter'));
    const [, place, value] = part(element, 'readout').children;
    expect(value.textContent).to.equal(': label 1 nose cone');
    expect([place, value].map(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth)).to.eql([true, false]);
  });

  it('tell of the voxel that Enter picks, and not of the one that was under the pointer', async () => {
    const mesh = new Field({ kind: 'values', dims: [3, 1, 1], data: Float32Array.of(10, 20, 30) });
    const element = await shown(PHONE, { mesh });
    await mouse.click(...at(element, 0.2, 0.38));
    await until(() => textOf(element, 'readout')?.endsWith('value 10'));
    await press(element, '+', 'Enter');
    await until(() => textOf(element, 'readout')?.endsWith('value 20'));
  });
});

describe('the legend of labels', () => {
  it('lists those that occur', async () => {
    const element = await shown('', {
      mesh: labels([1035, 17, 0, 53], {
        labels: [
          { value: 53, name: 'hippocampus' },
          { value: 9, name: 'absent' },
        ],
      }),
    });
    await element.updateComplete;
    const names = [...part(element, 'legend').querySelectorAll('span')].map(({ textContent }) => textContent);
    expect(names).to.eql(['label 17', 'hippocampus', 'label 1035']);
  });

  it('says how many have no room, and opens to them without moving the model', async () => {
    const names = Array.from({ length: 24 }, (_, i) => `the left anterior descending part ${i + 1}`);
    const element = await shown(PHONE, {
      mesh: labels(
        names.map((_, i) => i + 1),
        { names },
      ),
    });
    await until(() => control(element, '22 more'));
    const [clear, list] = ['.clear', '.names'].map((selector) => element.shadowRoot.querySelector(selector));
    const room = clear.offsetHeight;
    control(element, '22 more').click();
    await until(() => list.clientHeight > 100);
    expect([clear.offsetHeight, getComputedStyle(list).overflowY]).to.eql([room, 'auto']);
    control(element, 'Less').click();
    element.style.width = '780px';
    await until(() => /^1\d more$/.test(part(element, 'legend').querySelector('button').textContent));
  });

  it('keeps its room in the mesh view, so that the model stays in its place', async () => {
    const mesh = boxMesh([0, 0, 0], [4, 8, 4]);
    const element = await shown(`field="label" tight size="8" controls ${PHONE}`, { mesh });
    await until(() => part(element, 'legend'));
    const voxels = await redrawn(element, () => (element.camera = '30 20'));
    const asMesh = await redrawn(element, () => control(element, 'Mesh').click());
    for (const key of ['cover', 'x', 'y']) expect(asMesh[key]).to.be.closeTo(voxels[key], 0.002);
    expect(part(element, 'legend').checkVisibility({ visibilityProperty: true })).to.equal(false);
  });
});

describe('the ring around a picked voxel', () => {
  it('is dimmed while other voxels hide it', async () => {
    const element = await shown(`solid size="8" camera="0 0" controls ${PHONE}`, {
      mesh: boxMesh([0, 0, 0], [8, 8, 8]),
    });
    const count = (test) => pixelsWhere(pixelsOf(part(element, 'canvas')), test).length;
    const white = () => count((r, g, b, alpha) => alpha === 255 && Math.min(r, g, b) > 240);
    await redrawn(element, () => press(element, 'Enter'));
    expect(white()).to.be.above(30);
    await redrawn(element, () => (element.camera = '180 0'));
    expect(white()).to.equal(0);
    await redrawn(element, () => (element.camera = '20 10'));
    expect(white()).to.be.above(30);
  });
});

describe('the letters of a slice', () => {
  /** Each letter, with the side of the slice on which it lies. */
  function lettersOf(element) {
    const { x, y } = look(element);
    const [middleX, middleY] = at(element, x, y);
    const sides = [...element.shadowRoot.querySelectorAll('[part=letter]')].map((letter) => {
      const [across, down] = [at(letter)[0] - middleX, at(letter)[1] - middleY];
      expect(covers(element, letter)).to.equal(false);
      const side = Math.abs(across) > Math.abs(down) ? (across < 0 ? 'left' : 'right') : down < 0 ? 'top' : 'bottom';
      return [side, letter.textContent];
    });
    return Object.fromEntries(sides);
  }

  it('name the axes, on the sides to which they grow', async () => {
    const element = await shown('solid size="4" view="slice"', { mesh: boxMesh([0, 0, 0], [4, 4, 4]) });
    expect(lettersOf(element)).to.eql({ right: 'X', top: 'Y' });
    await redrawn(element, () => Object.assign(element, { slice: 'x 1', camera: '0 0 0.9' }));
    expect(lettersOf(element)).to.eql({ left: 'Z', top: 'Y' });
    await redrawn(element, () => (element.view = 'voxels'));
    expect(lettersOf(element)).to.eql({});
  });

  it("name a patient's sides, and a scan opens as its axial slice", async () => {
    const mesh = new Field({ kind: 'values', dims: [2, 2, 2], data: new Float32Array(8), space: 'ras', up: 'z' });
    const element = await shown('controls style="height: 400px"', { mesh });
    await until(() => part(element, 'legend'));
    await redrawn(element, () => (element.camera = '0 0 0.9'));
    expect(lettersOf(element)).to.eql({ left: 'R', right: 'L', top: 'A', bottom: 'P' });
    expect(control(element, 'Slice axis').selectedOptions[0].text).to.equal('Axial');
  });
});
