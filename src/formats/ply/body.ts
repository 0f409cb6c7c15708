import type { Task } from '../../core/task.js';
import { viewOf } from '../../io/bytes.js';
import { cutOff } from '../../io/errors.js';
import type { PlyHeader, PlyType } from './header.js';
import { pauseAt } from '../../io/collect.js';
import type { Scanner } from '../../io/scanner.js';
import { readRecords } from '../mesh/records.js';

const RECORDS_PER_STEP = 1 << 14;
/** Zeros, line ends, the end-of-file mark of DOS, and spaces. */
const PADDING = [0, 0x0a, 0x0d, 0x1a, 0x20];

/** The values after a PLY header, in text or binary. */
export interface PlyBody {
  value(type: PlyType): number;
  /** Calls `read` at the start of each of the next `count` records. */
  records(count: number, task: Task, read: (index: number) => void): Promise<void>;
  /** How many bytes are left, or 0 if they are only padding or comments. */
  unread(): number;
}

export function openBody(text: Scanner, { ascii, littleEndian }: PlyHeader): PlyBody {
  return ascii ? textBody(text) : binaryBody(text.bytes, text.at, littleEndian);
}

function textBody(text: Scanner): PlyBody {
  /** Says whether a word follows. */
  const skipComments = () => {
    while (text.nextWord()) {
      if (!text.take('comment') && !text.take('obj_info')) return true;
      text.nextLine();
    }
    return false;
  };
  return {
    value: () => text.nextNumber(),
    unread: () => (skipComments() ? text.bytes.length - text.at : 0),
    records: (count, task, read) =>
      readRecords(text, count, task, (index) => {
        skipComments();
        read(index);
        // Otherwise one missing or extra value would shift all that follow.
        if (!text.more()) return;
        if (text.take('comment') || text.takeLetters('{')) text.nextLine();
        else throw text.unexpected("the line's end, which the header's properties call for");
      }),
  };
}

function binaryBody(bytes: Uint8Array, start: number, littleEndian: boolean): PlyBody {
  const view = viewOf(bytes);
  const { byteLength } = view;
  let at = start;
  return {
    value(type) {
      at += type.size;
      if (at > byteLength) throw cutOff(`its ${byteLength} bytes end before all that its header counts`);
      return type.get(view, at - type.size, littleEndian);
    },
    unread: () => (bytes.subarray(at).every((byte) => PADDING.includes(byte)) ? 0 : byteLength - at),
    async records(count, task, read) {
      for (let index = 0; index < count; index++) {
        read(index);
        if (index % RECORDS_PER_STEP === 0) await pauseAt(task, at / byteLength);
      }
    },
  };
}
