// What `#threads` stands for in a browser's worker. A helper is a second worker from the same script.
import { transfer, wrap } from 'comlink';
import type { Thread, ThreadRequest } from './kernel.js';

export const coreCount = () => navigator.hardwareConcurrency;

export function startThread({ onDeath, isEssential }: ThreadRequest): Thread {
  // On a busy machine, a worker of Firefox 153 that starts another can stop for good. The caller then does the work itself.
  if (navigator.userAgent.includes('Firefox/')) {
    if (isEssential) return startByPage();
    throw new Error('Firefox has no helper threads');
  }
  const worker = new Worker(location.href, {
    name: 'voxel-view helper',
    type: location.protocol === 'blob:' ? 'classic' : 'module',
  });
  worker.addEventListener('error', (event) => {
    event.preventDefault();
    onDeath();
  });
  // Only the page can load the code that a worker from a blob asks for.
  worker.addEventListener('message', ({ data, ports }) => data.chunks && postMessage(data, { transfer: [...ports] }));
  const { port1, port2 } = new MessageChannel();
  wrap<{ help(port: MessagePort): void }>(worker)
    .help(transfer(port2, [port2]))
    .catch(onDeath);
  return { endpoint: port1, terminate: () => worker.terminate() };
}

/** Hands the page a port for the helper, and one on which any message ends it. */
function startByPage(): Thread {
  const [calls, life] = [new MessageChannel(), new MessageChannel()];
  postMessage({ startsHelper: true }, { transfer: [calls.port2, life.port2] });
  return { endpoint: calls.port1, terminate: () => life.port1.postMessage(0) };
}
