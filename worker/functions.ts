// The worker's end of the public functions.
import type { CallName } from '../src/api/call-types.js';
import { workerRuntime } from './runtime.js';
import type { Session } from './session.js';

const generators = new WeakMap<Session, AsyncGenerator<unknown, void>>();

/** A function that yields its results is only started. `next` then fetches them one by one. */
export async function run(session: Session, name: CallName, options: object, inputs: unknown[]): Promise<unknown> {
  const calls = await import('../src/api/calls.js');
  const result = await Reflect.apply(calls[name], undefined, [workerRuntime, { ...options, ...session }, ...inputs]);
  if (!(Symbol.asyncIterator in result)) return result;
  generators.set(session, result);
  session.signal.addEventListener('abort', () => void result.return());
  return undefined;
}

export async function next(session: Session): Promise<unknown> {
  return (await generators.get(session)?.next())?.value;
}
