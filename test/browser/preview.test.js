import { expect } from 'chai';
import {
  boxOf,
  covered,
  difference,
  onCpu,
  onGpu,
  picture,
  pixelAt,
  pixelsWhere,
  viewOf,
} from '../support/pictures.js';
import { Scene, uvSphere, Volume } from '../support/preview.source.js';
import { seeded } from '../support/random.js';
import { fieldsOf, lopsided } from '../support/volumes.js';

const volumeOf = (...args) => new Volume(fieldsOf(...args));
const ball = (n, fields) =>
  volumeOf([n, n, n], (...at) => Math.hypot(...at.map((v) => v + 0.5 - n / 2)) < n / 2, fields);
const FRONT = { yaw: 0, pitch: 0 };
const isRed = (r, g, b, a) => a === 255 && r > 2 * g && r > 2 * b;
const isGreen = (r, g, b, a) => a === 255 && g > 2 * r && g > 2 * b;
const isAmber = (r, g, b, a) => a === 255 && r > g && g > b;

/** A few blobs and specks, so that rays cross empty cells, full ones and mixed ones. */
function blobs(seed, dims, fields) {
  const random = seeded(seed);
  const centres = Array.from({ length: 6 }, () => dims.map((n) => random() * n));
  const near = (at, centre) => Math.hypot(...at.map((v, a) => (v - centre[a]) / dims[a])) < 0.2;
  return volumeOf(dims, (...at) => random() < 2e-4 || centres.some((centre) => near(at, centre)), fields);
}

