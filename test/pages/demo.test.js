// The built site, from a plain static host, used as a visitor uses it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import axe from 'axe-core';
import { unzipSync } from 'fflate';
import { encodeMesh, encodeVolume, loadField, loadMesh, loadVolume, voxelize, voxelizeField } from 'voxel-view';
import { BOX, obj, threeMf } from '../support/mesh-files.js';
import { nextOutcome } from '../support/page.js';
import { folderOf } from '../support/reading.js';
import { startSite } from '../support/site.js';
import { stepBox } from '../support/step-files.js';

const { open, openFolder, downloaded } = await startSite();

const textOf = (page, selector) => page.$eval(selector, ({ textContent }) => textContent.replace(/\s+/g, ' '));

const valueOf = (page, selector) => page.$eval(selector, ({ value }) => value);
const viewOf = (page) => page.$eval('#view', ({ view, slice, camera }) => ({ view, slice, camera }));
const settled = (page) => page.waitForSelector('#result[aria-busy=false]');
const shifted = (dx) => ({ ...BOX, positions: BOX.positions.map((value, i) => (i % 3 ? value : value + dx)) });

const goToTab = (page, name) => Promise.all([page.waitForNavigation(), page.click(`header a::-p-text(${name})`)]);

async function upload(t, page, files) {
  const folder = folderOf(t, files);
  await (await page.$('#files')).uploadFile(...Object.keys(files).map((name) => join(folder, name)));
}

/** Opens the voxelizer, and picks files once the sample is shown. */
async function pick(t, query, files) {
  const page = await open(t, query);
  assert((await nextOutcome(page)).drawn);
  await upload(t, page, files);
  return page;
}

async function dropFolder(page, path) {
  const session = await page.createCDPSession();
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await session.send('Input.dispatchDragEvent', { type, x: 200, y: 200, data });
  }
}

/** Replaces a field's text, and stays in it. It comes in one piece, since the page would act on a pause between keys. */
async function retype(page, selector, text) {
  await page.$eval(selector, (input) => (input.focus(), input.select()));
  await page.keyboard.sendCharacter(text);
}

async function enter(page, selector, text) {
  await retype(page, selector, text);
  await page.keyboard.press('Enter');
}

const zipOf = async (page) => unzipSync(readFileSync(await downloaded(() => page.click('#zip'))));

const snippetAttributes = (page) =>
  page.$eval('#snippet', ({ textContent }) => {
    const tag = new DOMParser().parseFromString(textContent, 'text/html').querySelector('voxel-view');
    return Object.fromEntries([...tag.attributes].map(({ name, value }) => [name, value]));
  });

test('a picked file is measured, follows the options, and is downloaded', { timeout: 120_000 }, async (t) => {
  const page = await pick(t, '?size=12', { 'a <b> part.3mf': threeMf(BOX) });
  assert.deepEqual(await nextOutcome(page), { count: 4 * 8 * 12, dims: [12, 12, 12], drawn: true });
  await settled(page);
  assert.match(await textOf(page, '#result'), /Voxels 384.*Voxel size 0.25 mm.*Volume 6 mm³.*Triangles 12/);

  await page.click('[name=tight]');
  assert.deepEqual((await nextOutcome(page)).dims, [4, 8, 12]);
  const attributes = { src: 'a%20%3Cb%3E%20part.3mf', size: '12', solid: '', tight: '', controls: '' };
  assert.deepEqual(await snippetAttributes(page), attributes);

  await page.select('#file-format', 'nrrd');
  const saved = await downloaded(() => page.click('#download'));
  assert.match(saved, /a _b_ part-12\.nrrd$/);
  const { dims, count, voxelSize } = await loadVolume(saved);
  assert.deepEqual([dims, count, voxelSize], [[4, 8, 12], 384, [0.25, 0.25, 0.25]]);
});

test('a STEP file can be picked', async (t) => {
  const page = await pick(t, '?size=12', { 'part.step': stepBox([1, 2, 3]) });
  assert.deepEqual(await nextOutcome(page), { count: 4 * 8 * 12, dims: [12, 12, 12], drawn: true });
});

