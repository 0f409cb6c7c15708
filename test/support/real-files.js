// Small files with the traits that people's real ones have, and the right result for each. Node and browsers run them alike.
import { encode as encodePng } from 'fast-png';
import { gzipSync, zipSync } from 'fflate';
import { GltfWriter } from './gltf-files.js';
import { BOX, concat, meshXml, modelXml, obj, off, pack3mf, ply, stlBinary, stlText, utf8 } from './mesh-files.js';

/** The box between two corners, wound outward. */
export function boxOf(low, high) {
  const positions = BOX.positions.map((value, i) => (value ? high : low)[i % 3]);
  return { positions, indices: BOX.indices };
}

export const inward = ({ positions, indices }) => ({ positions, indices: indices.toReversed() });

export function together(...meshes) {
  const indices = meshes.flatMap((mesh, i) => mesh.indices.map((index) => index + 8 * i));
  return { positions: meshes.flatMap(({ positions }) => positions), indices };
}

const cube = (from, to) => boxOf([from, from, from], [to, to, to]);
const BRICK = boxOf([0, 0, 0], [4, 3, 2]);
const BESIDE = boxOf([5, 0, 0], [6, 1, 1]);
const bytesOf = (content) => (typeof content === 'string' ? utf8(content) : content);
const latin1 = (text) => Uint8Array.from(text, (letter) => letter.charCodeAt(0));
const zip = (files) => zipSync(Object.fromEntries(Object.entries(files).map(([path, it]) => [path, bytesOf(it)])));
const withCount = (count, bytes) => concat(bytes.subarray(0, 80), Uint32Array.of(count), bytes.subarray(84));

const [RED, GREEN] = [
  [200, 40, 20],
  [20, 160, 40],
];
const png = (width, ...rgba) => encodePng({ width, height: rgba.length / 4 / width, data: Uint8Array.from(rgba) });
const plain = (rgb) => png(1, ...rgb, 255);
/** Each is one pixel wide, with red above green. */
export const IMAGES = {
  png: png(1, ...RED, 255, ...GREEN, 255),
  tga: Uint8Array.of(0, 0, 2, ...Array(9).fill(0), 1, 0, 2, 0, 24, 0, ...GREEN.toReversed(), ...RED.toReversed()),
  bmp: concat(
    utf8('BM'),
    Uint32Array.of(62, 0, 54, 40, 1, 2, 0x180001, 0, 8, 0, 0, 0, 0),
    Uint8Array.of(...GREEN.toReversed(), 0, ...RED.toReversed(), 0),
  ),
};
/** The middle of their upper pixel, where v runs upwards. */
const UPPER = '0.5 0.75';
const LEAF = png(2, ...GREEN, 255, 0, 0, 0, 0);

const textured = (mesh, use = 'usemtl m\n') =>
  `mtllib a.mtl\nvt ${UPPER}\n${use}${obj(mesh).replace(/(?<=^f.*) \d+/gm, '$&/1')}`;
const library = (path) => `newmtl m\nmap_Kd ${path}\n`;
const twoMaterials = (first, second) => {
  const faces = obj(together(BRICK, BESIDE))
    .replace(/(?<=^f.*) \d+/gm, '$&/1')
    .split(/^(?=f)/m);
  const [vertices, ...lines] = faces;
  return `mtllib a.mtl\nvt 0 0\n${vertices}usemtl ${first}\n${lines.slice(0, 12).join('')}usemtl ${second}\n${lines.slice(12).join('')}`;
};

const texturedPly = (comments) => ply(BRICK).replace('element vertex', `${comments}element vertex`);
const PLY_BY_VERTEX = texturedPly('comment TextureFile a.png\n')
  .replace('element face', 'property float s\nproperty float t\n$&')
  .replace(/^\d \d \d$/gm, `$& ${UPPER}`);
const PLY_BY_FACE = texturedPly('comment TextureFile other.png\ncomment TextureFile my skin.png\n')
  .replace('end_header', 'property list uchar float texcoord\nproperty int texnumber\n$&')
  .replace(/^3 \d \d \d$/gm, `$& 6 ${UPPER} ${UPPER} ${UPPER} 1`);

