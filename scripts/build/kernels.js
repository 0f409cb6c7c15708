// Compiles AssemblyScript to WebAssembly. That takes seconds, so the result is cached under a
// hash of the sources, the compiler's version and its flags.
import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const SOURCES = join(import.meta.dirname, '../../src');
/** Each module's folder, and the files that it shares with the JavaScript. */
const MODULES = {
  'field-kernels': ['fields/kernels', 'geometry/split.ts'],
  'engine-kernels': ['cpu/kernels', 'cpu/batch-size.ts', 'grid/lattice-units.ts', 'volume/bit-layout.ts'],
  'mesh-kernels': ['meshing/kernels', 'geometry/point-triangle.ts'],
};
/** The runtime `stub` never frees memory. The lists of a mesh grow, so they need one that does. */
const RUNTIMES = { 'mesh-kernels': 'minimal' };
/** The fields' kernels hand the clipper arrays that have no length. */
const OWN_FLAGS = { 'field-kernels': ['--uncheckedBehavior', 'always'] };
const CACHE = join(import.meta.dirname, '../../node_modules/.cache/kernels');
const FLAGS = ['-O3', '--noAssert', '--use', 'abort='];
const SIMD = ['--enable', 'simd'];
/** That vectors cannot pass to JavaScript. Ours pass only between the kernels' own files. */
const NO_WARNING = ['--disableWarning', '112'];

/** `kind` is `wasm`, or `js` for the same code as JavaScript, which has no SIMD. */
async function compile(name, kind) {
  const [folder, ...shared] = MODULES[name];
  const flags = [
    ...FLAGS,
    ...(OWN_FLAGS[name] ?? []),
    '--runtime',
    RUNTIMES[name] ?? 'stub',
    ...(kind === 'wasm' ? SIMD : []),
  ];
  const hash = createHash('sha256').update(createRequire(import.meta.url)('assemblyscript/package.json').version);
  hash.update(flags.join(' '));
  const own = (await readdir(join(SOURCES, folder), { recursive: true })).filter((file) => file.endsWith('.ts'));
  for (const file of [...own.sort().map((file) => join(folder, file)), ...shared]) {
    hash.update(await readFile(join(SOURCES, file)));
  }
  const cached = join(CACHE, `${hash.digest('hex').slice(0, 16)}.${kind}`);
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
    if (kind === 'js') await writeFile(draft, await toJavaScript(await readFile(draft)));
    await rename(draft, cached);
  }
  return readFile(cached);
}

/** Binaryen's wasm2js writes a module that is one instance. This one's default export makes an instance from imports. */
async function toJavaScript(bytes) {
  const { default: binaryen } = await import('assemblyscript/binaryen');
  const module = binaryen.readBinary(bytes);
  module.setFeatures(binaryen.Features.All);
  const [, body] = /^import .*?;(.*)\nvar retasmFunc = /s.exec(module.emitAsmjs());
  return `export default function instantiate(imports) {${body}\nreturn asmFunc(imports);\n}\n`;
}

const compiled = {};

/** Gives each module. The default export of NAME.wasm is its bytes. */
export const kernels = {
  name: 'kernels',
  setup(build) {
    build.onResolve({ filter: /^\w+-kernels\.(wasm|js)$/ }, ({ path }) => ({ path, namespace: 'kernels' }));
    build.onLoad({ filter: /./, namespace: 'kernels' }, async ({ path }) => ({
      contents: await (compiled[path] ??= compile(...path.split('.'))),
      loader: path.endsWith('.js') ? 'js' : 'binary',
    }));
  },
};
