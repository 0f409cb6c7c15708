// Outputs with `{name}`, which stands for the name of each part or label.
import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Label } from '../volume/labels.js';
import { cannotWrite } from './drafts.js';
import { usageError } from './flags.js';

const NAME = '{name}';
/** In code points. Each may take four of a file name's 255 bytes. */
const LONGEST_NAME = 50;

export const namesParts = (path = '') => path.includes(NAME);

/** Gives each part a name that is safe in a path on any system, and that no other has. */
export class PartNames {
  readonly #taken = new Set<string>();

  nameFor({ name, value }: Label): string {
    const safe = [...name.normalize()]
      .slice(0, LONGEST_NAME)
      .join('')
      .replace(/[\\/:*?"<>|%\p{C}]|^[.\s-]|[.\s]$/gu, '_')
      .replace(/^(con|prn|aux|nul|com\d|lpt\d)$/i, '$1_');
    let unique = safe || `label ${value}`;
    while (this.#taken.has(unique.toLowerCase())) unique += `-${value}`;
    this.#taken.add(unique.toLowerCase());
    return unique;
  }
}

/** The path of one part's file. Its folder is made if it is missing. */
export function pathOfPart(pattern: string, name: string): string {
  const path = pattern.split(NAME).join(name);
  try {
    mkdirSync(dirname(path), { recursive: true });
  } catch (error) {
    throw usageError(cannotWrite(path, error));
  }
  return path;
}
