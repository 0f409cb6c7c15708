import { quote, VoxelError } from '../../error.js';
import type { MeshFormat } from '../../options.js';
import { extensionOf } from '../../source/names.js';
import type { SourceFile } from '../../source/open.js';
import { isHdf5 } from '../hdf5.js';
import { headOf, isText } from './bytes.js';
import { hasStlLength, hasStlRecords } from './stl.js';

const EXTENSIONS = new Map<string, MeshFormat>([
  ['h5', 'hdf5'],
  ['hdf5', 'hdf5'],
  ['stl', 'stl'],
  ['obj', 'obj'],
  ['ply', 'ply'],
  ['off', 'off'],
  ['gltf', 'gltf'],
  ['glb', 'gltf'],
  ['3mf', '3mf'],
]);

const FORMATS = 'STL, OBJ, PLY, OFF, glTF, GLB, 3MF or HDF5';

const GLTF_KEY = /"(asset|accessors|buffers|bufferViews|extensionsUsed|meshes|scenes)"/;

/** What people pass by mistake, by how it starts. A lone byte above 127 reads as U+FFFD. */
const STRANGERS: [RegExp, string][] = [
  [/^$/, 'the file is empty'],
  [
    /^\s*(<\?xml[^>]*>\s*)?<(!doctype html|!--|html|head|body|title|h1|meta|script)/i,
    'it is an HTML page, not a mesh; the server may have sent an error or login page, so check the URL',
  ],
  [/^version https:\/\/git-lfs/, 'it is a Git LFS pointer, not the mesh itself; run "git lfs pull"'],
  [/^\uFFFD\uFFFD(.\0|\0.){4}/s, 'it is UTF-16 text; save it as UTF-8'],
  // eslint-disable-next-line no-control-regex
  [/^\x1f\uFFFD\x08/, 'it is compressed with gzip; unpack it first'],
  [/^(Kaydara FBX|; FBX)/, `it is an FBX file; export it as ${FORMATS}`],
  [/^ISO-10303-21/, `it is a STEP file, which holds no triangles; export it as ${FORMATS}`],
  [/^(#binvox|VOX |NRRD0|\uFFFDNUMPY)/, 'it holds voxels, not a mesh; read it with loadVolume'],
];

/** The content decides, and the name where that says too little. `chosen`, the user's word, comes before both. */
export function detectFormat({ name, bytes }: SourceFile, chosen?: MeshFormat): MeshFormat {
  if (hasStlLength(bytes)) return chosen ?? 'stl';
  const head = headOf(bytes);
  const stranger = STRANGERS.find(([start]) => start.test(head));
  if (stranger) throw new VoxelError('unknown-format', stranger[1]);
  const named = EXTENSIONS.get(extensionOf(name));
  const format = chosen ?? bySignature(bytes, head) ?? (isText(bytes) ? ofText(head, named) : ofBinary(bytes, named));
  if (format) return format;
  const start = isText(bytes) ? `, and starts with ${quote(head.trim())}` : '';
  throw new VoxelError('unknown-format', `it is not ${FORMATS}${start}`);
}

function bySignature(bytes: Uint8Array, head: string): MeshFormat | undefined {
  if (isHdf5(bytes)) return 'hdf5';
  if (head.startsWith('PK\x03\x04')) return '3mf';
  if (head.startsWith('glTF')) return 'gltf';
  return /^\s*ply\s+(format|comment|obj_info)\s/i.test(head) ? 'ply' : undefined;
}

/** A name counts only if the text could be of its format, since servers send their errors under any name. */
function ofText(head: string, named?: MeshFormat): MeshFormat | undefined {
  const text = head.replace(/#.*/g, '').trimStart();
  if (/^(solid|facet)(\s|$)/i.test(text)) return 'stl';
  if (/^ply(\s|$)/i.test(text)) return 'ply';
  if (/^(ST)?C?N?C?4?n?OFF(\s|\d|$)/i.test(text) || (named === 'off' && /^\d/.test(text))) return 'off';
  if (text.startsWith('{')) return named === 'gltf' || GLTF_KEY.test(head) ? 'gltf' : undefined;
  if (/^[ \t]*(v[tn]?[ \t]+[-+.\d]|(mtllib|usemtl)[ \t])/im.test(text)) return 'obj';
  return named === 'obj' && /^([vfogs](\s|$)|$)/i.test(text) ? 'obj' : undefined;
}

function ofBinary(bytes: Uint8Array, named?: MeshFormat): MeshFormat | undefined {
  if (hasStlRecords(bytes)) return 'stl';
  return named === 'obj' || named === 'off' ? undefined : named;
}
