// What a row of the table of options says.
import type { Rule } from '../../core/checks.js';
import { VoxelError } from '../../core/error.js';
import { say, type Wording } from '../../core/wording.js';

/** Names a function's set of options. `task` is that of a function with none of its own. */
export type Taker =
  | 'task'
  | 'loadMesh'
  | 'loadVolume'
  | 'loadField'
  | 'voxelize'
  | 'voxelizeField'
  | 'applyOperations'
  | 'toMesh'
  | 'convert'
  | 'encodeVolume';

export const OPERATING = ['applyOperations', 'convert'] as const;
export const MAKING_FIELDS = ['voxelizeField', ...OPERATING] as const;
export const VOXELIZING = ['voxelize', ...MAKING_FIELDS] as const;
export const READING_MESHES = ['loadMesh', ...VOXELIZING] as const;
export const READING_VOLUMES = ['loadVolume', 'convert'] as const;
export const MESHING = ['toMesh', 'convert'] as const;

/** The headings of the command's help and of the manual's tables, in their order. */
export const GROUPS = {
  voxels: 'Which voxels',
  color: 'Colour',
  fields: 'Fields',
  grid: 'The grid',
  placing: 'Placing the mesh, in this order',
  operations: 'Operations, in this order',
  meshes: 'Meshes out',
  files: 'Files',
};

export interface Option {
  rule: Rule;
  takenBy: readonly Taker[] | 'all';
  /**
   * How it is typed as a flag or an attribute: by its name alone, with a word, with words that commas set apart, or with
   * numbers. Absent: not at all.
   */
  text?: 'flag' | 'word' | 'words' | 'numbers';
  /** For a flag that is on unless it is turned off, by `--no-name` or `name="false"`. */
  isOnByDefault?: true;
  /** The flag may be given several times, and its value is then a list. */
  repeats?: true;
  /** Its value is a source, or a list of them. A page hands those to the worker, and the command never overwrites them. */
  isSource?: true;
  /** Words that it takes in the place of a source. */
  keywords?: readonly string[];
  /** It says how to make voxels of a mesh, so the command and `convert` refuse it for an input that has voxels already. */
  needsMesh?: true;
  /** The one of the two that has it, where it makes no sense in the other. */
  only?: 'command' | 'tag';
  /** What stands for its value in the command's help. */
  value?: string;
  group?: keyof typeof GROUPS;
  /** What it means, in Markdown, for the command's help and the manual. A page's build leaves it out. */
  summary?: string;
}

/** A row for each of a topic's options. */
export type Rows<Options> = Record<keyof Options, Option>;

/** Choices as prose: `a`, `b` or `c`. */
export function listed(choices: readonly string[]): string {
  const quoted = choices.map((choice) => `\`${choice}\``);
  return `${quoted.slice(0, -1).join(', ')} or ${quoted.at(-1)}`;
}

export const badOption = (said: string | Wording) => new VoxelError('bad-option', said);

export const conflict = (said: Wording) => badOption(say`${said}; give only one`);
