// Builds dist: node.js and cli.js for Node, voxel-view.js for browsers, and the worker in both of its forms.
import { build } from 'esbuild';
import { existsSync } from 'node:fs';
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { embedWorker } from './build/embed.js';
import { oneEarlyChunk } from './build/early-chunk.js';
import { writeNotices } from './build/notices.js';
import { writeOcct } from './build/occt.js';
import {
  browserOptions,
  nodeOptions,
  withoutFormatCode,
  withoutOptionHelp,
  withoutOptionRules,
} from './build/options.js';
import { shrink } from './build/shrink.js';
import { formats, options } from './build/tables.js';

const PAGE = 'dist/voxel-view.js';

const buildNode = () =>
  build({
    ...nodeOptions,
    entryPoints: { node: 'src/node.ts', cli: 'src/cli/main.ts', 'node/helper-thread': 'src/helper-thread.ts' },
    outdir: 'dist',
    chunkNames: 'node/[name]-[hash]',
    plugins: [...nodeOptions.plugins, oneEarlyChunk('src/api/node-run.ts')],
    splitting: true,
  });

async function buildBrowser() {
  const worker = await build({
    ...browserOptions,
    entryPoints: ['worker/main.ts'],
    outdir: 'dist/worker',
    plugins: [...browserOptions.plugins, withoutOptionRules, oneEarlyChunk('worker/main.ts')],
    splitting: true,
  });
  const page = await build({
    ...browserOptions,
    entryPoints: ['src/index.ts'],
    outfile: PAGE,
    banner: { js: '/*! voxel-view, MIT licence. The notices of the code bundled here are in NOTICES.txt. */' },
    plugins: [...browserOptions.plugins, withoutFormatCode, withoutOptionHelp, await embedWorker(worker.metafile)],
  });
  await writeFile(PAGE, await shrink(await readFile(PAGE, 'utf8'), { module: true, compress: true }));
  return [worker, page];
}

// Chunks are named by their content, so old ones would pile up. The types are built apart, and stay.
const old = existsSync('dist') ? await readdir('dist') : [];
await Promise.all(old.filter((name) => name !== 'index.d.ts').map((name) => rm(`dist/${name}`, { recursive: true })));

const results = (await Promise.all([buildNode(), buildBrowser()])).flat();
await writeFile('dist/options.json', `${JSON.stringify({ options, formats }, null, 2)}\n`);
await writeOcct();
await writeNotices(results.flatMap(({ metafile }) => Object.values(metafile.outputs)));
