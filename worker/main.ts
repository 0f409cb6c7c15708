import { expose, transfer } from 'comlink';
import { buffersIn } from '../src/core/buffers.js';
import type { Outcome } from '../src/protocol/messages.js';
import { messageOf, VoxelError } from '../src/core/error.js';
import * as functions from './functions.js';
import * as scenes from './scenes.js';
import { closeSession, openSession, type Session } from './session.js';
import { holdSource } from './sources.js';

const calls = { ...functions, ...scenes, holdSource };

const api = {
  async call(session: number, name: keyof Calls, args: unknown[]): Promise<Outcome<unknown>> {
    try {
      const call = calls[name] as (session: Session, ...args: unknown[]) => unknown;
      const value = await call(openSession(session), ...args);
      return transfer({ value }, value instanceof ImageBitmap ? [value] : [...buffersIn(value)]);
    } catch (thrown) {
      if (thrown instanceof VoxelError) return { error: { code: thrown.code, said: thrown.wording ?? thrown.message } };
      return { error: { code: 'worker-failed', said: `the worker failed: ${messageOf(thrown)}` } };
    }
  },

  close: closeSession,

  ping: () => true,

  /** Makes this worker a helper thread of the one that started it. */
  help: async (port: MessagePort) => (await import('../src/api/helper.js')).help(port),

  /** Takes a lock for the rest of the worker's life and returns its name, on origins that have locks. */
  holdLock: () =>
    new Promise<string | undefined>((resolve) => {
      if (!navigator.locks) return resolve(undefined);
      const name = `voxel-view ${crypto.randomUUID()}`;
      navigator.locks.request(name, () => new Promise(() => resolve(name))).catch(() => resolve(undefined));
    }),
};

// For the loader, which is built apart and would otherwise have a class of its own.
export { VoxelError };
export type Calls = typeof calls;
export type WorkerApi = typeof api;

expose(api);
