// What `#occt` stands for in Node: the files of dist/occt, which users may replace.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type * as Web from './web-occt.js';

// These are the forms that webpack follows, when it bundles the package for Node.
const require = createRequire(import.meta.url);

export const createModule: typeof Web.createModule = require('../occt/occt-import-js.cjs');
export const packedWasm: typeof Web.packedWasm = readFileSync(
  new URL('../occt/occt-import-js.wasm.gz', import.meta.url),
);
