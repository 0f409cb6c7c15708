import { messageOf, quote, VoxelError } from '../../core/error.js';
import { Task } from '../../core/task.js';
import type { Host } from '../../io/host.js';
import { openSource } from '../open.js';
import { textOf } from '../palette/text.js';
import { badTable, blocksOf, type Block } from './block.js';

/** The blocks of the option `blockTable`: an object, a JSON file, or nothing for the default. */
export async function readBlockTable(given: unknown, host: Host, signal?: AbortSignal): Promise<Block[]> {
  if (given === undefined || isRecord(given)) return blocksOf(given);
  const { name, bytes } = await openSource(given, host, new Task('load', { signal }));
  let table: unknown;
  try {
    table = JSON.parse(textOf(bytes));
  } catch (error) {
    throw new VoxelError('bad-file', `${name} is no table of blocks in JSON (${messageOf(error).slice(0, 200)})`);
  }
  if (isRecord(table)) return blocksOf(table);
  throw badTable(`must be an object such as { "minecraft:stone": "#707070" }, and ${name} holds ${quote(table)}`);
}

const isRecord = (value: unknown): value is object => Object.prototype.toString.call(value) === '[object Object]';
