import { messageOf, quote } from '../../core/error.js';
import { checkBytes, MAX_BINARY_BYTES } from '../../core/limits.js';
import type { RgbaImage } from '../../core/types.js';
import { say, worded, wordingOf } from '../../core/wording.js';
import { viewOf } from '../../io/bytes.js';
import { imageFormatOf } from './image-formats.js';
import { imageKernel, runAbortably } from './kernels.js';
import type { Reading } from './reader.js';

/** Larger images take a tenth of a second or more to decode. */
const [LONG_PIXELS, LONG_JPEG_BYTES] = [1 << 21, 1 << 16];

/** The textures of one file, each decoded once. */
export class Images {
  readonly #reading: Reading;
  readonly #decoded = new Map<string, RgbaImage | undefined>();
  #bytesHeld = 0;

  constructor(reading: Reading) {
    this.#reading = reading;
  }

  /** The image called `name`, or nothing and a warning. */
  async load(name: string, read: () => Promise<Uint8Array>): Promise<RgbaImage | undefined> {
    if (!this.#decoded.has(name)) {
      const decode = async () => this.#decode(await read());
      this.#decoded.set(name, await orWarn(this.#reading, 'missing-texture', `the texture ${quote(name)}`, decode));
      await this.#reading.task.pause();
    }
    return this.#decoded.get(name);
  }

  /** The same for an image in a file of its own. */
  loadSibling(path: string): Promise<RgbaImage | undefined> {
    return this.load(path, () => this.#reading.file.sibling(path));
  }

  async #decode(bytes: Uint8Array): Promise<RgbaImage> {
    const view = viewOf(bytes);
    const format = imageFormatOf(bytes);
    const [width, height] = format?.size(view) ?? [0, 0];
    // The decoders would allocate for any size that a header claims.
    if (format && !(width * height > 0 && width * height <= bytes.length * format.pixelsPerByte(view))) {
      throw new Error(`it is damaged: its ${bytes.length} bytes cannot be ${width} × ${height} pixels`);
    }
    checkBytes('with it, the textures', this.#bytesHeld + 4 * width * height, MAX_BINARY_BYTES, 'make them smaller');
    const { host, task } = this.#reading;
    const isLong = format ? width * height > LONG_PIXELS : bytes.length > LONG_JPEG_BYTES;
    // A copy, since a view would take the whole file along to another thread.
    const decode = () => runAbortably('image', imageKernel, isLong ? new Uint8Array(bytes) : bytes, isLong, task);
    const image = await (!format && host.decodeImage ? host.decodeImage(bytes) : decode());
    if (image.data.length === 0) throw new Error('it has no pixels');
    this.#bytesHeld += image.data.length;
    return image;
  }
}

/** Runs `work` for something that only colours need, and turns its failure into a warning. */
export async function orWarn<T>(
  { task, warnings }: Reading,
  code: string,
  what: string,
  work: () => Promise<T>,
): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    task.signal?.throwIfAborted();
    const cause = error instanceof Error ? wordingOf(error) : messageOf(error);
    warnings.push({ code, ...worded(say`${what} is left out: ${cause}`) });
    return undefined;
  }
}
