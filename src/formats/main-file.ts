import { quote, VoxelError } from '../core/error.js';
import { baseName } from '../io/names.js';
import type { NamedFile } from '../io/siblings.js';
import { formatByName } from './registry.js';

/** Files that come along with a model or a header, and are never the main one. */
const COMPANION = /\.(mtl|bin|z?raw|img|png|jpe?g|webp|bmp|gif|tga|ktx2|txt|md)(\.gz)?$/i;

/** macOS puts a hidden twin beside each file that it copies or zips. */
export const isHidden = ({ name = '' }: NamedFile) => baseName(name).startsWith('.');

/** The format of mesh that a name stands for, gzipped or not. */
export const meshFormatOf = ({ name = '' }: NamedFile) => formatByName('readMesh', name.replace(/\.gz$/i, ''));

/** The one file of several that the others belong to. */
export function mainFile<T extends NamedFile>(files: T[]): T {
  const visible = files.filter((file) => !isHidden(file));
  const known = visible.filter(
    (file) => meshFormatOf(file) ?? formatByName('readVolume', file.name?.replace(/(\.hdr)\.gz$/i, '$1') ?? ''),
  );
  const mains = known.length > 0 ? known : visible.filter(({ name = '' }) => !COMPANION.test(name));
  if (mains.length === 1) return mains[0];
  const names = quote((mains.length > 0 ? mains : files).map(({ name }) => name));
  if (mains.length === 0) throw new VoxelError('unknown-format', `none of ${names} is a mesh; add the mesh's own file`);
  throw new VoxelError('bad-option', `the files hold several meshes, ${names}; give one, with the files that it names`);
}
