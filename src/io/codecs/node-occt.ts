// What `#occt` stands for in Node: the files of dist/occt, which users may replace.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type * as Web from './web-occt.js';

const load = createRequire(import.meta.url);

export const createModule: typeof Web.createModule = load('../occt/occt-import-js.cjs');
export const packedWasm: typeof Web.packedWasm = readFileSync(load.resolve('../occt/occt-import-js.wasm.gz'));
