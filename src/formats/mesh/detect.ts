import { quote, VoxelError } from '../../error.js';
import type { MeshFormat } from '../../options.js';
import { extensionOf } from '../../source/names.js';
import type { SourceFile } from '../../source/open.js';
import { isHdf5 } from '../hdf5.js';
import { headOf, isText } from './bytes.js';
import { Scanner } from './scanner.js';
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

/** The content decides where it is plain, then the name. `named` is the user's choice, which comes before both. */
export function detectFormat({ name, bytes }: SourceFile, named?: MeshFormat): MeshFormat {
  if (hasStlLength(bytes)) return named ?? 'stl';
  const head = headOf(bytes);
  const stranger = STRANGERS.find(([start]) => start.test(head));
  if (stranger) throw new VoxelError('unknown-format', stranger[1]);
  const format = named ?? bySignature(bytes, head) ?? EXTENSIONS.get(extensionOf(name)) ?? byLook(bytes, head);
  if (format) return format;
  const start = isText(bytes) ? `, and starts with ${quote(head.trim())}` : '';
  throw new VoxelError('unknown-format', `it is not ${FORMATS}${start}`);
}

function bySignature(bytes: Uint8Array, head: string): MeshFormat | undefined {
  if (isHdf5(bytes)) return 'hdf5';
  if (head.startsWith('PK\x03\x04')) return '3mf';
  if (head.startsWith('glTF')) return 'gltf';
  if (/^\s*ply\s+(format|comment|obj_info)\s/i.test(head)) return 'ply';
  if (!isText(bytes)) return undefined;
  if (/^\s*\{/.test(head) && /"(asset|accessors|bufferViews|scenes)"/.test(head)) return 'gltf';
  const text = new Scanner(bytes);
  text.nextWord();
  const word = text.word();
  if (/^solid$/i.test(word)) return 'stl';
  if (/^(ST)?C?N?4?n?OFF(\d|#|$)/.test(word)) return 'off';
  return /^[ \t]*v[ \t]+[-+.\d]/m.test(head) ? 'obj' : undefined;
}

function byLook(bytes: Uint8Array, head: string): MeshFormat | undefined {
  if (!isText(bytes)) return hasStlRecords(bytes) ? 'stl' : undefined;
  if (/^\s*\{\s*"(buffers|extensions\w*|images|materials|meshes|nodes|animations|scene)"/.test(head)) return 'gltf';
  return /^(mtllib|usemtl|vt|vn)[ \t]/m.test(head) ? 'obj' : undefined;
}