test('a warning is shown without its code and can be closed, and an error leaves nothing to download', async (t) => {
  const page = await pick(t, '?size=12', { 'open.obj': obj({ ...BOX, indices: BOX.indices.slice(3) }) });
  await page.waitForSelector('#result .warning');
  const [{ code, message }] = await page.$eval('#view', ({ volume }) =>
    volume.warnings.filter(({ code }) => code !== 'no-color'),
  );
  const shown = await textOf(page, '#result summary');
  assert.equal(shown.slice(0, 20), message.slice(0, 20));
  assert(!(await textOf(page, '#result')).includes(code));
  await page.click('#result .warning button');
  assert(!(await textOf(page, '#result')).includes(shown));
  await enter(page, '[name=voxel-size]', 'fine');
  await page.waitForSelector('#download:disabled');
  assert.match(await textOf(page, '#result'), /Voxels –/);
  assert.match(await textOf(page, '#problem'), /^“Voxel size” must be/);
  assert.deepEqual(await page.$$eval('button:disabled:not([data-picks])', (all) => all.map(({ id }) => id)), [
    'download',
    'copy',
    'zip',
  ]);
  await enter(page, '[name=voxel-size]', '0.5');
  await settled(page);
  assert.deepEqual([await textOf(page, '#problem'), await page.$('button:disabled:not([data-picks])')], ['', null]);
});

test('a decimal comma is named as the mistake, also where it would pass for three numbers', async (t) => {
  const page = await open(t, '?size=8');
  for (const text of ['0,05', '1,5 2']) {
    await enter(page, '[name=voxel-size]', text);
    await settled(page);
    assert.match(await textOf(page, '#problem'), new RegExp(`^Voxel size "${text}" has a comma`));
  }
});

test('an offset says when it moves nothing, and when its voxels have no colour', async (t) => {
  const page = await open(t, '?size=12&offset=0.01&src=samples/planet.ply');
  await settled(page);
  assert.match(await textOf(page, '#result [role=status]'), /^ ?An offset of 0.01 is less than a voxel[^×]*× ?$/);
  await enter(page, '[name=offset]', '0.3');
  await settled(page);
  assert.match(await textOf(page, '#result [role=status]'), /^[^×]*have no colour[^×]*× ?$/);
});

test('the format cannot change while a download is being made', async (t) => {
  const page = await open(t, '?size=8&file=nrrd');
  await settled(page);
  const clickAndAsk = (button) => (button.click(), document.querySelector('#file-format').inert);
  assert.match(await downloaded(async () => assert(await page.$eval('#download', clickAndAsk))), /\.nrrd$/);
  assert.equal(await page.$('[inert]'), null);
});

test('a volume file that comes with a mesh is named as left out', async (t) => {
  const vox = await encodeVolume(await voxelize(BOX, { size: 6 }), 'vox');
  const page = await pick(t, '?size=8', { 'old.vox': vox, 'box.obj': obj(BOX) });
  await nextOutcome(page);
  assert.equal(await textOf(page, '#opened'), 'box.obj');
  assert.match(await textOf(page, '#notice'), /^Not opened: old\.vox\..*“Grid of scan”/);
});

test('text that was typed without Enter is in the snippet and the download, with a quick or a slow click', async (t) => {
  const page = await pick(t, '?size=12&file=nrrd', { 'box.obj': obj(BOX) });
  await nextOutcome(page);
  await retype(page, '#size', '64');
  assert.equal((await snippetAttributes(page)).size, '64');
  for (const [text, delay, dims] of [
    ['0.5', 0, [2, 4, 6]],
    ['0.25', 300, [4, 8, 12]],
  ]) {
    await retype(page, '[name=voxel-size]', text);
    assert.deepEqual((await loadVolume(await downloaded(() => page.click('#download', { delay })))).dims, dims);
  }
});

test('what is no model is named, and materials that come first wait for their mesh', async (t) => {
  const page = await pick(t, '?size=8', { 'notes.pdf': '%PDF-1.7' });
  assert.match((await nextOutcome(page)).message, /notes\.pdf/);
  await page.waitForSelector('#download:disabled');
  await dropFolder(page, folderOf(t, {}));
  await page.waitForSelector('#notice::-p-text(No file could be read in)');
  await upload(t, page, { 'red.mtl': 'newmtl red\nKd 1 0 0\n', 'photo.jpg': '' });
  await page.waitForSelector('#notice::-p-text(photo.jpg)');
  await upload(t, page, { 'red.obj': `mtllib red.mtl\nusemtl red\n${obj(BOX)}` });
  await page.waitForFunction(() => document.querySelector('#view').volume?.colors?.rgb[0] === 0xff0000);
  assert.equal(await textOf(page, '#notice'), '');
});

