import { Parser } from 'saxen';

/** Entities in the values are not decoded; `decode` does that. */
export type Attributes = Record<string, string | undefined>;

/** Names come without their namespace prefix. */
export interface XmlHandler {
  open(name: string, attributes: Attributes, decode: (value: string) => string): void;
  close(name: string): void;
}

/** The parser holds all since the last tag, and searches it again with each chunk. */
const LONGEST_GAP = 1 << 24;

/** Parses UTF-8 XML as its chunks come. Both methods throw at the first fault. */
export function xmlSink(handler: XmlHandler): { write(chunk: Uint8Array): void; end(): void } {
  const local = (name: string) => name.slice(name.indexOf(':') + 1);
  const decoder = new TextDecoder();
  const parser = new Parser();
  let gap = 0;
  parser.on('openTag', (name, attributes, decode) => {
    gap = 0;
    handler.open(local(name), attributes() || {}, decode);
  });
  parser.on('closeTag', (name) => handler.close(local(name)));
  return {
    write(chunk) {
      const text = decoder.decode(chunk, { stream: true }).replace(/^\s+$/, ' ');
      gap += text.length;
      if (gap > LONGEST_GAP) throw new Error('it runs for 16 MB with no tag');
      parser.write(text);
    },
    end: () => parser.end(),
  };
}
