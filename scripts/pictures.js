// Draws the pictures in docs/images, as screenshots of the tag: those that are named, or all.
import { writeFile } from 'node:fs/promises';
import puppeteer from 'puppeteer-core';
import { chromiumOptions } from '../test/support/browser.js';
import { serve } from '../test/support/serve.js';
import { FIGURES } from './pictures/figures.js';
import { withPalette } from './pictures/palette.js';
import { buildSite } from './site/build.js';

const PAGE = `<!doctype html>
  <style>
    body { margin: 0; }
    main { display: grid; width: max-content; padding: 10px 20px; background: #141925; color: #e6eaf2; }
    main { font: 600 20px/2 Inter, sans-serif; text-align: center; color-scheme: dark; }
    voxel-view { width: var(--side); height: var(--side); }
    voxel-view::part(warnings) { display: none; }
  </style>
  <script type="module" src="dist/voxel-view.js"></script>
  <main></main>`;

/** Runs in the page. A cell is a heading, or the properties of a tag. */
async function layOut({ side, rows }) {
  const main = document.querySelector('main');
  main.style.cssText = `--side: ${side}px; grid-template-columns: repeat(${rows[0].length}, ${side}px)`;
  const drawn = rows.flat().map((cell) => {
    if (typeof cell === 'string')
      return main.append(Object.assign(document.createElement('div'), { textContent: cell }));
    const tag = main.appendChild(Object.assign(document.createElement('voxel-view'), cell));
    return new Promise((resolve, reject) => {
      tag.addEventListener('volume', resolve);
      tag.addEventListener('error', ({ detail }) => reject(detail));
    });
  });
  await Promise.all(drawn);
}

await buildSite('site');
await writeFile('site/picture.html', PAGE);
const site = await serve('site');
const browser = await puppeteer.launch({
  ...(await chromiumOptions()),
  defaultViewport: { width: 1500, height: 1200 },
});
try {
  const page = await browser.newPage();
  for (const [name, figure] of Object.entries(FIGURES)) {
    if (process.argv.length > 2 && !process.argv.includes(name)) continue;
    await page.goto(`${site.url}picture.html`);
    await page.evaluate(layOut, figure);
    await writeFile(`docs/images/${name}.png`, await withPalette(await (await page.$('main')).screenshot()));
  }
} finally {
  await browser.close();
  site.close();
}
