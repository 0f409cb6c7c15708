// Open CASCADE reads STEP. It is under the LGPL, so it stays unchanged, and apart from our code: in dist/occt for Node,
// and in one chunk for browsers. Its WebAssembly is gzipped, since three plain copies would double the package.
import { copyFile, mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';

const LIBRARY = join(import.meta.dirname, '../../node_modules/occt-import-js/dist');

export const OCCT_BANNER =
  '/*! occt-import-js (https://github.com/kovacsv/occt-import-js) with Open CASCADE Technology, ' +
  'under the GNU LGPL 2.1. The licence is in NOTICES.txt. */\n';

let packing;
const packedWasm = () => (packing ??= readFile(`${LIBRARY}/occt-import-js.wasm`).then(promisify(gzip)));

/** Whether an output of esbuild's metafile has the library's code. */
export const holdsOcct = ({ inputs }) => Object.keys(inputs).some((path) => path.includes('occt-import-js'));

export const occtWasm = {
  name: 'occt-wasm',
  setup(build) {
    build.onResolve({ filter: /^occt-import-js\.wasm\.gz$/ }, ({ path }) => ({ path, namespace: 'occt' }));
    build.onLoad({ filter: /./, namespace: 'occt' }, async () => ({ contents: await packedWasm(), loader: 'binary' }));
  },
};

export async function writeOcct() {
  await mkdir('dist/occt', { recursive: true });
  await copyFile(`${LIBRARY}/occt-import-js.js`, 'dist/occt/occt-import-js.cjs');
  await writeFile('dist/occt/occt-import-js.wasm.gz', await packedWasm());
  for (const name of ['license.occt-import-js.txt', 'license.occt.txt']) {
    await copyFile(`${LIBRARY}/${name}`, `dist/occt/${name}`);
  }
}
