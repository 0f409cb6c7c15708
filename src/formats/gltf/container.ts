import type { GLTF } from '@gltf-transform/core';
import { quote, VoxelError } from '../../core/error.js';
import { checkFileSize } from '../../io/collect.js';
import { unescapeName } from '../../io/names.js';
import type { SourceFile } from '../source-file.js';
import type { Task } from '../../core/task.js';
import { viewOf } from '../../io/bytes.js';
import { badFile, cutOff, orBadFile } from '../../io/errors.js';
import { parseInPieces } from './json.js';
import { checkShape, DOCUMENT, ENTRIES, type ListName } from './schema.js';

export const DRACO = 'KHR_draco_mesh_compression';
export const MESHOPT = 'EXT_meshopt_compression';
/** Its successor, which the same decoder reads. */
export const KHR_MESHOPT = 'KHR_meshopt_compression';
export const INSTANCING = 'EXT_mesh_gpu_instancing';
export const VISIBILITY = 'KHR_node_visibility';

/** The extensions that we read, and those that leave the geometry alone. */
const HARMLESS =
  /^(KHR_(draco_mesh_compression|meshopt_compression|mesh_quantization|node_|animation_|xmp|interactivity|audio)|EXT_(meshopt_compression|mesh_gpu_instancing|mesh_features|instance_features|structural_metadata)|[A-Z\d]+_(materials|texture|lights|techniques)_)/;

const [GLB_MAGIC, JSON_CHUNK, BIN_CHUNK] = [0x46546c67, 0x4e4f534a, 0x004e4942];
const BASE64_STEP = 1 << 20;

/** Where some bytes lie: a buffer view, or what a compressed one unpacks from. */
export interface Span {
  buffer: number;
  byteOffset?: number;
  byteLength: number;
}

/** A .gltf or .glb: its JSON, and its buffers, each fetched when first needed. */
export class Gltf {
  readonly json: GLTF.IGLTF;
  readonly #file: SourceFile;
  readonly #task: Task;
  /** By URI. A GLB's own has none. */
  readonly #buffers = new Map<string | undefined, Uint8Array>();
  /** For each list, a flag for each entry that has been held to its shape. */
  readonly #checked = new Map<ListName, Uint8Array>();

  static async open(file: SourceFile, task: Task): Promise<Gltf> {
    const isGlb = file.bytes.length >= 4 && viewOf(file.bytes).getUint32(0, true) === GLB_MAGIC;
    const [text, binary] = isGlb ? splitGlb(file.bytes) : [file.bytes];
    checkFileSize('its JSON', text.length, true);
    // Some writers pad the JSON chunk with zeros.
    const parse = () => parseInPieces(text.subarray(0, text.findLastIndex(Boolean) + 1), task);
    const json = (await orBadFile('its JSON is cut off or damaged', parse)) as GLTF.IGLTF | null;
    if (!json?.asset) throw new VoxelError('unknown-format', 'it is JSON, but has no "asset" as glTF has');
    await task.pause();
    checkShape(json, DOCUMENT, 'root');
    const gltf = new Gltf(json, file, task);
    if (binary) gltf.#buffers.set(undefined, binary);
    return gltf;
  }

  private constructor(json: GLTF.IGLTF, file: SourceFile, task: Task) {
    this.json = json;
    this.#file = file;
    this.#task = task;
  }

  checkSupport(): void {
    const { asset, extensionsRequired = [] } = this.json;
    if (!/^2(\.|$)/.test(asset.version)) throw wrongVersion(asset.version);
    const unknown = extensionsRequired.filter((name) => !HARMLESS.test(name));
    if (unknown.length > 0) throw badFile(`it requires the extensions ${quote(unknown)}; export it without them`);
  }

  /** Those of all buffers and images that lie in files of their own. */
  externalUris(): string[] {
    const uris = [this.json.buffers, this.json.images].flat().map((item) => item?.uri);
    return uris.filter((uri) => typeof uri === 'string').filter((uri) => uri && !uri.startsWith('data:'));
  }

