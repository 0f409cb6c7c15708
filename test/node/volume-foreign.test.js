// Volume files as other programs write them, built here by hand. Those of numpy, h5py and VTK are in test/interop.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { VOXLoader } from 'three/addons/loaders/VOXLoader.js';
import { encodeVolume, loadField, loadVolume, Volume } from 'voxel-view';
import { binvox, group, model, npy, nrrd, shape, transform, vox, voxChunk, vti } from '../support/volume-files.js';
import { fieldsOf, listOf, lopsided } from '../support/volumes.js';

describe('binvox', () => {
  test('may be a box, with comments, labels and CRLF', async () => {
    const header = '#binvox 2\r\n# note\r\n  translate 1 2 3 # here\r\n\r\nscale 8\r\ndim 2 3 4\t\r\ndata\r\n';
    const volume = await loadVolume(Buffer.concat([Buffer.from(header), Buffer.of(10, 1, 0, 17, 7, 1, 0, 5)]));
    assert.deepEqual(
      [volume.dims, volume.origin, volume.voxelSize],
      [
        [2, 4, 3],
        [1, 2, 3],
        [2, 2, 2],
      ],
    );
    assert.equal(listOf(volume), '0,0,0 1,2,1');
  });
});

describe('NRRD', () => {
  const values = [0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 256, 0];
  const shorts = Buffer.from(Int16Array.from(values).buffer);
  const floats = Buffer.from(Float32Array.from(values, (value) => value || -0).buffer);
  const forms = {
    'of shorts': ['type: signed short int\nencoding: raw\nendian: little', shorts],
    'of big-endian floats with negative zeros': ['type: float\nencoding: raw\nendian: big', floats.swap32()],
    'in gzip, after skipped bytes': [
      'type: int16\nencoding: gz\nbyte skip: 3',
      gzipSync(Buffer.of(9, 9, 9, ...shorts)),
    ],
    'in ascii': ['type: double\nencoding: ASCII', `${values.map((value) => value.toExponential()).join('\r\n')}`],
    'after skipped lines': ['type: uchar\nencoding: txt\nlineskip: 1', `7 7 7\n${values.join(' ')}`],
    'at the end of the file': ['type: ushort\nencoding: raw\nbyte skip: -1', Buffer.of(9, 9, 9, ...shorts)],
    'with comments, keys and CRLF': ['# type: float\r\ntype: short\r\nsizes:=9\r\nencoding: raw\r\n\r', shorts],
  };
  for (const [name, [fields, body]] of Object.entries(forms)) {
    test(name, async () => {
      const file = nrrd(`dimension: 3\nsizes: 3 2 2\n${fields}`, body, fields.endsWith('\r') ? '\n' : '\n\n');
      assert.equal(listOf(await loadVolume(file)), '1,0,0 1,1,1');
    });
  }

  const place = (fields) =>
    loadVolume(nrrd(`dimension: 3\nsizes: 3 2 2\ntype: short\nencoding: raw\n${fields}`, shorts));

  test('is placed by its first centre, or by its corner', async () => {
    const centred = await place('space: RAS\nspace directions: (2,0,0) (0, 4, 0) (0,0,6)\nspace origin: (10,20,30)');
    assert.deepEqual([centred.origin, centred.voxelSize, centred.up], [[9, 18, 27], [2, 4, 6], 'z']);
    const cornered = await place('spacings: 2 NaN 6\naxis mins: 10 20 30\nunits: "mm" "mm" "mm"');
    assert.deepEqual([cornered.origin, cornered.voxelSize, cornered.unit], [[10, 20, 30], [2, 1, 6], 'millimeter']);
  });

  test('keeps a mirrored grid, with its indices and its box', async () => {
    const volume = await place('space directions: (-2,0,0) (0,1,0) (0,0,1)\nspace origin: (10,0,0)');
    assert.deepEqual(
      [volume.origin, volume.voxelSize],
      [
        [5, -0.5, -0.5],
        [2, 1, 1],
      ],
    );
    assert.deepEqual([listOf(volume), volume.toWorld(1, 1, 1), volume.warnings], ['1,0,0 1,1,1', [8, 1, 1], []]);
  });

  test('is placed by the centering of each axis', async () => {
    const spaced = await place('spacings: 2 2 2\naxis mins: 0 0 0\ncenterings: node cell ???');
    assert.deepEqual(spaced.origin, [-1, 0, 0]);
    const spanned = await place('axis mins: 0 0 1\naxis maxs: 6 8 2\ncenters: node cell node');
    assert.deepEqual([`${spanned.origin}`, `${spanned.voxelSize}`], ['-1.5,0,0.5', '3,4,1']);
  });

  test('stays at its place in the patient when it is saved again', async () => {
    const spaces = { 'right-anterior-superior': [10, 20, 30], LAS: [-10, 20, 30], LPS: [-10, -20, 30] };
    for (const [name, inRas] of Object.entries(spaces)) {
      const given = await place(`space: ${name}\nspace origin: (10,20,30)`);
      const saved = await loadVolume(await encodeVolume(given, 'nrrd'));
      assert.deepEqual((await loadVolume(await encodeVolume(saved, 'nifti'))).toWorld(0, 0, 0), inRas, name);
    }
  });

  test('may end its lines with a bare CR', async () => {
    const header = 'NRRD0004\rdimension: 3\rsizes: 3 1 1\rtype: uchar\rencoding: raw\r\r';
    assert.equal(listOf(await loadVolume(Buffer.from(`${header}\n\0\r`))), '0,0,0 2,0,0');
  });

  test('may be one slice that stands upright', async () => {
    const fields = 'dimension: 2\nsizes: 3 4\ntype: short\nencoding: raw\nspace directions: (0,2,0) (0,0,3)';
    assert.deepEqual((await loadVolume(nrrd(fields, shorts))).toWorld(1, 1, 1), [1, 2, 3]);
  });

  test('may have its channels on any axis, also one with a direction', async () => {
    for (let axis = 0; axis < 4; axis++) {
      const withChannel = (list, item) => list.toSpliced(axis, 0, item);
      const sizes = withChannel([4, 3, 5], 2);
      const isSet = (_, i) => {
        const index = sizes.map((size, a) => Math.floor(i / sizes.slice(0, a).reduce((p, s) => p * s, 1)) % size);
        const [channel] = index.splice(axis, 1);
        return +(`${index}` === (channel ? '3,1,4' : '1,2,0'));
      };
      const steps = withChannel([2, 3, 4], 1).map((step, a) => `(${[0, 1, 2, 3].map((b) => (a === b ? step : 0))})`);
      const kinds = withChannel(['domain', 'domain', 'domain'], axis ? 'vector' : 'list');
      const fields = `dimension: 4\nsizes: ${sizes.join(' ')}\nkinds: ${kinds.join(' ')}\ntype: uchar\nencoding: raw
space directions: ${steps.join(' ')}`;
      const file = nrrd(fields, Uint8Array.from({ length: 120 }, isSet));
      const volume = await loadVolume(file);
      assert.deepEqual([`${volume.dims}`, `${volume.voxelSize}`, listOf(volume)], ['4,3,5', '2,3,4', '1,2,0 3,1,4']);
      await assert.rejects(loadField(file), { code: 'bad-file', message: /2 numbers a voxel/ });
    }
  });

  test('may have its values in a file beside it, in a list of files, or in numbered ones', async () => {
    const halves = [shorts.subarray(0, 12), shorts.subarray(12)];
    const beside = [
      new File([gzipSync(shorts)], 'my scan.raw.gz'),
      ...halves.map((half, i) => new File([half], `s0${2 * i + 1}.raw`)),
    ];
    for (const fields of [
      'encoding: gzip\ndata file: ./my scan.raw.gz',
      'encoding: raw\ndata file: LIST\ns01.raw\ns03.raw\n',
      'encoding: raw\ndatafile: s%02d.raw 1 3 2\n',
    ]) {
      const header = new File([nrrd(`dimension: 3\nsizes: 3 2 2\ntype: short\n${fields}`, '', '')], 'a.nhdr');
      assert.equal(listOf(await loadVolume([...beside, header])), '1,0,0 1,1,1');
    }
  });

  test('from 3D Slicer is labels, with the names of its segments', async () => {
    const keys = 'Segment0_LabelValue:=3\nSegment0_Name:=liver\nSegment1_LabelValue:=1\nSegment1_Name:=rib';
    const file = nrrd(`dimension: 3\nsizes: 3 1 1\ntype: short\nencoding: ascii\n${keys}`, '0 3 1');
    const { kind, data, names } = await loadField(file);
    assert.deepEqual([kind, data, names], ['label', Uint16Array.of(0, 3, 1), ['rib', '', 'liver']]);
  });

  test("unites a segmentation's layers", async () => {
    const fields =
      'dimension: 4\nsizes: 2 3 2 1\ntype: short\nencoding: raw\nspace directions: none (1,0,0) (0,1,0) (0,0,1)';
    assert.equal(listOf(await loadVolume(nrrd(fields, shorts))), '0,0,0 2,1,0');
  });
});

