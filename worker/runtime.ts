import type { Runtime } from '../src/pipeline/runtime.js';
import { webHost } from '../src/io/web-host.js';
import { chooseEngine } from './gpu/choose.js';

export const workerRuntime: Runtime = { host: webHost, engine: chooseEngine };