/** A card of 8 × 8 whose left half is green and whose right half is clear, and maybe a red mesh with it. */
function card(alphaMode, other) {
  const writer = new GltfWriter({
    positions: [0, 0, 0.5, 8, 0, 0.5, 8, 8, 0.5, 0, 8, 0.5],
    indices: [0, 1, 2, 0, 2, 3],
  });
  writer.primitive.attributes.TEXCOORD_0 = writer.addAccessor(Float32Array.of(0, 0, 1, 0, 1, 1, 0, 1), 2);
  writer.primitive.material = 0;
  if (other)
    writer.json.scenes[0].nodes.push(writer.json.nodes.push({ mesh: writer.addMesh(other, { material: 1 }) }) - 1);
  Object.assign(writer.json, {
    materials: [
      { alphaMode, pbrMetallicRoughness: { baseColorTexture: { index: 0 } } },
      { pbrMetallicRoughness: { baseColorFactor: [1, 0, 0, 1] } },
    ],
    textures: [{ source: 0, sampler: 0 }],
    samplers: [{ wrapS: 33071, magFilter: alphaMode === 'MASK' ? 9729 : 9728 }],
    images: [{ bufferView: writer.addView(LEAF) }],
  });
  return writer.glb();
}
const ON_CARD = { color: true, surface: 'thin', bounds: [0, 0, 0, 8, 8, 1] };
/** A strip just over the card's clear half, in the same voxels. */
const TWIG = { positions: [6.1, 0, 0.8, 6.9, 0, 0.8, 6.9, 8, 0.8, 6.1, 8, 0.8], indices: [0, 1, 2, 0, 2, 3] };

function hiddenNode() {
  const writer = new GltfWriter(BRICK);
  const hidden = { children: [2], extensions: { KHR_node_visibility: { visible: false } } };
  writer.json.nodes = [{ mesh: 0, name: 'shown', children: [1] }, hidden, { mesh: writer.addMesh(BESIDE) }];
  return writer.glb();
}

const object = (id, mesh, more = '') => `<object id="${id}" ${more}>${meshXml(mesh)}</object>`;
const assembly = (id, ...ids) =>
  `<object id="${id}"><components>${ids.map((it) => `<component objectid="${it}"/>`).join('')}</components></object>`;
const items = (...ids) => ids.map((id) => `<item objectid="${id}"/>`).join('');
const threeMf = (resources, build, others, attributes) => ({
  'a.3mf': pack3mf(modelXml(resources, build, attributes), others),
});
const volume = (first, type) =>
  `<volume firstid="${first}" lastid="${first + 11}"><metadata key="volume_type" value="${type}"/></volume>`;
const PRUSA = {
  'Metadata/Slic3r_PE_model.config': `<config><object id="1">${volume(0, 'ModelPart')}${volume(12, 'NegativeVolume')}</object></config>`,
};
const BAMBU = {
  'Metadata/model_settings.config': `<config><object id="3"><metadata key="name" value="all"/>
<part id="1" subtype="normal_part"><metadata key="name" value="nut &amp; bolt"/></part>
<part id="2" subtype="negative_part"><metadata key="name" value="hole"/></part></object></config>`,
};
const TEXTURE_GROUP = `<m:texture2d id="5" path="/3D/Textures/a.png"/>
<m:texture2dgroup id="6" texid="5"><m:tex2coord u="0.5" v="0.75"/></m:texture2dgroup>`;

const COLOR = { color: true };
const ALL_RED = { options: COLOR, colors: { c82814: 24 } };
const LEFT_OUT = { count: 24, warnings: ['left-out'] };

/**
 * From a trait to its `files` by path, and what `voxelize` gives at a voxel size of 1 with `options`: a `count`, the
 * voxels of each of the `colors`, the codes of all `warnings` (default: none), the names of the `parts`, or an `error`.
 */
