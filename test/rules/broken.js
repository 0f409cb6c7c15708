import { expect } from 'chai';
import { seeded } from '../support/random.js';
import { windingNumbers } from '../support/reference.js';
import { expectSameBits } from './compare.js';
import { box, flipped, join, octahedron, RANDOM_MESHES, subdivided, unitGrid } from './meshes.js';

const codes = (volume) => volume.warnings.map(({ code }) => code);
const trianglesOf = ({ positions }) =>
  Array.from({ length: positions.length / 9 }, (_, t) => ({ positions: positions.slice(t * 9, t * 9 + 9) }));
const each = (mesh, change) => join(...trianglesOf(mesh).flatMap(change));
const twoSided = (mesh) => join(mesh, flipped(mesh));
const withoutFirst = ({ positions }) => ({ positions: positions.slice(9) });
const cube = (low, high) => box([low, low, low], [high, high, high]);
const shuffled = (mesh, random) =>
  join(
    ...trianglesOf(mesh)
      .map((triangle) => [random(), triangle])
      .sort(([a], [b]) => a - b)
      .map(([, triangle]) => triangle),
  );

function ball(centre, radius, times) {
  const { positions } = subdivided(octahedron([0, 0, 0], 1), times);
  const length = (i) => Math.hypot(...positions.slice(i - (i % 3), i - (i % 3) + 3));
  return { positions: positions.map((value, i) => centre[i % 3] + (radius * value) / length(i)) };
}

const OPEN_MESHES = {
  ...RANDOM_MESHES,
  'a ball with a third of its faces gone': (random, dims) =>
    each(
      ball(
        dims.map((n) => n / 2),
        8,
        2,
      ),
      (triangle) => (random() < 1 / 3 ? [] : [triangle]),
    ),
  'boxes on half voxels with faces gone': (random, dims) => {
    const corner = () => dims.map((n) => Math.round(random() * n * 2) / 2);
    const boxes = join(box(corner(), corner()), box(corner(), corner()));
    return each(boxes, (triangle) => (random() < 0.3 ? [] : [triangle]));
  },
  'sheets that lie on each other': (random, dims) => {
    const sheet = { positions: Array.from({ length: 9 }, (_, i) => (0.2 + 0.6 * random()) * dims[i % 3]) };
    return join(sheet, sheet, sheet, sheet);
  },
};

const GRIDS = [
  [
    [21, 19, 17],
    [1, 1, 1],
  ],
  [
    [5, 6, 140],
    [1, 1, 1],
  ],
  [
    [13, 40, 9],
    [1, 0.25, 2],
  ],
];

/** The fill `winding`, against a plain sum over all triangles. */
export function windingTests({ it, voxelize }, rounds) {
  async function expectWinding(mesh, dims, voxelSize) {
    const bounds = [0, 0, 0, ...dims.map((n, a) => n * voxelSize[a])];
    const volume = await voxelize(mesh, { size: dims, bounds, fill: 'winding' });
    const dense = volume.toDense();
    const numbers = windingNumbers(mesh, volume);
    const wrong = numbers.findIndex((w, i) => Math.abs(Math.abs(w) - 0.5) > 0.02 && Math.abs(w) > 0.5 !== dense[i] > 0);
    expect(wrong, `a voxel whose winding number is ${numbers[wrong]}`).to.equal(-1);
    expect(volume.count).to.equal(dense.reduce((sum, value) => sum + value, 0));
    expect(volume.stats.fill).to.equal('winding');
    return volume;
  }

  for (const [kind, make] of Object.entries(OPEN_MESHES)) {
    for (let seed = 0; seed < rounds * GRIDS.length; seed++) {
      it(`matches the plain sum on ${kind}, seed ${seed}`, async () => {
        const [dims, voxelSize] = GRIDS[seed % GRIDS.length];
        const { positions } = make(seeded(seed), dims);
        await expectWinding({ positions: positions.map((value, i) => value * voxelSize[i % 3]) }, dims, voxelSize);
      });
    }
  }

  it('sees holes far beyond the grid at their true size', async () => {
    // Between these two close walls the winding number is 0.94. Pressed onto the guard box, they would give a third.
    const { positions } = box([-1e6, -1e5, -1e7], [1e6, 1e5, 1e7]);
    expect((await expectWinding({ positions: positions.slice(36, 72) }, [3, 3, 3], [1, 1, 1])).count).to.equal(27);
  });
}

