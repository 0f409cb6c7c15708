import { build } from 'esbuild';
import assert from 'node:assert/strict';
import { cp, readFile, writeFile } from 'node:fs/promises';
import { delimiter } from 'node:path';
import { after, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import puppeteer from 'puppeteer-core';
import { pathOf, python } from '../interop/python.js';
import { chromiumOptions } from '../support/browser.js';
import { codeOf } from '../support/docs.js';
import { nextOutcome, openPage } from '../support/page.js';
import { serve } from '../support/serve.js';
import { countAt, LATE_MODELS, writeModels } from './models.js';
import { CHECKOUT, htmlPage, install, run, writeProject } from './project.js';

const moduleTag = (src) => `<script type="module" src="${src}"></script>`;
const boxAt = (size) => ({ count: countAt(size), dims: [size, size, size], drawn: true });

/** The project that has the package and the tools. The others are its subfolders, and so find them too. */
let app;
let tarball;
let browser;
let cdn;

before(async () => {
  app = await writeProject('app', { 'package.json': await readFile(new URL('app/package.json', import.meta.url)) });
  const packed = await run(CHECKOUT, 'npm', 'pack', '--silent', '--pack-destination', app);
  tarball = `${app}/${packed.trim().split('\n').at(-1)}`;
  await install(app, tarball);
  await writeModels(`${app}/models`);
  cdn = await serve(`${app}/node_modules`, { 'Access-Control-Allow-Origin': '*' });
  browser = await puppeteer.launch(await chromiumOptions());
});

after(async () => {
  cdn?.close();
  await browser?.close();
});

/** Serves a folder, with the models and the named parts of dist copied into it, and opens it. */
async function openSite(t, folder, { dist = [], headers } = {}) {
  await cp(`${app}/models`, folder, { recursive: true });
  for (const name of dist) {
    await cp(`${app}/node_modules/voxel-view/dist/${name}`, `${folder}/dist/${name}`, { recursive: true });
  }
  const site = await serve(folder, headers);
  t.after(site.close);
  return openPage(t, browser, site.url);
}

/** The page's tag shows its STL, then on WebGL2, and then each format that is loaded late. */
async function assertWorks(page, open = (src) => setOnTag(page, { src }), models = LATE_MODELS) {
  assert.deepEqual(await nextOutcome(page), boxAt(64));
  await setOnTag(page, { engine: 'gpu' });
  assert.deepEqual(await nextOutcome(page), boxAt(64));
  for (const model of models) {
    await open(model);
    assert.deepEqual({ model, ...(await nextOutcome(page)) }, { model, ...boxAt(64) });
  }
}

const setOnTag = (page, properties) => page.$eval('voxel-view', (tag, to) => void Object.assign(tag, to), properties);

const bundlerProject = (name, script = moduleTag('/src/index.js')) =>
  writeProject(`app/${name}`, {
    'package.json': '{ "type": "module" }',
    'index.html': htmlPage(script),
    'src/index.js': codeOf('install.md', 'Bundlers', 'js'),
  });

const tool = (folder, name, ...args) => run(folder, `${app}/node_modules/.bin/${name}`, ...args);

test('a script tag from the same origin', async (t) => {
  const folder = await writeProject('same', { 'index.html': htmlPage(codeOf('install.md', 'Script tag', 'html')) });
  await assertWorks(await openSite(t, folder, { dist: ['voxel-view.js', 'chunks'] }));
});

test('a script tag from another origin', async (t) => {
  const body = codeOf('install.md', 'Script tag', 'html').replace('dist/', `${cdn.url}voxel-view/dist/`);
  await assertWorks(await openSite(t, await writeProject('other', { 'index.html': htmlPage(body) })));
});

test('a page opened as a local file', async (t) => {
  const body = codeOf('install.md', 'A page opened as a local file', 'html').replace('https://cdn.example/', cdn.url);
  const folder = await writeProject('local', { 'index.html': htmlPage(body) });
  const page = await openPage(t, browser, pathToFileURL(`${folder}/index.html`).href);
  const pick = async (model) => (await page.$('input')).uploadFile(`${app}/models/${model}`);
  await pick('part.stl');
  await assertWorks(page, pick);
});

test('a strict Content Security Policy', async (t) => {
  const code = (language) => codeOf('install.md', 'A policy without blob URLs', language);
  const folder = await writeProject('strict', { 'index.html': htmlPage(code('html')), 'setup.js': code('js') });
  const headers = Object.fromEntries([code('http').trim().split(': ')]);
  const page = await openSite(t, folder, { dist: ['voxel-view.js', 'worker'], headers });
  await assertWorks(
    page,
    undefined,
    LATE_MODELS.filter((model) => model !== 'part.step'),
  );
  assert.equal(await page.$eval('voxel-view', (tag) => tag.clientHeight), 300, 'the styles apply');

  const withEval = { 'Content-Security-Policy': headers['Content-Security-Policy'].replace('wasm-', '') };
  await assertWorks(await openSite(t, folder, { headers: withEval }), undefined, ['part.step']);
});

test('a Vite build', async (t) => {
  const folder = await bundlerProject('vite-build');
  await tool(folder, 'vite', 'build');
  await assertWorks(await openSite(t, `${folder}/dist`));
});

test("Vite's development server", async (t) => {
  const root = await bundlerProject('vite-dev');
  await writeModels(`${root}/public`);
  const { createServer } = await import(pathToFileURL(`${app}/node_modules/vite/dist/node/index.js`));
  const server = await (await createServer({ root, logLevel: 'warn' })).listen();
  const page = await openPage(t, browser, server.resolvedUrls.local[0]);
  t.after(() => server.close());
  await assertWorks(page);
});

test('a webpack build', async (t) => {
  const folder = await bundlerProject('webpack', '<script defer src="dist/main.js"></script>');
  await tool(folder, 'webpack');
  await assertWorks(await openSite(t, folder));
});

test('a bundle for Node, by webpack and by esbuild', async () => {
  const models = LATE_MODELS.map((name) => `${app}/models/${name}`);
  const folder = await writeProject('app/for-node', {
    'package.json': '{}',
    'src/index.js': `import { voxelize } from 'voxel-view';
const outcomeOf = (model) => voxelize(model, { size: 64 }).then(({ count }) => count, ({ code }) => code);
Promise.all(${JSON.stringify(models)}.map(outcomeOf)).then((outcomes) => console.log(outcomes.join()));`,
  });
  const outcomesOf = async (file) => (await run(folder, process.execPath, file)).trim();
  await tool(folder, 'webpack', '--target', 'node');
  assert.equal(await outcomesOf('dist/main.js'), `${models.map(() => countAt(64))}`);
  for (const [format, outfile] of Object.entries({ cjs: 'main.cjs', esm: 'main.mjs' })) {
    await build({
      absWorkingDir: folder,
      entryPoints: ['src/index.js'],
      bundle: true,
      platform: 'node',
      format,
      outfile,
      logLevel: 'error',
    });
    // esbuild leaves the STEP reader's files behind.
    assert.equal(
      await outcomesOf(outfile),
      `${models.map((model) => (model.endsWith('.step') ? 'load-failed' : countAt(64)))}`,
    );
  }
});

const typeCheck = (folder, ...args) => tool(folder, 'tsc', '--noEmit', '--strict', '--target', 'es2022', ...args);

const reactProject = (name, files) =>
  writeProject(`app/${name}`, { 'part.tsx': codeOf('recipes.md', 'React', 'tsx'), ...files });

const checkJsx = (folder, ...files) => typeCheck(folder, '--jsx', 'react-jsx', '--module', 'preserve', ...files);

/** Builds the project's client.tsx into a page around `markup`, and sees the recipe's listeners and state at work. */
async function assertPartWorks(t, folder, markup = '') {
  await writeFile(`${folder}/index.html`, htmlPage(`<main>${markup}</main>${moduleTag('/client.tsx')}`));
  await tool(folder, 'vite', 'build');
  const page = await openSite(t, `${folder}/dist`);
  const caption = (text) =>
    page.waitForFunction((text) => document.querySelector('figcaption')?.textContent.startsWith(text), {}, text);
  await caption(`${countAt(64)} voxels`);
  await assertWorks(page);
  await page.click('button');
  await caption(`${countAt(128)} voxels`);
  await setOnTag(page, { fill: 'all' });
  await caption('fill must be');
}

test('the React recipe, with its types checked', async (t) => {
  const folder = await reactProject('react', {
    'wrong.tsx': `import 'voxel-view';\n// @ts-expect-error\nexport const tag = <voxel-view fill="all" />;`,
    'client.tsx': `import { StrictMode } from 'react';
      import { createRoot } from 'react-dom/client';
      import { Part } from './part';
      createRoot(document.querySelector('main')!).render(<StrictMode><Part src="part.stl" /></StrictMode>);`,
  });
  await checkJsx(folder, 'client.tsx', 'wrong.tsx');
  await assertPartWorks(t, folder);
});

test('the React recipe, rendered on a server and hydrated', async (t) => {
  const folder = await reactProject('hydrated', {
    'page.tsx': codeOf('recipes.md', 'React with server rendering', 'tsx'),
    'client.tsx': `import { hydrateRoot } from 'react-dom/client';
      import { Page } from './page';
      hydrateRoot(document.querySelector('main')!, <Page />);`,
    'server.tsx': `import { renderToString } from 'react-dom/server';
      import { Page } from './page';
      console.log(renderToString(<Page />));`,
  });
  await checkJsx(folder, 'client.tsx', 'server.tsx');
  await tool(folder, 'vite', 'build', '--ssr', 'server.tsx', '--outDir', 'server');
  const rendered = (await run(folder, 'node', 'server/server.js')).trim();
  assert.match(rendered, /<voxel-view src="part.stl" size="64" solid="">/);
  await assertPartWorks(t, folder, rendered);
});

test('the types hold without those of React and Node, as Node resolves them', async () => {
  const folder = await writeProject('types', {
    'package.json': '{}',
    'main.mts': `import { cone, voxelize } from 'voxel-view';
      const count: number = (await voxelize(cone(), { size: [1, 2, 3] })).count;
      document.querySelector('voxel-view')?.addEventListener('volume', ({ detail }) => detail.volume.count + count);
      // @ts-expect-error
      await voxelize(cone(), { fill: 'all' });`,
  });
  await install(folder, tarball);
  assert.equal(await typeCheck(folder, '--module', 'nodenext', 'main.mts'), '');
});

test('the browser build can be imported where there is no DOM, as on an edge server', async () => {
  const code = `console.log(typeof (await import('voxel-view/dist/voxel-view.js')).voxelize, typeof customElements)`;
  assert.equal(await run(app, 'node', '--input-type=module', '--eval', code), 'function undefined\n');
});

test('the three.js recipe', async (t) => {
  const folder = await writeProject('app/three', {
    'index.html': htmlPage(moduleTag('/main.js')),
    'blocks.js': codeOf('recipes.md', 'three.js', 'js'),
    'main.js': `import { Box3, BoxGeometry } from 'three';
      import { toBlocks } from './blocks.js';
      window.result = toBlocks(new BoxGeometry(4, 2, 2).translate(2, 0, 0), 8).then((blocks) => {
        const { min, max } = new Box3().setFromObject(blocks);
        return [blocks.geometry.index.count / 3, ...min, ...max];
      });`,
  });
  await tool(folder, 'vite', 'build');
  const page = await openSite(t, `${folder}/dist`);
  assert.deepEqual(await page.evaluate(() => window.result), [12, 0, -1, -1, 4, 1, 1]);
});

test('the command reads every model and writes HDF5', async () => {
  for (const model of ['part.stl', ...LATE_MODELS]) {
    const report = await tool(app, 'voxel-view', `models/${model}`, 'out.h5', '32', '--json');
    assert.equal(JSON.parse(report).count, countAt(32), model);
  }
});

test('the Python recipe', async () => {
  await writeModels(pathOf(''));
  process.env.PATH = `${app}/node_modules/.bin${delimiter}${process.env.PATH}`;
  assert.equal(python('-c', codeOf('recipes.md', 'Python', 'python')), 'volume 8.0\ncentre 2.0 1.0 0.5\n');
});
