import { type Remote, transfer, wrap } from 'comlink';
import type { WorkerApi } from '../../worker/main.js';
import { messageOf, VoxelError } from '../core/error.js';
import type { Progress } from '../core/types.js';
import { configuration } from './configure.js';
import { spawn } from './spawn.js';
import { watch } from './watch.js';
import type { ProgressNotice } from '../protocol/messages.js';

/** What the connection needs of a session. */
export interface Peer {
  report(progress: Progress): void;
  close(reason: unknown): void;
}

export interface Connection {
  api: Remote<WorkerApi>;
  /** The open sessions, by id. */
  peers: Map<number, Peer>;
}

let current: Connection | undefined;

/** What ends the calls that are under way when the visitor leaves the page. */
export const PAGE_LEFT = new VoxelError('worker-failed', 'the page was left; try again');

/** The page's one worker. It starts on first use, and again after it has died. */
export function connect(): Connection {
  return (current ??= start());
}

function start(): Connection {
  const worker = spawnOrExplain();
  const api = wrap<WorkerApi>(worker);
  const peers = new Map<number, Peer>();
  const life = new AbortController();
  const { signal } = life;

  const end = (error: VoxelError) => {
    // Word of this worker's death may still come once the next one is `current`.
    if (signal.aborted) return;
    life.abort();
    worker.terminate();
    current = undefined;
    for (const peer of peers.values()) peer.close(error);
  };
  const die = (why: string) => end(new VoxelError('worker-failed', `${why}; try again, or use a smaller size or mesh`));

  const onMessage = ({ data, ports }: MessageEvent<ProgressNotice | { startsHelper: true }>) =>
    'startsHelper' in data ? startHelper(ports, signal) : peers.get(data.session)?.report(data.progress);
  const onError = (event: ErrorEvent) => {
    event.preventDefault();
    // A script that could not be fetched gives a plain event.
    if (event.message) die(`the worker crashed (${event.message})`);
    else end(startFailure('its script was refused or not found'));
  };
  worker.addEventListener('message', onMessage, { signal });
  worker.addEventListener('error', onError, { signal });
  worker.addEventListener('messageerror', () => die("the worker's answer could not be read"), { signal });
  // The worker's lock can keep a page out of the back/forward cache, and Chromium can crash on waking a busy worker.
  addEventListener('pagehide', () => end(PAGE_LEFT), { signal });
  watch(api, signal, die);
  return { api, peers };
}

/** For a worker that cannot start its own: see src/core/threads/web.ts. The helper ends with that worker at the latest. */
function startHelper([calls, life]: readonly MessagePort[], signal: AbortSignal): void {
  const helper = spawnOrExplain();
  void wrap<WorkerApi>(helper).help(transfer(calls, [calls]));
  signal.addEventListener('abort', (life.onmessage = () => helper.terminate()));
}

function spawnOrExplain(): Worker {
  try {
    return spawn(configuration.workerUrl);
  } catch (thrown) {
    throw startFailure(messageOf(thrown));
  }
}

function startFailure(why: string): VoxelError {
  const { workerUrl } = configuration;
  const advice = workerUrl
    ? `check that ${workerUrl} is dist/worker/main.js, with the rest of its folder, on the page's own origin`
    : 'if a Content Security Policy forbids blob: workers, name the worker file with configure({ workerUrl })';
  return new VoxelError('worker-failed', `the worker could not start (${why}); ${advice}`);
}
