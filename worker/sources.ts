// The sources that tags have handed over. Each is read once for all its scenes, whether those finish, fail or are cancelled.
import { Task } from '../src/core/task.js';
import type { Box, Progress } from '../src/core/types.js';
import { perAxis } from '../src/core/vector.js';
import { meshBounds } from '../src/mesh/bounds.js';
import { isMesh } from '../src/pipeline/job.js';
import { isTakenBy, optionRows } from '../src/pipeline/options/index.js';
import { OPERATION_ROWS } from '../src/pipeline/options/operations.js';
import { type Loaded, read, type ReadOptions } from '../src/pipeline/read.js';
import { toMeshUnits } from '../src/preview/camera.js';
import type { LoadDetail, SceneSource } from '../src/protocol/scene.js';
import type { GridHeader } from '../src/volume/voxel-grid.js';
import { workerRuntime } from './runtime.js';
import { findSession, type Session } from './session.js';

/** The options that change what is read. */
const READING = optionRows().filter(
  ([, row]) => row.text && (isTakenBy('loadMesh', row) || isTakenBy('loadVolume', row)),
);
/** Those for which a file's numbers might be dropped as it is read, though a later scene may want them. */
const UNSET = Object.fromEntries([...Object.keys(OPERATION_ROWS), 'style'].map((name) => [name, undefined]));

export class HeldSource {
  /** The name of its first file or URL, if it has one. */
  readonly name?: string;
  /** Several are the parts of one grid. */
  readonly #sources: SceneSource[];
  readonly #signal: AbortSignal;
  readonly #onRead: (detail: LoadDetail) => void;
  #reading?: { how: string; life: AbortController; loaded: Promise<Loaded[]> };
  /** That of the scene that asked last. */
  #onProgress?: (progress: Progress) => void;
  #described = false;

  constructor(sources: SceneSource[], signal: AbortSignal, onRead: (detail: LoadDetail) => void) {
    const [first] = sources.flat();
    this.name = typeof first === 'string' ? first.replace(/[?#].*/, '') : (first as File | undefined)?.name;
    this.#sources = sources;
    this.#signal = signal;
    this.#onRead = onRead;
    signal.addEventListener('abort', () => this.#reading?.life.abort());
  }

  read(options: ReadOptions): Promise<Loaded[]> {
    this.#signal.throwIfAborted();
    this.#onProgress = options.onProgress;
    const how = JSON.stringify(READING.map(([name]) => options[name as keyof ReadOptions]));
    if (how === this.#reading?.how) return this.#reading.loaded;
    this.#reading?.life.abort();
    const life = new AbortController();
    const reading = (this.#reading = { how, life, loaded: this.#read({ ...options, signal: life.signal }) });
    // After a failure, the next scene tries again.
    reading.loaded.catch(() => reading === this.#reading && (this.#reading = undefined));
    return reading.loaded;
  }

  async #read(options: ReadOptions): Promise<Loaded[]> {
    const onProgress = (progress: Progress) => this.#onProgress?.(progress);
    const inputs = await read(workerRuntime.host, this.#sources, { ...options, ...UNSET, onProgress });
    if (!this.#described) this.#onRead(await describe(inputs, options));
    this.#described = true;
    return inputs;
  }
}

async function describe(inputs: Loaded[], { signal, unit }: ReadOptions): Promise<LoadDetail> {
  const boxes: Box[] = [];
  let triangles = 0;
  for (const { content } of inputs) {
    boxes.push(isMesh(content) ? await meshBounds(content, new Task('load', { signal })) : boxAround(content));
    if (isMesh(content)) triangles += content.indices.length / 3;
  }
  const bounds = boxes.reduce((all, box) => all.map((end, i) => (i < 3 ? Math.min : Math.max)(end, box[i])) as Box);
  const [{ name = '', content }] = inputs;
  return { name, bounds, unit: content.unit ?? unit, triangles, ...('kind' in content && { kind: content.kind }) };
}

/** A turned grid's box has its `origin` too, and the same centre. */
function boxAround(grid: GridHeader): Box {
  const centre = toMeshUnits(
    grid,
    perAxis((a) => grid.dims[a] / 2),
  );
  return [...grid.origin, ...perAxis((a) => 2 * centre[a] - grid.origin[a])];
}

const held = new WeakMap<Session, HeldSource>();

/** Keeps a source for the life of a session. It answers once a scene has had it read. */
export function holdSource(session: Session, sources: SceneSource[]): Promise<LoadDetail> {
  return new Promise((resolve, reject) => {
    held.set(session, new HeldSource(sources, session.signal, resolve));
    session.signal.addEventListener('abort', () => reject(session.signal.reason));
  });
}

export const sourceOf = (id: number) => held.get(findSession(id) as Session) as HeldSource;
