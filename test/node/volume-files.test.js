import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { describe, test } from 'node:test';
import { encodeVolume, loadVolume, Volume } from 'voxel-view';
import { seeded } from '../support/random.js';
import { fieldsOf, FORMATS, listOf, lopsided, PLACED } from '../support/volumes.js';

const make = (...args) => new Volume(fieldsOf(...args));
const reload = async (volume, format) => loadVolume(await encodeVolume(volume, format));
const channelsOf = (rgb) => [rgb >> 16, (rgb >> 8) & 255, rgb & 255];

for (const format of FORMATS) {
  describe(`${format} gives back`, () => {
    const sizes = [
      [1, 1, 1],
      [13, 7, 33],
      [3, 5, 129],
      [131, 130, 2],
      [258, 3, 259],
      [2, 257, 5],
    ];
    for (const dims of sizes) {
      test(`the voxels of ${dims.join(' × ')}`, async () => {
        const volume = make(dims, lopsided, PLACED);
        const loaded = await reload(volume, format);
        assert.deepEqual(loaded.dims, format === 'binvox' ? dims.map(() => Math.max(...dims)) : dims);
        assert.equal(listOf(loaded), listOf(volume));
        assert.equal(loaded.colors, undefined);
        assert.deepEqual(loaded.warnings, []);
      });
    }

    test('noise, a full volume and an empty one', async () => {
      const random = seeded(1);
      for (const isSet of [() => random() < 0.5, () => true, () => false]) {
        const volume = make([128, 128, 128], isSet, { up: 'z' });
        assert.deepEqual((await reload(volume, format)).data, volume.data);
      }
    });
  });
}

test('HDF5, NRRD and .vti keep the place, the voxel size, up and the unit', async () => {
  for (const format of ['hdf5', 'nrrd', 'vti']) {
    for (const fields of [
      { origin: [4e6 + 0.125, -2, 0], voxelSize: [0.25, 2, 2 ** -30], up: 'z', unit: 'µm "<&' },
      { origin: [0, 0, 0], voxelSize: [1, 1, 1], up: 'y', unit: undefined },
    ]) {
      const { origin, voxelSize, up, unit } = await reload(make([4, 5, 6], lopsided, fields), format);
      assert.deepEqual({ origin, voxelSize, up, unit }, fields, format);
    }
  }
});

test('binvox has five lines, and then runs along y through a padded cube', async () => {
  const volume = make([1, 2, 3], (x, y, z) => y === 1 && z === 2, PLACED);
  const header = '#binvox 1\ndim 3 3 3\ntranslate -1.5 20 0.25\nscale 1.5\ndata\n';
  assert.deepEqual([...(await encodeVolume(volume, 'binvox'))], [...Buffer.from(header), 0, 7, 1, 1, 0, 19]);
  const { origin, voxelSize } = await reload(volume, 'binvox');
  assert.deepEqual([origin, voxelSize], [PLACED.origin, PLACED.voxelSize]);
});

test('.vox stands a y-up volume on z, and keeps empty margins across its tiles', async () => {
  const voxels = ['5,6,7', '5,6,299', '270,1,128', '256,9,256'];
  const volume = make([280, 12, 310], (...voxel) => voxels.includes(`${voxel}`));
  const loaded = await reload(volume, 'vox');
  assert.deepEqual([loaded.dims, loaded.up], [[280, 310, 12], 'z']);
  assert.equal(listOf(loaded), '270,181,1 5,10,6 5,302,6 256,53,9');
  assert.deepEqual(
    (
      await reload(
        make([300, 2, 3], () => false),
        'vox',
      )
    ).dims,
    [300, 3, 2],
  );
});