const HOLLOW = join(cube(0, 10), flipped(cube(2, 8)), cube(4, 6));
const TOUCHING = [box([0, 0, 0], [4, 4, 4]), box([4, 0, 0], [8, 4, 4])];
const OVERLAPPING = [cube(0, 4), cube(2, 6)];
const FIN = { positions: [4, 0, 0, 4, 0, 4, 9, -3, 2] };

/** A name, the mesh, its centres at a voxel size of 1, and its warnings. */
const BROKEN = [
  ['a box stored on both sides', twoSided(box([0, 0, 0], [4, 3, 2])), 24, ['flipped-faces']],
  [
    'a two-sided top on a plain leg',
    join(twoSided(box([0, 0, 6], [10, 10, 8])), box([4, 4, 0], [6, 6, 6])),
    224,
    ['flipped-faces'],
  ],
  [
    'a back that is cut into other triangles',
    join(cube(0, 4), flipped(subdivided(cube(0, 4), 1))),
    64,
    ['flipped-faces'],
  ],
  ['a mirrored part that overlaps', join(OVERLAPPING[0], flipped(OVERLAPPING[1])), 120, ['flipped-faces']],
  ['a mirrored part that stands apart', join(cube(0, 4), flipped(cube(5, 7))), 72, ['flipped-faces']],
  [
    'a mirrored part that barely sticks out',
    join(cube(0, 10), flipped(box([2, 2, 2], [8, 8, 11]))),
    1036,
    ['flipped-faces'],
  ],
  [
    'flipped faces in parts that overlap',
    each(join(...OVERLAPPING), (t, i) => (i % 7 ? t : flipped(t))),
    120,
    ['flipped-faces'],
  ],
  ['a cavity with an island', HOLLOW, 792, []],
  ['those, all wound inward', flipped(HOLLOW), 792, []],
  ['those, stored on both sides', twoSided(HOLLOW), 792, ['flipped-faces']],
  ['those, with every other face flipped', each(HOLLOW, (t, i) => (i % 2 ? t : flipped(t))), 792, ['flipped-faces']],
  ['those, mirrored beside a plain part', join(flipped(HOLLOW), cube(11, 23)), 792 + 1728, ['flipped-faces']],
  ['parts that touch', join(...TOUCHING), 128, []],
  ['those, stored on both sides', twoSided(join(...TOUCHING)), 128, ['flipped-faces']],
  ['those, with one mirrored', join(TOUCHING[0], flipped(TOUCHING[1])), 128, ['flipped-faces']],
  ['those, with a hole', withoutFirst(join(...TOUCHING)), 128, ['open-mesh']],
  [
    'a buried part beside a flipped face',
    each(join(cube(0, 6), cube(2, 4)), (t, i) => (i ? t : flipped(t))),
    216,
    ['flipped-faces'],
  ],
  ['a two-sided box with a hole', twoSided(withoutFirst(cube(0, 4))), 64, ['flipped-faces', 'open-mesh']],
  ['a box with a two-sided fin', join(cube(0, 4), twoSided(FIN)), 64, ['thin-parts']],
  ['a tilted sheet', { positions: [0, 0, 0, 30, 2, 11, 3, 30, 17] }, 0, ['open-mesh', 'thin-parts', 'empty']],
];

