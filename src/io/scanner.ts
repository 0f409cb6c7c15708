import { quote, type VoxelError } from '../core/error.js';
import { Byte } from './ascii.js';
import { viewOf } from './bytes.js';
import { checkFileSize, pauseAt } from './collect.js';
import type { Task } from '../core/task.js';
import { readDecimals } from './decimal.js';
import { badFile, cutOff } from './errors.js';
import { decodeName } from './names.js';

export const BYTES_PER_STEP = 1 << 18;
const LONGEST_TEXT = 4096;
const ONE_NUMBER = new Float64Array(1);
/** As C libraries print them, Microsoft's too. */
const NOT_FINITE = /^[+-]?(nan|inf|1\.#)/i;

/**
 * Reads words and numbers straight from a text file's bytes. A line ends in LF, CRLF or CR, a backslash at its end
 * joins it to the next, and `#` starts a comment.
 */
export class Scanner {
  readonly bytes: Uint8Array;
  /** The same bytes, to read four at a time. */
  readonly view: DataView;
  /** The place of the next byte. */
  at: number;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
    this.view = viewOf(bytes);
    this.at = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;
  }

  /** Calls `step` at the next word until there is none. */
  async toEnd(task: Task, step: () => void): Promise<void> {
    checkFileSize('the text', this.bytes.length, true);
    while (this.nextWord()) {
      const stop = this.at + BYTES_PER_STEP;
      do step();
      while (this.at < stop && this.nextWord());
      await pauseAt(task, this.at / this.bytes.length);
    }
  }

  /** Moves to the next word of this line, if it has one. */
  more(): boolean {
    const { bytes } = this;
    let { at } = this;
    while (at < bytes.length && bytes[at] <= Byte.SPACE && bytes[at] !== Byte.LF && bytes[at] !== Byte.CR) at++;
    this.at = at;
    if (at >= bytes.length || bytes[at] <= Byte.SPACE || bytes[at] === Byte.HASH) return false;
    return bytes[at] !== Byte.BACKSLASH || this.#moreAfterBackslash();
  }

  /** Moves to the next word, on whatever line, if there is one. */
  nextWord(): boolean {
    const { bytes } = this;
    for (;;) {
      let { at } = this;
      while (at < bytes.length && bytes[at] <= Byte.SPACE) at++;
      this.at = at;
      if (at >= bytes.length) return false;
      if (bytes[at] === Byte.HASH) this.nextLine();
      else if (bytes[at] !== Byte.BACKSLASH || !this.#joinLines()) return true;
    }
  }

  nextLine(): void {
    const end = this.#lineEnd();
    this.at = Math.min(
      this.bytes.length,
      end + (this.bytes[end] === Byte.CR && this.bytes[end + 1] === Byte.LF ? 2 : 1),
    );
  }

  /** Passes the word here if it is `keyword`, in any letter case. */
  take(keyword: string): boolean {
    const next = this.at + keyword.length < this.bytes.length ? this.bytes[this.at + keyword.length] : Byte.SPACE;
    return (next <= Byte.SPACE || next === Byte.HASH) && this.takeLetters(keyword);
  }

  /** Passes these letters if they are here, in any case, though the word may go on. */
  takeLetters(letters: string): boolean {
    const { bytes, at } = this;
    if (at + letters.length > bytes.length) return false;
    for (let i = 0; i < letters.length; i++) {
      if ((bytes[at + i] | Byte.SPACE) !== (letters.charCodeAt(i) | Byte.SPACE)) return false;
    }
    this.at = at + letters.length;
    return true;
  }

  atLineEnd(): boolean {
    return this.bytes[this.at] === Byte.LF || this.bytes[this.at] === Byte.CR;
  }

  /** Passes a slash, if one is here. */
  takeSlash(): boolean {
    if (this.bytes[this.at] !== Byte.SLASH) return false;
    this.at++;
    return true;
  }

  /** Whether a word goes on here. */
  inWord(): boolean {
    return this.at < this.bytes.length && this.bytes[this.at] > Byte.SPACE;
  }

  skipWord(): void {
    while (this.inWord()) this.at++;
  }

  /** Passes the rest of a word that can hold no `#` or backslash. */
  skipField(): void {
    while (this.inWord() && this.bytes[this.at] !== Byte.HASH && this.bytes[this.at] !== Byte.BACKSLASH) this.at++;
  }

  /** The next word of this line, or nothing. */
  word(): string {
    if (!this.more()) return '';
    const start = this.at;
    this.skipWord();
    return this.#text(start);
  }

  /** The rest of this line, without a comment. A name may hold spaces, and a `#` as in "Material #25". */
  rest(): string {
    const start = this.at;
    this.at = this.#lineEnd();
    return this.#text(start)
      .replace(/\s#(?!\d).*/, '')
      .trim();
  }

  /** The next number of this line, as the nearest float64. */
  number(): number {
    if (!this.more()) throw this.unexpected('a number');
    return this.#numberHere();
  }

  #numberHere(): number {
    const { bytes, at: start } = this;
    const value = this.decimal();
    const { at } = this;
    const next = at < bytes.length ? bytes[at] : Byte.SPACE;
    const ends =
      next <= Byte.SPACE ||
      next === Byte.SLASH ||
      next === Byte.BACKSLASH ||
      (next === Byte.HASH && bytes[at - 1] !== Byte.DOT);
    if (ends && at > start) return value;
    this.at = start;
    return this.unusualNumber();
  }

  /** Passes the sign, digits, point and exponent here, whatever follows. If they are no number, it stays and gives NaN. */
  decimal(): number {
    const end = readDecimals(this.bytes, this.view, this.at, ONE_NUMBER, 0, 1);
    if (end < 0) return NaN;
    this.at = end;
    return ONE_NUMBER[0];
  }

  /** The next number, on whatever line. */
  nextNumber(): number {
    if (!this.nextWord()) throw this.unexpected('a number');
    return this.#numberHere();
  }

  /** The number of the line that holds the byte at `place`. It is slow, and meant for messages. */
  line(place = this.at): number {
    const { bytes } = this;
    let line = 1;
    for (let i = 0; i < place; i++)
      if (bytes[i] === Byte.LF || (bytes[i] === Byte.CR && bytes[i + 1] !== Byte.LF)) line++;
    return line;
  }

  /** The error for finding something else here than `expected`. */
  unexpected(expected: string): VoxelError {
    const line = this.line();
    const word = this.word();
    if (this.at >= this.bytes.length) return cutOff(`it ends in line ${line}, where ${expected} should follow`);
    if (!word) return badFile(`line ${line} ends where ${expected} should follow`);
    const advice = /^[+-]?\d+,\d/.test(word) ? '; export it with decimal points, and spaces between numbers' : '';
    return badFile(`line ${line} has ${quote(word)} in place of ${expected}${advice}`);
  }

  /** Reads a word that is not plain digits: NaN or an infinity. */
  protected unusualNumber(): number {
    const start = this.at;
    const word = this.word();
    if (NOT_FINITE.test(word)) return /inf/i.test(word) ? (word[0] === '-' ? -Infinity : Infinity) : NaN;
    this.at = start;
    throw this.unexpected('a number');
  }

  /** As `more`, at a backslash. Any number of empty lines may be joined. */
  #moreAfterBackslash(): boolean {
    while (this.bytes[this.at] === Byte.BACKSLASH) {
      if (!this.#joinLines()) return true;
      while (this.bytes[this.at] <= Byte.SPACE && !this.atLineEnd()) this.at++;
    }
    return this.more();
  }

  /** At a backslash: moves to the next line if nothing else is left on this one. */
  #joinLines(): boolean {
    const { bytes } = this;
    let at = this.at + 1;
    while (bytes[at] <= Byte.SPACE && bytes[at] !== Byte.LF && bytes[at] !== Byte.CR) at++;
    if (bytes[at] > Byte.SPACE) return false;
    this.nextLine();
    return true;
  }

  #lineEnd(): number {
    const { bytes } = this;
    let { at } = this;
    while (at < bytes.length && bytes[at] !== Byte.LF && bytes[at] !== Byte.CR) at++;
    return at;
  }

  #text(start: number): string {
    return decodeName(this.bytes.subarray(start, Math.min(this.at, start + LONGEST_TEXT)));
  }
}