describe('the voxel view', () => {
  const colorOf = (x, y, z) =>
    (x + y + z) % 5 ? (((x * 40) << 16) % 2 ** 24) | (((y * 9) & 255) << 8) | (z & 255) : undefined;
  const cases = {
    'large voxels': [() => volumeOf([7, 5, 6], lopsided)],
    'one voxel': [() => volumeOf([1, 1, 1], () => true)],
    'voxels smaller than pixels': [() => blobs(1, [90, 70, 140]), { width: 50, height: 60 }],
    'so many voxels that the CPU marches rays': [() => blobs(7, [90, 90, 140]), { width: 30, height: 30 }],
    'colours, on a grid wider than 128': [() => blobs(2, [140, 20, 33], { colorOf }), { camera: { zoom: 2 } }],
    'z up, from below and behind': [() => blobs(3, [33, 40, 129], { up: 'z' }), { camera: { yaw: 3.9, pitch: -0.7 } }],
    'straight down': [() => blobs(4, [30, 30, 30]), { camera: { yaw: 0, pitch: Math.PI / 2 } }],
    'voxels that are not cubes': [() => blobs(5, [40, 12, 20], { voxelSize: [1e-3, 4e-3, 2e-3] })],
    'a cut, zoomed and panned': [
      () => ball(40),
      { slice: { axis: 0, index: 25 }, camera: { zoom: 2, target: [16, 12, 20] } },
    ],
    'a grid 8192 long': [() => volumeOf([8192, 3, 2], lopsided), { camera: { zoom: 300 } }],
  };
  for (const [name, [make, options]] of Object.entries(cases)) {
    it(`is the same on WebGL2 and on the CPU: ${name}`, async () => {
      const [volume, view] = [make(), viewOf(options)];
      const image = await picture(volume, view);
      expect(covered(image).length).to.be.above(100);
      expect(difference(image, await onCpu(volume, view))).to.be.below(0.02);
    });
  }

  it('shows what a plain walk along each column finds', async () => {
    const volume = blobs(6, [70, 50, 150]);
    const scene = new Scene(volume);
    const view = viewOf({ width: 200, height: 200, camera: FRONT });
    const image = await onGpu(scene, view);
    const expected = new Map([...volume].map(([x, y, z]) => [`${x} ${y}`, z]));
    const seen = new Map();
    for (const [x, y] of pixelsWhere(image, (r, g, b, a) => a > 0)) {
      const voxel = await scene.pick(view, x + 0.25, y + 0.25);
      if (voxel) seen.set(`${voxel[0]} ${voxel[1]}`, voxel[2]);
    }
    expect(seen).to.deep.equal(expected);
  });

  for (const [up, right, top] of [
    ['y', [2, 0, 0], [0, 2, 0]],
    ['z', [2, 0, 0], [0, 0, 2]],
  ]) {
    it(`has x to the right and ${up} up, and picks what it shows`, async () => {
      const paints = { '0,0,0': 0x0000ff, [right]: 0xff0000, [top]: 0x00ff00 };
      const scene = new Scene(volumeOf([3, 3, 3], (...at) => at in paints, { up, colorOf: (...at) => paints[at] }));
      const view = viewOf();
      const image = await onGpu(scene, view);
      const [red, green] = [isRed, isGreen].map((test) => boxOf(pixelsWhere(image, test)));
      expect(red[0]).to.be.above(green[2]);
      expect(green[3]).to.be.below(red[1]);
      const pickIn = (box) => scene.pick(view, (box[0] + box[2]) / 2, (box[1] + box[3]) / 2);
      expect(await Promise.all([pickIn(red), pickIn(green), scene.pick(view, 1, 1)])).to.deep.equal([
        right,
        top,
        undefined,
      ]);
    });

    it(`turns each cut face to the home camera, with ${up} up`, async () => {
      const scene = new Scene(ball(20, { up }));
      expect(pixelsWhere(await onGpu(scene, viewOf()), isAmber)).to.deep.equal([]);
      for (const axis of [0, 1, 2]) {
        const view = viewOf({ slice: { axis, index: 11 } });
        const face = pixelsWhere(await onGpu(scene, view), isAmber);
        const [left, top, right, bottom] = boxOf(face);
        expect(face.length).to.be.above(800);
        expect((await scene.pick(view, (left + right) / 2, (top + bottom) / 2))[axis]).to.equal(11);
      }
    });
  }

  it('frames the voxels, not the grid, at any aspect and through a whole turn', async () => {
    const volume = volumeOf([64, 64, 64], (x, y, z) => x >= 4 && x < 20 && y >= 40 && y < 60 && z >= 8 && z < 16);
    for (const size of [
      { width: 200, height: 60 },
      { width: 60, height: 200 },
    ]) {
      let most = 0;
      for (const yaw of [0, 0.6, 1.2, 2.6]) {
        const [left, top, right, bottom] = boxOf(covered(await picture(volume, viewOf({ ...size, camera: { yaw } }))));
        expect(Math.min(left, top, size.width - 1 - right, size.height - 1 - bottom)).to.be.above(0);
        most = Math.max(most, (right - left) / size.width, (bottom - top) / size.height);
      }
      expect(most).to.be.above(0.8);
    }
  });

  it('has its target in the middle of its room, and zooms about that', async () => {
    const middleAt = async (camera, room) => {
      const [left, top, right, bottom] = boxOf(covered(await picture(ball(16), viewOf({ camera, room }))));
      return [(left + right + 1) / 2, (top + bottom + 1) / 2, right - left + 1];
    };
    const [x, y, side] = await middleAt({ ...FRONT, zoom: 0.25, target: [8, 8, 8] });
    expect([x, y]).to.deep.equal([48, 40]);
    // The ball's top left corner.
    const [cornerX, cornerY, twice] = await middleAt({ ...FRONT, zoom: 0.5, target: [0, 16, 8] });
    expect(twice).to.be.closeTo(2 * side, 2);
    for (const offset of [cornerX - x, cornerY - y]) expect(offset).to.be.closeTo(twice / 2, 1);
    const lowRight = { left: 0.5, top: 0.5, width: 0.5, height: 0.5 };
    expect((await middleAt({ ...FRONT, target: [8, 8, 8] }, lowRight)).slice(0, 2)).to.deep.equal([72, 60]);
  });

  it('keeps the framing of a model that has barely changed, and only then', async () => {
    const tower = (height) => volumeOf([8, 40, 8], (x, y) => y < height);
    const first = new Scene(tower(40));
    const footOf = async (scene) => boxOf(covered(await onGpu(scene, viewOf()))).toSpliced(1, 1);
    const foot = await footOf(first);
    expect(await footOf(new Scene(tower(37), undefined, first))).to.deep.equal(foot);
    expect(await footOf(new Scene(tower(20), undefined, first))).not.to.deep.equal(foot);
  });

  it('shades a ball of tiny voxels without moiré', async () => {
    const image = await picture(ball(128), viewOf({ width: 100, height: 100 }));
    const green = (x, y) => pixelAt(image, x, y)[1];
    const middle = covered(image).filter(([x, y]) => Math.hypot(x - 50, y - 50) < 30);
    const ripple = middle.map(([x, y]) => Math.abs(green(x, y) - (green(x - 1, y) + green(x + 1, y)) / 2));
    expect(ripple.reduce((sum, step) => sum + step) / ripple.length).to.be.below(2);
  });

  it('darkens a floor where it meets a wall', async () => {
    const scene = new Scene(volumeOf([24, 12, 24], (x, y) => y === 0 || x === 0));
    const view = viewOf({ width: 160, height: 120 });
    const image = await onGpu(scene, view);
    const all = covered(image);
    const picked = await Promise.all(all.map(([x, y]) => scene.pick(view, x + 0.5, y + 0.5)));
    const floorAt = (column) => {
      const pixels = all.filter((_, i) => `${picked[i]}` === `${column},0,12`);
      return pixels.reduce((sum, [x, y]) => sum + pixelAt(image, x, y)[1], 0) / pixels.length;
    };
    expect(floorAt(1)).to.be.below(0.9 * floorAt(16));
  });

  it('takes the colour of the view, and draws nothing of an empty volume', async () => {
    expect(isRed(...pixelAt(await picture(ball(8), viewOf({ color: 0xff0000 })), 48, 40))).to.equal(true);
    expect(
      covered(
        await picture(
          volumeOf([9, 9, 9], () => false),
          viewOf(),
        ),
      ),
    ).to.deep.equal([]);
  });
});

