// A worker cannot start from another origin's URL, and bundlers each want to be told of a worker file in their own
// way. So the page carries the worker as text and runs it from a blob. This turns the modules of dist/worker into
// that text: a classic script, as a file:// page needs, which worker/loader.ts links. What the worker imports late
// goes into dist/chunks, as strings that the page imports, which every bundler and CDN can follow.
import { build, transform } from 'esbuild';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { gzipSync } from 'node:zlib';
import { browserOptions } from './options.js';

const MAIN = 'dist/worker/main.js';

const specifier = (path) => JSON.stringify(`./${basename(path)}`);

/** A module as a classic script that hands itself to the loader. */
async function toScript(path) {
  const source = (await readFile(path, 'utf8')).replace(/\bimport\((?="\.\/[\w.-]+\.js"\))/g, 'loader.import(');
  const { code } = await transform(source, {
    format: 'cjs',
    minify: true,
    define: { 'import.meta.url': 'location.href' },
  });
  return `loader.define(${specifier(path)},(module,require)=>{${code}});`;
}

/** Writes a late module, packed so that it is small on the page's thread and no tool or charset can change it. */
async function writeChunk(path) {
  const packed = gzipSync(await toScript(path)).toString('base64');
  await writeFile(`dist/chunks/${basename(path)}`, `export default "${packed}";\n`);
}

/** The plugin that gives the page its `embedded-worker` module, from the metafile of the worker's build. */
export async function embedWorker({ outputs }) {
  const imported = (path, how) => outputs[path].imports.filter(({ kind }) => kind === how).map(({ path }) => path);
  const needs = (path) => [...new Set([...imported(path, 'import-statement').flatMap(needs), path])];
  const early = needs(MAIN);
  const isLate = (path) => !early.includes(path);

  await mkdir('dist/chunks', { recursive: true });
  await Promise.all(Object.keys(outputs).filter(isLate).map(writeChunk));

  const { outputFiles } = await build({
    ...browserOptions,
    entryPoints: ['worker/loader.ts'],
    format: 'iife',
    globalName: 'loader',
    write: false,
  });
  const modules = await Promise.all(early.map(toScript));
  const script = `"use strict";${outputFiles[0].text}${modules.join('')}loader.require(${specifier(MAIN)});`;

  const targets = new Set(Object.keys(outputs).flatMap((path) => imported(path, 'dynamic-import')));
  const chunks = [...targets].map((target) => {
    const imports = needs(target).filter(isLate);
    return `${specifier(target)}: () => [${imports.map((path) => `import('./chunks/${basename(path)}')`)}]`;
  });
  const contents = `export const script = ${JSON.stringify(script)}; export const chunks = { ${chunks} };`;

  return {
    name: 'embedded-worker',
    setup(build) {
      build.onResolve({ filter: /^embedded-worker$/ }, ({ path }) => ({ path, namespace: 'embedded' }));
      build.onResolve({ filter: /./, namespace: 'embedded' }, ({ path }) => ({ path, external: true }));
      build.onLoad({ filter: /./, namespace: 'embedded' }, () => ({ contents }));
    },
  };
}
