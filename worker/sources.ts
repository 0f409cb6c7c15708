// The sources that tags have handed over. Each is read once for all its scenes, whether those finish, fail or are cancelled.
import { Task } from '../src/core/task.js';
import type { Box, Progress } from '../src/core/types.js';
import { perAxis } from '../src/core/vector.js';
import { openSource } from '../src/formats/open.js';
import type { SourceFile } from '../src/formats/source-file.js';
import { meshBounds } from '../src/mesh/bounds.js';
import { isMesh } from '../src/pipeline/job.js';
import { type Loaded, read, type ReadOptions } from '../src/pipeline/read.js';
import { toMeshUnits } from '../src/preview/camera.js';
import type { LoadDetail, SceneSource } from '../src/protocol/scene.js';
import type { GridHeader } from '../src/volume/voxel-grid.js';
import { workerRuntime } from './runtime.js';
import { findSession, type Session } from './session.js';

/** The bytes of a file up to this size are kept, so that another way of reading it needs neither disk nor network. */
const MOST_KEPT_BYTES = 2 ** 27;

/** The options that change how a mesh is read. */
const meshKeyOf = ({ format, color }: ReadOptions) => JSON.stringify([format, color]);

/** Almost any may change how voxels are read, but not the files and the grid that some name. */
const voxelKeyOf = (options: ReadOptions) =>
  JSON.stringify(Object.entries(options).filter(([, value]) => [value].flat().every((item) => Object(item) !== item)));

/** Whether the triangles that were made of a STEP file are those that these options would give. */
type Suits = (options: ReadOptions) => Promise<boolean>;

export const areMeshes = (inputs: Loaded[]) => inputs.every(({ content }) => isMesh(content));

export class HeldSource {
  /** The name of its first file or URL, if it has one. */
  readonly name?: string;
  /** Several are the parts of one grid. */
  readonly #sources: SceneSource[];
  readonly #signal: AbortSignal;
  readonly #onRead: (detail: LoadDetail) => void;
  readonly #files = new Map<unknown, Promise<SourceFile>>();
  #reading?: {
    meshKey: string;
    voxelKey: string;
    life: AbortController;
    inputs: Promise<Loaded[]>;
    tessellations: Suits[];
  };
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

  /** The inputs for a scene. A reading goes on when its scene is cancelled, since the next is likely to want it. */
  async read(options: ReadOptions): Promise<Loaded[]> {
    this.#signal.throwIfAborted();
    this.#onProgress = options.onProgress;
    const [meshKey, voxelKey] = [meshKeyOf(options), voxelKeyOf(options)];
    const last = this.#reading;
    if (last?.meshKey === meshKey) {
      const inputs = await (last.voxelKey === voxelKey ? last.inputs : last.inputs.catch(() => undefined));
      const suits = await Promise.all(last.tessellations.map((test) => test(options)));
      if (inputs && (last.voxelKey === voxelKey || areMeshes(inputs)) && !suits.includes(false)) return inputs;
      options.signal?.throwIfAborted();
    }
    last?.life.abort();
    const life = new AbortController();
    const tessellations: Suits[] = [];
    const inputs = this.#readAndDescribe({
      ...options,
      signal: life.signal,
      onProgress: this.#report,
      onTessellate: (suits) => tessellations.push(suits),
    });
    const reading = (this.#reading = { meshKey, voxelKey, life, inputs, tessellations });
    // After a failure, the next scene tries again.
    inputs.catch(() => reading === this.#reading && (this.#reading = undefined));
    return inputs;
  }

  /** Reads it for one caller alone. */
  readApart(options: ReadOptions): Promise<Loaded[]> {
    return read(workerRuntime.host, this.#sources, { ...options, open: this.#open });
  }

  async #readAndDescribe(options: ReadOptions): Promise<Loaded[]> {
    const inputs = await this.readApart(options);
    if (!this.#described) this.#onRead(await describe(inputs, options));
    this.#described = true;
    return inputs;
  }

  readonly #report = (progress: Progress) => this.#onProgress?.(progress);

  readonly #open: typeof openSource = (source, host, task) => {
    let file = this.#files.get(source);
    if (file) return file;
    const onProgress = ({ fraction }: Progress) => task.report(fraction);
    file = openSource(source, host, new Task('load', { signal: this.#signal, onProgress }));
    this.#files.set(source, file);
    const forget = () => this.#files.delete(source);
    file.then(({ bytes }) => bytes.length > MOST_KEPT_BYTES && forget(), forget);
    return file;
  };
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