describe('.vti', () => {
  test('may come in pieces', async () => {
    const piece = (extent, text) =>
      `<Piece Extent="${extent}"><CellData><DataArray type="Int8" format="ascii">${text}</DataArray></CellData></Piece>`;
    const file = vti('1 4 0 2 0 0', piece('1 2 0 2 0 0', '0 1') + piece('2 4 0 2 0 0', '0 9 0 0'));
    const volume = await loadVolume(file);
    assert.deepEqual([volume.dims, volume.origin, listOf(volume)], [[3, 2, 1], [1, 0, 0], '2,0,0 0,1,0']);
  });
});

describe('.vox', () => {
  const bar = model([4, 3, 1], [0, 0, 0, 1], [3, 0, 0, 2], [3, 2, 0, 216]);
  const dot = model([1, 1, 1], [0, 0, 0, 255]);
  /** The bar under two transforms, beside a dot at the scene's origin. */
  const scene = (outer, inner, attributes, ...more) =>
    vox(
      bar,
      dot,
      transform(0, 1),
      group(1, 2, 6),
      transform(2, 3, outer, attributes),
      group(3, 4),
      transform(4, 5, inner),
      shape(5, 0),
      transform(6, 7, {}, {}, 1),
      shape(7, 1),
      ...more,
    );

  test('without a scene graph is its first model, in the default palette', async () => {
    const volume = await loadVolume(vox(voxChunk('PACK', 2), bar, dot));
    assert.deepEqual([volume.dims, listOf(volume)], [[4, 3, 1], '0,0,0 3,0,0 3,2,0']);
    assert.deepEqual([...volume.colors.rgb], [0xffffff, 0xffffcc, 0xee0000]);
  });

  test('turns a model about the corner floor(size / 2)', async () => {
    // Rotation 17 takes (x, y) to (−y, x). The centres (−1.5, −0.5), (1.5, −0.5) and (1.5, 1.5) go to the voxels
    // (0, −2), (0, 1) and (−2, 1), and then 10 along x.
    const volume = await loadVolume(scene({}, { _r: '17', _t: '10 0 0' }));
    assert.equal(listOf(volume), '10,0,0 0,2,0 8,3,0 10,3,0');
    assert.deepEqual([volume.getColor(8, 3, 0), volume.getColor(0, 2, 0)], [0xee0000, 0x111111]);
  });

  test("turns a child's place with its parent", async () => {
    const nested = await loadVolume(scene({ _r: '17', _t: '0 0 5' }, { _r: '17', _t: '10 0 0' }));
    const flat = await loadVolume(scene({}, { _r: '52', _t: '0 10 5' }));
    assert.equal(listOf(nested), listOf(flat));
  });

  test('leaves out hidden nodes and layers', async () => {
    assert.equal((await loadVolume(scene({}, {}, { _hidden: '1' }))).count, 1);
    assert.equal((await loadVolume(scene({}, {}, {}, voxChunk('LAYR', 1, { _hidden: '1' }, -1)))).count, 3);
  });

  test('counts overlapping voxels once', async () => {
    const { count, colors } = await loadVolume(scene({}, { _t: '2 1 0' }));
    assert.deepEqual([count, colors.rgb.length], [3, 3]);
  });

  test('of ours has its tiles and colours where three.js finds them', async () => {
    const colorOf = (x, y, z) => ((x + z) % 3) * 0x402010;
    const volume = new Volume(fieldsOf([259, 3, 261], (x, y, z) => lopsided(x, y, z) && x % 43 === 0, { colorOf }));
    const { chunks, scene } = new VOXLoader().parse((await encodeVolume(volume, 'vox')).buffer);
    const meshes = [];
    scene.traverse((object) => object.isMesh && meshes.push(object));
    // three.js turns z up back to y up, and keeps a model's pivot as its position.
    const found = chunks.flatMap(({ data, size, palette }, i) => {
      const at = meshes[i].getWorldPosition(meshes[i].position.clone());
      return Array.from({ length: data.length / 4 }, (_, voxel) => {
        const [x, y, z, color] = data.subarray(4 * voxel);
        const place = [at.x + x - (size.x >> 1) + 129, at.y + z - (size.z >> 1), at.z - y + (size.y >> 1) + 130];
        return `${place} ${Buffer.from(Uint32Array.of(palette[color]).buffer).readUIntBE(0, 3)}`;
      });
    });
    assert.deepEqual(found.sort(), [...volume].map((voxel) => `${voxel} ${colorOf(...voxel)}`).sort());
  });
});