test("a folder's model gives its name to the list, the snippet and the download, not a stray file", async (t) => {
  const page = await open(t, '?size=8');
  await nextOutcome(page);
  await dropFolder(page, folderOf(t, { 'about.html': '<html>', 'part.obj': obj(BOX), 'zz.html': '<html>' }));
  await nextOutcome(page);
  assert.deepEqual([await textOf(page, '#opened'), (await snippetAttributes(page)).src], ['part.obj', 'part.obj']);
  assert.match(await downloaded(() => page.click('#download')), /part-8\.vox$/);
});

test('what a format loses is said beside the download', async (t) => {
  const page = await open(t, '?voxel-size=0.2+0.2+0.4');
  await page.waitForSelector('#losses::-p-text(stretched)');
  await page.select('#file-format', 'nrrd');
  assert.match(await textOf(page, '#losses'), /^nrrd holds no colours[^;]*;[^;]*$/);
});

test("a new model starts without the last one's cut, zoom, voxel size and mesh view", async (t) => {
  const page = await open(t, '?voxel-size=0.25&view=mesh&slice=z+0');
  await nextOutcome(page);
  await page.focus('#view');
  await page.keyboard.press('+');
  await upload(t, page, { 'box.vox': await encodeVolume(await voxelize(BOX, { size: 6, tight: true }), 'vox') });
  await nextOutcome(page);
  assert.deepEqual(await viewOf(page), { view: 'voxels', slice: '', camera: '' });
  assert.equal(await valueOf(page, '[name=voxel-size]'), '');
  assert(await page.$('#size:disabled'));
  assert.match(await textOf(page, '#explanation'), /box\.vox holds voxels already/);
  await page.select('#model', 'samples/planet.ply');
  assert(await page.$('#size:enabled'));
});

test("a reload says that it dropped the visitor's file, and the file brings its settings back", async (t) => {
  const page = await pick(t, '?size=8', { 'box.obj': obj(BOX) });
  await nextOutcome(page);
  await enter(page, '[name=voxel-size]', '0.5');
  await page.reload();
  await nextOutcome(page);
  await page.reload();
  assert.deepEqual((await nextOutcome(page)).dims, [8, 8, 8]);
  assert.match(await textOf(page, '#notice'), /box\.obj is no longer open/);
  await upload(t, page, { 'box.obj': obj(BOX) });
  assert.deepEqual((await nextOutcome(page)).dims, [2, 4, 6]);
});

test('the camera outlasts a reload', async (t) => {
  const page = await open(t, '?size=8');
  await nextOutcome(page);
  await page.focus('#view');
  await page.keyboard.press('ArrowLeft');
  await page.waitForFunction(() => location.search.includes('camera'));
  const { camera } = await viewOf(page);
  await page.reload();
  await nextOutcome(page);
  assert.equal((await viewOf(page)).camera, camera);
});

test('a mesh of no voxels names the cause', async (t) => {
  const page = await open(t, '?size=8&file=smooth+stl&offset=-5');
  await settled(page);
  assert.match(await textOf(page, '#problem'), /No voxel is left/);
});

test('distances in a file that cannot name them are not all solid without a word', async (t) => {
  const field = await voxelizeField(BOX, { field: 'distance', size: 8, padding: 1 });
  const page = await pick(t, '?size=8', { 'box.npy': await encodeVolume(field, 'npy') });
  await page.waitForSelector('#result ::-p-text(type a Threshold or choose their Kind)');
  assert.match(await textOf(page, '#result'), /Voxels –/);
  await page.select('[name=kind]', 'distance');
  await settled(page);
  assert.match(await textOf(page, '#result'), new RegExp(`Voxels ${field.toVolume().count} `));
});

test('several files are the labels of one field', async (t) => {
  const page = await pick(t, '?size=12&field=label', { 'left.obj': obj(BOX), 'right.obj': obj(shifted(2)) });
  await page.waitForSelector('#view >>> [part=legend]::-p-text(right)');
  const { kind, names, data } = await loadField(await downloaded(() => page.click('#download')));
  assert.deepEqual([kind, names.map((name) => name.split('.')[0])], ['label', ['left', 'right']]);
  assert.deepEqual(
    [1, 2].map((label) => data.filter((value) => value === label).length),
    [384, 384],
  );
});