describe('the slice view', () => {
  const dims = [4, 5, 6];
  // The axes that run right and up, and whether each runs backwards.
  const layouts = {
    y: [
      [2, 1, true, false],
      [0, 2, false, true],
      [0, 1],
    ],
    z: [
      [1, 2],
      [0, 2],
      [0, 1],
    ],
  };
  for (const [up, byAxis] of Object.entries(layouts)) {
    for (const [axis, [across, upward, flipAcross, flipUp]] of byAxis.entries()) {
      it(`shows and picks each voxel of a slice in ${'xyz'[axis]}, with ${up} up`, async () => {
        const volume = volumeOf(dims, lopsided, { up, colorOf: () => 0xff0000 });
        const scene = new Scene(volume);
        const view = viewOf({
          mode: 'slice',
          slice: { axis, index: 2 },
          width: dims[across] * 20,
          height: dims[upward] * 20,
        });
        const image = await picture(volume, view);
        await scene.draw(view);
        for (let i = 0; i < dims[across]; i++) {
          for (let j = 0; j < dims[upward]; j++) {
            const voxel = [2, 2, 2]
              .with(across, flipAcross ? dims[across] - 1 - i : i)
              .with(upward, flipUp ? j : dims[upward] - 1 - j);
            const [x, y] = [dims[across] + 18 * i + 9, dims[upward] + 18 * j + 9];
            expect(pixelAt(image, x, y).join() === '255,0,0,255').to.equal(volume.get(...voxel));
            expect(await scene.pick(view, x, y)).to.deep.equal(volume.get(...voxel) ? voxel : undefined);
          }
        }
      });
    }
  }

  it('keeps a wall of one voxel in sight where a pixel covers many, and clamps the index', async () => {
    const volume = volumeOf([800, 800, 1], (x) => x === 333);
    const image = await picture(volume, viewOf({ mode: 'slice', slice: { axis: 2, index: 99 } }));
    expect(pixelsWhere(image, (r, g, b, a) => a > 64 && b > r)).to.have.length(72);
  });
});

describe('the mesh view', () => {
  const grid = { origin: [-1, -1, -1], voxelSize: [1 / 24, 1 / 24, 1 / 24] };
  const sphere = { ...uvSphere({ rings: 24, segments: 48 }), normals: undefined };
  const texture = { width: 2, height: 1, data: Uint8Array.of(255, 0, 0, 255, 0, 255, 0, 255), wrapU: 'mirror' };
  const ofTriangle = Int32Array.from({ length: sphere.indices.length / 3 }, (_, i) => ((i >> 8) % 3) - 1);
  const meshes = {
    plain: sphere,
    'vertex colours': { ...sphere, colors: Float32Array.from(sphere.positions, (v) => v / 2 + 0.5) },
    materials: {
      ...sphere,
      materials: { list: [{ color: [1, 0.5, 0] }, { color: [1, 1, 0.5], texture }], ofTriangle },
    },
  };
  for (const [name, mesh] of Object.entries(meshes)) {
    it(`is the same on WebGL2 and on the CPU: ${name}`, async () => {
      const [volume, view] = [ball(48, grid), viewOf({ mode: 'mesh' })];
      expect(difference(await picture(volume, view, mesh), await onCpu(volume, view, mesh), 8)).to.be.below(0.05);
    });
  }

  it('covers what the voxels cover, also with coordinates in the millions', async () => {
    const far = { ...uvSphere(), positions: Float64Array.from(uvSphere().positions, (v) => v + 7e6) };
    const volume = ball(48, { ...grid, origin: [7e6 - 1, 7e6 - 1, 7e6 - 1] });
    const camera = { zoom: 0.7, yaw: 2 };
    const voxels = boxOf(covered(await picture(volume, viewOf({ camera }), far)));
    const image = await picture(volume, viewOf({ camera, mode: 'mesh' }), far);
    boxOf(covered(image)).forEach((side, i) => expect(side).to.be.closeTo(voxels[i], 1));
    expect(difference(image, await picture(ball(48, grid), viewOf({ camera, mode: 'mesh' }), uvSphere()))).to.be.below(
      0.01,
    );
  });

  it('shows the voxels where there is no mesh', async () => {
    expect(difference(await picture(ball(8), viewOf({ mode: 'mesh' })), await picture(ball(8), viewOf()), 0)).to.equal(
      0,
    );
  });
});
