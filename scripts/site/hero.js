// Draws docs/images/hero.png, the README's picture, with three tags and the demo's samples.
import { decode, encode } from 'fast-png';
import { applyPaletteSync, buildPaletteSync, utils } from 'image-q';
import { mkdir, writeFile } from 'node:fs/promises';
import puppeteer from 'puppeteer-core';
import { chromiumOptions } from '../../test/support/browser.js';
import { serve } from '../../test/support/serve.js';
import { buildSite } from './build.js';

const TAGS = [
  '<voxel-view src="samples/knot.ply" color size="48" solid view="mesh"></voxel-view>',
  '<voxel-view src="samples/knot.ply" color size="48" solid></voxel-view>',
  '<voxel-view src="samples/planet.ply" color size="64" solid></voxel-view>',
];

const PAGE = `<!doctype html>
  <style>
    body { margin: 0; }
    main { display: flex; width: max-content; padding: 10px 20px; background: #141925; }
    voxel-view { width: 480px; height: 480px; }
  </style>
  <script>
    window.drawn = new Promise((resolve, reject) => {
      let left = ${TAGS.length};
      addEventListener('volume', () => --left || resolve());
      addEventListener('error', ({ detail }) => reject(detail), true);
    });
  </script>
  <script type="module" src="dist/voxel-view.js"></script>
  <main>${TAGS.join('')}</main>`;

/** Cuts a PNG to 256 colours, which makes it much smaller. */
function withPalette(png) {
  const { width, height, data, channels } = decode(png);
  const rgba = Uint8Array.from({ length: width * height * 4 }, (_, i) =>
    i % 4 === 3 ? 255 : data[(i >> 2) * channels + (i % 4)],
  );
  const image = utils.PointContainer.fromUint8Array(rgba, width, height);
  const palette = buildPaletteSync([image], { colors: 256 });
  const colors = palette.getPointContainer().getPointArray();
  const indexOf = new Map(colors.map(({ uint32 }, index) => [uint32, index]));
  const pixels = applyPaletteSync(image, palette, { imageQuantization: 'nearest' }).getPointArray();
  const indexed = Uint8Array.from(pixels, ({ uint32 }) => indexOf.get(uint32));
  return encode(
    { width, height, channels: 1, data: indexed, palette: colors.map(({ r, g, b }) => [r, g, b]) },
    { zlib: { level: 9 } },
  );
}

await buildSite('site');
await writeFile('site/hero.html', PAGE);
const site = await serve('site');
const browser = await puppeteer.launch({ ...(await chromiumOptions()), defaultViewport: { width: 1500, height: 500 } });
try {
  const page = await browser.newPage();
  await page.goto(`${site.url}hero.html`);
  await page.evaluate(() => window.drawn);
  await mkdir('docs/images', { recursive: true });
  await writeFile('docs/images/hero.png', withPalette(await (await page.$('main')).screenshot()));
} finally {
  await browser.close();
  site.close();
}
