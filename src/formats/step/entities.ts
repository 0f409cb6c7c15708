// The entities of a STEP file (ISO 10303-21), each written as `#12 = PRODUCT('id', 'name', '', (#8));`.

/** The texts and the references among an entity's parameters, each in their order. */
export interface Entity {
  id: number;
  /** Empty for a complex entity, which is a list of several types. */
  type: string;
  /** The parameters as they are written. */
  source: string;
  texts: string[];
  references: number[];
}

const ENTITY = /#(\d+)\s*=\s*(\w*)\s*\(([^';]*(?:'[^']*'[^';]*)*);/g;
const TEXT = /'((?:[^']|'')*)'/g;
const TEXT_OR_COMMENT = /('[^']*')|\/\*.*?\*\//g;

/** The entities whose type is `wanted`, and the complex ones that name such a type, by their ids. */
export function readEntities(bytes: Uint8Array, wanted: RegExp): Map<number, Entity> {
  // A line may break anywhere, even within a text.
  const text = new TextDecoder()
    .decode(bytes)
    .replace(/[\r\n]+/g, '')
    .replace(TEXT_OR_COMMENT, '$1');
  const entities = new Map<number, Entity>();
  for (const [, id, type, source] of text.matchAll(ENTITY)) {
    if (!wanted.test(type || source)) continue;
    const texts = Array.from(source.matchAll(TEXT), ([, escaped]) => unescape(escaped).trim());
    const references = Array.from(source.replace(TEXT, '').matchAll(/#(\d+)/g), ([, other]) => Number(other));
    entities.set(Number(id), { id: Number(id), type, source, texts, references });
  }
  return entities;
}

const ESCAPE = /''|\\\\|\\X\\([\dA-F]{2})|\\X2\\((?:[\dA-F]{4})+)\\X0\\|\\S\\(.)/g;

/** `\X\E4`, `\X2\00E4\X0\` and `\S\d` all stand for ä. */
function unescape(text: string): string {
  const characterOf = (hex: string) => String.fromCharCode(parseInt(hex, 16));
  return text.replace(ESCAPE, (whole, byte?: string, units?: string, shifted?: string) => {
    if (shifted) return String.fromCharCode(shifted.charCodeAt(0) + 128);
    return byte ? characterOf(byte) : (units?.replace(/.{4}/g, characterOf) ?? whole[0]);
  });
}
