// A writer of small glTF files, in Node and in a browser.
import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { concat, utf8 } from './mesh-files.js';

const COMPONENT_TYPES = { Int8: 5120, Uint8: 5121, Int16: 5122, Uint16: 5123, Uint32: 5125, Float32: 5126 };
const TYPES = [undefined, 'SCALAR', 'VEC2', 'VEC3', 'VEC4'];

const padded = (bytes, filler = 0) => concat(bytes, new Uint8Array(-bytes.byteLength & 3).fill(filler));

export class GltfWriter {
  json = {
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [],
    accessors: [],
    bufferViews: [],
  };
  buffer = new Uint8Array();

  /** With a mesh, the file shows just that. */
  constructor(mesh) {
    if (mesh) this.addMesh(mesh);
  }

  get primitive() {
    return this.json.meshes[0].primitives[0];
  }

  addView(array, more) {
    const view = { buffer: 0, byteOffset: this.buffer.length, byteLength: array.byteLength, ...more };
    this.buffer = concat(this.buffer, padded(array));
    return this.json.bufferViews.push(view) - 1;
  }

  addAccessor(array, width, more) {
    const componentType = COMPONENT_TYPES[array.constructor.name.replace('Array', '')];
    const accessor = {
      bufferView: this.addView(array),
      componentType,
      type: TYPES[width],
      count: array.length / width,
    };
    return this.json.accessors.push({ ...accessor, ...more }) - 1;
  }

  addMesh({ positions, indices }, more) {
    const attributes = { POSITION: this.addAccessor(Float32Array.from(positions), 3) };
    const primitive = { attributes, indices: indices && this.addAccessor(Uint32Array.from(indices), 1), ...more };
    return this.json.meshes.push({ primitives: [primitive] }) - 1;
  }

  require(extension) {
    this.json.extensionsUsed = this.json.extensionsRequired = [...(this.json.extensionsUsed ?? []), extension];
  }

  /** The JSON text, with the buffer at `uri` or else embedded. */
  text(uri) {
    const binary = () => new TextDecoder('utf-16le').decode(Uint16Array.from(this.buffer));
    return this.#withBuffer(uri ?? `data:application/octet-stream;base64,${btoa(binary())}`);
  }

  glb() {
    const json = padded(utf8(this.#withBuffer()), 0x20);
    const header = Uint32Array.of(0x46546c67, 2, 28 + json.length + this.buffer.length, json.length, 0x4e4f534a);
    return concat(header, json, Uint32Array.of(this.buffer.length, 0x004e4942), this.buffer);
  }

  #withBuffer(uri) {
    const buffers = [{ uri, byteLength: this.buffer.length }].concat(this.json.buffers ?? []);
    return JSON.stringify({ ...this.json, buffers });
  }
}

export async function withMeshopt({ positions, indices }, extension = 'EXT_meshopt_compression') {
  await MeshoptEncoder.ready;
  const writer = new GltfWriter({ positions, indices });
  const streams = [
    [Float32Array.from(positions), 12, 'ATTRIBUTES'],
    [Uint32Array.from(indices), 4, 'TRIANGLES'],
  ];
  writer.json.buffers = [{ byteLength: writer.buffer.length, extensions: { [extension]: { fallback: true } } }];
  writer.buffer = new Uint8Array();
  streams.forEach(([array, byteStride, mode], i) => {
    const count = array.byteLength / byteStride;
    writer.addView(MeshoptEncoder.encodeGltfBuffer(concat(array), count, byteStride, mode), {
      count,
      byteStride,
      mode,
    });
    Object.assign(writer.json.bufferViews[i], {
      buffer: 1,
      extensions: { [extension]: writer.json.bufferViews.pop() },
    });
  });
  writer.require(extension);
  return writer;
}

/** `packed` is the mesh as Draco encoded it, with the positions as attribute 0. */
export function withDraco(mesh, packed) {
  const writer = new GltfWriter(mesh);
  writer.buffer = new Uint8Array();
  writer.json.bufferViews = [];
  for (const accessor of writer.json.accessors) delete accessor.bufferView;
  const data = { bufferView: writer.addView(packed), attributes: { POSITION: 0 } };
  writer.primitive.extensions = { KHR_draco_mesh_compression: data };
  writer.require('KHR_draco_mesh_compression');
  return writer;
}
