// A worker that is killed, or closes itself, fires no event, and calls to it never settle.
import type { Remote } from 'comlink';
import type { WorkerApi } from '../../worker/main.js';

/** Seconds of silence after which a worker counts as dead: before its first answer, and when it may just be busy. */
const PATIENCE = { starting: 15, running: 60 };

/**
 * Calls `onDeath` once the worker is gone, unless `signal` aborts first. The worker holds a lock all its life, so the
 * page gets that lock the moment it dies. Until it has one, and on origins that have no locks, it must answer pings.
 */
export function watch(api: Remote<WorkerApi>, signal: AbortSignal, onDeath: (why: string) => void): void {
  let patience = PATIENCE.starting;
  let silence = 0;
  // Ticks are counted, not time, since a frozen page stops its worker too.
  const timer = setInterval(() => {
    if (silence++ === 0) void api.ping().then(() => (silence = 0));
    if (silence > patience) onDeath(`the worker gave no answer for ${patience} seconds`);
  }, 1000);
  signal.addEventListener('abort', () => clearInterval(timer));

  void api.holdLock().then((lock) => {
    patience = PATIENCE.running;
    if (!lock) return;
    clearInterval(timer);
    // The request rejects when the watch is called off.
    navigator.locks.request(lock, { signal }, () => onDeath('the worker stopped')).catch(() => undefined);
  });
}
