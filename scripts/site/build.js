import { build } from 'esbuild';
import { cp, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { SAMPLES, toPly } from './samples.js';

/** Each page is a folder of demo/ with page.html, page.css and page.ts. */
const PAGES = [
  { page: 'voxelizer', title: 'Voxelizer', file: 'index.html' },
  { page: 'shapes', title: 'Shapes', file: 'shapes.html' },
  { page: 'benchmark', title: 'Benchmark', file: 'benchmark.html' },
];

/** The pages load the same dist/voxel-view.js as any user's. */
const builtPackage = {
  name: 'built-package',
  setup: (build) =>
    build.onResolve({ filter: /^voxel-view$/ }, () => ({ path: './dist/voxel-view.js', external: true })),
};

async function layOut({ page, title }) {
  const link = (to) => `<a href="${to.file}"${to.page === page ? ' aria-current="page"' : ''}>${to.title}</a>`;
  const content = await readFile(`demo/${page}/page.html`, 'utf8');
  const fields = { page, title, content, links: PAGES.map(link).join('') };
  return (await readFile('demo/layout.html', 'utf8')).replace(/{{(\w+)}}/g, (_, name) => fields[name]);
}

/** Writes the demo to `folder` as a static site, from the built dist. */
export async function buildSite(folder) {
  await rm(folder, { recursive: true, force: true });
  await mkdir(`${folder}/samples`, { recursive: true });
  await build({
    entryPoints: [
      ...PAGES.flatMap(({ page }) => ['ts', 'css'].map((type) => ({ in: `demo/${page}/page.${type}`, out: page }))),
      { in: 'demo/benchmark/yardstick-worker.ts', out: 'yardstick-worker' },
    ],
    outdir: folder,
    bundle: true,
    minify: true,
    format: 'esm',
    target: ['chrome100', 'firefox105', 'safari16.4'],
    plugins: [builtPackage],
  });
  await Promise.all([
    ...PAGES.map(async (page) => writeFile(`${folder}/${page.file}`, await layOut(page))),
    ...Object.entries(SAMPLES).map(([name, make]) => writeFile(`${folder}/samples/${name}.ply`, toPly(make()))),
    ...['voxel-view.js', 'chunks', 'NOTICES.txt'].map((name) =>
      cp(`dist/${name}`, `${folder}/dist/${name}`, { recursive: true }),
    ),
    cp('demo/icon.svg', `${folder}/icon.svg`),
  ]);
}