test('an operation is shown, and so is the mesh that is downloaded', async (t) => {
  const page = await pick(t, '?size=12', { 'box.obj': obj(BOX) });
  await nextOutcome(page);
  await page.click('#operations summary');
  await enter(page, '[name=hollow]', '0.25');
  assert.equal((await nextOutcome(page)).count, 4 * 8 * 12 - 2 * 6 * 10);
  assert.equal((await viewOf(page)).slice, 'z 6');
  await page.select('#file-format', 'blocks stl');
  const mesh = await loadMesh(await downloaded(() => page.click('#download')));
  assert.equal((await voxelize(mesh, { size: 12 })).count, 4 * 8 * 12 - 2 * 6 * 10);
  assert.equal((await viewOf(page)).view, 'mesh');
  assert.match(await textOf(page, '#result'), new RegExp(`Triangles ${mesh.indices.length / 3} `));
});

for (const query of ['?size=12', '?size=12&file=smooth+stl']) {
  test(`the zip of ${query} is a page that shows the same, whatever the model's name`, async (t) => {
    const page = await pick(t, query, { 'no #1 100%?.obj': obj(BOX) });
    const shown = await nextOutcome(page);
    const folder = folderOf(t, await zipOf(page));
    assert.deepEqual(await nextOutcome(await openFolder(t, folder)), shown);
  });
}

test('the zip of a mesh of blocks shows it without a warning', async (t) => {
  const page = await open(t, '?size=12&file=blocks+stl');
  const shown = await nextOutcome(page);
  const other = await openFolder(t, folderOf(t, await zipOf(page)));
  assert.deepEqual(await nextOutcome(other), shown);
  assert.deepEqual(await other.$eval('voxel-view', ({ volume }) => volume.warnings), []);
});

test('a snippet is one tag and no script of its own, also for parts, an operation and a mesh', async (t) => {
  const page = await pick(t, '?size=12&file=smooth+stl', { 'a b.obj': obj(BOX), 'c.obj': obj(shifted(2)) });
  await nextOutcome(page);
  await page.click('#operations summary');
  await enter(page, '[name=hollow]', '0.3');
  const shown = await nextOutcome(page);
  assert.match(
    await textOf(page, '#snippet'),
    /^<script [^>]+><\/script> <voxel-view parts="a%20b.obj c.obj" [^>]+><\/voxel-view>$/,
  );
  assert.deepEqual(await nextOutcome(await openFolder(t, folderOf(t, await zipOf(page)))), shown);
});

test('a file that cannot be read is named, with its texture or beside a mesh', async (t) => {
  const fbx = 'Kaydara FBX Binary  \0\x1a\0';
  const page = await pick(t, '?size=8', { 'wood.jpg': '', 'chair.fbx': fbx });
  await page.waitForSelector('#download:disabled');
  assert.match(await textOf(page, '#problem'), /chair\.fbx/);
  await upload(t, page, { 'box.obj': obj(BOX), 'lid.fbx': fbx });
  await page.waitForSelector('#notice::-p-text(Not opened: lid.fbx)');
});

test('a model in inches is saved at its true size, whether its file or the visitor names the unit', async (t) => {
  const page = await pick(t, '?size=12&file=blocks+stl', {
    'a.3mf': await encodeMesh({ ...BOX, unit: 'inch' }, '3mf'),
  });
  const height = async () => {
    const { positions } = await loadMesh(await downloaded(() => page.click('#download')));
    const sides = [0, 1, 2]
      .map((axis) => positions.filter((_, i) => i % 3 === axis))
      .map((all) => Math.max(...all) - Math.min(...all));
    return Math.max(...sides).toFixed(1);
  };
  await page.waitForSelector('#measurements::-p-text(76.2 mm)');
  assert.deepEqual([await height(), Boolean(await page.$('[name=unit]:disabled'))], ['76.2', true]);
  await upload(t, page, { 'b.obj': obj(BOX) });
  await page.waitForSelector('#measurements::-p-text(names no unit)');
  await page.select('[name=unit]', 'in');
  assert.equal(await height(), '76.2');
});

