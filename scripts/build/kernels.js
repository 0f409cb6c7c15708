// Compiles AssemblyScript to WebAssembly. That takes seconds, so the result is cached under a
// hash of the sources, the compiler's version and its flags.
import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const SOURCES = join(import.meta.dirname, '../../src');
/** Each module's folder, and the files that it shares with the JavaScript. */
const MODULES = {
  'field-kernels.wasm': ['fields/kernels'],
  'engine-kernels.wasm': ['cpu/kernels', 'cpu/batch-size.ts', 'grid/lattice-units.ts', 'volume/bit-layout.ts'],
  'mesh-kernels.wasm': ['meshing/kernels', 'geometry/point-triangle.ts'],
};
/** The runtime `stub` never frees memory. The lists of a mesh grow, so they need one that does. */
const RUNTIMES = { 'meshing/kernels': 'minimal' };
const CACHE = join(import.meta.dirname, '../../node_modules/.cache/kernels');
const FLAGS = ['-O3', '--enable', 'simd', '--noAssert', '--use', 'abort='];
/** That vectors cannot pass to JavaScript. Ours pass only between the kernels' own files. */
const NO_WARNING = ['--disableWarning', '112'];

async function compile(folder, ...shared) {
  const hash = createHash('sha256').update(createRequire(import.meta.url)('assemblyscript/package.json').version);
  const flags = [...FLAGS, '--runtime', RUNTIMES[folder] ?? 'stub'];
  hash.update(flags.join(' '));
  const names = await readdir(join(SOURCES, folder), { recursive: true });
  const own = names
    .filter((name) => name.endsWith('.ts'))
    .sort()
    .map((name) => join(folder, name));
  for (const name of [...own, ...shared]) hash.update(await readFile(join(SOURCES, name)));
  const cached = join(CACHE, `${hash.digest('hex').slice(0, 16)}.wasm`);
  if (!existsSync(cached)) {
    const { default: asc } = await import('assemblyscript/asc');
    // Builds may run side by side, and none may read another's half-written file.
    const draft = join(CACHE, `${randomUUID()}.wasm`);
    await mkdir(CACHE, { recursive: true });
    const { error, stderr } = await asc.main([
      `${folder}/index.ts`,
      '--baseDir',
      SOURCES,
      '--outFile',
      draft,
      ...flags,
      ...NO_WARNING,
    ]);
    if (error) throw new Error(`${error.message}\n${stderr}`);
    await rename(draft, cached);
  }
  return readFile(cached);
}

const compiled = {};

/** Gives each module, whose default export is the bytes. */
export const kernels = {
  name: 'kernels',
  setup(build) {
    build.onResolve({ filter: /^\w+-kernels\.wasm$/ }, ({ path }) => ({ path, namespace: 'kernels' }));
    build.onLoad({ filter: /./, namespace: 'kernels' }, async ({ path }) => ({
      contents: await (compiled[path] ??= compile(...MODULES[path])),
      loader: 'binary',
    }));
  },
};
