// Writers of small mesh files, in Node and in a browser. A mesh here is { positions, indices }.
import { zipSync } from 'fflate';

export const utf8 = (text) => new TextEncoder().encode(text);

export function concat(...parts) {
  const views = parts.map((part) => new Uint8Array(part.buffer, part.byteOffset, part.byteLength));
  const bytes = new Uint8Array(views.reduce((sum, { length }) => sum + length, 0));
  views.reduce((at, view) => (bytes.set(view, at), at + view.length), 0);
  return bytes;
}

/** The box from the origin to (1, 2, 3), wound outward. */
export const BOX = {
  positions: [0, 0, 0, 1, 0, 0, 1, 2, 0, 0, 2, 0, 0, 0, 3, 1, 0, 3, 1, 2, 3, 0, 2, 3],
  indices: [0, 2, 1, 0, 3, 2, 4, 5, 6, 4, 6, 7, 0, 1, 5, 0, 5, 4, 2, 3, 7, 2, 7, 6, 1, 2, 6, 1, 6, 5, 3, 0, 4, 3, 4, 7],
};

/** What `measure` gives for it. */
export const BOX_MEASURES = { triangles: 12, box: [0, 0, 0, 1, 2, 3], area: 22, volume: 6, closed: true };

const triple = (values, i) => [values[3 * i], values[3 * i + 1], values[3 * i + 2]];
const lines = (values, line) => Array.from({ length: values.length / 3 }, (_, i) => line(triple(values, i))).join('');
const spaced = (row) => `${row.join(' ')}\n`;

export function stlText({ positions, indices }) {
  const vertex = (index) => `vertex ${spaced(triple(positions, index))}`;
  const facet = (corners) => `facet normal 0 0 0\nouter loop\n${corners.map(vertex).join('')}endloop\nendfacet\n`;
  return `solid part\n${lines(indices, facet)}endsolid part\n`;
}

export function stlBinary({ positions, indices }, header = '') {
  const bytes = new Uint8Array(84 + (indices.length / 3) * 50);
  const view = new DataView(bytes.buffer);
  bytes.set(utf8(header));
  view.setUint32(80, indices.length / 3, true);
  indices.forEach((vertex, i) => {
    const at = 96 + Math.floor(i / 3) * 50 + (i % 3) * 12;
    triple(positions, vertex).forEach((value, axis) => view.setFloat32(at + axis * 4, value, true));
  });
  return bytes;
}

export function obj({ positions, indices }) {
  return lines(positions, (v) => `v ${spaced(v)}`) + lines(indices, (f) => `f ${spaced(f.map((index) => index + 1))}`);
}

export function off({ positions, indices }) {
  const counts = spaced([positions.length / 3, indices.length / 3, 0]);
  return `OFF\n${counts}${lines(positions, spaced)}${lines(indices, (f) => `3 ${spaced(f)}`)}`;
}

/** Text for the format `ascii`, else bytes. */
export function ply({ positions, indices }, format = 'ascii', type = 'float') {
  const header = `ply\nformat ${format} 1.0\nelement vertex ${positions.length / 3}
property ${type} x\nproperty ${type} y\nproperty ${type} z\nelement face ${indices.length / 3}
property list uchar int vertex_indices\nend_header\n`;
  if (format === 'ascii') return header + lines(positions, spaced) + lines(indices, (f) => `3 ${spaced(f)}`);
  const [size, little] = [type === 'float' ? 4 : 8, format === 'binary_little_endian'];
  const view = new DataView(new ArrayBuffer(positions.length * size + (indices.length / 3) * 13));
  positions.forEach((value, i) => view[`setFloat${size * 8}`](i * size, value, little));
  indices.forEach((index, i) => {
    const at = positions.length * size + Math.floor(i / 3) * 13;
    view.setUint8(at, 3);
    view.setInt32(at + 1 + (i % 3) * 4, index, little);
  });
  return concat(utf8(header), view);
}

/** The `<mesh>` of a 3MF object. `more` adds attributes to each triangle. */
export function meshXml({ positions, indices }, more = '') {
  const vertices = lines(positions, ([x, y, z]) => `<vertex x="${x}" y="${y}" z="${z}"/>\n`);
  const triangles = lines(indices, ([a, b, c]) => `<triangle v1="${a}" v2="${b}" v3="${c}" ${more}/>\n`);
  return `<mesh><vertices>${vertices}</vertices><triangles>${triangles}</triangles></mesh>`;
}

export function modelXml(resources, build = '<item objectid="1"/>', attributes = '') {
  return `<?xml version="1.0" encoding="UTF-8"?>
<model ${attributes} xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"
  xmlns:m="http://schemas.microsoft.com/3dmanufacturing/material/2015/02"
  xmlns:p="http://schemas.microsoft.com/3dmanufacturing/production/2015/06">
<resources>${resources}</resources><build>${build}</build></model>`;
}

/** A 3MF of the root model's XML, and of other parts by their paths. */
export function pack3mf(model, others = {}, { root = '3D/3dmodel.model', level = 1 } = {}) {
  const type = 'http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel';
  const relationships = `<Relationships><Relationship Id="r" Target="/${root}" Type="${type}"/></Relationships>`;
  const parts = Object.entries({ '_rels/.rels': relationships, [root]: model, ...others });
  const entries = parts.map(([path, content]) => [path, typeof content === 'string' ? utf8(content) : content]);
  return zipSync(Object.fromEntries(entries), { level, mtime: new Date(2000, 0) });
}

export const threeMf = (mesh) => pack3mf(modelXml(`<object id="1" type="model">${meshXml(mesh)}</object>`));
