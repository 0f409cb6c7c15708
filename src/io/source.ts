import { quote, VoxelError } from '../core/error.js';
import type { Mesh } from '../mesh/mesh.js';
import { fromGeometry, type Geometry } from '../mesh/geometry.js';
import type { Object3D } from '../mesh/three-scene.js';

/**
 * A mesh in arrays, a three.js BufferGeometry or Object3D, or a file. A string is a URL, and in Node also a path.
 * `File[]` is one mesh and the files that it names, matched by path, else by base name.
 */
export type MeshSource = Mesh | Geometry | Object3D | FileSource;

/** A file by its URL, in Node also its path, or by its bytes. `File[]` is one file and those that it names. */
export type FileSource = string | URL | Blob | File[] | ArrayBuffer | Uint8Array;

/** The mesh of a source that needs no reading, unchecked. It shares the source's arrays where it can. */
export function asMesh(source: unknown, withColor = true): Mesh | undefined {
  if (typeof source !== 'object' || source === null) return undefined;
  if ('isBufferGeometry' in source) return fromGeometry(source as Geometry, withColor);
  return 'positions' in source ? (source as Mesh) : undefined;
}

/** Whether a source is a three.js Object3D, or what `inPlainData` made of one. */
export const isScene = (source: unknown): source is Object3D =>
  typeof source === 'object' && source !== null && ('isObject3D' in source || 'threeObjects' in source);

export function bytesOf(source: unknown): Uint8Array | undefined {
  // A buffer that was transferred away has no length, and takes no view.
  if ((source as ArrayBuffer | undefined)?.byteLength === 0) return new Uint8Array();
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  // By tag, since test runners and frames have an ArrayBuffer class of their own.
  const isBuffer = Object.prototype.toString.call(source).endsWith('ArrayBuffer]');
  return isBuffer ? new Uint8Array(source as ArrayBuffer) : undefined;
}

export function filesOf(source: unknown): File[] {
  const isList = typeof source === 'object' && source !== null && Symbol.iterator in source;
  const files = isList ? [...(source as Iterable<unknown>)] : [source];
  if (files.length > 0 && files.every((file) => file instanceof Blob)) return (files as File[]).map(namedByPath);
  throw new VoxelError(
    'bad-option',
    `the source must be a URL, a path, a Blob, files, bytes, a three.js object or a mesh with positions, not ${quote(source)}`,
  );
}

/** A file from a picked folder gets its path as its name, which is sure to reach a worker. No bytes are copied. */
function namedByPath(file: File): File {
  return file.webkitRelativePath ? new File([file], file.webkitRelativePath) : file;
}
