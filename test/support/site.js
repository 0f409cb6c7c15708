import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import puppeteer from 'puppeteer-core';
import { buildSite } from '../../scripts/site/build.js';
import { chromiumOptions } from './browser.js';
import { openPage } from './page.js';
import { serve } from './serve.js';

const timeUp = (ms) =>
  sleep(ms, undefined, { ref: false }).then(() => Promise.reject(new Error('nothing was downloaded')));

/** Builds the demo and starts a plain static host and a browser, all for the length of a test file. */
export async function startSite() {
  const folder = mkdtempSync(join(tmpdir(), 'voxel-view-'));
  await buildSite(join(folder, 'site'));
  const host = await serve(folder);
  // Small pictures are quick to draw without a GPU.
  const browser = await puppeteer.launch({
    ...(await chromiumOptions()),
    defaultViewport: { width: 560, height: 300 },
  });
  const session = await browser.target().createCDPSession();
  after(async () => {
    await browser.close();
    host.close();
    rmSync(folder, { recursive: true });
  });

  return {
    /** The site's folder. */
    root: join(folder, 'site'),

    open: (t, path, prepare) => openPage(t, browser, `${host.url}site/${path}`, prepare),

    /** Opens the index.html of another folder. */
    async openFolder(t, path) {
      const other = await serve(path);
      t.after(other.close);
      return openPage(t, browser, other.url);
    },

    /** The path of the file that an action downloads. */
    async downloaded(action) {
      const downloadPath = mkdtempSync(join(folder, 'download-'));
      await session.send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath, eventsEnabled: true });
      const name = new Promise((resolve) => session.once('Browser.downloadWillBegin', resolve));
      const done = new Promise((resolve) =>
        session.on('Browser.downloadProgress', ({ state }) => state === 'completed' && resolve()),
      );
      await Promise.all([action(), Promise.race([done, timeUp(60_000)])]);
      return join(downloadPath, (await name).suggestedFilename);
    },
  };
}
