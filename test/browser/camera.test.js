// The tag's camera: its attribute, its first view, and tags that follow one another.
import { expect } from 'chai';
import {
  at,
  boxMesh,
  choose,
  control,
  frames,
  keyboard,
  look,
  mount,
  mouse,
  next,
  press,
  record,
  redrawn,
  shown,
  unmountAll,
  until,
} from '../support/element.js';
import { countCalls } from '../support/workers.js';

const box = () => boxMesh([0, 0, 0], [8, 4, 2]);
const SMALL = 'style="width: 120px; height: 120px"';

const untilStill = () =>
  until(async () => {
    const draws = countCalls('draw');
    await frames(20);
    return countCalls('draw') === draws;
  });

/** Clicks a point, so that the wheel zooms there. */
async function engage(element, across, down) {
  await mouse.move(...at(element, across, down));
  await mouse.click(...at(element, across, down));
}

afterEach(unmountAll);

describe('camera', () => {
  it('takes an azimuth, an elevation and a zoom', async () => {
    const element = await shown(`solid size="8" camera="0 0" ${SMALL}`, { mesh: box() });
    const front = look(element).cover;
    const coverFrom = async (camera) => (await redrawn(element, () => element.setAttribute('camera', camera))).cover;
    // The box's faces measure 8 × 4, 2 × 4 and 8 × 2.
    expect(await coverFrom('90 0')).to.be.closeTo(front / 4, 0.01);
    expect(await coverFrom('0 90')).to.be.closeTo(front / 2, 0.02);
    expect(await coverFrom('0, 0, 0.5')).to.be.closeTo(front / 4, 0.01);
  });

  it("`viewchange` tells of the visitor's changes alone, in words that give another tag the same picture", async () => {
    const [element, twin] = [
      await shown('shape="cone" size="8" controls'),
      await shown('shape="cone" size="8" controls'),
    ];
    const changes = record(document, 'viewchange');
    await redrawn(element, () => (element.camera = '30 20 1'));
    expect(changes).to.eql([]);
    element.focus();
    await keyboard.press('+');
    choose(control(element, 'Slice axis'), 'x', 'change');
    expect(changes).to.eql([
      { camera: '30 20 1.25', view: 'voxels', slice: '' },
      { camera: '30 20 1.25', view: 'voxels', slice: 'x 4' },
    ]);
    await redrawn(twin, () => Object.entries(changes[1]).forEach((attribute) => twin.setAttribute(...attribute)));
    await until(() => look(twin).hash === look(element).hash);
  });

  it("a reset returns to the page's camera, even if the page writes each change back", async () => {
    const element = await shown(`shape="cone" size="8" camera="10 5 2" ${SMALL}`);
    element.addEventListener('viewchange', ({ detail }) => element.setAttribute('camera', detail.camera));
    element.focus();
    await keyboard.press('ArrowLeft');
    expect(element.camera).to.equal('24.06 5 2');
    await keyboard.press('Home');
    expect(element.camera).to.equal('10 5 2');
  });

  it('`auto-rotate` turns until the picture is touched, and fires no `viewchange`', async () => {
    const element = await shown(`size="8" auto-rotate ${SMALL}`, { mesh: box() });
    const changes = record(element, 'viewchange');
    const seen = new Set();
    await until(() => seen.add(look(element).hash).size > 3);
    await mouse.click(...at(element, 0.02, 0.02));
    await untilStill();
    expect(changes).to.eql([]);
  });

  it('`auto-rotate` rests where motion is to be reduced', async () => {
    // Firefox cannot be told to prefer it.
    const { matchMedia } = window;
    const preference = { matches: true };
    window.matchMedia = (query) => (query.includes('reduced-motion') ? preference : matchMedia(query));
    const element = await shown(`size="8" auto-rotate ${SMALL}`, { mesh: box() });
    window.matchMedia = matchMedia;
    const draws = countCalls('draw');
    await frames(10);
    expect(countCalls('draw')).to.equal(draws);
    await redrawn(element, () => Object.assign(preference, { matches: false }).onchange());
  });

  it('a reset returns to the first view, and not to a camera that the page has restored or passed on', async () => {
    const [element, twin] = [
      await shown(`shape="cone" size="8" camera="10 5" ${SMALL}`),
      await shown(`shape="cone" size="8" ${SMALL}`),
    ];
    const first = look(twin).hash;
    const follow = {
      property: ({ detail }) => Object.assign(twin, detail),
      attribute: ({ detail }) => twin.setAttribute('camera', detail.camera),
    };
    for (const listener of Object.values(follow)) {
      element.addEventListener('viewchange', listener, { once: true });
      await redrawn(twin, () => press(element, '+'));
      expect((await redrawn(twin, () => press(twin, 'Home'))).hash).to.equal(first);
    }
    element.camera = '90 0 3';
    await press(element, 'Home');
    expect(element.camera).to.equal('10 5 1');
    element.setAttribute('camera', '45 0 2');
    await press(element, '+', 'Home');
    expect(element.camera).to.equal('45 0 2');
  });

  it('the first view may be a property that the tag had when it was put in the page, as React gives it', async () => {
    const element = Object.assign(document.createElement('voxel-view'), { shape: 'cone', size: 8, camera: [10, 5] });
    mount('<voxel-view></voxel-view>').replaceWith(element);
    await next(element);
    await press(element, '+', 'Home');
    expect(element.camera).to.equal('10 5 1');
  });

  it('looks at a point in mesh units', async () => {
    const mesh = boxMesh([100, 0, 0], [108, 4, 2]);
    const element = await shown(`solid voxel-size="1" camera="0 0 4 106.5 0.5 1" ${SMALL}`, { mesh });
    const [picked] = await Promise.all([next(element, 'voxelpick'), mouse.click(...at(element))]);
    expect(picked).to.eql({ x: 6, y: 0, z: 1 });
  });

  for (const view of ['voxels', 'slice']) {
    it(`linked tags of other sizes and grids show the same detail of the ${view}, and both stop turning`, async () => {
      const common = `solid tight auto-rotate view="${view}"`;
      const element = await shown(`${common} size="8" ${SMALL}`, { mesh: box() });
      const twin = await shown(`${common} size="16" controls style="width: 260px; height: 200px"`, { mesh: box() });
      element.addEventListener('viewchange', ({ detail }) => Object.assign(twin, detail));
      await engage(element, 0.7, 0.45);
      for (let notch = 0; notch < 6; notch++) await mouse.wheel({ deltaY: -100 });
      await until(() => Number(twin.camera?.split(' ')[2]) > 4);
      expect(twin.camera.split(' ')).to.have.length(6);
      const centreOf = async (tag) => {
        const [{ x, y, z }] = await Promise.all([next(tag, 'voxelpick'), press(tag, 'Enter')]);
        return tag.volume.toWorld(x, y, z);
      };
      await untilStill();
      const [one, other] = [await centreOf(element), await centreOf(twin)];
      expect(one[0]).to.be.above(5);
      one.forEach((place, a) => expect(other[a]).to.be.closeTo(place, 0.26));
    });
  }

  it('a point that the visitor looked at does not lose the next model', async () => {
    const element = await shown(`solid size="8" ${SMALL}`, { mesh: box() });
    await engage(element, 0.6, 0.5);
    await redrawn(element, () => mouse.wheel({ deltaY: -100 }));
    element.mesh = boxMesh([500, 0, 0], [508, 4, 2]);
    expect(look((await next(element)).preview).cover).to.be.above(0.1);
  });
});
