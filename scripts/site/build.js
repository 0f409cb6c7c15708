import { build } from 'esbuild';
import { cp, mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { layOut, TABS } from './layout.js';
import { writeManual } from './manual.js';
import { SAMPLES } from './samples.js';

const PAGES = TABS.filter(({ page }) => page !== 'manual');

/** The pages load the same dist/voxel-view.js as any user's. */
const builtPackage = {
  name: 'built-package',
  setup: (build) =>
    build.onResolve({ filter: /^voxel-view$/ }, () => ({ path: './dist/voxel-view.js', external: true })),
};

async function writePage(folder, tab) {
  const content = await readFile(`demo/${tab.page}/page.html`, 'utf8');
  await writeFile(`${folder}/${tab.file}`, await layOut({ ...tab, content }));
}

/** Writes the demo to `folder` as a static site, from the built dist. */
export async function buildSite(folder) {
  await rm(folder, { recursive: true, force: true });
  await mkdir(`${folder}/samples`, { recursive: true });
  await build({
    entryPoints: [
      ...PAGES.flatMap(({ page }) => ['ts', 'css'].map((type) => ({ in: `demo/${page}/page.${type}`, out: page }))),
      { in: 'demo/manual.css', out: 'manual/manual' },
      { in: 'demo/benchmark/yardstick-worker.ts', out: 'yardstick-worker' },
    ],
    outdir: folder,
    bundle: true,
    minify: true,
    format: 'esm',
    target: ['chrome100', 'firefox105', 'safari16.4'],
    plugins: [builtPackage],
  });
  const chunks = (await readdir('dist/chunks')).map((name) => `chunks/${name}`);
  const library = ['voxel-view.js', 'NOTICES.txt', ...chunks].map((name) => `dist/${name}`);
  await Promise.all([
    ...PAGES.map((page) => writePage(folder, page)),
    ...Object.entries(SAMPLES).map(([name, make]) => writeFile(`${folder}/samples/${name}`, make())),
    ...library.map((path) => cp(path, `${folder}/${path}`)),
    // The demo puts these files into its zip of a working page.
    writeFile(`${folder}/library.json`, JSON.stringify(library)),
    writeManual(`${folder}/manual`),
    cp('demo/icon.svg', `${folder}/icon.svg`),
  ]);
}