export const REAL_FILES = {
  'an STL whose count is 0': { files: { 'a.stl': withCount(0, stlBinary(BRICK)) }, count: 24 },
  'an STL with no name, a low count and a last newline': {
    files: { download: concat(withCount(5, stlBinary(BRICK)), utf8('\n')) },
    count: 24,
  },
  'two binary STLs joined': {
    files: { 'a.stl': concat(stlBinary(BRICK, 'solid a'), stlBinary(BESIDE, 'solid b')) },
    count: 25,
    parts: ['solid 1', 'solid 2'],
  },
  'a second STL that is cut off': {
    files: { 'a.stl': concat(stlBinary(BRICK), stlBinary(BESIDE, 'made by hand').subarray(0, 400)) },
    ...LEFT_OUT,
  },
  'an STL with a note at its end': {
    files: { 'a.stl': concat(stlBinary(BRICK), utf8('made by hand. '.repeat(20))) },
    count: 24,
  },
  'an STL with "end loop"': {
    files: { 'a.stl': stlText(BRICK).replaceAll('end', 'end ') },
    count: 24,
    parts: ['part'],
  },
  'an STL with keywords run together': {
    files: { 'a.stl': stlText(BRICK).replace(/(?<=[a-z])\s+|\s+(?=[a-z])/g, '') },
    count: 24,
    parts: ['part'],
  },
  'an STL of named solids': {
    files: { 'a.stl': stlText(BRICK).replaceAll('part', 'größe 2') + stlText(BESIDE).replaceAll(' part', '') },
    parts: ['größe 2', 'solid 2'],
  },
  'an OFF whose count is low': {
    files: { 'a.off': off(together(BRICK, BESIDE)).replace('16 24', '16 12') },
    ...LEFT_OUT,
  },
  'a text PLY whose count is low': {
    files: { 'a.ply': ply(together(BRICK, BESIDE)).replace('face 24', 'face 12') },
    ...LEFT_OUT,
  },
  'two binary PLYs joined': {
    files: { 'a.ply': concat(...[BRICK, BESIDE].map((mesh) => ply(mesh, 'binary_little_endian'))) },
    ...LEFT_OUT,
  },
  'a binary PLY with a last newline': {
    files: { 'a.ply': concat(ply(BRICK, 'binary_big_endian'), utf8('\n')) },
    count: 24,
  },
  'a PLY with comments in its body': {
    files: { 'a.ply': `${ply(BRICK).replace('\n4 3 0\n', '\ncomment 1 2\n4 3 0 { a corner }\n')}comment the end\n` },
    count: 24,
  },
  'a stray NaN vertex': {
    files: { 'a.obj': `o a\n${obj(BRICK)}o b\nv nan 0 inf\nf 1 2 9\n` },
    ...LEFT_OUT,
    parts: ['a', 'b'],
  },
  'a stray NaN vertex in a binary STL': {
    files: { 'a.stl': stlBinary({ positions: [...BRICK.positions, NaN, 0, 0], indices: [8, 0, 1, ...BRICK.indices] }) },
    ...LEFT_OUT,
  },
  'a NaN vertex that no face uses': { files: { 'a.obj': `${obj(BRICK)}v nan nan nan\n` }, count: 24 },
  "an OBJ's objects before its groups": {
    files: { 'a.obj': twoMaterials('a', 'b').replace(/usemtl (.)/g, 'o empty\no $1 $1\ng inner') },
    parts: ['a a', 'b b'],
  },
  "an OBJ's groups, where one goes on": {
    files: { 'a.obj': twoMaterials('a', 'b').replaceAll('usemtl', 'g').replace('f 5', 'g default\ng a\n$&') },
    parts: ['a', 'b'],
  },

  'materials named in Windows-1251': {
    files: {
      'a.obj': latin1(twoMaterials('\xea\xf0', '\xe7\xe5')),
      'a.mtl': latin1('newmtl \xea\xf0\nKd 1 0 0\nnewmtl \xe7\xe5\nKd 0 1 0\n'),
    },
    options: COLOR,
    colors: { ff0000: 24, '00ff00': 1 },
  },
  'textures of one base name': {
    files: {
      'top/a.obj': twoMaterials('a', 'b'),
      'top/a.mtl': 'newmtl a\nmap_Kd a/diffuse.png\nnewmtl b\nmap_Kd C:\\work\\B\\diffuse.png\n',
      'top/old/a/diffuse.png': plain([0, 0, 0]),
      'top/b/diffuse.png': plain(GREEN),
      'top/a/diffuse.png': plain(RED),
    },
    options: COLOR,
    colors: { c82814: 24, '14a028': 1 },
  },
  ...Object.fromEntries(
    Object.entries(IMAGES).map(([kind, image]) => [
      `a ${kind} texture, named in another case`,
      {
        files: { 'a.obj': textured(BRICK), 'a.mtl': library(`A.${kind.toUpperCase()}`), [`a.${kind}`]: image },
        ...ALL_RED,
      },
    ]),
  ),
  'one material and no usemtl': {
    files: { 'a.obj': textured(BRICK, ''), 'a.mtl': library('a.png'), 'a.png': IMAGES.png },
    ...ALL_RED,
  },
  'a PLY textured by vertex': { files: { 'a.ply': PLY_BY_VERTEX, 'a.png': IMAGES.png }, ...ALL_RED },
  'a PLY textured by face': {
    files: { 'a.ply': PLY_BY_FACE, 'other.png': plain(GREEN), 'my skin.png': IMAGES.png },
    ...ALL_RED,
  },
  'a PLY whose texture is missing': {
    files: { 'a.ply': PLY_BY_VERTEX },
    options: COLOR,
    count: 24,
    warnings: ['missing-texture', 'no-color'],
  },
  'a textured 3MF': {
    files: threeMf(TEXTURE_GROUP + object(1, BRICK, 'pid="6" pindex="0"'), items(1), {
      '3D/Textures/a.png': IMAGES.png,
    }),
    ...ALL_RED,
  },
  'a masked leaf': { files: { 'a.glb': card('MASK') }, options: ON_CARD, count: 32, colors: { '14a028': 32 } },
  'a blended leaf': { files: { 'a.glb': card('BLEND') }, options: ON_CARD, count: 32, colors: { '14a028': 32 } },
  'an opaque texture with alpha': {
    files: { 'a.glb': card('OPAQUE') },
    options: ON_CARD,
    colors: { '14a028': 32, '000000': 32 },
  },
  'a twig behind a clear leaf': {
    files: { 'a.glb': card('MASK', TWIG) },
    options: ON_CARD,
    count: 40,
    colors: { '14a028': 32, ff0000: 8 },
  },
  'a leaf without color': { files: { 'a.glb': card('MASK') }, options: { ...ON_CARD, color: false }, count: 64 },
  'a solid whose texture is clear where it is used': {
    files: {
      'a.obj': textured(BRICK).replace(UPPER, '0.75 0.5'),
      'a.mtl': `${library('a.png')}map_d a.png\n`,
      'a.png': LEAF,
    },
    options: COLOR,
    colors: { '14a028': 24 },
  },

  'a gzipped STL': { files: { 'a.stl.gz': gzipSync(stlBinary(BRICK)) }, count: 24 },
  'a gzipped OBJ with its texture': {
    files: { 'a.obj.gz': gzipSync(utf8(textured(BRICK))), 'a.mtl': library('a.png'), 'a.png': IMAGES.png },
    ...ALL_RED,
  },
  'a zip of a mesh with its textures': {
    files: {
      'a.zip': zip({
        '__MACOSX/m/._a.obj': 'x',
        'README.txt': 'x',
        'm/a.obj': textured(BRICK),
        'm/a.mtl': library('../t/a.png'),
        't/a.png': IMAGES.png,
      }),
    },
    ...ALL_RED,
  },
  'a zip within a zip that has the textures': {
    files: {
      'a.zip': zip({
        'source/a.zip': zip({ 'a.obj': textured(BRICK), 'a.mtl': library('a.png') }),
        'textures/a.png': IMAGES.png,
      }),
    },
    ...ALL_RED,
  },
  'a zip of two meshes': {
    files: { 'a.zip': zip({ 'a.obj': obj(BESIDE), 'b.off': off(BRICK) }) },
    error: /several meshes.*a\.obj.*b\.off/,
  },
  'a zip of two meshes, with a format': {
    files: { 'a.zip': zip({ 'a.obj': obj(BESIDE), 'b.off': off(BRICK) }) },
    options: { format: 'off' },
    count: 24,
  },

  'a hidden glTF node': { files: { 'a.glb': hiddenNode() }, count: 24, parts: ['shown'] },
  'a 3MF item that is not printable': {
    files: threeMf(
      object(1, BRICK, 'name="A &amp; B"') + object(2, BESIDE),
      `${items(1)}<item objectid="2" printable="0"/>`,
    ),
    ...LEFT_OUT,
    parts: ['A & B'],
  },
  'a 3MF support': {
    files: threeMf(object(1, BRICK) + object(2, BESIDE, 'type="support"') + assembly(3, 1, 2), items(3)),
    ...LEFT_OUT,
  },
  'a 3MF that requires a known extension': {
    files: threeMf(object(1, BRICK), items(1), {}, 'requiredextensions="p m"'),
    count: 24,
  },
  'a 3MF that requires an unknown extension': {
    files: threeMf(object(1, BRICK), items(1), {}, 'xmlns:x="http://example.com/shapes" requiredextensions="p x"'),
    error: /requires the extensions \["http:\/\/example.com\/shapes"\]/,
  },
  "PrusaSlicer's negative volume": {
    files: threeMf(object(1, together(cube(0, 6), cube(4, 8))), items(1), PRUSA),
    count: 216 - 8,
  },
  'a negative volume that spares another item': {
    files: threeMf(object(1, together(cube(0, 6), cube(4, 8))) + object(2, cube(5, 7)), items(1, 2), PRUSA),
    count: 216 - 8 + 8,
  },
  "Bambu Studio's negative part": {
    files: threeMf(object(1, cube(0, 6)) + object(2, cube(4, 8), 'type="other"') + assembly(3, 1, 2), items(3), BAMBU),
    count: 216 - 8,
    parts: ['nut & bolt', 'hole'],
  },
  "a slicer's parts that share one mesh": {
    files: threeMf(
      `${object(1, cube(0, 6), 'type="other"')}<object id="3"><components><component objectid="1"/>
<component objectid="1" transform="1 0 0 0 1 0 0 0 1 4 4 4"/></components></object>`,
      items(3),
      { 'Metadata/model_settings.config': BAMBU['Metadata/model_settings.config'].replace('id="2"', 'id="1"') },
    ),
    count: 216 - 8,
    parts: ['nut & bolt', 'hole'],
  },
  "a slicer's solid part that is inside out": {
    files: threeMf(object(1, together(cube(0, 6), inward(cube(4, 8)))), items(1), {
      'Metadata/Slic3r_PE_model.config': `<config><object id="1">${volume(0, 'ModelPart')}${volume(12, 'ModelPart')}</object></config>`,
    }),
    count: 216 + 64 - 8,
  },
  "a slicer's solid component that is inside out, within another": {
    files: threeMf(object(1, cube(0, 6)) + object(2, inward(cube(2, 4))) + assembly(3, 1, 2), items(3), {
      'Metadata/model_settings.config': BAMBU['Metadata/model_settings.config'].replace('negative', 'normal'),
    }),
    count: 216,
  },
  'an inward component': {
    files: threeMf(object(1, cube(0, 6)) + object(2, inward(cube(4, 8))) + assembly(3, 2, 1), items(3)),
    count: 216 - 8,
  },
  'an inward body in the same mesh': {
    files: threeMf(object(1, together(cube(0, 6), inward(cube(4, 8)))), items(1)),
    count: 216 - 8,
  },
  'a 3MF that is inward all over': {
    files: threeMf(object(1, inward(BRICK)), items(1)),
    options: { fill: 'nonzero' },
    count: 24,
  },
  'an island in a cavity, as one mesh': {
    files: threeMf(object(1, together(cube(0, 6), inward(cube(1, 5)), cube(2, 4))), items(1)),
    count: 216 - 64 + 8,
    parts: ['object 1'],
  },
  'an island in a cavity, as components': {
    files: threeMf(
      object(1, cube(0, 6)) + object(2, inward(cube(1, 5))) + object(3, cube(2, 4)) + assembly(4, 1, 2, 3),
      items(4),
    ),
    count: 216 - 64 + 8,
  },

  'a JPEG named .stl': {
    files: { 'a.stl': concat(latin1('\xff\xd8\xff\xe0\0\x10JFIF\0'), new Uint8Array(300).fill(7)) },
    error: /a JPEG picture/,
  },
  'noise named .stl': {
    files: { 'a.stl': Uint8Array.from({ length: 999 }, (_, i) => i * i * 131) },
    error: /not an STL/,
  },
  'a 3MF read as STL': {
    files: threeMf(object(1, BRICK), items(1)),
    options: { format: 'stl' },
    error: /it is 3MF, not STL/,
  },
};

/** Runs one case with a build's functions, and gives what it found beside what it expected. */
export async function tryRealFile({ loadMesh, voxelize }, { files, options = {}, error, ...expected }) {
  const source = Object.entries(files).map(([path, content]) => new File([content], path));
  const voxelizing = voxelize(source, { voxelSize: 1, ...options });
  if (error) {
    const thrown = await voxelizing.catch((reason) => reason);
    return [error.test(thrown.message) ? thrown.name : thrown.message, 'VoxelError'];
  }
  const volume = await voxelizing;
  const colors = {};
  for (const rgb of volume.colors?.rgb ?? []) {
    const hex = rgb.toString(16).padStart(6, '0');
    colors[hex] = (colors[hex] ?? 0) + 1;
  }
  const parts = expected.parts && (await loadMesh(source)).parts?.map(({ name }) => name);
  const found = { count: volume.count, colors, parts, warnings: volume.warnings.map(({ code }) => code) };
  const wanted = { warnings: [], ...expected };
  return [Object.fromEntries(Object.keys(wanted).map((key) => [key, found[key]])), wanted];
}
