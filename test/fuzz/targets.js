// What the fuzzer runs: from a name to a function that damages a good file and reads it.
import { encode as encodePng } from 'fast-png';
import { unzipSync, zipSync } from 'fflate';
import { convert, encodeVolume, Field, loadField, loadMesh, loadVolume, Volume } from 'voxel-view';
import { BOX_FILES, DRACO_BOX } from '../support/box-files.js';
import { GltfWriter, withDraco, withMeshopt } from '../support/gltf-files.js';
import { BOX, meshXml, modelXml, pack3mf } from '../support/mesh-files.js';
import { posedGltf } from '../support/posed-gltf.js';
import { seeded } from '../support/random.js';
import { REAL_FILES } from '../support/real-files.js';
import { nrrd } from '../support/volume-files.js';
import { PUMP, stepFile } from '../support/step-files.js';
import { fieldsOf, lopsided, numbersOf, PLACED } from '../support/volumes.js';
import { mutateBytes, mutateJson, pick } from './mutate.js';

const PNG = encodePng({ width: 2, height: 2, data: new Uint8Array(16).fill(99) });
const DENTED = ['0 0 0', '2 0 0', '4 0 0', '1 1 0', '0 4 0'];
const MTL = 'newmtl paint\nKd 1 0.5 0\nmap_Kd -s 2 2 -clamp on paint.png\n';
const OBJ = `mtllib a.mtl\n${DENTED.map((v) => `v ${v} 1 0 0\nvt ${v}\n`).join('')}usemtl paint\nf 3/1/1 4/2/1 \\\n 5/3/1 -5/-1 2//1\n`;

const MESH_FILES = {
  ...BOX_FILES,
  'painted.obj': OBJ,
  'painted.off': `OFF\n5 2 0\n${DENTED.join('\n')}\n5 2 3 4 0 1 255 0 0\n3 0 1 3 0.5 0.5 0.5 1\n`,
  'painted.ply': `ply\nformat ascii 1.0\nelement vertex 5\nproperty float x\nproperty float y\nproperty float z
element face 1\nproperty list uchar int vertex_indices\nproperty uchar red\nproperty uchar green\nproperty uchar blue
element tristrips 1\nproperty list int int vertex_indices\nend_header\n${DENTED.join('\n')}\n5 2 3 4 0 1 9 9 9\n7 0 1 2 -1 2 3 4\n`,
};

const MODEL = modelXml(
  `<basematerials id="3"><base displaycolor="#FF0000"/></basematerials>\n<object id="1" pid="3" pindex="0">${meshXml(BOX)}</object>
<object id="2"><components>\n<component objectid="1" transform="1 0 0 0 -1 0 0 0 1 5 0 0"/>\n</components></object>\n`,
  '<item objectid="2"/>\n<item objectid="1"/>\n',
  'unit="inch"',
);

/** Adds instances, a sparse accessor, colours and a texture to the box. */
function furnish(writer) {
  const { json, primitive } = writer;
  const attributes = { TRANSLATION: writer.addAccessor(Float32Array.of(0, 0, 0, 4, 0, 0), 3) };
  const indices = { bufferView: writer.addView(Uint8Array.of(1)), componentType: 5121 };
  const sparse = { count: 1, indices, values: { bufferView: writer.addView(Float32Array.of(1, 1)) } };
  primitive.attributes.TEXCOORD_0 = writer.addAccessor(new Float32Array(16), 2, { sparse });
  primitive.attributes.COLOR_0 = writer.addAccessor(new Uint8Array(32), 4, { normalized: true });
  Object.assign(primitive, { material: 0, mode: 4 });
  const baseColorTexture = { index: 0, extensions: { KHR_texture_transform: { scale: [2, 2] } } };
  Object.assign(json, {
    nodes: [
      { children: [1], rotation: [0, 1, 0, 0] },
      { mesh: 0, extensions: { EXT_mesh_gpu_instancing: { attributes } } },
    ],
    materials: [{ pbrMetallicRoughness: { baseColorFactor: [1, 0, 0, 1], baseColorTexture } }],
    textures: [{ source: 0, sampler: 0 }],
    samplers: [{ wrapS: 33071 }],
    images: [{ bufferView: writer.addView(PNG) }],
  });
  return writer;
}

