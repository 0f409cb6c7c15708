import { concatenate } from '../../core/concatenate.js';
import { Parser } from 'saxen';
import { Byte } from '../ascii.js';
import { Scanner } from '../scanner.js';

/** Entities in the values are not decoded; `decode` does that. */
export type Attributes = Record<string, string | undefined>;

/** Names come without their namespace prefix. */
export interface XmlHandler {
  open(name: string, attributes: Attributes, decode: (value: string) => string): void;
  close(name: string): void;
  shortcut?: Shortcut;
}

/** Lets empty elements that come by the million skip the parser, and the decoding of their text. */
export interface Shortcut {
  /** Whether the tag at the scanner's place has the name of such an element. It may move the scanner. */
  knows(text: Scanner): boolean;
  /** Takes and passes all such elements that stand here in a row, as long as they are spelled plainly. */
  take(text: Scanner): void;
}

/** The parser holds all since the last tag, and searches it again with each chunk. */
const LONGEST_GAP = 1 << 24;
/** A comment, CDATA or an instruction, inside which only the parser can tell that a tag is none. */
const HIDES_TAGS = /<(!|\?(?!xml\s))/;

/** Parses UTF-8 XML as its chunks come. Both methods throw at the first fault. */
export function xmlSink(handler: XmlHandler): { write(chunk: Uint8Array): void; end(): void } {
  const local = (name: string) => name.slice(name.indexOf(':') + 1);
  const decoder = new TextDecoder();
  const parser = new Parser();
  let { shortcut } = handler;
  let gap = 0;
  /** The last tag so far, which may go on in the next chunk. */
  const held: Uint8Array[] = [];
  parser.on('openTag', (name, attributes, decode) => {
    gap = 0;
    handler.open(local(name), attributes() || {}, decode);
  });
  parser.on('closeTag', (name) => handler.close(local(name)));

  function parse(bytes: Uint8Array): void {
    if (bytes.length === 0) return;
    const text = decoder.decode(bytes, { stream: true });
    if (HIDES_TAGS.test(text)) shortcut = undefined;
    parser.write(text);
  }

  /** Takes bytes that end before a tag. */
  function parseOrTake(bytes: Uint8Array): void {
    const text = new Scanner(bytes);
    let done = 0;
    for (
      let at = bytes.indexOf(Byte.LESS_THAN);
      shortcut && at >= 0;
      at = bytes.indexOf(Byte.LESS_THAN, Math.max(done, at + 1))
    ) {
      text.at = at;
      if (!shortcut.knows(text)) continue;
      parse(bytes.subarray(done, at));
      text.at = at;
      shortcut?.take(text);
      done = text.at;
      // Its neighbours are most likely spelled alike, and the parser is faster with them all at once.
      if (done === at) break;
      gap = 0;
    }
    parse(bytes.subarray(done));
  }

  return {
    write(chunk) {
      // White space alone is harmless at any length.
      const bytes = chunk.every((byte) => byte <= 0x20) ? chunk.subarray(0, 1) : chunk;
      gap += bytes.length;
      if (gap > LONGEST_GAP) throw new Error('it runs for 16 MB with no tag');
      const last = bytes.lastIndexOf(Byte.LESS_THAN);
      if (last >= 0) {
        // Only the tag that spans two chunks is copied.
        const first = bytes.indexOf(Byte.LESS_THAN);
        parseOrTake(concatenate(Uint8Array, [...held.splice(0), bytes.subarray(0, first)]));
        parseOrTake(bytes.subarray(first, last));
      }
      held.push(bytes.slice(Math.max(0, last)));
    },
    end() {
      parseOrTake(concatenate(Uint8Array, held));
      parser.end();
    },
  };
}
