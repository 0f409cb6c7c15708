// How the picture looks: smooth meshes, shadows, lines and scans; and that it is drawn in short pieces.
import { expect } from 'chai';
import { boxMesh } from '../support/element.js';
import {
  boxOf,
  covered,
  onCpu,
  onGpu,
  picture,
  pixelAt,
  pixelsOf,
  pixelsWhere,
  viewOf,
  withGl,
} from '../support/pictures.js';
import {
  colorScaleOf,
  Field,
  getContext,
  Scene,
  sideLetters,
  stanceOf,
  Task,
  uvSphere,
  Volume,
} from '../support/preview.source.js';
import { seeded } from '../support/random.js';
import { fieldsOf } from '../support/volumes.js';

const cube = (n, fields) => new Volume(fieldsOf([n, n, n], () => true, fields));
const AROUND_ORIGIN = { origin: [-1, -1, -1], voxelSize: [0.5, 0.5, 0.5] };
const FRONT = { yaw: 0, pitch: 0 };

/** The changes of green from pixel to pixel, along the middle row and away from its ends. */
function stepsAcross(image) {
  const y = image.height >> 1;
  const row = covered(image)
    .filter(([, down]) => down === y)
    .map(([x]) => pixelAt(image, x, y)[1]);
  return row
    .slice(1)
    .map((green, i) => Math.abs(green - row[i]))
    .slice(12, -12);
}

describe('the mesh view', () => {
  const view = viewOf({ mode: 'mesh', width: 200, height: 200 });

  for (const [renderer, draw] of Object.entries({ WebGL2: picture, CPU: onCpu })) {
    it(`rounds a coarse ball of loose triangles, and keeps the edge of a box, on ${renderer}`, async () => {
      const { positions, indices } = uvSphere({ rings: 12, segments: 14 });
      const loose = {
        positions: Float32Array.from([...indices].flatMap((i) => [...positions.subarray(3 * i, 3 * i + 3)])),
        indices: indices.map((_, i) => i),
      };
      expect(Math.max(...stepsAcross(await draw(cube(4, AROUND_ORIGIN), view, loose)))).to.be.below(3);
      const steps = stepsAcross(await draw(cube(4, AROUND_ORIGIN), view, boxMesh([-1, -1, -1], [1, 1, 1])));
      expect(steps.filter((step) => step > 1).length).to.be.within(1, 2);
      expect(Math.max(...steps)).to.be.above(8);
    });
  }

  it('has a soft outline also in a large picture', async () => {
    const large = viewOf({ mode: 'mesh', width: 1100, height: 500, camera: { ...FRONT, zoom: 0.2 } });
    const image = await picture(cube(4, AROUND_ORIGIN), large, uvSphere());
    expect(pixelsWhere(image, (r, g, b, alpha) => alpha > 0 && alpha < 255).length).to.be.above(50);
  });
});

describe('the voxel view', () => {
  const shadowOf = (image) => pixelsWhere(image, (r, g, b, alpha) => alpha > 8 && r + g + b === 0);

  it('has a soft shadow under the model, which is not seen from below and leaves the border clear', async () => {
    for (const up of ['y', 'z']) {
      const image = await picture(cube(8, { up }), viewOf());
      const [, top, , bottom] = boxOf(covered(image));
      expect(shadowOf(image).length).to.be.above(100);
      expect(boxOf(shadowOf(image))[1]).to.be.above((top + bottom) / 2);
      expect(pixelsWhere(image, (r, g, b, alpha) => alpha > 0).some(([x, y]) => x === 0 || y === 79)).to.equal(false);
      expect(shadowOf(await picture(cube(8, { up }), viewOf({ camera: { pitch: -0.3 } })))).to.eql([]);
    }
  });

  it('shows the lines of a box at size 64, in a tag of the default size', async () => {
    const steps = stepsAcross(await picture(cube(64), viewOf({ width: 300, height: 300, camera: FRONT })));
    expect(steps.filter((step) => step > 5).length).to.be.above(64);
  });
});

