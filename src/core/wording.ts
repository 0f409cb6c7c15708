// A message that names options keeps them as data, so that code, the command, the tag and a page's own controls can
// each spell them their own way.

/** Who reads a message: a program's author, a user of the command, or the visitor of a page. */
export type Audience = 'code' | 'command' | 'page';

/** An option by its name in code, and the value that is advised for it, if any. */
export interface OptionMention {
  option: string;
  value?: string | number | boolean;
}

/** A message in pieces: plain text, options, and text that makes sense only to some readers. */
export type Wording = (string | OptionMention | { text: string; only: Audience[] })[];

/** An error or a warning. `message` is its `wording` as code spells it. */
export interface Worded {
  message: string;
  /** Absent: the message names no option. */
  wording?: Wording;
}

/**
 * Marks the options in a message: `{size}`, or with a value in JSON, `{surface: "thin"}`. What is interpolated stays
 * plain text, whatever braces it has, unless it is a `Wording` itself.
 *
 * @example
 * throw new VoxelError('too-large', say`${name} is too large; use a smaller {size}, or {surface: "thin"}`);
 */
export function say(literals: TemplateStringsArray, ...values: (string | number | Wording)[]): Wording {
  return literals.flatMap((literal, i) => {
    const pieces = literal.split(/\{(.*?)\}/).map((piece, at) => (at % 2 ? mentionIn(piece) : piece));
    const value = values[i] ?? '';
    return [...pieces, ...(Array.isArray(value) ? value : [String(value)])].filter((piece) => piece !== '');
  });
}

function mentionIn(mark: string): OptionMention {
  const [option, value] = mark.split(': ');
  return value ? { option, value: JSON.parse(value) } : { option };
}

/** The same as `{name}` and `{name: value}`, where these are variables. */
export const mention = (option: string, value?: OptionMention['value']): Wording => [
  value === undefined ? { option } : { option, value },
];

/** Text that other readers do not get, such as the name of a function. */
export const onlyFor = (only: Audience | Audience[], text: string): Wording => [{ text, only: [only].flat() }];

/** The fields of a warning or an error that says this: `{ code: 'empty', ...worded(say`…`) }`. */
export function worded(said: string | Wording): Worded {
  if (typeof said === 'string') return { message: said };
  const message = reword({ message: '', wording: said }, 'code', asInCode);
  return said.every((piece) => typeof piece === 'string') ? { message } : { message, wording: said };
}

/** What an error or a warning says, to be quoted in another: say`${file}: ${wordingOf(error)}`. */
export const wordingOf = ({ message, wording }: Worded): Wording => wording ?? [message];

const asInCode = ({ option, value }: OptionMention) =>
  value === undefined || value === true ? option : `${option} ${JSON.stringify(value)}`;

/**
 * The message of an error or a warning, with each option that it names as `spell` writes it.
 *
 * @example
 * const labelOf = ({ option }) => form.elements[option].labels[0].textContent;
 * status.textContent = reword(volume.warnings[0], 'page', labelOf);
 */
export function reword(said: Worded, audience: Audience, spell: (mention: OptionMention) => string): string {
  return wordingOf(said)
    .map((piece) => {
      if (typeof piece === 'string') return piece;
      if ('option' in piece) return spell(piece);
      return piece.only.includes(audience) ? piece.text : '';
    })
    .join('');
}
