// HDF5 through h5wasm's C bindings. An error is thrown straight through the C stack, which leaves that instance with
// open files and a spent stack. So we make instances ourselves, and keep one only if it has never failed.
import type { Metadata, Module } from 'h5wasm';
import lzfPlugin from '../../../node_modules/h5wasm-plugins/plugins/libH5Zlzf.so';
import createInstance from '../../../node_modules/h5wasm/dist/esm/hdf5_util.js';
import { arrayOf, isFloat, type NumberType } from '../../volume/number-types.js';
import type { Sink } from '../sink.js';

type Instance = typeof Module;

export type Compression = 'lzf' | 'gzip';

export interface Dataset {
  name: string;
  shape: number[];
  /** Absent: stored in one piece, and so uncompressed. */
  chunks?: number[];
  /** An enumeration, such as h5py's bool, counts as an integer. */
  kind: 'int' | 'uint' | 'float' | 'other';
  /** Bytes a value. */
  size: number;
}

const PATH = '/file.h5';
const [INTEGER, FLOAT, STRING, ENUM] = [0, 1, 3, 8];
const FILTERS = { lzf: { compression: 32000, compression_opts: [] }, gzip: { compression: 1, compression_opts: [1] } };

let idle: Instance | undefined;

async function startInstance(): Promise<Instance> {
  const h5 = await createInstance({ noInitialRun: true, print() {}, printErr() {} });
  h5.activate_throwing_error_handler();
  const [plugins] = h5.get_plugin_search_paths();
  h5.FS.mkdirTree(plugins);
  h5.FS.writeFile(`${plugins}/libH5Zlzf.so`, lzfPlugin);
  return h5;
}

/** Lends `use` the file that `open` opens. Calls at the same time each get an instance. */
async function withFile<T>(open: (h5: Instance) => bigint, use: (file: Hdf5File) => Promise<T>): Promise<T> {
  const kept = idle;
  idle = undefined;
  const h5 = kept ?? (await startInstance());
  const id = open(h5);
  const result = await use(new Hdf5File(h5, id));
  h5.close_file(id);
  h5.FS.unlink(PATH);
  idle = h5;
  return result;
}

/** A file that is read piece by piece. */
type Readable = Pick<Sink, 'size' | 'read'>;

/** Opens a file, without a copy of its bytes. */
export function readFile<T>(content: Uint8Array | Readable, use: (file: Hdf5File) => Promise<T>): Promise<T> {
  return withFile((h5) => {
    if (content instanceof Uint8Array) h5.FS.createDataFile('/', PATH.slice(1), content, true, true, true);
    else mountReadable(h5, content).usedBytes = content.size;
    return h5.open(PATH, h5.H5F_ACC_RDONLY, false, -1, -1);
  }, use);
}

/** Makes a new file, whose bytes go to `sink` as they are made. */
export function writeFile(sink: Sink, use: (file: Hdf5File) => Promise<void>): Promise<void> {
  return withFile((h5) => {
    mountSink(h5, sink);
    return h5.open(PATH, h5.H5F_ACC_TRUNC, false, -1, -1);
  }, use);
}

const view = (heap: Int8Array, at: number, length: number) => new Uint8Array(heap.buffer, at, length);

/** What we change of a file in Emscripten's file system. */
type FileNode = Record<'stream_ops' | 'node_ops', object> & { usedBytes: number };

/** Puts `file` behind PATH in Emscripten's file system. */
function mountReadable(h5: Instance, file: Readable): FileNode {
  h5.FS.writeFile(PATH, '');
  const node = h5.FS.lookupPath(PATH, {}).node as unknown as FileNode;
  node.stream_ops = {
    ...node.stream_ops,
    read: (_: unknown, heap: Int8Array, at: number, length: number, position: number) =>
      file.read(view(heap, at, length), position),
  };
  return node;
}

function mountSink(h5: Instance, sink: Sink): void {
  const node = mountReadable(h5, sink);
  node.stream_ops = {
    ...node.stream_ops,
    write(_: unknown, heap: Int8Array, at: number, length: number, position: number) {
      sink.write(view(heap, at, length), position);
      return length;
    },
  };
  node.node_ops = {
    ...node.node_ops,
    setattr(_: unknown, { size = 0 }) {
      if (size > sink.size) sink.write(new Uint8Array(size - sink.size));
    },
  };
}

const big = (numbers: number[]) => numbers.map(BigInt);
const product = (numbers: number[]) => numbers.reduce((a, b) => a * b, 1);

function kindOf({ type, signed }: Metadata): Dataset['kind'] {
  if (type === INTEGER || type === ENUM) return signed ? 'int' : 'uint';
  return type === FLOAT ? 'float' : 'other';
}

/** What the bindings need to make a dataset or an attribute. */
function layout(type: number, size: number, shape: number[], maxshape = big(shape)) {
  return { type, size, shape: big(shape), maxshape, total_size: 0, signed: false, vlen: false, littleEndian: true };
}

/** An open file. All values that go in or come out are little-endian, the last axis fastest. */
export class Hdf5File {
  readonly #h5: Instance;
  readonly #id: bigint;

  constructor(h5: Instance, id: bigint) {
    this.#h5 = h5;
    this.#id = id;
  }

  /** The names in the root group. */
  names(): string[] {
    return this.#h5.get_names(this.#id, '/', false);
  }

