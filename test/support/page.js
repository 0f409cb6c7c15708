import assert from 'node:assert/strict';

/** Runs in the page, before its own scripts: keeps what each tag reports. */
function recordOutcomes() {
  window.outcomes = [];
  const record = ({ detail }) => detail && window.outcomes.push(detail);
  for (const type of ['volume', 'error']) addEventListener(type, record, true);
}

/** Opens a page for the length of a test, which fails if the page logs or throws an error. */
export async function openPage(t, browser, url, prepare) {
  const page = await browser.newPage();
  const problems = [];
  page.setDefaultTimeout(120_000);
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => {
    if (message.type() === 'error' && !message.location().url?.endsWith('favicon.ico')) problems.push(message.text());
  });
  t.after(async () => {
    await page.close();
    assert.deepEqual(problems, []);
  });
  await page.evaluateOnNewDocument(recordOutcomes);
  await prepare?.(page);
  await page.goto(url);
  return page;
}

/** The next volume of any tag, as `{ count, dims, drawn }`, or its error, as `{ code, message }`. */
export async function nextOutcome(page) {
  await page.waitForFunction(() => window.outcomes.length);
  return page.evaluate(() => {
    const { volume, preview, code, message } = window.outcomes.shift();
    if (!volume) return { code, message };
    const context = new OffscreenCanvas(preview.width, preview.height).getContext('2d');
    context.drawImage(preview, 0, 0);
    const drawn = context.getImageData(0, 0, preview.width, preview.height).data.some(Boolean);
    return { count: volume.count, dims: volume.dims, drawn };
  });
}
