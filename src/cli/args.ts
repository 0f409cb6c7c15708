import { existsSync, statSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { kebabCase, PARSERS } from '../pipeline/options/text.js';
import { checkOptions } from '../pipeline/options/index.js';
import { checkValue } from '../core/checks.js';
import { quote, type VoxelError } from '../core/error.js';
import { mention, say, wordingOf } from '../core/wording.js';
import { formatByName, FORMATS } from '../formats/registry.js';
import { kindsOf } from '../pipeline/options/fields.js';
import { checkPacks } from '../pipeline/options/files.js';
import { checkHolds, checkHoldsSeveral } from '../formats/volume/write.js';
import { FLAG_ROWS, optionsFor, usageError, type Flag, type Flags } from './flags.js';
import { extensionFor, extensionsOf, outputFormatOf } from './output-format.js';

/** One or more inputs into one output. */
export interface Conversion {
  inputs: string[];
  output: string;
  flags: Flags;
}

/** Inputs to measure as the parts of one solid, with no output. */
export type Measuring = Omit<Conversion, 'output'>;

/** Each input into a file of its own. */
export interface Batch {
  inputs: string[];
  folder: string;
  /** With its dot. */
  extension: string;
  flags: Flags;
}

/** A flag that is on by default has two names. */
const SYNTAX = Object.fromEntries(
  FLAG_ROWS.flatMap(([name, { text, short, repeats = false, isOnByDefault }]) => {
    const type = text === 'flag' ? ('boolean' as const) : ('string' as const);
    const names = isOnByDefault ? [kebabCase(name), `no-${kebabCase(name)}`] : [kebabCase(name)];
    return names.map((typed) => [typed, { type, multiple: repeats, ...(short && { short }) }]);
  }),
);

/** Finds every mistake that shows in the arguments alone. */
export function parseCommand(args: string[]): Conversion | Measuring | Batch | 'help' | 'version' {
  // Strict parsing would refuse a value that starts with a minus, so the flags are checked here.
  const { values, positionals, tokens } = parseArgs({ args, options: SYNTAX, strict: false, tokens: true });
  if (values.help) return 'help';
  if (values.version) return 'version';
  for (const token of tokens) if (token.kind === 'option') checkSyntax(token.name, token.value, args[token.index]);

  if (values.to && !values['out-dir']) throw usageError('--to needs --out-dir, the folder for the files');
  if (values['out-dir']) return parseBatch(checkInputs(positionals), readFlags(values));
  if (values.output) return checkConversion(checkInputs(positionals), String(values.output), readFlags(values));

  const [input, output, ...size] = positionals;
  if (values.measure && !isOutput(output, input, values))
    return parseMeasuring(checkInputs(positionals), readFlags(values));
  if (!input || !output) {
    const missing = input ? 'OUT is' : 'IN and OUT are';
    throw usageError(`${missing} missing. Usage: voxel-view IN OUT [size] [options]; see --help`);
  }
  if (size.some((word) => /\.[a-z]\w*$|\.3mf$/i.test(word))) {
    throw usageError(`${positionals.length} arguments are more than IN and OUT; several inputs need -o or --out-dir`);
  }
  if (size.length > 0 && values.size) throw usageError('size and --size both set the resolution; give only one');
  const flags = readFlags(size.length > 0 ? { ...values, size: size.join(' ') } : values);
  if (outputFormatOf(output).holds === 'mesh') {
    // Or `voxel-view *.stl` would replace a model.
    const volumes = extensionsOf('writeVolume').join(', ');
    throw usageError(`OUT must end in one of ${volumes}, but is ${quote(output)}; to write a mesh, put -o before it`);
  }
  return checkConversion([input], output, flags);
}

/** Whether a second argument beside `--measure` is to be written. Of `*.nii.gz --measure` it is not, and must not be lost. */
function isOutput(path: string | undefined, input: string, typed: object): boolean {
  const format = path && formatByName('writeVolume', path);
  if (!format) return /\.png$/i.test(path ?? '');
  const changesNothing = Object.keys(typed).every((name) => ['measure', 'json', 'quiet', 'strict'].includes(name));
  return !(changesNothing && existsSync(path) && format === formatByName('writeVolume', input));
}

function parseMeasuring(inputs: string[], flags: Flags): Measuring {
  const needsOutput = (['preview', 'blocks', 'compress', 'pieces'] as const).find((name) => flags[name]);
  if (needsOutput) throw usageError(say`${mention(needsOutput)} needs an output; name one with -o`);
  return { inputs, flags };
}

function checkSyntax(name: string, value: string | undefined, typed: string): void {
  if (/^-[\d.]/.test(typed)) {
    throw usageError(`${quote(typed)} is no size; join a flag's numbers by commas, as in --bounds -1,-1,-1,1,1,1`);
  }
  if (!Object.hasOwn(SYNTAX, name)) throw usageError(`${quote(typed)} is not an option; see --help`);
  const takesValue = SYNTAX[name].type === 'string';
  if (takesValue && (!value || value.startsWith('--'))) throw usageError(`--${name} needs a value; see --help`);
  if (!takesValue && value !== undefined) throw usageError(`--${name} takes no value, but has ${quote(value)}`);
}

/** Turns text into values, and holds them to their rules and to the library's checks. */
function readFlags(typed: Record<string, unknown>): Flags {
  const given = FLAG_ROWS.flatMap(([name, row]) => {
    const words = typed[`no-${kebabCase(name)}`] ? false : typed[kebabCase(name)];
    if (words === undefined) return [];
    const values = [words].flat().map((each) => readValue(name, row, each));
    return [[name, checkValue(mention(name), row.rule, values.length > 1 ? values.flat() : values[0])]];
  });
  const flags: Flags = Object.fromEntries(given);
  if (flags.root && !(existsSync(flags.root) && statSync(flags.root).isDirectory())) {
    throw usageError(`--root must be a folder, and ${quote(flags.root)} is none`);
  }
  try {
    return { ...flags, ...checkOptions('convert', optionsFor('convert', flags)) };
  } catch (error) {
    // A size past the limit is `too-large` to the library.
    throw usageError(wordingOf(error as VoxelError));
  }
}

function readValue(name: string, { text = 'word', rule: [, passes] }: Flag, words: unknown): unknown {
  const value = PARSERS[text](name === 'size' ? String(words).replace(/(?<=\d)x(?=\d+(x|$))/g, ' ') : words);
  const problem = Array.isArray(value) && value.length === 2 && !passes(value) && commaProblem(String(words));
  if (problem) throw usageError(say`${mention(name)} ${problem}`);
  return value;
}

/** What to say after an option's name if its text looks like `0,05` or `1,5 1,5 2`, where a comma sets nothing apart. */
function commaProblem(text: string): string | undefined {
  const words = text.trim().split(/\s+/);
  const isLikely = text.includes(',') && words.every((word) => /^[-+]?\d*(,\d+)?$/.test(word));
  return isLikely ? `"${text}" has a comma within a number; write it as in 0.05 or 1000` : undefined;
}

function checkInputs(inputs: string[]): string[] {
  if (inputs.length === 0) throw usageError('IN is missing; see --help');
  const number = inputs.find((input) => /^[\d.,x]+$/.test(input) && !existsSync(input));
  if (number === undefined) return inputs;
  throw usageError(`${quote(number)} is no file; give a size as --size 64, and join a flag's numbers by commas`);
}

function checkConversion(inputs: string[], output: string, flags: Flags): Conversion {
  const { holds, name } = outputFormatOf(output);
  if (holds !== 'mesh' && flags.blocks) throw usageError('--blocks is a style of mesh; name one, as in -o blocks.glb');
  if (holds !== 'mesh') for (const kind of kindsOf(flags.field)) checkHolds(name, kind);
  if (Array.isArray(flags.field)) checkHoldsSeveral(name, flags);
  checkPacks(name, flags);
  const isSchematic = FORMATS[name].holds?.includes('blocks');
  if (isSchematic && flags.dither) flags = { palette: 'minecraft', color: true, ...flags };
  if (flags.blockTable && !isSchematic && flags.palette !== 'minecraft') {
    throw usageError('--block-table is for a .schem or .litematic file, or for --palette minecraft; leave it out');
  }
  // Other programs tell a packed NIfTI file only by its name.
  if (flags.compress && name === 'nifti' && !/\.gz$/i.test(output)) {
    throw usageError('--compress needs .nii.gz in the place of .nii');
  }
  return { inputs, output, flags };
}

function parseBatch(inputs: string[], flags: Flags): Batch {
  const { outDir = '', to, output, preview } = flags;
  if (output) throw usageError('-o names one file, and --out-dir a folder for many; give only one');
  if (!to) throw usageError('--out-dir needs --to, the extension of the files, as in --to npz');
  if (preview) throw usageError('--preview names one picture, and --out-dir has many results; leave it out');
  const extension = extensionFor(to);
  checkConversion(inputs, extension, flags);
  return { inputs, folder: outDir, extension, flags };
}