describe('colours', () => {
  test('stay exact in HDF5, and leave its bits as they are', async () => {
    const colorOf = (x, y, z) => (x % 2 ? undefined : (x << 16) | (y << 8) | (z & 255));
    const volume = make([40, 50, 300], lopsided, { colorOf });
    const { data, colors } = await reload(volume, 'hdf5');
    assert.deepEqual([data, colors], [volume.data, volume.colors]);
  });

  test('stay exact in .vox when there are 255', async () => {
    const colorOf = (x, y, z) => ((x + y + z) % 255) * 0x010001;
    const volume = make([260, 4, 270], lopsided, { colorOf, up: 'z' });
    assert.deepEqual((await reload(volume, 'vox')).colors, volume.colors);
  });

  test('reach the inner voxels of a .vox file from the start of their row', async () => {
    const colorOf = (x, y) => (x % 3 === 0 ? 0x100 * y + x : undefined);
    const loaded = await reload(
      make([4, 2, 1], () => true, { colorOf, up: 'z' }),
      'vox',
    );
    assert.deepEqual([...loaded.colors.rgb], [0, 0, 0, 3, 0x100, 0x100, 0x100, 0x103]);
  });

  test('stay near in .vox when there are more, also for one bright voxel', async () => {
    const colorOf = (x, y, z) => (x + y + z === 1 && y ? 0x00ffff : (x << 16) | (y << 8));
    const volume = make([256, 200, 2], () => true, { colorOf, up: 'z' });
    const loaded = await reload(volume, 'vox');
    assert.ok(new Set(loaded.colors.rgb).size <= 255);
    for (const voxel of volume) {
      const [wanted, found] = [volume, loaded].map((v) => channelsOf(v.getColor(...voxel)));
      assert.ok(Math.hypot(...wanted.map((level, i) => level - found[i])) < 24, `${voxel}: ${wanted} became ${found}`);
    }
  });
});

describe('encodeVolume', () => {
  test('takes a structured clone, and returns a buffer that holds only the file', async () => {
    for (const format of FORMATS) {
      const bytes = await encodeVolume(structuredClone(make([3, 4, 5], lopsided)), format);
      assert.equal(bytes.buffer.byteLength, bytes.length);
    }
  });

  test('runs beside other calls', async () => {
    const volumes = [200, 201, 202].map((side) => make([side, 150, 130], lopsided));
    const loaded = await Promise.all(volumes.map((volume) => reload(volume, 'hdf5')));
    assert.deepEqual(
      loaded.map(({ data }) => data),
      volumes.map(({ data }) => data),
    );
  });

  test('names a wrong format or volume', async () => {
    await assert.rejects(encodeVolume(make([1, 1, 1], lopsided), 'tiff'), { code: 'bad-option', message: /"tiff"/ });
    await assert.rejects(encodeVolume(null, 'npy'), { code: 'bad-option' });
  });

  test('refuses a result past 1 GiB', async () => {
    const large = new Volume({ dims: [1024, 1024, 1152], data: new Uint32Array(9 * 1024 * 1024 * 4).fill(0xffff) });
    for (const format of ['npy', 'nrrd', 'vti', 'vox']) {
      await assert.rejects(encodeVolume(large, format), { code: 'too-large', message: /command line/ });
    }
    await assert.rejects(encodeVolume(make([8192, 1, 1], lopsided), 'binvox'), { code: 'too-large' });
  });
});

describe('the files of the first release', () => {
  const golden = (name) => readFile(new URL(`../golden/${name}`, import.meta.url));
  const colorOf = (x, y, z) => 0x204060 + 0x10000 * x + 0x100 * y + (z & 3);
  const volume = make([3, 2, 260], (x, y, z) => z % 128 < 3 && lopsided(x, y, z), { ...PLACED, colorOf });
  const flat = make([5, 4, 3], lopsided, PLACED);

  for (const format of FORMATS) {
    const source = format === 'binvox' ? flat : volume;
    test(`${format} still reads`, async () => {
      const loaded = await loadVolume(await golden(`volume.${format}`));
      assert.equal(listOf(loaded), listOf(source));
      if (format === 'hdf5' || format === 'vox') assert.deepEqual(loaded.colors, source.colors);
      if (format !== 'binvox') assert.deepEqual(loaded.dims, source.dims);
      if (format !== 'npy' && format !== 'vox') assert.deepEqual(loaded.toWorld(1, 2, 3), [-0.75, 21.25, 2]);
    });

    // HDF5 stamps its objects with the time.
    if (format === 'hdf5') continue;
    test(`${format} is still what we write`, async () => {
      assert.deepEqual(Buffer.from(await encodeVolume(source, format)), await golden(`volume.${format}`));
    });
  }
});
