// Finds and starts the browsers of the tests and benchmarks.
import { Browser, detectBrowserPlatform, getInstalledBrowsers, install, resolveBuildId } from '@puppeteer/browsers';
import { Launcher } from 'chrome-launcher';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const cacheDir = fileURLToPath(new URL('../../node_modules/.cache/browsers', import.meta.url));

const onPath = (names) =>
  names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name))).find(existsSync);

function fromSetting(name) {
  const path = process.env[name];
  if (path && !existsSync(path)) throw new Error(`${name} is ${path}, where there is no file.`);
  return path || undefined;
}

async function downloadChromium() {
  const [downloaded] = await getInstalledBrowsers({ cacheDir });
  if (downloaded) return downloaded.executablePath;
  console.log('No Chromium or Chrome is installed; downloading one.');
  try {
    const browser = Browser.CHROMEHEADLESSSHELL;
    const buildId = await resolveBuildId(browser, detectBrowserPlatform(), 'stable');
    return (await install({ browser, buildId, cacheDir })).executablePath;
  } catch (error) {
    throw new Error(
      `The tests need Chromium or Chrome, and none could be downloaded (${error.message}). ` +
        'Install one (Debian: sudo apt-get install chromium), or set CHROME_PATH to its program.',
      { cause: error },
    );
  }
}

/** Puppeteer's launch options for Chromium, with WebGL2 in software, or with none. */
export async function chromiumOptions({ webgl = true } = {}) {
  return {
    executablePath:
      fromSetting('CHROME_PATH') ??
      onPath(['chromium', 'google-chrome']) ??
      Launcher.getFirstInstallation() ??
      (await downloadChromium()),
    args: [
      ...(webgl
        ? ['--use-angle=swiftshader', '--enable-unsafe-swiftshader']
        : ['--disable-gpu', '--disable-software-rasterizer']),
      '--disable-background-networking',
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ],
  };
}

/** Puppeteer's launch options for Firefox, which has WebGL2 only in a window. */
export function firefoxOptions() {
  const usual = ['/Applications/Firefox.app/Contents/MacOS/firefox', 'C:/Program Files/Mozilla Firefox/firefox.exe'];
  const executablePath = fromSetting('FIREFOX_PATH') ?? onPath(['firefox-esr', 'firefox']) ?? usual.find(existsSync);
  if (!executablePath) {
    throw new Error('Install Firefox (Debian: sudo apt-get install firefox-esr), or set FIREFOX_PATH to its program.');
  }
  return { browser: 'firefox', executablePath, headless: false, extraPrefsFirefox: { 'webgl.force-enabled': true } };
}
