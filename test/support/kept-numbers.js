// No number, unit or part of a file changes without a word. Node and browsers run these alike.
import { expect } from 'chai';
import { gzipSync } from 'fflate';
import { measure } from './measure.js';
import { concat, meshXml, modelXml, pack3mf, utf8 } from './mesh-files.js';
import { boxOf } from './real-files.js';
import { FIELD_FORMATS } from './volumes.js';

const nrrd = (fields, numbers) => concat(utf8(`NRRD0004\nencoding: raw\nendian: little\n${fields}\n\n`), numbers);
const row = (type, numbers, more = '') =>
  nrrd(`type: ${type}\ndimension: 3\nsizes: ${numbers.length} 1 1${more && `\n${more}`}`, numbers);
const codesOf = ({ warnings }) => warnings.map(({ code }) => code);
const failureOf = (promise) => promise.then(() => ({ code: 'none' })).catch((error) => error);

async function refuses(promise, code, pattern) {
  const error = await failureOf(promise);
  expect(error.code).to.equal(code);
  expect(error.message).to.match(pattern);
}

/** A NIfTI-1 header of bytes, after nifti1.h. `floats` and `shorts` are lists by their offsets. */
function niftiHeader(dims, { magic = 'n+1', floats = {}, shorts = {}, extension } = {}) {
  const size = extension ? 16 * Math.ceil((8 + extension.length) / 16) : 0;
  const bytes = new Uint8Array(352 + size);
  const view = new DataView(bytes.buffer);
  view.setInt32(0, 348, true);
  const allShorts = { 40: [3, ...dims], 70: [2, 8], ...shorts };
  const allFloats = { 76: [1, 1, 1, 1], 108: [magic === 'n+1' ? bytes.length : 0], ...floats };
  for (const [at, list] of Object.entries(allShorts)) list.forEach((n, i) => view.setInt16(+at + 2 * i, n, true));
  for (const [at, list] of Object.entries(allFloats)) list.forEach((n, i) => view.setFloat32(+at + 4 * i, n, true));
  bytes.set(utf8(magic), 344);
  if (!extension) return bytes;
  bytes[348] = 1;
  view.setInt32(352, size, true);
  bytes.set(utf8(extension), 360);
  return bytes;
}

