// The arrays of a .npz, which is a zip of .npy files.
import { quote } from '../../core/error.js';
import { BEST_RATIO, checkBytes, MAX_BINARY_BYTES } from '../../core/limits.js';
import type { Task } from '../../core/task.js';
import { viewOf } from '../../io/bytes.js';
import { listZip, type ZipPart } from '../../io/codecs/zip.js';
import { badFile, orBadFile } from '../../io/errors.js';
import { transposed } from '../../volume/orientation.js';
import { LONGEST_HEADER, parseNpy, storedArrayOf, type NpyArray } from '../npy/read.js';
import { product } from '../volume/values.js';

/** The arrays that describe the voxels are read only up to this size. */
const LONGEST_NOTE = 1 << 26;
const DAMAGED = 'its zip is damaged or cut off';

export class Archive {
  static async open(bytes: Uint8Array, task: Task): Promise<Archive> {
    const listed = await orBadFile(DAMAGED, () => listZip(bytes));
    if (listed.some(({ size }) => size > BEST_RATIO * bytes.length)) throw badFile(DAMAGED);
    const arrays = listed.filter(({ name }) => name.endsWith('.npy'));
    return new Archive(new Map(arrays.map((part) => [part.name.slice(0, -4), part])), task);
  }

  private constructor(
    private readonly parts: Map<string, ZipPart>,
    private readonly task: Task,
  ) {}

  get names(): string[] {
    return [...this.parts.keys()];
  }

  has(name: string): boolean {
    return this.parts.has(name);
  }

  /** Unpacks an array, or only its first `most` bytes. */
  async read(name: string, most = Infinity): Promise<NpyArray> {
    const part = this.parts.get(name);
    if (!part) throw badFile(`it has no array ${quote(name)}`);
    const size = Math.min(part.size, most);
    checkBytes(`its array ${quote(part.name)}`, size, MAX_BINARY_BYTES, 'crop it or use a smaller type');
    const bytes = new Uint8Array(size);
    let length = 0;
    const hasEnough = () => length === size && size < part.size;
    const take = async (chunk: Uint8Array) => {
      const wanted = chunk.subarray(0, size - length);
      bytes.set(wanted, length);
      length += wanted.length;
      if (hasEnough()) throw new Error('the rest is not needed');
      await this.task.pause();
    };
    await orBadFile(DAMAGED, () => part.read(take).catch((error) => hasEnough() || Promise.reject(error)));
    return parseNpy(bytes.subarray(0, length));
  }

  async shapeOf(name: string): Promise<number[]> {
    return (await this.read(name, LONGEST_HEADER)).shape;
  }

  /** The numbers of a small array, of which there must be one of `counts`. Those of a matrix come column by column. */
  async numbers(name: string, ...counts: number[]): Promise<number[] | undefined> {
    const array = await this.#note(name);
    if (!array) return undefined;
    if (!counts.includes(product(array.shape))) {
      throw badFile(`its array "${name}" must have ${counts[0]} numbers, but has the shape ${quote(array.shape)}`);
    }
    const numbers: number[] = [];
    for await (const values of storedArrayOf(array).pieces[0].values) numbers.push(...values);
    return numbers.length === 16 && !(array.isFortran && array.shape.length === 2) ? transposed(numbers) : numbers;
  }

  /** The strings of an array of UTF-32, which are padded with zeros to one width. */
  async texts(name: string): Promise<string[] | undefined> {
    const array = await this.#note(name);
    const [, endian, characters] = /^([<>])U([1-9]\d*)$/.exec(array?.description ?? '') ?? [];
    if (!array || !characters) return undefined;
    const [width, count] = [Number(characters), product(array.shape)];
    if (!(Number.isInteger(count) && count >= 0 && 4 * width * count <= array.body.length)) throw badFile(DAMAGED);
    const view = viewOf(array.body);
    return Array.from({ length: count }, (_, i) => {
      let text = '';
      for (let at = i * width; at < (i + 1) * width; at++) {
        const code = view.getUint32(4 * at, endian === '<');
        if (code === 0 || code > 0x10ffff) break;
        text += String.fromCodePoint(code);
      }
      return text;
    });
  }

  /** A volume may bear the name of a note, and is none. */
  async #note(name: string): Promise<NpyArray | undefined> {
    const array = (this.parts.get(name)?.size ?? Infinity) <= LONGEST_NOTE ? await this.read(name) : undefined;
    return array && array.shape.length < 3 ? array : undefined;
  }
}
