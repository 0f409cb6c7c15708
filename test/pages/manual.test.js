// The manual, as the site has it.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { startSite } from '../support/site.js';

const { open, root } = await startSite();

const htmlIn = (folder) => readdirSync(folder).flatMap((name) => (name.endsWith('.html') ? join(folder, name) : []));
const PAGES = htmlIn(join(root, 'manual'));
const read = (path) => readFileSync(path, 'utf8');

test('every link and picture of the site leads to a file, and to a heading in it', () => {
  const links = [...htmlIn(root), ...PAGES].flatMap((page) =>
    [...read(page).matchAll(/<(?:a|img|link)\s[^>]*?(?:href|src)="([^"]*)"/g)].map(([, link]) => ({ page, link })),
  );
  const dead = links.filter(({ page, link }) => {
    const url = new URL(link, pathToFileURL(page));
    if (url.protocol !== 'file:') return false;
    const path = fileURLToPath(url);
    return !existsSync(path) || (url.hash && !read(path).includes(` id="${decodeURIComponent(url.hash.slice(1))}"`));
  });
  assert.ok(links.length > 300);
  assert.deepEqual(dead, []);
});

test('the contents name every page, and no page shows the source of a diagram', () => {
  const [contents] = /<main[^]*<\/main>/.exec(read(join(root, 'manual/index.html')));
  const names = PAGES.map((path) => path.split(/[\\/]/).at(-1));
  assert.deepEqual(
    names.filter((name) => !contents.includes(`href="${name}`)),
    ['index.html'],
  );
  assert.deepEqual(
    PAGES.filter((path) => read(path).includes('language-mermaid')),
    [],
  );
});

test("a page has the demo's header, and its heading as its title", async (t) => {
  const page = await open(t, 'manual/element.html');
  assert.equal(await page.title(), 'The <voxel-view> tag · voxel-view');
  const tabs = await page.$$eval('header a', (links) => links.map((link) => [link.text, link.ariaCurrent]));
  assert.deepEqual(tabs, [
    ['Voxelizer', null],
    ['Shapes', null],
    ['Benchmark', null],
    ['Manual', 'page'],
  ]);
});

test('a phone cuts no table off, and axe finds no violation', async (t) => {
  const page = await open(t, 'manual/index.html', (page) =>
    page.setViewport({ width: 360, height: 640, isMobile: true }),
  );
  for (const name of ['cli', 'volume-formats', 'formats']) {
    await page.goto(new URL(`${name}.html`, page.url()).href);
    const rightmost = await page.$$eval('td', (cells) =>
      Math.max(...cells.map((cell) => cell.getBoundingClientRect().right)),
    );
    assert.ok(rightmost > 0 && rightmost <= 360, `a cell of ${name} ends at ${rightmost} px`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  }
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
    [],
  );
});