function read(name, content, random, { library = MTL, image = PNG } = {}) {
  const files = [new File([content], name), new File([library], 'a.mtl'), new File([image], 'paint.png')];
  return loadMesh(files, { color: random() < 0.75 });
}

export const TARGETS = {
  'model XML': (random) => read('a.3mf', pack3mf(mutateBytes(MODEL, random)), random),
  'a.mtl': (random) => read('a.obj', OBJ, random, { library: mutateBytes(MTL, random) }),
  'paint.png': (random) => read('a.obj', OBJ, random, { image: mutateBytes(PNG, random) }),
};

for (const [name, content] of Object.entries(MESH_FILES)) {
  TARGETS[name] = (random) => read(name, mutateBytes(content, random), random);
}

const glbOf = ({ json, buffer }, changed) => Object.assign(new GltfWriter(), { json, buffer }, changed).glb();

const writers = { plain: new GltfWriter(BOX), Draco: withDraco(BOX, DRACO_BOX), meshopt: await withMeshopt(BOX) };
for (const [name, writer] of Object.entries(writers)) {
  const { json, buffer } = furnish(writer);
  TARGETS[`${name} glTF JSON`] = (random) => read('a.glb', glbOf(writer, { json: mutateJson(json, random) }), random);
  TARGETS[`${name} glTF buffer`] = (random) =>
    read('a.glb', glbOf(writer, { buffer: mutateBytes(buffer, random) }), random);
}

const posed = posedGltf(seeded(0), ['skin', 'morph', 'quantized']);
TARGETS['posed glTF JSON'] = (random) => read('a.glb', glbOf(posed, { json: mutateJson(posed.json, random) }), random);
TARGETS['posed glTF buffer'] = (random) =>
  read('a.glb', glbOf(posed, { buffer: mutateBytes(posed.buffer, random) }), random);

const filesOf = (files) => Object.entries(files).map(([path, content]) => new File([content], path));

/** Damages one of some files, given by path. A zip is mostly damaged within, since its checksums stop all else. */
function damageOne(files, random) {
  const path = pick(random, Object.keys(files));
  const within = /\.(zip|3mf|npz)$/.test(path) && random() < 0.8;
  const damaged = within
    ? zipSync(damageOne(unzipSync(files[path]), random), { level: 0 })
    : mutateBytes(files[path], random);
  return { ...files, [path]: damaged };
}

for (const [trait, { files }] of Object.entries(REAL_FILES)) {
  TARGETS[trait] = (random) => loadMesh(filesOf(damageOne(files, random)), { color: random() < 0.75 });
}

const volume = new Volume(fieldsOf([5, 4, 3], lopsided, { ...PLACED, colorOf: (x) => x * 0x203040 }));
const field = new Field({
  ...PLACED,
  kind: 'label',
  names: ['a', 'b'],
  dims: [5, 4, 3],
  data: Uint16Array.from({ length: 60 }, (_, i) => i % 3),
});

function addVoxelTarget(name, files, load) {
  TARGETS[name] = (random) => load(filesOf(damageOne(files, random)));
}

const SEGMENTS = [0, 1].map(
  (i) => `Segment${i}_Name:=s${i}\nSegment${i}_Layer:=${i}\nSegment${i}_LabelValue:=1\nSegment${i}_Color:=1 0 0.5`,
);
const LAYERS = [
  'type: uchar',
  'dimension: 4',
  'sizes: 2 3 2 1',
  'kinds: list domain domain domain',
  'encoding: raw',
  ...SEGMENTS,
];
addVoxelTarget(
  'layers of segments',
  { 'a.seg.nrrd': new Uint8Array(nrrd(LAYERS.join('\n'), Array(12).fill(1))) },
  loadField,
);

