// One picture in each kind of BMP: red, green, blue above blue, blue, red.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { concat, utf8 } from '../support/mesh-files.js';
import { loadColored } from '../support/reading.js';

const [R, G, B] = [0xff0000, 0xff00, 0xff];
const PALETTE = [B, R, G];

/** `table` is the palette or the masks. */
function bmp(bits, packing, table, body, height = 2) {
  const header = [40, 3, height, (bits << 16) | 1, packing, body.length, 0, 0, bits <= 8 ? table.length : 0, 0];
  const start = 54 + 4 * table.length;
  return concat(utf8('BM'), Int32Array.of(start + body.length, 0, start, ...header, ...table), Uint8Array.from(body));
}

const bytesOf = (list) => [...new Uint8Array(list.buffer)];
const rowOf24 = (...colors) => [...colors.flatMap((color) => bytesOf(Uint32Array.of(color)).slice(0, 3)), 0, 0, 0];
const [UPPER, LOWER] = [rowOf24(R, G, B), rowOf24(B, B, R)];

const KINDS = {
  '24 bits': bmp(24, 0, [], [...LOWER, ...UPPER]),
  'rows from the top down': bmp(24, 0, [], [...UPPER, ...LOWER], -2),
  '32 bits': bmp(32, 0, [], bytesOf(Uint32Array.of(B, B, R, R, G, B))),
  '32 bits with masks': bmp(
    32,
    3,
    [R << 8, G << 8, B << 8],
    bytesOf(Uint32Array.of(B, B, R, R, G, B).map((c) => c << 8)),
  ),
  '16 bits': bmp(16, 0, [], bytesOf(Uint16Array.of(31, 31, 0x7c00, 0, 0x7c00, 0x3e0, 31, 0))),
  '16 bits with masks': bmp(
    16,
    3,
    [0xf800, 0x7e0, 31],
    bytesOf(Uint16Array.of(31, 31, 0xf800, 0, 0xf800, 0x7e0, 31, 0)),
  ),
  'a palette of 8 bits': bmp(8, 0, PALETTE, [0, 0, 1, 0, 1, 2, 0, 0]),
  'a palette of 4 bits': bmp(4, 0, PALETTE, [0x00, 0x10, 0, 0, 0x12, 0x00, 0, 0]),
  'runs of 8 bits': bmp(8, 1, PALETTE, [2, 0, 1, 1, 0, 0, 0, 3, 1, 2, 0, 0, 0, 1]),
  'runs of 4 bits': bmp(4, 2, PALETTE, [2, 0, 1, 0x10, 0, 0, 2, 0x12, 1, 0, 0, 1]),
  "OS/2's header": concat(
    utf8('BM'),
    Uint32Array.of(50, 0, 26, 12),
    Uint16Array.of(3, 2, 1, 24),
    Uint8Array.of(...LOWER, ...UPPER),
  ),
};

const OBJ = 'mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n';
const loadWith = (image) => loadColored({ 'a.obj': OBJ, 'a.mtl': 'newmtl m\nmap_Kd a.bmp\n', 'a.bmp': image });

for (const [kind, image] of Object.entries(KINDS)) {
  test(`a BMP with ${kind}`, async () => {
    const { data } = (await loadWith(image)).materials.list[0].texture;
    const wanted = [R, G, B, B, B, R].flatMap((color) => [color >> 16, (color >> 8) & 255, color & 255, 255]);
    assert.deepEqual([...data], wanted);
  });
}

test('a BMP that is cut off is a missing texture', async () => {
  const { warnings } = await loadWith(KINDS['24 bits'].subarray(0, -10));
  assert.equal(warnings[0].code, 'missing-texture');
});
