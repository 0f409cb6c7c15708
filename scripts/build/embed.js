// A worker cannot start from another origin's URL, and bundlers each want to be told of a worker file in their own
// way. So the page carries the worker as text and runs it from a blob. This turns the modules of dist/worker into
// that text: a classic script, as a file:// page needs, which worker/loader.ts links. What the worker imports late
// goes into dist/chunks, as strings that the page imports, which every bundler and CDN can follow.
import { build, transform } from 'esbuild';
import { createHash } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { gzipSync } from 'node:zlib';
import { holdsOcct, OCCT_BANNER } from './occt.js';
import { browserOptions } from './options.js';
import { shrink } from './shrink.js';

const FOLDER = 'dist/worker';
const MAIN = `${FOLDER}/main.js`;
/** A longer script is a library's, and would take Terser seconds. */
const LARGE_SCRIPT = 50_000;

// In esbuild's minified output, a module starts with its imports and ends with its exports.
const FIRST_IMPORT = /^import(?:\{([^}]*)\}from)?"\.\/([\w.-]+)";/;
const LAST_EXPORT = /export\{([^}]*)\};\s*$/;
const LAST_DEFAULT = /export default ([\w$]+\(\));\s*$/;
const LATE_IMPORT = /\bimport\("\.\/([\w.-]+\.js)"\)/g;

/** `a as b,c` as [[a, b], [c, c]]. */
const pairsOf = (names) =>
  names
    .split(',')
    .map((item) => item.split(' as '))
    .map(([from, to = from]) => [from, to]);

/** The modules of the worker's build. Each is known by its number, which is far shorter than its name. */
class ModuleGraph {
  constructor(outputs) {
    this.outputs = outputs;
    this.paths = Object.keys(outputs);
    this.early = this.needs(MAIN);
    this.late = this.paths.filter((path) => !this.early.includes(path));
  }

  numberOf(path) {
    return [...this.late, ...this.early].indexOf(path);
  }

  /** A module, after all that it imports at once. */
  needs(path) {
    const imports = this.outputs[path].imports.filter(({ kind }) => kind === 'import-statement');
    return [...new Set([...imports.flatMap((imported) => this.needs(imported.path)), path])];
  }

  /** A module as a classic script that hands itself to the loader. A shared chunk's exports go by place, which is shorter than by name. */
  async toScript(path) {
    const numberOf = (name) => this.numberOf(`${FOLDER}/${name}`);
    let rest = await readFile(path, 'utf8');
    let head = '';
    for (let found; (found = FIRST_IMPORT.exec(rest)); rest = rest.slice(found[0].length)) {
      if (!found[1]) continue;
      const offered = pairsOf(LAST_EXPORT.exec(await readFile(`${FOLDER}/${found[2]}`, 'utf8'))[1]);
      const taken = pairsOf(found[1]).map(([name, own]) => `${offered.findIndex((pair) => pair[1] === name)}:${own}`);
      head += `const{${taken}}=loader.require(${numberOf(found[2])});`;
    }
    const body = rest
      .replace(LAST_EXPORT, (_, names) =>
        this.outputs[path].entryPoint
          ? `return{${pairsOf(names).map(([own, name]) => `${name}:${own}`)}}`
          : `return[${pairsOf(names).map(([own]) => own)}]`,
      )
      .replace(LAST_DEFAULT, 'return{default:$1}')
      .replace(LATE_IMPORT, (_, name) => {
        const needed = this.needs(`${FOLDER}/${name}`)
          .slice(0, -1)
          .filter((other) => this.late.includes(other));
        return `loader.import(${numberOf(name)},[${needed.map((other) => this.numberOf(other))}])`;
      });
    const script = `loader.define(${this.numberOf(path)},()=>{"use strict";${head}${body}});`;
    return (await transform(script, { minify: true, define: { 'import.meta.url': 'location.href' } })).code;
  }
}

/**
 * Writes the late modules, packed so that they are small on the page's thread and no tool or charset can change them.
 * Their numbers hold for one build only, so their names carry a hash of it, and no cache can mix two builds.
 * The module with the number `occt` is under another licence, and says so.
 */
async function writeChunks(scripts, earlyScript, occt) {
  const hash = createHash('sha256')
    .update([earlyScript, ...scripts].join())
    .digest('hex')
    .slice(0, 8);
  const paths = scripts.map((_, number) => `./chunks/${hash}-${number === occt ? 'occt' : number}.js`);
  await mkdir('dist/chunks', { recursive: true });
  for (const [number, script] of scripts.entries()) {
    const packed = gzipSync(script.length < LARGE_SCRIPT ? await shrink(script) : script, { level: 9 });
    const banner = number === occt ? OCCT_BANNER : '';
    await writeFile(`dist/${paths[number]}`, `${banner}export default "${packed.toString('base64')}";\n`);
  }
  return paths;
}

/** The plugin that gives the page its `embedded-worker` module, from the metafile of the worker's build. */
export async function embedWorker({ outputs }) {
  const graph = new ModuleGraph(outputs);
  const scriptsOf = (paths) => Promise.all(paths.map((path) => graph.toScript(path)));
  const loading = { entryPoints: ['worker/loader.ts'], format: 'iife', globalName: 'loader', write: false };
  const [loader] = (await build({ ...browserOptions, ...loading })).outputFiles;
  const early = (await scriptsOf(graph.early)).join('');
  const script = await shrink(`${loader.text}${early}loader.start(${graph.numberOf(MAIN)});`);

  const occt = graph.late.findIndex((path) => holdsOcct(outputs[path]));
  const paths = await writeChunks(await scriptsOf(graph.late), script, occt);
  const chunks = paths.map((path) => `() => import('${path}')`);
  const contents = `export const script = ${JSON.stringify(script)}; export const chunks = [${chunks}];`;
  return {
    name: 'embedded-worker',
    setup(build) {
      build.onResolve({ filter: /^embedded-worker$/ }, ({ path }) => ({ path, namespace: 'embedded' }));
      build.onResolve({ filter: /./, namespace: 'embedded' }, ({ path }) => ({ path, external: true }));
      build.onLoad({ filter: /./, namespace: 'embedded' }, () => ({ contents }));
    },
  };
}
