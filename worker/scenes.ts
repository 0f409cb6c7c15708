// What the worker keeps and does for each element.
import { nextTurn, Task, type TaskOptions } from '../src/core/task.js';
import type { Measures } from '../src/measure/measures.js';
import type { IndexedMesh } from '../src/mesh/mesh.js';
import { isMesh, type Job } from '../src/pipeline/job.js';
import { run, type Result } from '../src/pipeline/run.js';
import type { Setting } from '../src/preview/numbers.js';
import { liesInPatient, stanceOf } from '../src/preview/stance.js';
import type { View } from '../src/preview/view.js';
import { copyInSteps } from '../src/protocol/copy.js';
import type * as Protocol from '../src/protocol/scene.js';
import type { Field } from '../src/volume/field.js';
import { Volume } from '../src/volume/volume.js';
import { headerOf } from '../src/volume/voxel-grid.js';
import { Scene, warmUpPreview } from './preview/scene.js';
import type { Made, Outcome } from './results.js';
import { workerRuntime } from './runtime.js';
import { findSession, type Session } from './session.js';
import { sourceOf } from './sources.js';

type Kept = Outcome & { scene: Scene };

const kept = new WeakMap<Session, Kept>();

const keptFor = (session?: Session) => kept.get(session as Session) as Kept;

export async function openScene(session: Session, order: Protocol.SceneOrder): Promise<Protocol.SceneContent> {
  const { signal } = session;
  const options = { ...order.options, holdsWhole: true, ignoresUnused: true };
  // In a storm of changes, the word to stop this run is already on its way.
  await nextTurn();
  signal.throwIfAborted();
  warmUpPreview();
  const source = sourceOf(order.source);
  const result = await run(workerRuntime, (resolved) => source.read(resolved), {
    ...options,
    ...session,
  });
  const made = await make(result);
  const { volume, field } = made;
  const mesh = await meshToShow(made, result.job);
  signal.throwIfAborted();

  const previous = order.predecessor ? keptFor(findSession(order.predecessor))?.scene : undefined;
  const scene = new Scene(volume, mesh, previous, field, settingOf(field ?? volume, result, order));
  signal.addEventListener('abort', () => scene.dispose());
  kept.set(session, { ...made, source, inputs: result.inputs, options, scene });
  const { frame, stance, middle, legend, cutColor } = await scene.model();
  const stage = { volume: headerOf(volume), frame, stance, middle };
  const copy = await copyInSteps({ ...made, stage }, signal);
  return { ...copy, legend, colorsVoxels: Boolean(cutColor), hasMesh: Boolean(mesh) };
}

async function make({ whole, fields: several, mesh, job: { options } }: Result): Promise<Made> {
  const meshed = options.style && (await mesh(options.style));
  const all = [];
  if (several.length > 1) for (const each of several) all.push(await each.whole());
  else all.push(meshed && !options.field ? meshed.solid : await whole());
  const [voxels] = all;
  const [volume, field] = voxels instanceof Volume ? [voxels] : [voxels.toVolume(), voxels];
  return { volume, field, fields: all.length > 1 ? (all as Field[]) : undefined, mesh: meshed?.mesh };
}

/** The mesh that was made, or else the source's. */
async function meshToShow({ volume, mesh: made }: Made, { input, options }: Job): Promise<IndexedMesh | undefined> {
  const given = made ?? input;
  if (!isMesh(given) || given.indices.length === 0) return undefined;
  if (!options.like && isMesh(input)) return given;
  const { alongGrid } = await import('./along-grid.js');
  return alongGrid(
    given,
    volume,
    made ? { space: volume.space } : options,
    new Task('voxelize', { signal: options.signal }),
  );
}

function settingOf(grid: Volume | Field, { inputs }: Result, { like, window }: Protocol.SceneOrder): Setting {
  const scan = like ? sourceOf(like) : undefined;
  const isPatient = [inputs[0].name, scan?.name].some((name) => liesInPatient(grid, name));
  return { stance: stanceOf(grid, isPatient), like: scan && (async () => (await scan.read({}))[0].content), window };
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
  const voxel = await scene.pick(view, x, y);
  return voxel && { voxel, words: (await import('./describe-voxel.js')).describeVoxel(volume, field, voxel) };
}

/** This and `measureScene` have a session of their own, so that they can be cancelled alone and outlast the scene. */
export async function saveScene(
  session: Session,
  scene: number,
  format: Protocol.OutputFormat,
  options: Protocol.SaveOptions,
): Promise<Protocol.SavedFile> {
  const outcome = keptFor(findSession(scene));
  return (await import('./results.js')).save(outcome, format, { ...options, ...session });
}

export async function measureScene(session: Session, scene: number, options: TaskOptions): Promise<Measures> {
  const outcome = keptFor(findSession(scene));
  return (await import('./results.js')).measure(outcome, { ...options, ...session });
}
