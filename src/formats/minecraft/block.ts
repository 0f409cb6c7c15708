// The blocks that a schematic may be built with.
import { MAX_PALETTE, parseColor } from '../../color/notation.js';
import { quote, VoxelError } from '../../core/error.js';
import { say } from '../../core/wording.js';
import { DEFAULT_BLOCKS } from './default-blocks.js';

export interface Block {
  /** With its namespace, and without its properties. */
  id: string;
  properties: Record<string, string>;
  /** All of it as one text, as in `minecraft:bone_block[axis=y]`. */
  state: string;
  rgb: number;
}

const STATE = /^(?:([a-z0-9_.-]+):)?([a-z0-9_./-]+)(?:\[([a-z0-9_]+=[a-z0-9_]+(?:,[a-z0-9_]+=[a-z0-9_]+)*)\])?$/;
/** Far over any real one, and under what NBT can store. */
const LONGEST_STATE = 1024;

export const badTable = (problem: string) => new VoxelError('bad-option', say`{blockTable} ${problem}`);

export function blocksOf(table: object = DEFAULT_BLOCKS): Block[] {
  const entries = Object.entries(table);
  if (entries.length === 0) throw badTable('is empty; list blocks as in { "minecraft:stone": "#707070" }');
  if (entries.length > MAX_PALETTE) throw badTable(`has ${entries.length} blocks, over the limit of ${MAX_PALETTE}`);
  return entries.map(([name, color]) => {
    const [, namespace = 'minecraft', path, list] = (name.length <= LONGEST_STATE && STATE.exec(name)) || [];
    if (!path) {
      const forms = '"minecraft:stone" or "minecraft:bone_block[axis=y]", in lower case';
      throw badTable(`has ${quote(name)}, which is no block's name; write one as in ${forms}`);
    }
    const id = `${namespace}:${path}`;
    if (/^minecraft:(cave_|void_)?air$/.test(id))
      throw badTable(`has ${quote(name)}, which would leave holes; take it out`);
    const rgb = parseColor(color);
    if (rgb === undefined) throw badTable(`gives ${name} the colour ${quote(color)}; write one as in "#707070"`);
    const properties = Object.fromEntries(list?.split(',').map((pair) => pair.split('=')) ?? []);
    return { id, properties, state: list ? `${id}[${list}]` : id, rgb };
  });
}
