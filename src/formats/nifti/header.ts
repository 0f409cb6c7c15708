import { viewOf } from '../../io/bytes.js';
import { badFile, cutOff } from '../../io/errors.js';
import { NIFTI_1, NIFTI_2, WIDTHS, type FieldName, type Layout } from './layout.js';
import { hasMagic } from './signature.js';

const LONGEST_EXTENSIONS = 1 << 26;

export class Header {
  readonly layout: Layout;
  readonly littleEndian: boolean;
  readonly #bytes: Uint8Array;

  constructor(bytes: Uint8Array) {
    const sizeIs = (size: number, littleEndian: boolean) => viewOf(bytes).getInt32(0, littleEndian) === size;
    const layout = [NIFTI_1, NIFTI_2].find(({ size }) => sizeIs(size, true) || sizeIs(size, false));
    if (!layout) throw badFile('its header does not start with its size, 348 or 540');
    if (bytes.length < layout.size) throw cutOff('it ends in its header');
    this.layout = layout;
    this.littleEndian = sizeIs(layout.size, true);
    this.#bytes = bytes;
  }

  /** It is laid out as NIfTI-1 is, but has nothing, or something else, where that has its forms, units and intent. */
  get isAnalyze(): boolean {
    return !hasMagic(this.#bytes, this.layout.magic);
  }

  numbers(name: FieldName, count = 1): number[] {
    const [offset, type] = this.layout.fields[name];
    const view = viewOf(this.#bytes);
    return Array.from({ length: count }, (_, i) =>
      Number(view[`get${type}`](offset + i * WIDTHS[type], this.littleEndian)),
    );
  }

  text(offset: number, length: number): string {
    return new TextDecoder().decode(this.#bytes.subarray(offset, offset + length)).split('\0', 1)[0];
  }

  /** The content of each extension, as text. Each starts with its size and its code. */
  extensions(): string[] {
    const { size: headerSize, magic } = this.layout;
    const [dataOffset] = this.text(magic, 2) === 'n+' ? this.numbers('dataOffset') : [Infinity];
    const end = Math.min(this.#bytes[headerSize] ? this.#bytes.length : 0, dataOffset, LONGEST_EXTENSIONS);
    const texts = [];
    for (let at = headerSize + 4, size; at + 8 <= end; at += size) {
      size = viewOf(this.#bytes).getInt32(at, this.littleEndian);
      if (size < 8) break;
      texts.push(this.text(at + 8, Math.min(size, end - at) - 8));
    }
    return texts;
  }
}
