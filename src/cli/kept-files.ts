// The files that no output may replace.
import { realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { unescapeName } from '../io/names.js';
import { nodeHost } from '../io/node-host.js';
import { FLAG_ROWS, flagOf, usageError, type Flags } from './flags.js';

/** Bytes that `decodeName` could not read. In Shift JIS and GBK, the ASCII byte after one may belong to it. */
const UNDECODED = /(?:%[89A-F][\dA-F][@-~]?)+/;

/** The inputs and the files that they name. Each is known under any of its names. */
export class KeptFiles {
  /** From a file's identity to what it is to the user. */
  readonly #roles = new Map<string, string>();
  /** The files that are named in an unknown encoding, each as a pattern of the paths that it may have on the disk. */
  readonly #undecoded: { pattern: RegExp; role: string }[] = [];

  constructor(inputs: string[], flags: Flags) {
    for (const row of FLAG_ROWS.filter(([, { isSource }]) => isSource)) {
      for (const path of [flags[row[0]]].flat())
        if (typeof path === 'string') this.add(path, `the file of ${flagOf(row)}`);
    }
    for (const input of inputs) this.add(input, inputs.length > 1 ? 'an input too' : 'the input too');
  }

  add(source: string | URL, role: string): void {
    const identity = identityOf(source);
    if (identity && !this.#roles.has(identity)) this.#roles.set(identity, role);
    const pattern = !identity && source instanceof URL && patternOf(source);
    if (pattern) this.#undecoded.push({ pattern, role });
  }

  checkOutput(path: string): void {
    const identity = identityOf(pathToFileURL(path));
    if (!identity) return;
    const role = this.#roles.get(identity);
    if (role) throw usageError(`${path} is ${role}, and would be lost; name another file`);
    const alike = this.#undecoded.find(({ pattern }) =>
      [resolve(path), realpathSync(path)].some((name) => pattern.test(unescapeName(pathToFileURL(name).pathname))),
    );
    if (alike) throw usageError(`${path} may be ${alike.role} in another encoding; name another file`);
  }
}

/** Matches a path with any letters beyond ASCII in the place of its undecoded bytes. Absent where it has none. */
function patternOf({ pathname }: URL): RegExp | undefined {
  const known = unescapeName(pathname).split(UNDECODED);
  if (known.length === 1) return undefined;
  const literals = known.map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  return new RegExp(`^${literals.join('[^ -~][^/]*?')}$`, 'i');
}

/** Absent for what is not a file on this machine. */
function identityOf(source: string | URL): string | undefined {
  try {
    const { dev, ino } = statSync(typeof source === 'string' ? nodeHost.locate(source) : source, { bigint: true });
    return `${dev}:${ino}`;
  } catch {
    return undefined;
  }
}