export function keptNumberTests({ describe, it, library }) {
  const { convert, encodeMesh, encodeVolume, Field, loadField, loadMesh, loadVolume, toMesh, Volume, voxelize } =
    library;
  const through = async (field, format) => loadField(await encodeVolume(field, format));

  describe('numbers in files', () => {
    const TYPES = {
      int8: ['int8', Int8Array.of(-128, 0, 127)],
      uint8: ['uint8', Uint8Array.of(0, 2, 255)],
      int16: ['int16', Int16Array.of(-32768, 0, 32767)],
      int32: ['int32', Int32Array.of(-(2 ** 31), 2 ** 24 + 1, 2 ** 31 - 1)],
      uint32: ['uint32', Uint32Array.of(480000001, 480000005, 2 ** 32 - 1)],
      int64: ['int64', BigInt64Array.of(1n - 2n ** 53n, -1n, 2n ** 53n - 1n)],
      uint64: ['uint64', BigUint64Array.of(0n, 2n ** 32n, 2n ** 40n + 1n)],
      float64: ['double', Float64Array.of(0.1, 1e300, NaN)],
    };
    for (const [type, [name, numbers]] of Object.entries(TYPES)) {
      it(`keep the type ${type} in every format`, async () => {
        const field = await loadField(row(name, numbers));
        for (const format of FIELD_FORMATS) {
          const again = await through(field, format);
          expect([again.type, [...again.data]], format).to.eql([type, Array.from(numbers, Number)]);
        }
      });
    }

    it('are a Uint16Array or a Float32Array where that holds them', async () => {
      const load = async (type, kind) => (await loadField(row(type, TYPES[type][1]), { kind })).data;
      expect(await load('uint8')).to.be.instanceOf(Uint16Array);
      expect(await load('int16')).to.be.instanceOf(Float32Array);
      expect(await load('uint32', 'label')).to.be.instanceOf(Uint32Array);
      expect((await loadField(row('double', Float64Array.of(0.5, -3)))).data).to.eql(Float32Array.of(0.5, -3));
      const small = await loadField(row('int32', Int32Array.of(0, 7)), { kind: 'label' });
      expect(small.data).to.eql(Uint16Array.of(0, 7));
    });

    it('get a wider type once they are changed past their own', async () => {
      const field = await loadField(row('int16', Int16Array.of(1, 2)));
      field.data[1] = 2.5;
      for (const format of FIELD_FORMATS) expect([...(await through(field, format)).data], format).to.eql([1, 2.5]);
    });

    it('are refused where they cannot be kept', async () => {
      await refuses(loadField(row('int64', BigInt64Array.of(2n ** 53n + 1n))), 'bad-file', /cannot be kept/);
      await refuses(encodeVolume(await loadField(row(...TYPES.uint32)), 'vdb'), 'bad-option', /480000001/);
    });

    it('become bits only by a threshold or a kind, if they are no mask', async () => {
      const file = row('float', Float32Array.of(-2, 0.25, 0.75));
      await refuses(loadVolume(file), 'bad-option', /threshold.*kind/);
      await refuses(convert(file, { style: 'smooth' }), 'bad-option', /threshold.*kind/);
      const bits = async (options) => (await loadVolume(file, options)).toDense().join('');
      expect([await bits({ kind: 'distance' }), await bits({ kind: 'fraction' })]).to.eql(['100', '001']);
      await refuses(bits({ kind: 'label' }), 'bad-option', /whole numbers/);
      await refuses(bits({ kind: 'distance', threshold: 0 }), 'bad-option', /outside/);
    });

    it('of a scan in memory are not meshed by a guess', async () => {
      const scan = await loadField(row('int16', Int16Array.of(-1000, 300, -1000)));
      await refuses(toMesh(scan), 'bad-option', /threshold/);
      await refuses(convert(scan, { style: 'blocks' }), 'bad-option', /threshold/);
    });

    it('of a scan with nothing under 0 give a warning', async () => {
      const noise = Uint16Array.from({ length: 4000 }, (_, i) => (i * i) % 1009);
      expect(codesOf(await loadVolume(row('uint16', noise)))).to.eql(['not-binary']);
      expect(
        codesOf(
          await loadVolume(
            row(
              'uint16',
              noise.toSorted().map((n) => n >> 7),
            ),
          ),
        ),
      ).to.eql([]);
    });

    it('are a mask under the header of a distance file, in any type', async () => {
      for (const [type, numbers] of [
        ['uint8', Uint8Array.of(0, 1, 1)],
        ['float', Float32Array.of(0, 1, 1)],
      ]) {
        expect((await loadVolume(row(type, numbers, 'kind:=distance\nband:=3'))).count).to.equal(2);
      }
    });

    it("keep their file's kind, and say so, if another is given", async () => {
      const field = await loadField(row('float', Float32Array.of(-0.5), 'kind:=distance'), { kind: 'fraction' });
      expect([field.kind, ...codesOf(field)]).to.eql(['distance', 'kind-ignored']);
    });

    it("of a .vti are its points' where those are active", async () => {
      const array = (name, text) => `<DataArray Name="${name}" type="Int8" format="ascii">${text}</DataArray>`;
      const piece = `<PointData Scalars="a">${array('a', '3 4')}</PointData><CellData>${array('b', '5')}</CellData>`;
      const image = `<ImageData WholeExtent="0 1 0 0 0 0"><Piece Extent="0 1 0 0 0 0">${piece}</Piece></ImageData>`;
      expect([...(await loadField(utf8(`<VTKFile type="ImageData">${image}</VTKFile>`))).data]).to.eql([3, 4]);
    });
  });

  describe('labels in files', () => {
    const LAYERS = 'type: uchar\ndimension: 4\nsizes: 2 5 1 1\nkinds: list domain domain domain';
    // Voxel by voxel: an organ of three in the upper layer, which covers a lesion in the lower one, and a bone.
    const VOXELS = Uint8Array.of(0, 1, 1, 1, 0, 1, 2, 0, 0, 0);
    const segment = (i, name, layer, value) =>
      `Segment${i}_Name:=${name}\nSegment${i}_Layer:=${layer}\nSegment${i}_LabelValue:=${value}`;

    it("come from Slicer's layers, of which the smallest segment has a shared voxel", async () => {
      const keys = [segment(0, 'lesion', 0, 1), segment(1, 'organ', 1, 1), segment(2, 'bone', 0, 2)];
      const field = await loadField(nrrd([LAYERS, ...keys, 'Segment1_Color:=1 0.5 0'].join('\n'), VOXELS));
      expect([field.kind, field.names, [...field.data]]).to.eql([
        'label',
        ['lesion', 'bone', 'organ'],
        [3, 1, 3, 2, 0],
      ]);
      expect([field.labels[2].color, ...codesOf(field)]).to.eql([0xff8000, 'labels-overlap']);
    });

    it('come from an older Slicer, which gave each segment a layer', async () => {
      const field = await loadField(nrrd(`${LAYERS}\nSegment0_Name:=a\nSegment1_Name:=b`, VOXELS.with(6, 1)));
      expect(field.names).to.eql(['a', 'b']);
      expect([...field.data]).to.eql([2, 1, 2, 1, 0]);
    });

    it('are not the frames of a sequence', async () => {
      await refuses(loadVolume(nrrd(LAYERS, VOXELS)), 'bad-file', /series/);
    });

    it("come from the tables in NIfTI's extensions", async () => {
      const caret = `<CaretExtension><LabelTable><Label Key="0">air</Label>
<Label Key="5" Red="1.0" Green="0.0" Blue="0.2" Alpha="1"><![CDATA[a <liver>]]></Label>
<Label Key="70000">rib &amp; cartilage</Label></LabelTable></CaretExtension>`;
      const afni = `<AFNI_atr atr_name="VALUE_LABEL_DTABLE">"&lt;VALUE_LABEL_DTABLE ni_dimen=&quot;1&quot; &gt;
&quot;5&quot; &quot;pons&quot;&lt;/VALUE_LABEL_DTABLE&gt;"</AFNI_atr>`;
      const load = (extension) => loadField(concat(niftiHeader([2, 1, 1], { extension }), Uint8Array.of(0, 5)));
      expect((await load(caret)).labels).to.eql([
        { value: 5, name: 'a <liver>', color: 0xff0033 },
        { value: 70000, name: 'rib & cartilage' },
      ]);
      expect((await load(afni)).names).to.eql(['', '', '', '', 'pons']);
    });

    it('keep their values, names and colours in every format', async () => {
      const labels = [
        { value: 3, name: 'a\n"b"', color: 0x102030 },
        { value: 480000001, name: 'жила' },
      ];
      const field = new Field({ kind: 'label', dims: [2, 1, 1], data: Uint32Array.of(480000001, 3), labels });
      for (const format of [...FIELD_FORMATS.filter((name) => name !== 'npy'), 'mha']) {
        const again = await through(field, format);
        expect([again.labels, again.data], format).to.eql([labels, field.data]);
      }
    });

    it("are written with Slicer's keys, also where they have no names", async () => {
      const keysOf = async (more) => {
        const field = new Field({ kind: 'label', dims: [3, 1, 1], data: Uint16Array.of(0, 7, 2), ...more });
        return new TextDecoder().decode(await encodeVolume(field, 'nrrd')).match(/^Segment\d_(ID|Name|LabelValue).*/gm);
      };
      expect(await keysOf({ labels: [{ value: 7, name: 'rib' }] })).to.include.members([
        'Segment0_ID:=Segment_7',
        'Segment0_Name:=rib',
        'Segment0_LabelValue:=7',
      ]);
      expect(await keysOf()).to.include.members(['Segment0_LabelValue:=2', 'Segment1_LabelValue:=7']);
    });

    it('can be renamed by a copy with other names', async () => {
      const labels = [{ value: 2, name: 'old', color: 5 }];
      const field = new Field({ kind: 'label', dims: [1, 1, 1], data: Uint16Array.of(2), labels });
      expect(new Field({ ...field, names: ['', 'new'] }).labels).to.eql([{ ...labels[0], name: 'new' }]);
    });

    it('are not joined by an operation unasked', async () => {
      const file = row('uint8', Uint8Array.of(1, 2, 0, 3));
      expect([...(await convert(file, { largest: true })).field.data]).to.eql([1, 2, 0, 0]);
      await refuses(convert(file, { invert: true }), 'bad-option', /threshold/);
      expect((await convert(file, { largest: true, threshold: 0 })).volume.count).to.equal(2);
    });
  });

  describe('places and units in files', () => {
    const cube = boxOf([1, 1, 1], [3, 3, 3]);

    it("a mask has its scan's qform and sform, and says which it took", async () => {
      const floats = {
        76: [-1, 1, 1, 1],
        256: [0, 0, 0, 4, 0, 0],
        280: [1, 0, 0.001, 0.5, 0, 1, 0, 0.5, 0, 0, 1, 0.5],
      };
      const scan = niftiHeader([4, 4, 4], { floats, shorts: { 252: [1, 2] } });
      const mask = await voxelize(cube, { like: scan, space: 'ras' });
      expect([mask.count, ...codesOf(mask)]).to.eql([8, 'forms-differ']);
      const formsOf = (bytes) => [...bytes.subarray(76, 92), ...bytes.subarray(252, 328)];
      expect(formsOf(await encodeVolume(mask, 'nifti'))).to.eql(formsOf(scan));
      const moved = await loadVolume(await encodeVolume(new Volume({ ...mask, origin: [9, 0, 0] }), 'nifti'));
      expect(moved.origin[0]).to.be.closeTo(9, 1e-5);
    });

    it('a unit has one spelling, and a mesh its true size', async () => {
      for (const [spelled, millimetres] of Object.entries({ mm: 1, microns: 1e-3, μm: 1e-3, nm: 1e-6, Inches: 25.4 })) {
        const volume = await loadVolume(row('uint8', Uint8Array.of(1, 1), `space units: ${`"${spelled}" `.repeat(3)}`));
        const mesh = await toMesh(volume, { style: 'blocks' });
        for (const format of ['glb', 'stl', '3mf', 'obj', 'ply']) {
          const loaded = await loadMesh(await encodeMesh(mesh, format));
          const xs = loaded.positions.filter((_, i) => i % 3 === 0);
          const unit = { meter: 1000, millimeter: 1, micron: 1e-3, nanometer: 1e-6, inch: 25.4 }[loaded.unit];
          const length = (Math.max(...xs) - Math.min(...xs)) * unit;
          expect(length / millimetres, `${spelled} in ${format}`).to.be.closeTo(2, 1e-5);
        }
      }
    });

    it('a scan that names no unit is in millimetres, unless the option says otherwise', async () => {
      const file = concat(niftiHeader([1, 1, 1]), Uint8Array.of(1));
      expect((await loadVolume(file)).unit).to.equal('millimeter');
      expect((await convert(file, { unit: 'micron' })).volume.unit).to.equal('micron');
    });

    it('a mesh is turned into the unit of its scan', async () => {
      const model = modelXml(`<object id="1">${meshXml(cube)}</object>`, undefined, ' unit="centimeter"');
      const like = new Volume({ dims: [32, 32, 32], data: new Uint32Array(4096), unit: 'mm' });
      expect((await voxelize(pack3mf(model), { like })).count).to.equal(8000);
    });

    it('the STL of a mask in microns lies on that mask', async () => {
      const mask = Volume.fromDense([0, 1, 1, 0], { dims: [4, 1, 1], voxelSize: [5, 5, 5], unit: 'micron' });
      const stl = await encodeMesh(await toMesh(mask, { style: 'blocks' }), 'stl');
      expect((await voxelize(stl, { like: mask })).data).to.eql(mask.data);
    });

    it('NIfTI has a grid in centimetres, and its distances, in millimetres', async () => {
      const field = new Field({ kind: 'distance', dims: [1, 1, 1], data: Float32Array.of(-0.25), unit: 'centimeter' });
      const { unit, voxelSize, data } = await through(field, 'nifti');
      expect([unit, voxelSize[0], data[0]]).to.eql(['millimeter', 10, -2.5]);
    });

    it('STL refuses survey coordinates that it would spoil, and the formats that it names keep them', async () => {
      const far = boxOf([500_000.1, 5_000_000.1, 0], [500_001.2, 5_000_000.2, 1]);
      await refuses(encodeMesh(far, 'stl'), 'bad-mesh', /PLY, 3MF or GLB/);
      for (const format of ['ply', '3mf', 'glb']) {
        const { positions, indices } = await loadMesh(
          await encodeMesh({ ...far, up: format === '3mf' ? 'z' : 'y' }, format),
        );
        const moved = positions.map((value, i) => value - far.positions[i % 3]);
        expect(measure({ positions: moved, indices }).volume, format).to.be.closeTo(0.11, 1e-5);
      }
      const exact = boxOf([500_000, 5_000_000, 0], [500_002, 5_000_002, 2]);
      expect((await voxelize(await encodeMesh(exact, 'stl'), { voxelSize: 1 })).count).to.equal(8);
    });
  });

  describe('a header with its image', () => {
    const image = Uint8Array.of(0, 1, 1);
    for (const [kind, magic] of Object.entries({ NIfTI: 'ni1', Analyze: '' })) {
      it(`opens as ${kind}, with either or both gzipped`, async () => {
        const header = niftiHeader([3, 1, 1], { magic }).subarray(0, 348);
        const file = (name, bytes, packed) =>
          new File([packed ? gzipSync(bytes) : bytes], packed ? `${name}.gz` : name);
        for (const packing of [0, 1, 2, 3]) {
          const files = [file('a.img', image, packing & 1), file('a.hdr', header, packing & 2)];
          expect((await convert(files)).volume.count).to.equal(2);
        }
      });
    }
  });

  describe('a gzip', () => {
    it('of several members opens whole', async () => {
      const file = row('uint8', new Uint8Array(100).fill(1));
      const members = concat(gzipSync(file.subarray(0, -10)), gzipSync(file.subarray(-10)));
      const outcome = await loadVolume(members).catch((error) => error);
      // Browsers unpack only one member.
      expect(outcome.count ?? outcome.code).to.equal(globalThis.document ? 'bad-file' : 100);
    });

    it('is refused by its header, if that is past the limit', async () => {
      const start = gzipSync(concat(niftiHeader([2000, 2000, 2000]), new Uint8Array(1 << 22)), { level: 0 });
      await refuses(loadVolume(start), 'too-large', /7.45 GiB/);
    });
  });
}
