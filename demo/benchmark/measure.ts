import { wrap } from 'comlink';
import { voxelize, type Mesh, type VoxelizeOptions } from 'voxel-view';
import { MESHES } from '../../bench/meshes.js';
import { race } from '../../bench/yardstick.js';
import type { Yardstick } from './yardstick-worker.js';

export const WORKS = {
  solid: {},
  conservative: { surface: 'conservative' },
  vote: { fill: 'vote' },
} satisfies Record<string, VoxelizeOptions>;

/** A round longer than this, in ms, is not repeated. */
const SLOW_ROUND = 2000;
const LOOP_ROUNDS = 6;

export interface Plan {
  meshes: (keyof typeof MESHES)[];
  sizes: number[];
  works: (keyof typeof WORKS)[];
  engines: ('cpu' | 'gpu')[];
}

/** Times are in ms. Without WebGL2 there is no `gpu` and no `agree`. */
export interface Row {
  mesh: string;
  size: number;
  work: string;
  loop: number;
  cpu: number;
  gpu?: number;
  agree?: boolean;
}

/** Runs every case of a plan, until it is done or `signal` aborts. */
export async function* measure({ meshes, sizes, works, engines }: Plan, signal: AbortSignal): AsyncGenerator<Row> {
  const worker = new Worker('yardstick-worker.js');
  const yardstick = wrap<Yardstick>(worker);
  // comlink's calls never settle if the worker did not load, or has been stopped.
  const ended = new Promise<never>((_, reject) => {
    worker.onerror = () =>
      reject(new Error("The benchmark's worker failed or could not be loaded. Check the connection."));
    signal.addEventListener('abort', () => reject(signal.reason));
  });
  const answerTo = <T>(call: Promise<T>) => Promise.race([ended, call]);
  try {
    for (const name of meshes) {
      const mesh = await answerTo(yardstick.make(name));
      for (const size of sizes) {
        // The loop is the same for every work. Its first runs are slow, until the browser has optimized it.
        const [loop]: number[] = await race([() => answerTo(yardstick.loop(size))], LOOP_ROUNDS);
        for (const work of works) {
          const options = engines.map((engine) => ({ ...WORKS[work], size, engine, signal }));
          const times = await compare(mesh, options);
          signal.throwIfAborted();
          yield { mesh: name, size, work, loop, ...times };
        }
      }
    }
  } finally {
    worker.terminate();
  }
}

async function compare(mesh: Mesh, options: VoxelizeOptions[]) {
  const bits: Uint32Array[] = [];
  const jobs = options.map((each, i) => async () => (bits[i] = (await voxelize(mesh, each)).data));
  const first: number[] = await race(jobs, 1);
  const later: number[] = first.reduce((sum, time) => sum + time) > SLOW_ROUND ? first : await race(jobs, 2);
  const [cpu, gpu] = first.map((time, i) => Math.min(time, later[i]));
  return { cpu, gpu, agree: bits[1] && equal(bits[0], bits[1]) };
}

function equal(a: Uint32Array, b: Uint32Array): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return a.length === b.length;
}