describe('loadVolume refuses', () => {
  const raw = (sizes, more = 'encoding: raw') => `dimension: 3\nsizes: ${sizes}\ntype: uint8\n${more}`;
  const array = (attributes, text = '') =>
    `<Piece Extent="0 2 0 2 0 2"><CellData><DataArray ${attributes}>${text}</DataArray></CellData></Piece>`;
  const doubling = Array.from({ length: 40 }, (_, id) => group(id, id + 1, id + 1));
  const dot = model([1, 1, 1], [0, 0, 0, 1]);
  const apart = [group(0, 1, 2), transform(1, 2, { _t: '9000 0 0' }), shape(2, 0)];
  const spoiled = gzipSync(Buffer.alloc(8, 1));
  spoiled[spoiled.length - 6] ^= 1;
  const cases = {
    'no bytes': [Buffer.of(), 'unknown-format', /empty/],
    'an error page': [Buffer.from('<!DOCTYPE html><title>404</title>'), 'unknown-format', /HTML page/],
    'a mesh': [Buffer.from('solid a\nendsolid'), 'unknown-format', /not an HDF5/],
    'a missing path': ['no/such.npy', 'load-failed', /no such file/],
    'a binvox past the limit': [binvox('dim 9000 1 1'), 'too-large', /8192/],
    'a binvox with too few runs': [binvox('dim 2000 2000 2000', 0, 255), 'bad-file', /255 of its 8000000000/],
    'a binvox with too long a run': [binvox('dim 2 2 2', 1, 9), 'bad-file', /more than the 8/],
    'a binvox of scale 0': [binvox('dim 1 1 1\nscale 0', 1, 1), 'bad-file', /above 0/],
    'an array past the limit': [npy('|b1', '(4096, 4096, 4096)'), 'too-large', /1 GiB/],
    'an array longer than its file': [npy('|b1', '(1000, 1000, 1000)'), 'bad-file', /cut off/],
    'a list of points': [npy('<f4', '(5, 3)'), 'bad-file', /three axes/],
    'an array of objects': [npy('|O', '(1, 1, 1)'), 'bad-file', /\|O/],
    'a negative size': [nrrd(raw('2 -2 2')), 'bad-file', /whole numbers/],
    'gzip that would unpack past the limit': [nrrd(raw('2000 2000 2000', 'encoding: gzip')), 'too-large', /2 GiB/],
    'gzip with a wrong checksum': [nrrd(raw('2 2 2', 'encoding: gzip'), spoiled), 'bad-file', /damaged/],
    bzip2: [nrrd(raw('1 1 1', 'encoding: bzip2')), 'bad-file', /"bzip2"; save it as raw/],
    'a detached header': [nrrd(raw('1 1 1', 'data file: a.raw')), 'load-failed', /"a.raw"/],
    'words among numbers': [nrrd(raw('2 1 1', 'encoding: ascii'), '1 x 0'), 'bad-file', /"x"/],
    'an image without arrays': [vti('0 2 0 2 0 2', '<Piece/>'), 'bad-file', /no array/],
    'a piece outside its image': [vti('0 1 0 1 0 1', array('type="Int8"')), 'bad-file', /outside/],
    'wrong base64': [vti('0 2 0 2 0 2', array('type="Int8" format="binary"', '$$$$')), 'bad-file', /base64/],
    'a series': [nrrd('dimension: 4\nsizes: 1 1 1 2\nkinds: space space space time'), 'bad-file', /series/],
    'a compressed .vox': [vox(voxChunk('SIZE', 1, 1, 1), voxChunk('TDCZ', 1, 1, 1)), 'bad-file', /compressed/],
    'a cut-off gzip': [gzipSync(npy('|b1', '(1, 1, 1)')).subarray(0, -12), 'bad-file', /cut off/],
    'a voxel outside its model': [vox(model([2, 2, 2], [0, 2, 0, 1])), 'bad-file', /outside its model/],
    'a count past its chunk': [vox(voxChunk('SIZE', 1, 1, 1), voxChunk('XYZI', 2 ** 30)), 'bad-file', /XYZI/],
    'a scene graph in a circle': [vox(dot, transform(0, 1), group(1, 0)), 'bad-file', /circle/],
    'a scene graph that doubles 40 times': [vox(dot, ...doubling, shape(40, 0)), 'too-large', /scene graph/],
    'models too far apart': [vox(dot, ...apart), 'too-large', /8192/],
  };
  for (const [name, [source, code, message]] of Object.entries(cases)) {
    test(name, () => assert.rejects(loadVolume(source), { name: 'VoxelError', code, message }));
  }
});