/** The fill `auto` on meshes that are not clean, and parts to subtract. */
export function brokenMeshTests({ it, voxelize }) {
  for (const [row, [name, mesh, count, warnings]] of BROKEN.entries()) {
    it(`${row + 1}: ${name}`, async () => {
      for (const ordered of [mesh, shuffled(mesh, seeded(row))]) {
        const volume = await voxelize(ordered, { voxelSize: 1, keepThin: false });
        const fill = warnings.includes('open-mesh') ? 'winding' : 'nonzero';
        expect([volume.count, volume.stats.fill, ...codes(volume)]).to.eql([count, fill, ...warnings]);
      }
    });
  }

  it('touching blocks unite, whichever of them are mirrored, and however their walls are cut', async () => {
    const random = seeded(1);
    const corners = Array.from({ length: 27 }, (_, i) => [i % 3, Math.floor(i / 3) % 3, Math.floor(i / 9)]);
    const blocks = corners.map((low) =>
      box(
        low,
        low.map((value) => value + 1),
      ),
    );
    // Mirroring a block in place changes the diagonals of four of its walls.
    const recut = blocks.map((block, i) => ({
      positions: flipped(block).positions.map((value, k) => (k % 3 ? value : 2 * corners[i][0] + 1 - value)),
    }));
    for (const parts of [blocks, blocks.map((block, i) => (i % 2 ? block : recut[i]))]) {
      const mesh = join(...parts.map((part) => (random() < 0.5 ? part : flipped(part))));
      const volume = await voxelize(mesh, { size: 9 });
      expect([volume.count, ...codes(volume)]).to.eql([27 * 27, 'flipped-faces']);
    }
  });

  it('a buried part that passes from one part into another is no cavity', async () => {
    const parts = join(cube(0, 10), box([6, -1, -1], [16, 11, 11]), box([2, 2, 2], [9, 8, 8]));
    const broken = await voxelize(twoSided(parts), { voxelSize: 1 });
    expectSameBits(broken, await voxelize(parts, { voxelSize: 1 }), 'two-sided');
  });

  it('a small two-sided part is found beside a large clean one', async () => {
    const volume = await voxelize(join(subdivided(cube(0, 256), 3), twoSided(cube(257, 259))), { voxelSize: 1 });
    expect([volume.count, ...codes(volume)]).to.eql([256 ** 3 + 8, 'flipped-faces']);
  });

  it('the centres of a ball on a tilted sheet are the ball', async () => {
    const alone = ball([20, 20, 24], 9, 3);
    const sheet = { positions: [0, 0, 2, 40, 0, 10, 40, 40, 22, 0, 0, 2, 40, 40, 22, 0, 40, 14] };
    const expected = await voxelize(alone, unitGrid([40, 40, 40]));
    for (const ground of [sheet, flipped(sheet), twoSided(sheet)]) {
      expectSameBits(
        await voxelize(join(alone, ground), { ...unitGrid([40, 40, 40]), keepThin: false }),
        expected,
        'ball',
      );
    }
  });

  for (const seed of [0, 1]) {
    it(`a hollow ball keeps its wall with faces gone, flipped and doubled, seed ${seed}`, async () => {
      const random = seeded(seed);
      const whole = join(ball([24, 24, 24], 22, 4), flipped(ball([24, 24, 24], 12, 3)));
      const broken = each(whole, (t) =>
        random() < 0.05 ? [] : [[t], [flipped(t)], [twoSided(t)]][Math.floor(random() * 3)],
      );
      const expected = await voxelize(whole, unitGrid([48, 48, 48]));
      const dense = (await voxelize(broken, unitGrid([48, 48, 48]))).toDense();
      const differing = expected.toDense().filter((value, i) => value !== dense[i]).length;
      expect(differing).to.be.below(expected.count / 1000);
    });
  }

  const withParts = (...parts) => ({
    ...join(...parts.map(([mesh]) => mesh)),
    parts: parts.map(([mesh, more], i) => ({ name: `part ${i}`, triangles: mesh.positions.length / 9, ...more })),
  });

  it('a part is subtracted from its own object alone, however it is wound', async () => {
    const drill = box([2, 2, -200], [4, 4, 400]);
    for (const cut of [drill, flipped(drill)]) {
      const mesh = withParts(
        [box([0, 0, 0], [6, 6, 300])],
        [cut, { subtract: true }],
        [box([0, 0, 140], [3, 3, 150]), { object: 1 }],
      );
      const volume = await voxelize(mesh, { voxelSize: 1 });
      expect([volume.count, ...volume.dims, ...codes(volume)]).to.eql([32 * 300 + 10, 6, 6, 300]);
    }
  });

  it('a cut object has the surface of its remains', async () => {
    const mesh = withParts(
      [box([0.3, 0.3, 0.3], [9.7, 9.7, 199.7])],
      [box([5.3, -2, -2], [12, 12, 202]), { subtract: true }],
    );
    const options = { ...unitGrid([10, 10, 200]), surface: 'conservative' };
    expectSameBits(
      await voxelize(mesh, options),
      await voxelize(box([0.3, 0.3, 0.3], [5.3, 9.7, 199.7]), options),
      'cut',
    );
  });
}
