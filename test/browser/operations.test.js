import { expect } from 'chai';
import {
  applyOperations,
  components,
  countPieces,
  encodeMesh,
  Field,
  hollow,
  loadMesh,
  measure,
  offset,
  subtract,
  toMesh,
  Volume,
  voxelize,
} from '/dist/voxel-view.js';
import { slowOffset } from '../support/slow-operations.js';
import { areaAndVolume, boxes, isWatertight } from '../support/surfaces.js';
import { fieldsOf, lopsided, PLACED } from '../support/volumes.js';

describe('operations and meshes in a browser', () => {
  it('takes volumes to the worker and back, and leaves them whole', async () => {
    const dots = new Volume(fieldsOf([9, 8, 40], (x, y, z) => x === 4 && y === 4 && z % 20 === 9, PLACED));
    const grown = await offset(dots, 1.2);
    expect(grown).to.be.instanceOf(Volume);
    expect(grown.toDense()).to.deep.equal(slowOffset(dots, 1.2));
    expect(await countPieces(await subtract(grown, dots))).to.deep.equal({ pieces: 2, cavities: 2 });
    const labels = await components(dots);
    expect(labels).to.be.instanceOf(Field);
    expect([labels.get(4, 4, 9), labels.get(4, 4, 29)]).to.deep.equal([1, 2]);
  });

  it('hollows a distance field, and meshes it', async () => {
    const field = await applyOperations(boxes([0, 0, 0, 9, 9, 9]), { voxelSize: 0.5, field: 'distance', band: 6 });
    const mesh = await toMesh(await hollow(field, 2));
    expect(isWatertight(mesh)).to.equal(true);
    // Each of the twelve edges of both cubes is cut off by half a voxel.
    const chamfers = 12 * (9 - 5) * (0.25 ** 2 / 2);
    expect(areaAndVolume(mesh).volume).to.be.closeTo(9 ** 3 - 5 ** 3 - chamfers, 0.1);
  });

  it('drains and cuts with meshes and files that cross to the worker, and measures', async () => {
    const cube = boxes([0, 0, 0, 12, 12, 12]);
    const cutters = [boxes([0, 10, 0, 4, 12, 4]), new Blob([await encodeMesh(boxes([8, 10, 8, 12, 12, 12]), 'stl')])];
    const options = { voxelSize: 0.5, hollow: 2, drain: 3 };
    const [drained, cut] = [
      await applyOperations(cube, options),
      await applyOperations(cube, { ...options, subtract: cutters }),
    ];
    expect(await countPieces(drained)).to.deep.equal({ pieces: 1, cavities: 0 });
    expect((await measure(drained)).volume - (await measure(cut)).volume).to.equal(64);
    const thickness = await applyOperations(cube, { voxelSize: 0.5, hollow: 2, field: 'thickness' });
    expect(thickness.get(1, 12, 12)).to.be.closeTo(2, 0.1);
  });

  for (const format of ['stl', 'obj', 'ply', 'glb', '3mf']) {
    it(`writes blocks as ${format}`, async () => {
      const volume = new Volume(fieldsOf([5, 6, 7], lopsided, { colorOf: () => 0x3366cc }));
      const read = await loadMesh(await encodeMesh(await toMesh(volume), format), { color: true });
      expect(areaAndVolume(read).volume).to.be.closeTo(volume.count, 1e-6);
      if (format === 'stl') return;
      // A GLB has its colours in a texture, and the others at the vertices.
      if (format !== 'glb') expect(read.colors[2]).to.be.closeTo(0.8, 1e-3);
      const { colors } = await voxelize(read, { size: 8, color: true });
      expect([...new Set(colors.rgb)]).to.eql([0x3366cc]);
    });
  }
});