test("the zip has the model's own files, and not a photo that was opened by mistake", async (t) => {
  const page = await pick(t, '?size=8', { 'photo.jpg': '' });
  const files = { 'a.obj': `mtllib red.mtl\n${obj(BOX)}`, 'red.mtl': 'newmtl red\nmap_Kd Wood.png\n', 'wood.png': '' };
  await upload(t, page, { ...files, 'selfie.png': '' });
  await page.waitForSelector('#opened::-p-text(a.obj)');
  const names = Object.keys(await zipOf(page)).filter((name) => !name.startsWith('dist/'));
  assert.deepEqual(names.sort(), ['a.obj', 'index.html', 'red.mtl', 'wood.png']);
});

test('the snippet of a coloured model has color while the model still loads', async (t) => {
  const page = await pick(t, '?size=8', { 'plain.obj': obj(BOX) });
  await page.waitForFunction(() => /plain(?!.* color)/.test(document.querySelector('#snippet').textContent));
  const chooseAndRead = (list) => {
    list.value = 'samples/planet.ply';
    list.dispatchEvent(new Event('change'));
    return [document.querySelector('#result').ariaBusy, / color /.test(document.querySelector('#snippet').textContent)];
  };
  assert.deepEqual(await page.$eval('#model', chooseAndRead), ['true', true]);
});

test('the settings outlast a visit to another tab, until the visitor starts over', async (t) => {
  const page = await open(t, '?size=9&hollow=0.2');
  await settled(page);
  for (const tab of ['Manual', 'Voxelizer']) await goToTab(page, tab);
  assert.deepEqual([await valueOf(page, '#size'), await valueOf(page, '[name=hollow]')], ['9', '0.2']);
  await Promise.all([page.waitForNavigation(), page.$eval('#more a', (link) => link.click())]);
  assert.deepEqual([await valueOf(page, '#size'), await valueOf(page, '[name=hollow]')], ['128', '']);
});

test('no setting of a folded section is carried over to the next model', async (t) => {
  const page = await pick(t, '?size=12&largest=true&padding=1', { 'a.obj': obj(BOX), 'b.obj': obj(shifted(2)) });
  assert.equal((await nextOutcome(page)).count, 2 * 384);
  assert.equal(await page.$('[name=largest]:checked'), null);
});

test('a distance file shows its kind, and its inside is saved as a .vox', async (t) => {
  const field = await voxelizeField(BOX, { field: 'distance', size: 8, padding: 1 });
  const page = await pick(t, '?size=8', { 'box.vti': await encodeVolume(field, 'vti') });
  await nextOutcome(page);
  assert.deepEqual([await valueOf(page, '[name=field]'), await valueOf(page, '#file-format')], ['distance', 'vti']);
  await page.select('#file-format', 'vox');
  assert.equal((await loadVolume(await downloaded(() => page.click('#download')))).count, field.toVolume().count);
});

test("a voxel file's grid grows with its offset", async (t) => {
  const page = await pick(t, '?size=8', {
    'box.nrrd': await encodeVolume(await voxelize(BOX, { voxelSize: 0.5 }), 'nrrd'),
  });
  await nextOutcome(page);
  await page.click('#operations summary');
  await enter(page, '[name=offset]', '0.5');
  const { count, dims } = await nextOutcome(page);
  await settled(page);
  assert.deepEqual([count, dims, await page.$('#result .warning')], [48 + 2 * (8 + 12 + 24), [4, 6, 8], null]);
});

test('a smooth mesh and one of blocks are saved under two names', async (t) => {
  const page = await open(t, '?size=8');
  for (const style of ['smooth', 'blocks']) {
    await page.select('#file-format', `${style} stl`);
    assert.match(await downloaded(() => page.click('#download')), new RegExp(`knot-8-${style}\\.stl$`));
  }
});

test("an option's own file is in the zip, can be taken away, and is missed after a reload", async (t) => {
  const page = await pick(t, '?size=12', { 'box.obj': obj(BOX) });
  await nextOutcome(page);
  const choose = async () => {
    await (
      await page.$('[data-file-of=subtract]')
    ).uploadFile(join(folderOf(t, { 'a cut.obj': obj(shifted(0.5)) }), 'a cut.obj'));
    return nextOutcome(page);
  };
  const shown = await choose();
  assert.equal(shown.count, 384 / 2);
  assert.deepEqual(await nextOutcome(await openFolder(t, folderOf(t, await zipOf(page)))), shown);
  await page.bringToFront();
  await page.$eval('[data-picks=subtract]', (button) => button.click());
  assert.equal((await nextOutcome(page)).count, 384);
  await page.select('#model', 'samples/rocket.obj');
  await nextOutcome(page);
  await choose();
  await page.reload();
  await page.waitForSelector('#notice::-p-text(a cut.obj)');
});

