// A 3MF is a zip of XML parts, under the Open Packaging Conventions.
import { type XmlHandler, xmlSink } from '../../io/codecs/xml.js';
import { listZip, type ZipPart } from '../../io/codecs/zip.js';
import { quote, VoxelError } from '../../core/error.js';
import { checkBytes, MAX_BINARY_BYTES, MAX_TEXT_BYTES } from '../../core/limits.js';
import { unescapeName } from '../../io/names.js';
import type { Task } from '../../core/task.js';
import { badFile, orBadFile } from '../../io/errors.js';
import { pauseAt } from '../../io/collect.js';
import { readEntry } from '../../io/zip-entry.js';

const RELATIONSHIPS = '_rels/.rels';
const USUAL_ROOT = '3d/3dmodel.model';

/** One spelling for each part, whose name may differ in case, in escapes and in its first slash. */
export const partKey = (path: string) =>
  unescapeName(path)
    .replaceAll('\\', '/')
    .replace(/^\.?\//, '')
    .toLowerCase();

export class Archive {
  readonly #parts: Map<string, ZipPart>;
  readonly #task: Task;
  readonly #packedBytes: number;
  readonly #unpackedBytes: number;
  #bytesRead = 0;

  static async open(bytes: Uint8Array, task: Task): Promise<Archive> {
    const problem = 'it is cut off, or is not the zip archive that a 3MF is';
    return new Archive(await orBadFile(problem, () => listZip(bytes)), bytes.length, task);
  }

  private constructor(parts: ZipPart[], packedBytes: number, task: Task) {
    this.#packedBytes = packedBytes;
    this.#parts = new Map(parts.map((part) => [partKey(part.name), part]));
    this.#task = task;
    this.#unpackedBytes = parts.reduce((sum, { size }) => sum + size, 0);
    checkBytes('unpacked, it', this.#unpackedBytes, MAX_BINARY_BYTES, 'simplify or split the model');
  }

  has(key: string): boolean {
    return this.#parts.has(key);
  }

  /** The key of the part that holds the build. */
  async findRoot(): Promise<string> {
    let root = USUAL_ROOT;
    const open: XmlHandler['open'] = (_, { Type, Target }, decode) => {
      if (Target && Type?.endsWith('/3dmodel')) root = partKey(decode(Target));
    };
    if (this.has(RELATIONSHIPS)) await this.parse(RELATIONSHIPS, { open, close() {} });
    if (this.has(root) || root !== USUAL_ROOT) return root;
    const names = quote([...this.#parts.values()].map(({ name }) => name));
    throw new VoxelError('unknown-format', `it is a zip archive with no 3MF model; unpack the mesh from ${names}`);
  }

  async bytesOf(key: string): Promise<Uint8Array> {
    return readEntry(this.#partAt(key), this.#packedBytes, this.#task);
  }

  #partAt(key: string): ZipPart {
    const part = this.#parts.get(key);
    if (!part) throw badFile(`it names the part ${quote(key)}, which is not in the archive`);
    return part;
  }

  async parse(key: string, handler: XmlHandler): Promise<void> {
    const part = this.#partAt(key);
    const name = `its part ${quote(part.name)}`;
    checkBytes(`unpacked, ${name}`, part.size, MAX_TEXT_BYTES, 'simplify the model, or save it as a binary STL');
    const xml = xmlSink(handler);
    await orBadFile(`${name} is damaged`, async () => {
      await part.read((chunk) => {
        xml.write(chunk);
        this.#bytesRead += chunk.length;
        return pauseAt(this.#task, this.#bytesRead / this.#unpackedBytes);
      });
      xml.end();
    });
  }
}
