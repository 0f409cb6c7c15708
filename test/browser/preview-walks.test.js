import { expect } from 'chai';
import { keyboard, look, redrawn, shown, unmountAll } from '../support/element.js';
import { covered, difference, onCpu, onGpu, viewOf } from '../support/pictures.js';
import { Scene, Volume } from '../support/preview.source.js';
import { seeded } from '../support/random.js';
import { fieldsOf } from '../support/volumes.js';

const ball = new Volume(fieldsOf([24, 24, 24], (...at) => Math.hypot(...at.map((index) => index - 11.5)) < 12));

/** Each changes one thing, as a visitor would. */
const MOVES = [
  (view, random) => (view.camera.zoom = 0.5 * 40 ** random()),
  (view, random) => (view.camera.target = [24 * random(), 24 * random(), 24 * random()]),
  (view, random) => Object.assign(view.camera, { yaw: 7 * random(), pitch: 3 * random() - 1.5 }),
  (view, random) => (view.slice = { axis: Math.floor(3 * random()), index: 8 + Math.floor(16 * random()) }),
  (view, random) => {
    const pixelRatio = [1, 1.25, 1.5, 2.625][Math.floor(4 * random())];
    for (const side of ['width', 'height']) view[side] = Math.round((9 + 30 * random()) * pixelRatio) | 1;
  },
];

describe('a picture with odd sides', () => {
  afterEach(unmountAll);

  for (const seed of [1, 2, 3]) {
    it(`is the CPU's at every step of walk ${seed}`, async () => {
      const random = seeded(seed);
      const scene = new Scene(ball);
      const view = viewOf({ width: 41, height: 33 });
      let reachedEdge = false;
      for (let step = 0; step < 20; step++) {
        MOVES[step % MOVES.length](view, random);
        const [image, expected] = [await onGpu(scene, view), await onCpu(ball, view)];
        const pixels = covered(expected);
        reachedEdge ||= pixels.some(([x, y]) => x === view.width - 1 || y === view.height - 1);
        if (pixels.length > 100) expect(difference(expected, image, 8), `step ${step}`).to.be.below(0.05);
      }
      scene.dispose();
      expect(reachedEdge).to.equal(true);
    });
  }

  it('keeps coming closer in the tag', async () => {
    const element = await shown('shape="uv-sphere" size="32" solid style="width: 401px; height: 303px"');
    element.focus();
    const far = look(element).cover;
    for (let i = 0; i < 8; i++) await redrawn(element, () => keyboard.press('+'));
    expect([far < 0.5, look(element).cover]).to.deep.equal([true, 1]);
  });
});
