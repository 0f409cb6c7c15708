// Builds volume files from their parts, without the product's writers.

const join = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const int = (value) => Buffer.from(Int32Array.of(value).buffer);

export const binvox = (fields, ...runs) => join(`#binvox 1\n${fields}\ndata\n`, runs);

export const nrrd = (fields, body = '', gap = '\n\n') => join(`NRRD0005\n${fields}${gap}`, body);

export function npy(type, shape) {
  const header = `{'descr': '${type}', 'fortran_order': False, 'shape': ${shape}, }\n`;
  return join([0x93], 'NUMPY', [1, 0, header.length, 0], header);
}

export const vti = (extent, pieces) =>
  join(`<VTKFile type="ImageData"><ImageData WholeExtent="${extent}">${pieces}</ImageData></VTKFile>`);

function voxField(field) {
  if (typeof field === 'number') return int(field);
  if (typeof field === 'string') return join(int(field.length), field);
  if (Array.isArray(field)) return field;
  const entries = Object.entries(field);
  return join(int(entries.length), ...entries.flat().map(voxField));
}

/** Numbers become integers, objects dictionaries, and arrays bytes. */
export function voxChunk(id, ...fields) {
  const content = join(...fields.map(voxField));
  return join(id, int(content.length), int(0), content);
}

export const vox = (...chunks) => join('VOX ', int(200), 'MAIN', int(0), int(join(...chunks).length), ...chunks);

export const model = (size, ...voxels) => join(voxChunk('SIZE', ...size), voxChunk('XYZI', voxels.length, ...voxels));

export const transform = (id, child, frame = {}, attributes = {}, layer = 0) =>
  voxChunk('nTRN', id, attributes, child, -1, layer, 1, frame);

export const group = (id, ...children) => voxChunk('nGRP', id, {}, children.length, ...children);

export const shape = (id, index) => voxChunk('nSHP', id, {}, 1, index, {});
