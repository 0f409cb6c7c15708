// NumPy's .npz. The volume is `voxels`, the first of several fields, a list of `coords`, or the only array with three axes.
import { quote, VoxelError } from '../../core/error.js';
import type { Vec3 } from '../../core/types.js';
import { say } from '../../core/wording.js';
import { dimsOfShape, squeeze, storedArrayOf } from '../npy/read.js';
import {
  checkDims,
  noSuchArray,
  notesOfArray,
  readNotes,
  type FileHeader,
  type VolumeReader,
} from '../volume/reader.js';
import { Archive } from './arrays.js';

/** Among more arrays than this, the volume must have its name. */
const MOST_SEARCHED = 256;

export const readNpz: VolumeReader = async ({ bytes }, task, wanted) => {
  const archive = await Archive.open(bytes, task);
  if (wanted && !archive.has(wanted)) throw noSuchArray(wanted, archive.names);
  const kinds = await archive.texts('kinds');
  const isSparse = !wanted && !archive.has('voxels') && archive.has('coords') && archive.has('dims');
  if (isSparse) {
    const dims = checkDims((await archive.numbers('dims', 3)) ?? []);
    return (await import('./read-sparse.js')).openSparse(archive, { dims, ...(await notesOf(archive)) }, task);
  }
  const name = wanted ?? (archive.has('voxels') ? 'voxels' : (kinds?.[0] ?? (await onlyVolume(archive))));
  const kind = kinds?.find((listed) => listed === name);
  // `kind` tells of the array that is taken unasked.
  const notes = await notesOf(archive, kinds || (wanted && wanted !== 'voxels') ? { kind } : undefined);
  return {
    header: { dims: dimsOfShape(await archive.shapeOf(name)), ...notes },
    readNumbers: async (use) => use(storedArrayOf(await archive.read(name))),
  };
};

async function notesOf(archive: Archive, array?: { kind?: string }): Promise<Omit<FileHeader, 'dims'>> {
  const text = async (name: string) => (await archive.texts(name))?.[0];
  const triple = async (name: string) => {
    const given = await archive.numbers(name, 3, 1);
    return given && ([given[0], given[1] ?? given[0], given[2] ?? given[0]] as Vec3);
  };
  const kind = array ? array.kind : await text('kind');
  const affine = await archive.numbers('affine', 16);
  const notes = {
    up: await text('up'),
    space: await text('space'),
    unit: await text('unit'),
    kind,
    names: await archive.texts('names'),
    labels: await text('labels'),
    band: kind && (await archive.numbers('band', 1))?.[0],
  };
  return {
    ...(affine ? { affine } : { origin: await triple('origin'), voxelSize: await triple('voxel_size') }),
    // Other people's arrays of this name may be anything.
    transform: await archive.numbers('transform', 16).catch(() => undefined),
    ...readNotes(array ? notesOfArray(notes, kind) : notes),
  };
}

async function onlyVolume(archive: Archive): Promise<string> {
  const { names } = archive;
  const found = [];
  for (const name of names.length <= MOST_SEARCHED ? names : []) {
    if (squeeze(await archive.shapeOf(name)).length === 3) found.push(name);
  }
  if (found.length === 1) return found[0];
  const problem = `its arrays are ${quote(names)}, and ${found.length || 'none'} of them could be the volume`;
  throw new VoxelError('bad-file', say`${problem}; name that "voxels", or pick it with {array}`);
}