test('advice names the controls of the page', async (t) => {
  const page = await open(t, '?size=8&padding=4');
  await settled(page);
  assert.equal(await textOf(page, '#problem'), 'Padding 4 leaves no voxel of Size 8; use less Padding');
});

test('the links to the manual lead to its pages', async (t) => {
  const page = await open(t, '?size=8');
  // The figures can move the link.
  await settled(page);
  await Promise.all([page.waitForNavigation(), page.click('a[href$="element.html"]')]);
  assert.match(await textOf(page, 'h1'), /voxel-view/);
});

test('every shape is shown, and the moving one keeps changing', async (t) => {
  const page = await open(t, 'shapes.html?size=16');
  await page.waitForFunction(() => [...document.querySelectorAll('voxel-view')].every(({ volume }) => volume?.count));
  const counts = await page.$eval('.card:has(button) voxel-view', async (view) => {
    view.scrollIntoView();
    const next = () => new Promise((resolve) => view.addEventListener('volume', resolve, { once: true }));
    return [await next(), await next(), await next()].map(({ detail }) => detail.volume.count);
  });
  assert(new Set(counts).size > 1, `${counts}`);
});

test("each card's code gives its mesh, and the settings outlast Back and a reload", async (t) => {
  const page = await open(t, 'shapes.html?size=16');
  await page.click('.card button');
  for (const name of ['moving.waves', 'uv.latitude-from', 'cone.height']) {
    await page.focus(`[name="${name}"]`);
    await page.keyboard.press('ArrowLeft');
  }
  const agreeing = () =>
    page.$$eval('.card', async (cards) => {
      Object.assign(window, await import('./dist/voxel-view.js'));
      const made = (card) => JSON.stringify(window.eval(card.querySelector('code').textContent));
      return cards.filter((card) => made(card) === JSON.stringify(card.querySelector('voxel-view').mesh)).length;
    });
  assert.equal(await agreeing(), 6);
  await Promise.all([page.waitForNavigation(), page.click('a[href="manual/index.html"]')]);
  for (const move of ['goBack', 'reload']) {
    await page[move]();
    assert.deepEqual([await valueOf(page, '[name="cone.height"]'), await valueOf(page, '[name=size]')], ['1.9', '16']);
    assert.match(await textOf(page, '.card:has([name="cone.height"]) code'), /height: 1\.9/);
  }
});

test('the benchmark names the renderer, and finds that the engines agree', async (t) => {
  const page = await open(t, 'benchmark.html');
  await page.waitForSelector('#run:enabled');
  assert.match(await textOf(page, '#renderer'), /SwiftShader.*software/);
  await page.click('[value=conservative]');
  await page.click('[value=vote]');
  await page.click('#run');
  await page.waitForSelector('#choices:enabled');
  assert.equal(await textOf(page, '#status'), 'Done. The engines agree on every bit.');

  await page.setViewport({ width: 320, height: 568 });
  assert(await page.$eval('td.good', (cell) => cell.getBoundingClientRect().right <= 320));
  await page.reload();
  await page.waitForSelector('td.good');
  assert.equal(await page.$('[value=vote]:checked'), null);
});

test('a benchmark that is left says that it was interrupted', async (t) => {
  const page = await open(t, 'benchmark.html?Sizes=1024');
  await page.locator('#run').click();
  await Promise.all([page.waitForNavigation(), page.click('a[href="manual/index.html"]')]);
  await page.goBack();
  await page.waitForSelector('#status::-p-text(Interrupted)');
  assert.equal(await textOf(page, '#run'), 'Run');
});

test('the benchmark times its loop once for all works, and its table outlasts a visit to another tab', async (t) => {
  const page = await open(t, 'benchmark.html?Work=solid|vote');
  await page.locator('#run').click();
  await page.waitForSelector('#status::-p-text(Done)');
  const loops = () => page.$$eval('tbody th + td', (cells) => cells.map(({ textContent }) => textContent));
  const [first, second] = await loops();
  assert.equal(first, second);
  for (const tab of ['Manual', 'Benchmark']) await goToTab(page, tab);
  await page.waitForSelector('td.good');
  assert.deepEqual([await loops(), await page.$('[value=conservative]:checked')], [[first, first], null]);
});

