// Numbers, turned grids and compression in files.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { gunzipSync, gzipSync } from 'node:zlib';
import { decode } from 'fast-png';
import { unzipSync } from 'fflate';
import { encodeVolume, Field, loadField, loadVolume, Volume } from 'voxel-view';
import { npy } from '../support/volume-files.js';
import { FIELD_FORMATS, fieldsOf, FORMATS, listOf, lopsided, NUMBERS, numbersOf } from '../support/volumes.js';
import { PLACED, SAMPLES, TURNED } from '../support/volumes.js';

const DIMS = [19, 23, 18];
const field = (kind, grid, dims = DIMS) => new Field(numbersOf(kind, dims, grid));
const volume = (grid, dims = DIMS) => new Volume(fieldsOf(dims, lopsided, grid));
const meaningOf = ({ kind, dims, data, names, band }) => ({ kind, dims, data, names, band });
const placeOf = ({ affine, space, up, unit }) => ({ affine, space, up, unit });
const floats = (...values) =>
  Buffer.concat([npy('<f4', `(${values.length}, 1, 1)`), Buffer.from(Float32Array.from(values).buffer)]);

function assertSamePlace(found, wanted) {
  const rounded = (grid) => ({ ...placeOf(grid), affine: grid.affine.map((value) => +value.toFixed(9) + 0) });
  assert.deepEqual(rounded(found), rounded(wanted));
}

for (const format of FIELD_FORMATS) {
  describe(`${format} gives back`, () => {
    for (const kind of Object.keys(NUMBERS)) {
      test(`a ${kind} field, plain and compressed`, async () => {
        for (const [compress, dims] of [
          [false, DIMS],
          [true, DIMS],
          [undefined, [1, 1, 1]],
        ]) {
          const given = field(kind, TURNED, dims);
          const loaded = await loadField(
            await encodeVolume(given, format, { compress: format === 'npy' ? undefined : compress }),
          );
          const lost = format === 'npy' && { kind: 'values', names: undefined, band: undefined };
          assert.deepEqual(meaningOf(loaded), { ...meaningOf(given), ...lost });
          if (!lost) assertSamePlace(loaded, given);
        }
      });
    }

    if (format === 'npy') return;
    test('a turned volume', async () => {
      const loaded = await loadVolume(await encodeVolume(volume(TURNED), format));
      assert.deepEqual([loaded.data, loaded.warnings], [volume().data, []]);
      assertSamePlace(loaded, volume(TURNED));
    });
  });
}

test('compression spans several blocks, and shrinks the file', async () => {
  // 2 MiB exactly, and a little more.
  for (const nz of [128, 129]) {
    const given = Volume.fromDense(new Uint8Array(128 * 128 * nz).fill(1, 1000, -1000), { dims: [128, 128, nz] });
    for (const format of ['nrrd', 'vti', 'nifti', 'npz']) {
      const bytes = await encodeVolume(given, format, { compress: true });
      assert.ok(bytes.length < 20_000, `${format}: ${bytes.length} bytes`);
      assert.deepEqual((await loadVolume(bytes)).data, given.data);
    }
  }
});

test('NIfTI has an LPS grid at the same place in RAS, and its compressed form is its gzip', async () => {
  const bytes = await encodeVolume(volume(PLACED), 'nifti');
  const loaded = await loadVolume(bytes);
  assert.deepEqual([loaded.space, loaded.toWorld(1, 2, 3)], ['ras', [0.75, -21.25, 2]]);
  assert.deepEqual(gunzipSync(await encodeVolume(volume(PLACED), 'nifti', { compress: true })), Buffer.from(bytes));
});

test('a gzipped file of any format opens', async () => {
  for (const format of FORMATS) {
    const bytes = gzipSync(await encodeVolume(volume(PLACED, [5, 5, 5]), format));
    assert.equal(listOf(await loadVolume(bytes)), listOf(volume(PLACED, [5, 5, 5])), format);
  }
});

test('a format without numbers refuses a field, and names those that take it', async () => {
  for (const format of ['vox', 'binvox', 'png']) {
    await assert.rejects(encodeVolume(field('distance'), format), { code: 'bad-option', message: /hdf5, nrrd/ });
  }
});

test('loadField reads packed bits as 0 and 1', async () => {
  const loaded = await loadField(await encodeVolume(volume(PLACED), 'hdf5'));
  assert.deepEqual([loaded.kind, [...loaded.data]], ['values', [...volume().toDense()]]);
});

test('loadField refuses a field past 1 GiB from its header', async () => {
  const header = 'NRRD0004\ntype: int8\ndimension: 3\nsizes: 700 700 700\nencoding: gzip\n\n';
  const file = Buffer.concat([Buffer.from(header), Buffer.alloc(400_000)]);
  await assert.rejects(loadField(file), { code: 'too-large', message: /as a volume/ });
});

