// What the worker keeps and does for each element.
import { nextTurn, Task } from '../src/core/task.js';
import { FORMATS, type VolumeFormat } from '../src/formats/registry.js';
import { encodeFile } from '../src/formats/volume/encode.js';
import type { IndexedMesh } from '../src/mesh/mesh.js';
import { transformMesh } from '../src/mesh/transform.js';
import { isMesh, type Job } from '../src/pipeline/job.js';
import type { Loaded } from '../src/pipeline/read.js';
import { run, type Result } from '../src/pipeline/run.js';
import type { View } from '../src/preview/view.js';
import { copyInSteps } from '../src/protocol/copy.js';
import type * as Protocol from '../src/protocol/scene.js';
import { Field } from '../src/volume/field.js';
import type { Volume } from '../src/volume/volume.js';
import { Scene } from './preview/scene.js';
import { workerRuntime } from './runtime.js';
import { findSession, type Session } from './session.js';

interface Shown {
  volume: Volume;
  field?: Field;
  mesh?: IndexedMesh;
}

type Kept = Shown & { inputs: Loaded[]; scene: Scene };

const kept = new WeakMap<Session, Kept>();

const keptFor = (session: Session) => kept.get(session) as Kept;

export async function openScene(
  session: Session,
  source: Protocol.SceneSource,
  given: Protocol.SceneOptions,
  predecessor?: Protocol.Predecessor,
): Promise<Protocol.SceneContent> {
  const { signal } = session;
  const options = { ...given, ...session, holdsWhole: true, ignoresUnused: true };
  // In a storm of changes, the word to stop this run is already on its way.
  await nextTurn();
  signal.throwIfAborted();
  const before = predecessor && findSession(predecessor.session);
  const last = before && kept.get(before);
  const result = await run(workerRuntime, last && predecessor.sameFile ? last.inputs : [source], options);
  const shown = await show(result);
  const { volume, field, mesh } = shown;
  signal.throwIfAborted();
  const scene = new Scene(volume, mesh, last?.scene, field);
  signal.addEventListener('abort', () => scene.dispose());
  kept.set(session, { inputs: result.inputs, ...shown, scene });
  const legend =
    field && (await (await import('../src/preview/legend.js')).legendOf(field, new Task('voxelize', { signal })));
  return { ...(await copyInSteps({ volume, field }, signal)), legend, hasMesh: Boolean(mesh) };
}

async function show({ whole, job: { input, options } }: Result): Promise<Shown> {
  const voxels = await whole();
  const [volume, field] = voxels instanceof Field ? [voxels.toVolume(), voxels] : [voxels];
  if (!isMesh(input)) return { volume, field };
  // The mesh view shows the mesh where its voxels are.
  return { volume, field, mesh: options.like ? await alongGrid(input, volume, options) : input };
}

/** A grid that was taken from a scan may be turned, and is drawn along its own axes. So the mesh is turned likewise. */
async function alongGrid(given: IndexedMesh, volume: Volume, options: Job['options']) {
  const task = new Task('voxelize', { signal: options.signal });
  const { placeLike } = await import('../src/voxelize/place-like.js');
  const { mesh, grid } = await placeLike(given, volume, options, task);
  const shift = volume.origin.map((corner, a) => corner - grid.origin[a]);
  return transformMesh(mesh, [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, ...shift, 1], task);
}

export function draw(session: Session, view: View): Promise<ImageBitmap> {
  return keptFor(session).scene.draw(view);
}

export async function findVoxel(
  session: Session,
  view: View,
  x: number,
  y: number,
): Promise<Protocol.FoundVoxel | undefined> {
  const { scene, volume, field } = keptFor(session);
  const voxel = scene.pick(view, x, y);
  return voxel && { voxel, description: (await import('./describe-voxel.js')).describeVoxel(volume, field, voxel) };
}

export async function encodeScene(session: Session, format: VolumeFormat): Promise<Protocol.SavedFile> {
  const { volume, field, inputs } = keptFor(session);
  const stem = /^(.+?)\.\w+(\.gz)?$/.exec(inputs[0].name ?? '')?.[1] ?? 'volume';
  const bytes = await encodeFile(field ?? volume, format, new Task('voxelize', { signal: session.signal }));
  const { lossesOf } = await import('../src/formats/losses.js');
  return {
    file: new File([bytes], stem + FORMATS[format].extensions[0]),
    losses: lossesOf(format, volume, { colors: Boolean(volume.colors) }),
  };
}