test('a script that fails to load is not taken for a lack of WebGL2', async (t) => {
  const page = await open(t, 'benchmark.html', async (page) => {
    page.removeAllListeners('console');
    await page.setRequestInterception(true);
    page.on('request', (request) => (request.url().includes('/chunks/') ? request.abort() : request.continue()));
  });
  await page.waitForSelector('#renderer::-p-text(could not be loaded)');
});

test('offline, the benchmark gives an error', async (t) => {
  const page = await open(t, 'benchmark.html');
  await page.waitForSelector('#run:enabled');
  page.removeAllListeners('console');
  await page.setOfflineMode(true);
  await page.click('#run');
  await page.waitForSelector('#status::-p-text(could not be loaded)');
  assert.equal(await textOf(page, '#run'), 'Run');
});

test('on a desktop the download stays in sight with every section open, and covers no field that has the focus', async (t) => {
  const page = await open(t, '?size=8', (page) => page.setViewport({ width: 1280, height: 720 }));
  await settled(page);
  await page.$$eval('.panel details', (all) => all.forEach((details) => (details.open = true)));
  const isOnTop = (selector) =>
    page.$eval(selector, (node) => {
      const { x, y, width, height } = node.getBoundingClientRect();
      return document.elementFromPoint(x + width / 2, y + height / 2) === node;
    });
  assert(await isOnTop('#download'));
  await page.focus('[name=offset]');
  for (let presses = 0; presses < 6; presses++) {
    assert(await isOnTop(':focus'), `after ${presses} presses of Tab`);
    await page.keyboard.press('Tab');
  }
});

test('a phone held sideways gives the picture the whole height, whatever the warnings', async (t) => {
  const page = await open(t, '?size=16&src=samples/torn-knot.ply', (page) =>
    page.setViewport({ width: 568, height: 320 }),
  );
  await page.waitForSelector('#result .warning');
  assert((await page.$eval('#view', ({ clientHeight }) => clientHeight)) > 260);
});

test('a small phone has room for a slice, and keeps an error and its field in sight', async (t) => {
  const page = await open(t, '?size=8&view=slice', (page) =>
    page.setViewport({ width: 320, height: 568, isMobile: true, hasTouch: true }),
  );
  const boxOf = (selector) => page.$eval(selector, (node) => node.getBoundingClientRect().toJSON());
  for (const field of ['', 'distance']) {
    await page.select('[name=field]', field);
    await settled(page);
    const { height } = await boxOf('#view >>> .clear');
    assert(height >= 200, `${height} px are left for the slice`);
  }
  await page.$eval('#zip', (button) => button.scrollIntoView());
  await enter(page, '[name=voxel-size]', 'fine');
  await settled(page);
  const [toolbar, problem, view, input] = await Promise.all(
    ['#view >>> [part=views]', '#problem', '#view', '[name=voxel-size]'].map(boxOf),
  );
  const edges = [0, toolbar.bottom, problem.top, problem.bottom, view.bottom, input.top, input.bottom, 568];
  assert.deepEqual(
    edges,
    edges.toSorted((a, b) => a - b),
  );
});

const READY = {
  'index.html?size=16': '#download:enabled',
  'shapes.html?size=16': 'small::-p-text(voxels)',
  'benchmark.html': '#run:enabled',
};
for (const [path, ready] of Object.entries(READY)) {
  test(`${path} fits a phone, also with large text, and axe finds no violation, light or dark`, async (t) => {
    const page = await open(t, path, (page) => page.setViewport({ width: 360, height: 640, isMobile: true }));
    await page.waitForSelector(ready);
    const widthAt = (fontSize) => {
      Object.assign(document.documentElement.style, { fontSize });
      return document.documentElement.scrollWidth;
    };
    assert.deepEqual([await page.evaluate(widthAt, '200%'), await page.evaluate(widthAt, '')], [360, 360]);
    await page.evaluate(axe.source);
    for (const value of ['light', 'dark']) {
      await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value }]);
      const { violations } = await page.evaluate(() => window.axe.run());
      assert.deepEqual(
        violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
        [],
      );
    }
  });
}
