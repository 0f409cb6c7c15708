// The worker's half of each public function. The page has checked the options.
import type { SentVolume } from '../src/client/wire.js';
import { readMesh } from '../src/formats/mesh/load.js';
import { encodeVolume as encode } from '../src/formats/volume/encode.js';
import type { VolumeFormat } from '../src/formats/volume/formats.js';
import { readVolumeFile } from '../src/formats/volume/load.js';
import type { IndexedMesh } from '../src/mesh/mesh.js';
import type { LoadOptions, VoxelizeOptions } from '../src/options.js';
import { openSource } from '../src/source/open.js';
import type { MeshSource } from '../src/source/source.js';
import { webHost } from '../src/source/web-host.js';
import { Task } from '../src/task.js';
import type { Volume } from '../src/volume/volume.js';
import { checkWholeSize, voxelizeMesh, voxelizeMeshLayers } from '../src/voxelize/volumes.js';
import { chooseEngine, withEngine } from './gpu/choose.js';
import type { Session } from './session.js';

const layersOf = new WeakMap<Session, AsyncGenerator<Volume>>();

export function loadMesh(session: Session, source: MeshSource, options: LoadOptions): Promise<IndexedMesh> {
  return readMesh(source, { ...options, ...session }, webHost);
}

export async function voxelize(session: Session, source: MeshSource, options: VoxelizeOptions): Promise<SentVolume> {
  checkWholeSize(options);
  const mesh = await loadMesh(session, source, options);
  return withEngine(options.engine, (engine) => voxelizeMesh(mesh, { ...options, ...session }, engine));
}

export async function openLayers(session: Session, source: MeshSource, options: VoxelizeOptions): Promise<void> {
  const mesh = await loadMesh(session, source, options);
  const layers = voxelizeMeshLayers(mesh, { ...options, ...session }, chooseEngine(options.engine));
  layersOf.set(session, layers);
  session.signal.addEventListener('abort', () => void layers.return(undefined));
}

export async function nextLayer(session: Session): Promise<SentVolume | undefined> {
  return (await layersOf.get(session)?.next())?.value;
}

export function encodeVolume({ signal }: Session, volume: Volume, format: VolumeFormat) {
  return encode(volume, format, new Task('voxelize', { signal }));
}

export async function loadVolume(session: Session, source: MeshSource): Promise<SentVolume> {
  const task = new Task('load', session);
  return readVolumeFile(await openSource(source, webHost, task), task);
}