  /** An entry of one of the file's top-level lists. */
  item<K extends ListName>(list: K, index: unknown): NonNullable<GLTF.IGLTF[K]>[number] {
    const item = Number.isInteger(index) && this.json[list]?.[index as number];
    if (!item) throw badFile(`it refers to ${list}[${quote(index)}], which does not exist`);
    let checked = this.#checked.get(list);
    if (!checked) this.#checked.set(list, (checked = new Uint8Array(this.json[list]?.length ?? 0)));
    if (!checked[index as number]) checkShape(item, ENTRIES[list], list, index as number);
    checked[index as number] = 1;
    return item;
  }

  async bytesAt({ buffer, byteOffset = 0, byteLength }: Span): Promise<Uint8Array> {
    const { uri } = this.item('buffers', buffer);
    const bytes = this.#buffers.get(uri) ?? (uri && (await this.readUri(uri)));
    if (!bytes) throw badFile(`buffer ${buffer} has no data: it has no URI, and the file has no binary chunk`);
    this.#buffers.set(uri, bytes);
    const end = wholeNumber(byteOffset, 'byteOffset') + wholeNumber(byteLength, 'byteLength');
    if (end <= bytes.length) return bytes.subarray(byteOffset, end);
    const name = uri && !uri.startsWith('data:') ? quote(uri) : buffer;
    throw cutOff(`buffer ${name} has ${bytes.length} bytes, and a view of it needs ${end}`);
  }

  /** Embedded data is not fetched, which a Content Security Policy may forbid. */
  async readUri(uri: string): Promise<Uint8Array> {
    if (!uri.startsWith('data:')) return this.#file.sibling(pathOfUri(uri));
    const text = await orBadFile('a data URI is not base64', () => atob(uri.slice(uri.indexOf(',') + 1)));
    const bytes = new Uint8Array(text.length);
    await this.#task.inSteps(text.length, BASE64_STEP, (from, to) => {
      for (let i = from; i < to; i++) bytes[i] = text.charCodeAt(i);
    });
    return bytes;
  }
}

/** A URI as `sibling` takes it: a URL as it is, and a path unescaped. */
export const pathOfUri = (uri: string) => (/^\w+:\/\//.test(uri) ? uri : unescapeName(uri));

export function wholeNumber(value: unknown, name: string): number {
  if (Number.isSafeInteger(value) && (value as number) >= 0) return value as number;
  throw badFile(`it has a ${name} of ${quote(value)}, which is not a whole number`);
}

/** The content of an extension on any part of the JSON. */
export const extensionOn = <T>(owner: GLTF.IProperty, name: string) => owner.extensions?.[name] as T | undefined;

const wrongVersion = (version: unknown) => badFile(`it is glTF version ${quote(version)}; export it as glTF 2.0`);

/** A header of magic, version and length, then chunks of length, type and content: the JSON, and maybe a buffer. */
function splitGlb(bytes: Uint8Array): [Uint8Array, Uint8Array?] {
  if (bytes.length < 20) throw cutOff(`its ${bytes.length} bytes are fewer than a GLB's header`);
  const word = (at: number) => viewOf(bytes).getUint32(at, true);
  if (word(4) !== 2) throw wrongVersion(word(4));
  const upTo = (end: number) => {
    if (end > bytes.length) throw cutOff(`its header counts ${end} bytes, and it has ${bytes.length}`);
    return bytes.subarray(0, end);
  };
  upTo(word(8));
  if (word(16) !== JSON_CHUNK) throw badFile('its first chunk is not JSON');
  const next = 20 + word(12);
  const hasBinary = next + 8 <= bytes.length && word(next + 4) === BIN_CHUNK;
  return [upTo(next).subarray(20), hasBinary ? upTo(next + 8 + word(next)).subarray(next + 8) : undefined];
}
