// Each option gives the same file through every surface that has it: the functions in Node and in a browser, the command,
// the tag and the demo.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { gunzipSync, unzipSync } from 'fflate';
import * as library from 'voxel-view';
import { CASES, FILES, WITHOUT_EFFECT } from '../support/option-cases.js';
import { startSite } from '../support/site.js';

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const data = JSON.parse(readFileSync(new URL('../../dist/options.json', import.meta.url)));
const ROWS = Object.fromEntries(data.options.map((row) => [row.name, row]));

const { open, root, downloaded } = await startSite();
const folder = join(root, 'cases');
mkdirSync(folder);
for (const [name, content] of Object.entries(FILES)) writeFileSync(join(folder, name), content);
writeFileSync(join(folder, 'tag.html'), '<!doctype html><script type="module" src="../dist/voxel-view.js"></script>');
process.chdir(folder);

/** Node and browsers pack the same content into other bytes. */
function fingerprint(file) {
  const bytes = Buffer.from(file);
  const start = bytes.toString('latin1', 0, 2);
  const parts =
    start === 'PK'
      ? Object.entries(unzipSync(bytes)).flat()
      : [start, start === '\x1f\x8b' ? gunzipSync(bytes) : bytes];
  return parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex');
}

const takenBy = (taker, options) =>
  Object.fromEntries(
    Object.entries(options).filter(([name]) => ['all', taker].some((one) => ROWS[name].functions.includes(one))),
  );

/** It runs in a browser too. */
async function convertAndEncode({ convert, encodeMesh, encodeVolume }, source, format, converting, encoding) {
  const { volume, field, mesh } = await convert(source, converting);
  return [...(await (mesh ? encodeMesh(mesh, format) : encodeVolume(field ?? volume, format, encoding)))];
}

const argumentsOf = ({ source, format, options }) => [
  source,
  format,
  takenBy('convert', options),
  takenBy('encodeVolume', options),
];

const inNode = (given) => convertAndEncode(library, ...argumentsOf(given));

function byShortForm(name, given) {
  async function convert(source, options) {
    const voxels = await library[name](source, options);
    return { volume: voxels };
  }
  return convertAndEncode({ ...library, convert }, ...argumentsOf(given));
}

function byCommand({ source, format, options: { style, ...options } }) {
  const { extensions } = data.formats.find(({ name }) => name === format);
  const output = `out${options.compress ? extensions.at(-1) : extensions[0]}`;
  const flags = Object.entries(options).flatMap(([name, value]) => {
    const { flag, type } = ROWS[name];
    return !flag ? [] : type === 'flag' ? [flag] : [flag, String(value)];
  });
  execFileSync(process.execPath, [
    CLI,
    ...[source].flat(),
    '-o',
    output,
    '-q',
    ...flags,
    ...(style === 'blocks' ? ['--blocks'] : []),
  ]);
  return readFileSync(output);
}

const inBrowser = (page, given) =>
  page.evaluate(
    `import('../dist/voxel-view.js').then((library) => (${convertAndEncode})(library, ...${JSON.stringify(argumentsOf(given))}))`,
  );

function byTag(page, { source, format, options }) {
  const named = Object.entries(options).filter(([name]) => ROWS[name].attribute);
  const attributes = [
    Array.isArray(source) ? ['parts', source.join(' ')] : ['src', source],
    // Unlike the others, the tag gives the surface unless it is told.
    ...(options.surface ? [] : [['solid', '']]),
    ...named.map(([name, value]) => [ROWS[name].attribute, String(value)]),
  ];
  async function save(attributes, format, encoding) {
    const tag = document.createElement('voxel-view');
    tag.style = 'width: 16px; height: 16px';
    for (const [name, text] of attributes) tag.setAttribute(name, text);
    document.body.replaceChildren(tag);
    return [...new Uint8Array(await (await tag.toBlob(format, encoding)).arrayBuffer())];
  }
  return page.evaluate(save, attributes, format, options.style ? {} : takenBy('encodeVolume', options));
}

async function byDemo(page, { source, format, options: { style, ...options } }) {
  // Another model in between starts the folded settings over, also for a file that was open just now.
  await page.select('#model', 'samples/rocket.obj');
  await (await page.$('#files')).uploadFile(...[source].flat().map((name) => join(folder, name)));
  await page.waitForSelector('body:has(#opened:checked) #measurements:not(:empty)');
  const inSight = { size: 4, surface: '', fill: '', field: '', band: '', tight: false, compress: false, sparse: false };
  const settings = { ...inSight, solid: !options.surface, color: 'palette' in options, ...options };
  function set(name, text) {
    const control = document.querySelector(`[name=${name}]`);
    Object.assign(control, control.type === 'checkbox' ? { checked: text === 'true' } : { value: text });
    control.dispatchEvent(new Event('change'));
  }
  await page.evaluate(set, 'file', style ? `${style} ${format}` : format);
  for (const [name, value] of Object.entries(settings)) {
    const { attribute = name, isSource, flag } = ROWS[name];
    if (isSource && value in FILES) await (await page.$(`[data-file-of=${attribute}]`)).uploadFile(join(folder, value));
    else if (ROWS[name].attribute || (flag && ROWS[name].functions.includes('encodeVolume'))) {
      await page.evaluate(set, attribute, [value].flat().join(', '));
    }
  }
  return readFileSync(await downloaded(() => page.$eval('#download', (button) => button.click())));
}

test('every option has a case', () => {
  const covered = CASES.flatMap(({ options }) => Object.keys(options));
  const lacking = Object.keys(ROWS).filter((name) => !covered.includes(name));
  assert.deepEqual(lacking, ['signal', 'onProgress']);
});

async function assertAllAgree(given, page, demo) {
  const { source, options } = given;
  const expected = fingerprint(await inNode(given));
  for (const name of Object.keys(options).filter((name) => !WITHOUT_EFFECT.includes(name))) {
    const without = await inNode({ ...given, options: { ...options, [name]: undefined } }).then(fingerprint, String);
    assert.notEqual(without, expected, `${name} changes nothing here, so this case cannot show that it is passed on`);
  }

  const files = { command: byCommand(given) };
  const takesAll = (name) =>
    Object.keys(takenBy(name, options)).length === Object.keys(takenBy('convert', options)).length;
  for (const name of [options.field ? 'voxelizeField' : 'voxelize', 'applyOperations'].filter(takesAll)) {
    if (!Array.isArray(source)) files[name] = await byShortForm(name, given);
  }
  await page.bringToFront();
  files.browser = await inBrowser(page, given);
  files.tag = await byTag(page, given);
  await demo.bringToFront();
  files.demo = await byDemo(demo, given);
  assert.deepEqual(
    Object.keys(files).filter((surface) => fingerprint(files[surface]) !== expected),
    [],
  );
}

test('all surfaces agree', async (t) => {
  const [demo, page] = [await open(t, '?size=4'), await open(t, 'cases/tag.html')];
  for (const given of CASES) {
    await t.test(`${given.source} with ${Object.keys(given.options).join(', ')}`, () =>
      assertAllAgree(given, page, demo),
    );
  }
});
