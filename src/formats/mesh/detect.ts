import { quote, VoxelError } from '../../core/error.js';
import { say } from '../../core/wording.js';
import { headOf, isText } from '../../io/bytes.js';
import type { SourceFile } from '../source-file.js';
import { refusedFormatOf } from '../refused.js';
import { formatByName, formatBySignature, FORMATS, type MeshFormat } from '../registry.js';
import { hasStlLength, startsLikeBinaryStl } from '../stl/binary.js';

const READABLE = 'STL, OBJ, PLY, OFF, glTF, GLB, 3MF, STEP or HDF5';

const GLTF_KEY = /"(asset|accessors|buffers|bufferViews|extensionsUsed|meshes|scenes)"/;

/** What people pass by mistake, by how it starts. A lone byte above 127 reads as U+FFFD. */
const WRONG_FILES: [RegExp, string][] = [
  [/^$/, 'the file is empty'],
  [
    /^\s*(<\?xml[^>]*>\s*)?<(!doctype html|!--|html|head|body|title|h1|meta|script)/i,
    'it is an HTML page, not a mesh; the server may have sent an error or login page, so check the URL',
  ],
  [/^version https:\/\/git-lfs/, 'it is a Git LFS pointer, not the mesh itself; run "git lfs pull"'],
  [/^\uFFFD\uFFFD(.\0|\0.){4}/s, 'it is UTF-16 text; save it as UTF-8'],
  [/^\uFFFD{3}[^]{2,4}(JFIF|Exif|Adobe|\0C)/, 'it is a JPEG picture, not a mesh'],
  [/^(\uFFFDPNG|GIF8[79]a|RIFF.{1,4}WEBP)/s, 'it is a picture, not a mesh'],
  [/^%PDF-/, 'it is a PDF document, not a mesh'],
  [/^(Rar!|7z\uFFFD|\uFFFD7zXZ|BZh\d1AY)/, 'it is an archive of another kind than zip or gzip; unpack it first'],
  [/^BLENDER[-_\d]/, `it is a Blender file; export it as ${READABLE}`],
  [/^ BDV/, 'it is an OpenVDB file, which can be written but not read'],
];

/** How a file is packed, if it is. A 3MF counts as a zip. */
export function packingOf(bytes: Uint8Array): 'gzip' | 'zip' | undefined {
  const startsWith = (...start: number[]) => start.every((byte, i) => bytes[i] === byte) && !hasStlLength(bytes);
  return startsWith(0x1f, 0x8b, 8) ? 'gzip' : startsWith(0x50, 0x4b, 3, 4) ? 'zip' : undefined;
}

/**
 * The content decides, and the name where that says too little. `chosen`, the user's word, comes before both, unless
 * the file bears another format's signature.
 */
export function detectFormat({ name, bytes }: SourceFile, chosen?: MeshFormat): MeshFormat {
  if (hasStlLength(bytes)) return chosen ?? 'stl';
  const head = headOf(bytes);
  const refused = refusedFormatOf(bytes);
  const wrong = refused ? `it ${refused}` : WRONG_FILES.find(([start]) => start.test(head))?.[1];
  if (wrong) throw new VoxelError('unknown-format', wrong);
  const signed = formatBySignature('readMesh', bytes, head);
  if (!signed && formatBySignature('readVolume', bytes, head)) {
    throw new VoxelError('unknown-format', 'it holds voxels, not a mesh; read it with loadVolume');
  }
  if (chosen && signed && chosen !== signed && !startsLikeBinaryStl(bytes)) {
    const message = say`it is ${FORMATS[signed].label}, not ${FORMATS[chosen].label}; leave out the option {format}`;
    throw new VoxelError('bad-file', message);
  }
  const named = formatByName('readMesh', name);
  const format = chosen ?? signed ?? (isText(bytes) ? ofText(head, named) : ofBinary(bytes, named));
  if (format) return format;
  const start = isText(bytes) ? `, and starts with ${quote(head.trim())}` : '';
  throw new VoxelError('unknown-format', `it is not ${READABLE}${start}`);
}

/** A name counts only if the text could be of its format, since servers send their errors under any name. */
function ofText(head: string, named?: MeshFormat): MeshFormat | undefined {
  const text = head.replace(/#.*/g, '').trimStart();
  if (/^((solid|facet)(\s|$)|(solid[^]*)?facet\s*normal)/i.test(text)) return 'stl';
  if (/^ply(\s|$)/i.test(text)) return 'ply';
  if (/^(ST)?C?N?C?4?n?OFF(\s|\d|$)/i.test(text) || (named === 'off' && /^\d/.test(text))) return 'off';
  if (text.startsWith('{')) return named === 'gltf' || GLTF_KEY.test(head) ? 'gltf' : undefined;
  if (/^[ \t]*(v[tn]?[ \t]+[-+.\d]|(mtllib|usemtl)[ \t])/im.test(text)) return 'obj';
  return named === 'obj' && /^([vfogs](\s|$)|$)/i.test(text) ? 'obj' : undefined;
}

function ofBinary(bytes: Uint8Array, named?: MeshFormat): MeshFormat | undefined {
  if (startsLikeBinaryStl(bytes)) return 'stl';
  return named === 'obj' || named === 'off' ? undefined : named;
}
