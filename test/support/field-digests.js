// Fields whose every bit is pinned, so that Node and each browser, on either engine, are held to the same numbers. Whether
// those are right is for test/node/fields.test.js. A change of method may change a digest, but then in all of them alike.
import { box, join, octahedron, tetrahedron } from '../rules/meshes.js';

const pieces = [
  octahedron([0.1, 0.2, -0.3], 4.7),
  box([-1.3, -5.2, -2.1], [5.5, 1.4, 0.9]),
  tetrahedron([
    [-5, -5, 1],
    [-1, -4, 5],
    [-4, 2, 4],
    [0, 0, 0],
  ]),
];
const assembly = {
  ...join(...pieces),
  parts: pieces.map(({ positions }, i) => ({ name: `part ${i}`, triangles: positions.length / 9 })),
};
/** Its hole lies midway between two planes of centres, where no tolerance of the fill can change a bit. */
const open = { positions: box([-3.1, -2.9, -3.05], [3.1, 2.9, 3.05]).positions.slice(18) };
const aroundOpen = { size: 9, bounds: [-4, -4, -4, 5, 5, 5] };
const grid = { size: [23, 21, 26], padding: 2 };

export const PINNED = {
  'distances of overlapping parts': { mesh: assembly, options: { ...grid, field: 'distance' }, digest: 0xa1351a33 },
  'a band around an open mesh': {
    mesh: open,
    options: { ...aroundOpen, field: 'distance', band: 2 },
    digest: 0x47bd2d21,
  },
  'fractions of a closed mesh': { mesh: pieces[0], options: { ...grid, field: 'fraction' }, digest: 0xfb8eefa9 },
  'fractions of an open mesh': { mesh: open, options: { ...aroundOpen, field: 'fraction' }, digest: 0xd2681a65 },
  labels: { mesh: assembly, options: { ...grid, field: 'label' }, digest: 0xfc909ad7 },
};

/** FNV-1a of a field's bytes. */
export const digestOf = ({ data }) =>
  new Uint8Array(data.buffer, data.byteOffset, data.byteLength).reduce(
    (hash, byte) => Math.imul(hash ^ byte, 0x01000193) >>> 0,
    0x811c9dc5,
  );