describe('loadVolume', () => {
  const outcome = async (...args) => {
    const loaded = await loadVolume(...args);
    return [loaded.toDense().join(''), ...loaded.warnings.map(({ code }) => code)];
  };

  test('sets the voxels over a threshold', async () => {
    const file = floats(-2, 0, 0.5, 0.75, NaN);
    assert.deepEqual(await outcome(file, { threshold: 0.5 }), ['00010']);
    assert.deepEqual(await outcome(file, { threshold: 0 }), ['00110']);
    assert.deepEqual(await outcome(file, { threshold: -1 }), ['01110']);
  });

  test('holds packed bits to a threshold too', async () => {
    const file = await encodeVolume(Volume.fromDense([0, 1], { dims: [2, 1, 1] }), 'hdf5');
    const found = await Promise.all([-1, 0.5, 1].map((threshold) => outcome(file, { threshold })));
    assert.deepEqual(found.flat(), ['11', '01', '00']);
  });

  test('takes all but 0 only of whole numbers of which none is negative', async () => {
    assert.deepEqual(await outcome(floats(2, -0, 7)), ['101']);
    for (const other of [-2, 0.5, Infinity]) {
      await assert.rejects(loadVolume(floats(1, 0, other)), { code: 'bad-option', message: /threshold.*kind/ });
    }
  });

  test('leaves NaN empty in every format, as a field does', async () => {
    const given = new Field({ dims: [5, 1, 1], kind: 'values', data: Float32Array.of(NaN, 1, NaN, 1, 0) });
    for (const format of FIELD_FORMATS) assert.deepEqual(await outcome(await encodeVolume(given, format)), ['01010']);
  });

  test('takes the inside of a file that says that it holds distances or fractions', async () => {
    for (const given of [field('distance'), field('fraction')]) {
      const found = await outcome(await encodeVolume(given, 'nrrd'));
      assert.deepEqual(found, [given.toVolume().toDense().join('')]);
    }
  });
});

test('PNG slices are seen from above, with fractions as grey and the pixel size', async () => {
  const data = Float32Array.of(0, 0.25, 0.5, 1, 1, 0, ...new Array(6).fill(1));
  const given = new Field({ kind: 'fraction', dims: [3, 2, 2], data, voxelSize: [0.005, 0.01, 1], unit: 'centimeter' });
  const files = unzipSync(await encodeVolume(given, 'png'));
  assert.deepEqual(Object.keys(files), ['0000.png', '0001.png']);
  const picture = decode(files['0000.png'], { checkCrc: true });
  assert.deepEqual([picture.width, picture.height, [...picture.data]], [3, 2, [255, 255, 0, 0, 64, 128]]);
  assert.deepEqual(picture.resolution, { x: 20_000, y: 10_000, unit: 1 });
});

test('an abort stops every writer with its reason', async () => {
  const large = new Volume({ dims: [512, 512, 512], data: new Uint32Array(4 * 512 * 512 * 4).fill(0x0f0f0f0f) });
  for (const format of ['nrrd', 'vti', 'nifti', 'npz', 'vdb', 'png']) {
    const signal = AbortSignal.timeout(30);
    await assert.rejects(
      encodeVolume(large, format, { signal, compress: format !== 'vdb' }),
      (error) => error === signal.reason,
    );
  }
});

describe('the stored samples', () => {
  for (const [name, , kind] of SAMPLES) {
    test(`${name} still reads`, async () => {
      const wanted = kind ? field(kind, TURNED, [3, 2, 32]) : volume(TURNED, [3, 2, 32]);
      const loaded = await (kind ? loadField : loadVolume)(readFileSync(new URL(`../golden/${name}`, import.meta.url)));
      assert.deepEqual(meaningOf(loaded), meaningOf(wanted));
      assertSamePlace(loaded, wanted);
    });
  }
});

describe('Volume', () => {
  test('fromDense takes any value but 0, x fastest', () => {
    const made = Volume.fromDense([0, 2, 0, 0, 0, 0, -1, 0], { dims: [2, 2, 2], origin: [1, 2, 3] });
    assert.deepEqual([listOf(made), made.toWorld(0, 0, 0)], ['1,0,0 0,1,1', [1.5, 2.5, 3.5]]);
    const tall = volume(PLACED, [3, 2, 300]);
    assert.deepEqual(Volume.fromDense(tall.toDense(), tall).data, tall.data);
    assert.throws(() => Volume.fromDense([1], { dims: [2, 1, 1] }), { code: 'bad-option', message: /2 numbers/ });
  });

  test('sorts colours that come out of order, and refuses one outside the grid', async () => {
    const full = fieldsOf([2, 2, 1], () => true);
    const colors = { index: Float64Array.of(3, 0, 2, 0), rgb: Uint32Array.of(30, 1, 20, 2) };
    const loaded = await loadVolume(await encodeVolume(new Volume({ ...full, colors }), 'hdf5'));
    assert.deepEqual(
      [`${loaded.colors.index}`, `${loaded.colors.rgb}`, `${colors.index}`],
      ['0,2,3', '2,20,30', '3,0,2,0'],
    );
    assert.throws(() => new Volume({ ...full, colors: { index: [4], rgb: [0] } }), { code: 'bad-option' });
  });

  test('has the box and the edges of its affine, and moves with a new origin', () => {
    const turned = volume(TURNED, [2, 2, 2]);
    assert.deepEqual([`${turned.origin}`, `${turned.voxelSize}`], ['6.8125,-21,29.375', '0.625,1.25,2.5']);
    assert.deepEqual(turned.toWorld(1, 1, 1), [8.375, -18, 31.25]);
    assert.deepEqual(new Volume({ ...turned, origin: [7.8125, -21, 29.375] }).toWorld(1, 1, 1), [9.375, -18, 31.25]);
  });

  test('refuses an affine whose axes lie in a plane', () => {
    const affine = [1, 0, 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0, 1];
    assert.throws(() => volume({ affine }), { code: 'bad-option', message: /affine/ });
  });
});
