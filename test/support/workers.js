// Watches the workers that the page starts, and injects faults into them.

/** Runs first in each worker: it keeps the WebGL2 contexts, and evaluates what `inWorker` sends. */
function prelude() {
  self.contexts = [];
  const { getContext } = OffscreenCanvas.prototype;
  OffscreenCanvas.prototype.getContext = function (type, options) {
    if (type === 'webgl2' && self.noWebGl) return null;
    const context = getContext.call(this, type, options);
    if (type === 'webgl2' && context) self.contexts.push(context);
    return context;
  };
  self.addEventListener('message', (event) => {
    if (!event.data.evaluate) return;
    event.stopImmediatePropagation();
    event.ports[0].postMessage((0, eval)(event.data.evaluate));
  });
}

export const workers = [];

/** The name of each call that the page has made, and `close` for each session that it has closed. */
export const calls = [];

/** Set `source` to run it in the next workers before their own code. */
export const setup = { source: '' };

globalThis.Worker = class extends Worker {
  constructor(url, options) {
    const script = `(${prelude})();${setup.source};importScripts(${JSON.stringify(url)})`;
    super(
      options.type === 'module' ? url : URL.createObjectURL(new Blob([script], { type: 'text/javascript' })),
      options,
    );
    workers.push(this);
  }

  postMessage(message, transfer) {
    if (message.path) calls.push(message.path[0] === 'call' ? message.argumentList[1].value : message.path[0]);
    super.postMessage(message, transfer);
  }
};

export const countCalls = (name) => calls.filter((call) => call === name).length;

/** Runs a function in the newest worker, and returns its result. */
export function inWorker(run) {
  const { port1, port2 } = new MessageChannel();
  workers.at(-1).postMessage({ evaluate: `(${run})()` }, [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
}

/** Ends the newest worker as a crash would, so that the next call starts one with the present `setup`. */
export function crashWorker() {
  workers.at(-1)?.dispatchEvent(new ErrorEvent('error', { message: 'injected' }));
}