const table =
  '<LabelTable><Label Key="1" Red="1" Green="0" Blue="0"><![CDATA[a]]></Label><Label Key="2">b &amp; c</Label></LabelTable>';
const tabled = await encodeVolume(new Field({ ...field, names: [' '.repeat(table.length)] }), 'nifti');
tabled.set(new TextEncoder().encode(table), 360);
addVoxelTarget('a table of labels', { 'a.nii': tabled }, loadField);

// HDF5 is parsed by the HDF5 library, not by us.
const EXTENSIONS = {
  binvox: 'binvox',
  vox: 'vox',
  nrrd: 'nrrd',
  npy: 'npy',
  vti: 'vti',
  nifti: 'nii',
  npz: 'npz',
  mha: 'mha',
};
for (const [format, extension] of Object.entries(EXTENSIONS)) {
  const fileOf = async (voxels, options) => ({ [`a.${extension}`]: await encodeVolume(voxels, format, options) });
  addVoxelTarget(`${format} volume`, await fileOf(volume), loadVolume);
  if (!['binvox', 'vox'].includes(format)) addVoxelTarget(`${format} field`, await fileOf(field), loadField);
  if (['nrrd', 'vti', 'nifti', 'mha'].includes(format)) {
    addVoxelTarget(`packed ${format} field`, await fileOf(field, { compress: true }), loadField);
  }
}

const NHDR = `NRRD0005\ntype: short\ndimension: 4\nsizes: 2 3 2 2\nkinds: vector domain domain domain\nspace: RAS
space directions: none (0,1,0) (1,0,0) (0,0,2)\nspace origin: (1,2,3)\nendian: big\nencoding: raw\nbyte skip: 2\ndata file: a.raw\n`;
addVoxelTarget('detached NRRD', { 'a.nhdr': NHDR, 'a.raw': new Uint8Array(50).fill(1) }, loadVolume);

const MHD = `NDims = 3\nDimSize = 3 2 2\nElementNumberOfChannels = 2\nElementSpacing = 1 2 3\nOrientation = 0 1 0 1 0 0 0 0 1
ElementByteOrderMSB = True\nElementType = MET_SHORT\nHeaderSize = -1\nElementDataFile = a%d.raw 1 2 1\n`;
const slice = new Uint8Array(26).fill(1);
addVoxelTarget('detached MetaImage', { 'a.mhd': MHD, 'a1.raw': slice, 'a2.raw': slice }, loadVolume);

const COLOR_FILES = {
  'a.hex': ['palette', '000000\r\n#d02020\r\nFF2040c0\r\n'],
  'a.gpl': ['palette', 'GIMP Palette\nName: a\nChannels: RGBA\n#\n0 0 0 255\tblack\n208 32 32 255\n'],
  'swatches.png': ['palette', PNG],
  'blocks.json': ['blockTable', '{ "stone": "#707070", "mod:log[axis=y]": 255 }'],
};
for (const [name, [option, content]] of Object.entries(COLOR_FILES)) {
  TARGETS[name] = (random) =>
    convert(volume, { palette: 'minecraft', [option]: new Blob([mutateBytes(content, random)]) });
}
const distances = new Field(numbersOf('distance', [40, 4, 13], PLACED));
addVoxelTarget('sparse volume', { 'a.npz': await encodeVolume(volume, 'npz', { sparse: true }) }, loadVolume);
addVoxelTarget('sparse field', { 'a.npz': await encodeVolume(distances, 'npz', { sparse: true }) }, loadField);
for (const format of ['npz', 'vti']) {
  const bytes = await encodeVolume([field, new Field({ ...field, kind: 'values' })], format);
  addVoxelTarget(`${format} fields`, { [`a.${format}`]: bytes }, (files) => loadField(files, { array: 'values' }));
}

const ASSEMBLY = stepFile({ name: 'a', parts: [PUMP.parts[0], { name: 'b', bodies: [{ cylinder: [1, 2] }] }] }, 'inch');
TARGETS['STEP assembly'] = (random) => read('a.step', mutateBytes(ASSEMBLY, random), random);
