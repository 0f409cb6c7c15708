// The command's flags: those of the library's options, and the ones in the table here.
import { GROUPS } from '../pipeline/options/row.js';
import { asFlag, typedOptions } from '../pipeline/options/text.js';
import { isTakenBy, type Option, type OptionsOf, type Taker } from '../pipeline/options/index.js';
import { FLAG, type Rule } from '../core/checks.js';
import { VoxelError } from '../core/error.js';
import type { Wording } from '../core/wording.js';

export const COMMAND_GROUPS = { ...GROUPS, outputs: 'Outputs', printing: 'Printing' };

export interface Flag extends Omit<Option, 'takenBy' | 'group'> {
  /** Absent: the library does not see it. */
  takenBy?: Option['takenBy'];
  group?: keyof typeof COMMAND_GROUPS;
  /** Its one-letter form. */
  short?: string;
}

interface OwnFlags {
  output?: string;
  outDir?: string;
  to?: string;
  blocks?: boolean;
  preview?: string;
  skipExisting?: boolean;
  strict?: boolean;
  pieces?: boolean;
  measure?: boolean;
  json?: boolean;
  quiet?: boolean;
  help?: boolean;
  version?: boolean;
}

/** The checked values of the flags that were given. */
export type Flags = OwnFlags & OptionsOf['convert'] & OptionsOf['encodeVolume'];

const TEXT: Rule = ['text', (value) => typeof value === 'string'];

const OWN_FLAGS = {
  output: {
    rule: TEXT,
    text: 'word',
    short: 'o',
    value: 'OUT',
    group: 'outputs',
    summary: 'Writes OUT, which may be a mesh. Several inputs are the parts of one grid.',
  },
  outDir: {
    rule: TEXT,
    text: 'word',
    value: 'DIR',
    group: 'outputs',
    summary:
      'Converts each input by itself, into this folder, which is made if it is missing. An input may be a folder of meshes.',
  },
  to: { rule: TEXT, text: 'word', value: 'EXTENSION', group: 'outputs', summary: 'The format of the files in DIR.' },
  blocks: {
    rule: FLAG,
    text: 'flag',
    group: 'outputs',
    summary: 'Makes a mesh of blocks, which keeps colours, instead of a smooth one.',
  },
  preview: {
    rule: ['the name of a .png file', (value) => /\.png$/i.test(String(value))],
    text: 'word',
    value: 'PNG',
    group: 'outputs',
    summary:
      'Also draws the result, 768 × 768 pixels. A grid past 1024 is drawn coarser. A scan, or a mask that is `like` one, shows as a lettered slice in grey.',
  },
  skipExisting: {
    rule: FLAG,
    text: 'flag',
    group: 'outputs',
    summary: 'Leaves out an input whose output exists, to resume a batch.',
  },
  strict: { rule: FLAG, text: 'flag', group: 'outputs', summary: 'Fails on a warning, and writes nothing for it.' },
  pieces: {
    rule: FLAG,
    text: 'flag',
    group: 'printing',
    summary: "Counts the result's pieces and cavities. Operations and mesh outputs do so unasked.",
  },
  measure: {
    rule: FLAG,
    text: 'flag',
    group: 'printing',
    summary: 'Prints the volume, area, size and centroid, also of each part or label. It needs no output.',
  },
  json: { rule: FLAG, text: 'flag', group: 'printing', summary: 'Prints each result as one line of JSON.' },
  quiet: {
    rule: FLAG,
    text: 'flag',
    short: 'q',
    group: 'printing',
    summary: 'Prints no progress, summary or warnings. Errors and `json` still print.',
  },
  help: { rule: FLAG, text: 'flag', short: 'h', group: 'printing', summary: 'Prints this text.' },
  version: { rule: FLAG, text: 'flag', short: 'v', group: 'printing', summary: 'Prints the version.' },
} satisfies Record<keyof OwnFlags, Flag>;

/** Every flag, under its name in code. */
export const FLAG_ROWS = [...typedOptions('command'), ...Object.entries(OWN_FLAGS)] as [keyof Flags, Flag][];

/** `--voxel-size`, or `--no-keep-thin` for a flag that is on by default. */
export const flagOf = ([option, { isOnByDefault }]: [string, Flag]) =>
  asFlag({ option, value: isOnByDefault && false });

/** A summary names other options as they are in code. */
export const inFlagNames = (summary: string) =>
  summary.replace(/(?<=`)\w+(?=`)/g, (option) =>
    FLAG_ROWS.some(([name]) => name === option) ? asFlag({ option }) : option,
  );

/** The flags that a function of the library takes, as its options. */
export function optionsFor<T extends Taker>(taker: T, flags: Flags): OptionsOf[T] {
  const taken = FLAG_ROWS.filter(([name, row]) => name in flags && isTakenBy(taker, row));
  const options: object = Object.fromEntries(taken.map(([name]) => [name, flags[name]]));
  return options as OptionsOf[T];
}

/** A mistake in the command line, which makes the command exit with 2. */
export const usageError = (said: string | Wording) => new VoxelError('bad-option', said);