  dataset(name: string): Dataset | undefined {
    if (this.#h5.get_type(this.#id, `/${name}`) !== this.#h5.H5G_DATASET) return undefined;
    const metadata = this.#h5.get_dataset_metadata(this.#id, name);
    const { shape, chunks, size } = metadata;
    return { name, shape: shape ?? [], chunks: chunks ?? undefined, kind: kindOf(metadata), size };
  }

  /** The values of a box, which starts at 0 on the axes that `start` leaves out. */
  read({ name, size }: Dataset, start: number[], count: number[]): Uint8Array<ArrayBuffer> {
    const h5 = this.#h5;
    return this.#fetch(product(count) * size, (at) => h5.get_dataset_data(this.#id, name, ...slab(start, count), at));
  }

  /** An attribute's text, or its numbers as the bytes of a small dataset. */
  attribute(owner: string, name: string): string | (Dataset & { bytes: Uint8Array<ArrayBuffer> }) | undefined {
    const h5 = this.#h5;
    if (!h5.get_attribute_names(this.#id, owner).includes(name)) return undefined;
    const metadata = h5.get_attribute_metadata(this.#id, owner, name);
    const { type, size, shape, total_size } = metadata;
    const bytes = this.#fetch(total_size * size, (at) => h5.get_attribute_data(this.#id, owner, name, at));
    if (type !== STRING) return { name, shape: shape ?? [], kind: kindOf(metadata), size, bytes };
    return this.#textsIn(bytes, metadata)[0];
  }

  /** The strings of a dataset, if it has at most `most` of them. */
  texts(name: string, most: number): string[] | undefined {
    const dataset = this.dataset(name);
    if (dataset?.shape.length !== 1 || dataset.shape[0] > most) return undefined;
    const metadata = this.#h5.get_dataset_metadata(this.#id, name);
    return metadata.type === STRING ? this.#textsIn(this.read(dataset, [], dataset.shape), metadata) : undefined;
  }

  /** Strings of varying length come as pointers, and others padded with zeros. */
  #textsIn(bytes: Uint8Array, { vlen, size }: Metadata): string[] {
    if (vlen) return Array.from(new Uint32Array(bytes.buffer), (pointer) => this.#h5.UTF8ToString(pointer));
    const textAt = (i: number) => new TextDecoder().decode(bytes.subarray(i * size, (i + 1) * size)).split('\0')[0];
    return Array.from({ length: bytes.length / size }, (_, i) => textAt(i));
  }

  /** Makes a dataset of numbers, all 0. With a first axis of 0, it grows by `resize`. */
  create(name: string, type: NumberType, shape: number[], chunks: number[], compression: Compression): void {
    // The bindings write all of a new dataset, so it starts empty.
    const maxshape = shape.map((length) => (length ? BigInt(length) : 2n ** 64n - 1n));
    const empty = layout(
      isFloat(type) ? FLOAT : INTEGER,
      arrayOf(type).BYTES_PER_ELEMENT,
      [0, ...shape.slice(1)],
      maxshape,
    );
    const metadata = { ...empty, signed: type.startsWith('int'), chunks: big(chunks), ...FILTERS[compression] };
    this.#h5.create_dataset(this.#id, name, 0n, metadata);
    this.resize(name, shape);
  }

  /** Makes a dataset of strings. An attribute could hold only a few thousand. */
  createTexts(name: string, texts: string[]): void {
    this.#h5.create_vlen_str_dataset(this.#id, name, texts, { ...layout(STRING, 4, [texts.length]), vlen: true });
  }

  resize(name: string, shape: number[]): void {
    this.#h5.resize_dataset(this.#id, name, big(shape));
  }

  write(name: string, start: number[], count: number[], values: ArrayBufferView): void {
    this.#pass(values, (at) => this.#h5.set_dataset_data(this.#id, name, ...slab(start, count), at));
  }

  setAttribute(owner: string, name: string, value: string | Int32Array | Float64Array, shape = [value.length]): void {
    const h5 = this.#h5;
    if (typeof value === 'string') {
      h5.create_vlen_str_attribute(this.#id, owner, name, [value], { ...layout(STRING, 4, []), vlen: true });
      return;
    }
    const metadata = {
      ...layout(value instanceof Float64Array ? FLOAT : INTEGER, value.BYTES_PER_ELEMENT, shape),
      signed: true,
    };
    this.#pass(value, (at) => h5.create_attribute(this.#id, owner, name, at, metadata));
  }

  #fetch(length: number, fill: (at: bigint) => void): Uint8Array<ArrayBuffer> {
    return this.#withMemory(length, (at) => {
      fill(BigInt(at));
      return this.#h5.HEAPU8.slice(at, at + length);
    });
  }

  #pass({ buffer, byteOffset, byteLength }: ArrayBufferView, take: (at: bigint) => void): void {
    this.#withMemory(byteLength, (at) => {
      this.#h5.HEAPU8.set(new Uint8Array(buffer, byteOffset, byteLength), at);
      take(BigInt(at));
    });
  }

  #withMemory<T>(length: number, use: (at: number) => T): T {
    const at = length < this.#h5.MAXIMUM_MEMORY ? this.#h5._malloc(length + 1) : 0;
    if (!at) throw new Error(`HDF5 has no room for ${length} bytes`);
    const result = use(at);
    this.#h5._free(at);
    return result;
  }
}

function slab(start: number[], count: number[]): [count: bigint[], start: bigint[], strides: bigint[]] {
  return [big(count), count.map((_, axis) => BigInt(start[axis] ?? 0)), count.map(() => 1n)];
}
