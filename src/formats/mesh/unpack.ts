// Meshes as model sites give them: gzipped, or in a zip with their materials and textures.
import { quote, VoxelError } from '../../core/error.js';
import type { Task } from '../../core/task.js';
import { say } from '../../core/wording.js';
import type { ZipPart } from '../../io/codecs/zip.js';
import { badFile, orBadFile } from '../../io/errors.js';
import { gunzip } from '../../io/gunzip.js';
import { baseName } from '../../io/names.js';
import { findSibling } from '../../io/siblings.js';
import { readEntry } from '../../io/zip-entry.js';
import { isHidden, meshFormatOf } from '../main-file.js';
import type { SourceFile } from '../source-file.js';
import type { MeshFormat } from '../registry.js';
import { packingOf } from './detect.js';

/** Sites wrap their users' own zip in another. A limit, since an archive can hold itself. */
const MAX_WRAPPINGS = 3;

/** The mesh's own file, from within any packing. `format` picks among several meshes of a zip. */
export async function unpack(file: SourceFile, task: Task, format?: MeshFormat): Promise<SourceFile> {
  for (let wrappings = 0; wrappings <= MAX_WRAPPINGS; wrappings++) {
    const packing = packingOf(file.bytes);
    const inner = packing && (await (packing === 'gzip' ? ungzip(file, task) : unzip(file, task, format)));
    if (!inner) return file;
    file = inner;
  }
  throw badFile(`it is packed more than ${MAX_WRAPPINGS} times over; unpack it first`);
}

async function ungzip(file: SourceFile, task: Task): Promise<SourceFile> {
  const name = file.name.replace(/\.gz$/i, '');
  return { ...file, name, bytes: await gunzip(name, file.bytes, task) };
}

/** Nothing for a 3MF, which is a zip too. */
async function unzip(file: SourceFile, task: Task, format?: MeshFormat): Promise<SourceFile | undefined> {
  const { listZip } = await import('../../io/codecs/zip.js');
  const entries = await orBadFile('its zip archive is cut off or damaged', () => listZip(file.bytes));
  if (entries.some(({ name }) => /^[/\\]?(_rels[/\\]\.rels|3d[/\\]3dmodel\.model)$/i.test(name))) return undefined;

  const read = (entry: ZipPart) => readEntry(entry, file.bytes.length, task);
  const mesh = meshAmong(entries, format);
  return {
    name: baseName(mesh.name),
    bytes: await read(mesh),
    async sibling(ref) {
      let entry: ZipPart;
      try {
        entry = findSibling(entries, mesh.name, ref);
      } catch {
        // An outer zip often holds the textures of the mesh in an inner one.
        return file.sibling(ref);
      }
      return read(entry);
    },
  };
}

function meshAmong(entries: ZipPart[], format?: MeshFormat): ZipPart {
  const visible = entries.filter((entry) => !isHidden(entry));
  const meshes = visible.filter((entry) => (format ? meshFormatOf(entry) === format : meshFormatOf(entry)));
  const found = meshes.length > 0 ? meshes : visible.filter(({ name }) => /\.zip$/i.test(name));
  if (found.length === 1) return found[0];
  const names = quote((found.length > 0 ? found : visible).map(({ name }) => name));
  if (found.length > 1) {
    const choose = new Set(meshes.map(meshFormatOf)).size > 1 ? say`, or choose by the option {format}` : '';
    throw new VoxelError('bad-file', say`it is a zip archive of several meshes, ${names}; unpack one${choose}`);
  }
  const cause = visible.some(({ name }) => name.endsWith('.npy'))
    ? 'it holds voxels, not a mesh; read it with loadVolume'
    : `it is a zip archive with no ${format ? `${format} ` : ''}mesh among ${names}`;
  throw new VoxelError('unknown-format', cause);
}
