import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { read } from 'nbtify';
import { Schematic } from 'nucleation';
import { encodeVolume, lossesOf, Volume } from 'voxel-view';
import { fieldsOf, lopsided } from '../support/volumes.js';

const READERS = { schem: Schematic.fromSchematic, litematic: Schematic.fromLitematic };
const colorFor = (n) => (n * 0x03050b) & 0xffffff;
const tableOf = (count) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`mod:block_${n}`, colorFor(n)]));

/** Compares every block of the file, as another library reads it. */
async function assertBlocks(volume, format, options, [width, height, length], expectedAt) {
  const schematic = READERS[format]([...(await encodeVolume(volume, format, options))]);
  const [found, expected] = [[], []];
  for (let y = 0; y < height; y++) {
    for (let z = 0; z < length; z++) {
      for (let x = 0; x < width; x++) {
        found.push(schematic.getBlockString(x, y, z));
        expected.push(expectedAt(x, y, z) || 'minecraft:air');
      }
    }
  }
  assert.deepEqual(found, expected);
}

for (const format of Object.keys(READERS)) {
  // With air, these are on both sides of a change in the number of bits, and of bytes.
  for (const count of [1, 3, 4, 31, 127, 128, 300]) {
    test(`${format} with ${count} kinds of block reads back block for block`, async () => {
      const dims = [13, 11, 9];
      let next = 0;
      const kinds = new Map();
      const kindAt = (...voxel) => kinds.get(`${voxel}`) ?? kinds.set(`${voxel}`, next++ % count).get(`${voxel}`);
      const volume = new Volume(fieldsOf(dims, lopsided, { colorOf: (...voxel) => colorFor(kindAt(...voxel)) }));
      assert.ok(volume.count > count);
      const blockAt = (...voxel) => lopsided(...voxel) && `mod:block_${kindAt(...voxel)}`;
      await assertBlocks(volume, format, { blockTable: tableOf(count) }, dims, blockAt);
    });
  }

  test(`${format} stands a z-up volume upright and unmirrored, across its layers`, async () => {
    const volume = new Volume(fieldsOf([3, 4, 131], lopsided, { up: 'z' }));
    // A quarter turn about x: what was north, +y, is Minecraft's north, −z.
    await assertBlocks(volume, format, {}, [3, 131, 4], (x, y, z) => lopsided(x, 3 - z, y) && 'minecraft:stone');
  });

  test(`${format} keeps a block's properties, and fills the inside with the commonest block`, async () => {
    const blockTable = { snow_block: '#fff', 'minecraft:bone_block[axis=x]': '#e0d8c0', 'mod:unused': 0 };
    const colors = [0xffffff, 0xe0e0c0, undefined, 0xd0d0b0];
    const volume = new Volume(fieldsOf([4, 1, 1], () => true, { colorOf: (x) => colors[x] }));
    const blockAt = (x) => (x ? 'minecraft:bone_block[axis=x]' : 'minecraft:snow_block');
    await assertBlocks(volume, format, { blockTable }, [4, 1, 1], blockAt);
  });

  test(`${format} takes its default blocks by their colours`, async () => {
    const colors = [0xffffff, 0xc02020, 0x2030b0, 0x101014];
    const volume = new Volume(fieldsOf([1, 1, 4], () => true, { colorOf: (x, y, z) => colors[z] }));
    const dyes = ['white', 'red', 'blue', 'black'];
    await assertBlocks(volume, format, {}, [1, 1, 4], (x, y, z) => `minecraft:${dyes[z]}_concrete`);
  });
}

test('a model that is taller than the world is a loss, whichever way is up', () => {
  for (const [up, axis] of Object.entries({ y: 1, z: 2 })) {
    const tower = (height) =>
      new Volume(fieldsOf([2, 2, 2].with(axis, 400), (...voxel) => [5, 4 + height].includes(voxel[axis]), { up }));
    assert.deepEqual(lossesOf(tower(384), 'schem'), []);
    assert.match(lossesOf(tower(385), 'litematic')[0].message, /385 blocks tall/);
    assert.deepEqual(lossesOf(tower(385), 'vox'), []);
  }
});

test('the stored schematics open', () => {
  for (const [format, open] of Object.entries(READERS)) {
    const schematic = open([...readFileSync(new URL(`../golden/blocks.${format}`, import.meta.url))]);
    const blocks = [0, 1, 2].map((x) => schematic.getBlockString(x, 0, 0));
    assert.deepEqual(blocks, ['minecraft:black_concrete', 'minecraft:red_concrete', 'minecraft:air']);
  }
});

test('the headers have the sizes and counts that the game reads', async () => {
  const volume = new Volume(fieldsOf([5, 4, 3], lopsided));
  const open = async (format) =>
    read(gunzipSync(await encodeVolume(volume, format)), { compression: null, endian: 'big' });
  const { rootName, data: schem } = await open('schem');
  assert.equal(rootName, 'Schematic');
  const numbers = [schem.Version, schem.Width, schem.Height, schem.Length, schem.PaletteMax, schem.BlockData.length];
  assert.deepEqual(numbers.map(Number), [2, 5, 4, 3, 2, 60]);
  const { Metadata, Regions } = (await open('litematic')).data;
  assert.deepEqual([Metadata.TotalVolume, Metadata.TotalBlocks].map(Number), [60, volume.count]);
  assert.equal(Object.values(Regions)[0].BlockStates.length, 2);
});

test('a wrong table of blocks is refused with its cause', async () => {
  const volume = new Volume(fieldsOf([1, 1, 1], () => true));
  const text = (content) => new TextEncoder().encode(content);
  for (const [blockTable, message] of [
    [{}, /blockTable is empty/],
    [text('\uFEFF{ }\r\n'), /blockTable is empty/],
    [{ 'Stone Bricks': '#707070' }, /"Stone Bricks", which is no block's name/],
    [{ 'a:b:c': '#707070' }, /no block's name/],
    [{ 'minecraft:log[axis]': '#707070' }, /no block's name/],
    [{ air: '#707070' }, /leave holes/],
    [{ stone: 'grey' }, /gives stone the colour "grey"/],
    [text('["stone"]'), /must be an object/],
    [text('{ stone'), /no table of blocks in JSON/],
  ]) {
    await assert.rejects(encodeVolume(volume, 'schem', { blockTable }), { name: 'VoxelError', message });
  }
});