describe('a large picture', () => {
  it('is drawn in short pieces, with fences between them', async () => {
    // A new context starts with the shortest stride.
    getContext().getExtension('WEBGL_lose_context').loseContext();
    const [bands, counts] = [[], []];
    let fences = 0;
    const spies = {
      scissor: (real, ...box) => (bands.push(box[2] * box[3]), real(...box)),
      drawArrays: () => undefined,
      drawElements: (real, mode, count) => counts.push(count),
      fenceSync: (real, ...args) => (fences++, real(...args)),
    };
    const mesh = { ...uvSphere({ rings: 3, segments: 3 }), indices: new Uint32Array(3 * 2 ** 20) };
    const scene = new Scene(cube(4), mesh);
    await withGl(spies, async () => {
      await onGpu(scene, viewOf({ mode: 'mesh' }));
      await onGpu(scene, viewOf({ width: 1400, height: 1400 }));
    });
    scene.dispose();
    expect(counts.reduce((sum, count) => sum + count)).to.equal(mesh.indices.length);
    expect(counts[0]).to.be.below(mesh.indices.length / 8);
    expect(Math.min(counts.length, bands.length, fences)).to.be.above(3);
  });
});

describe('a scan', () => {
  const ticksOf = async (values) => {
    const field = new Field({ kind: 'values', dims: [values.length, 1, 1], data: Float32Array.from(values) });
    return (await colorScaleOf(field, new Task('load'))).legend.ticks;
  };

  it('gets the window of soft tissue if it is a CT, and else one that leaves out outliers', async () => {
    const random = seeded(1);
    const some = (count, low, high) => Array.from({ length: count }, () => low + Math.round(random() * (high - low)));
    expect(await ticksOf([...some(500, -1024, -980), ...some(400, -100, 80), ...some(50, 300, 3000)])).to.eql([
      '-160',
      '40',
      '240',
    ]);
    expect(await ticksOf([...some(500, 0, 0), ...some(500, 400, 400), 30_000])).to.eql(['0', '200', '400']);
    expect(Number((await ticksOf(some(2000, -1000, 1000)))[0])).to.be.below(-950);
  });

  // Which axis of the patient runs right and down in each plane, in LPS, and the letters left, right, top and bottom.
  const PLANES = [
    [1, -1, 2, 'APSI'],
    [0, -1, 2, 'RLSI'],
    [0, 1, 1, 'RLAP'],
  ];

  it('is grey, and is seen as radiologists expect, however it is stored', async () => {
    const orders = ['012', '021', '102', '120', '201', '210'];
    for (let storage = 0; storage < 96; storage++) {
      const [order, space] = [[...orders[storage % 6]].map(Number), storage < 48 ? 'lps' : 'ras'];
      const signs = [6, 12, 24].map((period) => (Math.floor(storage / period) % 2 ? -1 : 1));
      const affine = [...order.flatMap((to, a) => [0, 1, 2, 3].map((row) => (row === to ? signs[a] : 0))), 0, 0, 0, 1];
      const field = new Field({
        kind: 'values',
        dims: [2, 2, 2],
        data: Float32Array.of(0, 1, 2, 3, 4, 5, 6, 7),
        affine,
        space,
        up: 'z',
      });
      const inLps = (voxel) => field.toWorld(...voxel).map((place, a) => (space === 'ras' && a < 2 ? -place : place));
      const scene = new Scene(field.toVolume(), undefined, undefined, field, { stance: stanceOf(field) });
      for (const [axis, normal] of order.entries()) {
        const view = viewOf({ mode: 'slice', slice: { axis, index: 0 }, width: 20, height: 20 });
        const [r, g, b] = pixelAt(pixelsOf(await scene.draw(view)), 5, 5);
        expect([g, b]).to.eql([r, r]);
        const [right, downSign, down, letters] = PLANES[normal];
        const [first, last] = [inLps(await scene.pick(view, 5, 5)), inLps(await scene.pick(view, 15, 15))];
        expect([last[right] - first[right], last[down] - first[down]], `storage ${storage}`).to.eql([1, downSign]);
        const bySide = Object.fromEntries(
          sideLetters(await scene.model(), view).map(({ side, letter }) => [side, letter]),
        );
        expect(bySide.left + bySide.right + bySide.top + bySide.bottom).to.equal(letters);
      }
    }
  });
});
