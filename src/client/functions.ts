// The public functions in a browser. Each checks what it can at once, and leaves the work to the worker.
import { checkVolumeFormat, type VolumeFormat } from '../formats/volume/formats.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { checkLoadOptions, checkOptions, type LoadOptions, type VoxelizeOptions } from '../options.js';
import type { MeshSource } from '../source/source.js';
import type { TaskOptions } from '../task.js';
import type { Volume } from '../volume/volume.js';
import { copyInSteps } from './copy.js';
import { sendSource } from './send.js';
import { Session } from './session.js';
import { receiveVolume } from './wire.js';

async function inSession<T>(options: TaskOptions, work: (session: Session) => Promise<T>): Promise<T> {
  const session = new Session(options);
  try {
    return await work(session);
  } finally {
    session.close();
  }
}

/** Voxelizes a mesh. By default the result is solid, with 128 voxels on each axis. */
export async function voxelize(source: MeshSource, options?: VoxelizeOptions): Promise<Volume> {
  const { signal, onProgress, ...rest } = checkOptions(options);
  return inSession({ signal, onProgress }, async (session) =>
    receiveVolume(await session.call('voxelize', await sendSource(source, session.signal), rest)),
  );
}

/**
 * The voxels of `voxelize`, bottom to top, for grids too large to hold: volumes of up to 128 slices, empty ones too,
 * each with its own origin and dims. A layer is made only when it is asked for.
 */
export async function* voxelizeLayers(source: MeshSource, options?: VoxelizeOptions): AsyncGenerator<Volume, void> {
  const { signal, onProgress, ...rest } = checkOptions(options);
  const session = new Session({ signal, onProgress });
  try {
    await session.call('openLayers', await sendSource(source, session.signal), rest);
    for (let layer; (layer = await session.call('nextLayer'));) yield receiveVolume(layer);
  } finally {
    session.close();
  }
}

/** Reads and checks a mesh. */
export async function loadMesh(source: MeshSource, options?: LoadOptions): Promise<IndexedMesh> {
  const { signal, onProgress, ...rest } = checkLoadOptions(options);
  return inSession({ signal, onProgress }, async (session) =>
    session.call('loadMesh', await sendSource(source, session.signal), rest),
  );
}

/** The bytes of a volume's file. */
export async function encodeVolume(volume: Volume, format: VolumeFormat): Promise<Uint8Array<ArrayBuffer>> {
  checkVolumeFormat(format);
  return inSession({}, async (session) => session.call('encodeVolume', await copyInSteps(volume), format));
}

/** Reads a volume file, in the file's own axes. */
export async function loadVolume(source: string | URL | Blob | ArrayBuffer | Uint8Array): Promise<Volume> {
  return inSession({}, async (session) => receiveVolume(await session.call('loadVolume', await sendSource(source))));
}
