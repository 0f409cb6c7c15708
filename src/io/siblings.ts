// Finds the files that a mesh names: glTF buffers, material libraries and textures.
import { quote, type VoxelError } from '../core/error.js';
import type { Task } from '../core/task.js';
import { say } from '../core/wording.js';
import { loadFailed } from './collect.js';
import type { Host } from './host.js';
import { baseName, foldCase, folderOf, unescapeName } from './names.js';

/** A dropped file or an entry of an archive. Its name may be a path, and a Blob has none. */
export interface NamedFile {
  name?: string;
}

/**
 * The file of a list that `ref` means, as named by the file called `from`. The one at that very path wins, else the one
 * whose path ends most like it, down to the base name alone. Letter case only breaks ties, as it means nothing on
 * Windows and macOS.
 */
export function findSibling<T extends NamedFile>(files: T[], from = '', ref: string): T {
  const wanted = stepsOf(folderOf(from) + ref);
  let [best, bestScore]: [T | undefined, number] = [undefined, 0];
  for (const file of files) {
    const steps = stepsOf(file.name ?? '');
    const shared = sharedEnd(steps.map(foldCase), wanted.map(foldCase));
    const isWholePath = shared === wanted.length && shared === steps.length;
    const score = 4 * shared + 2 * Number(isWholePath) + Number(sharedEnd(steps, wanted) === shared);
    if (shared > 0 && score > bestScore) [best, bestScore] = [file, score];
  }
  if (best) return best;
  throw notGiven(ref);
}

/** A path's folders and last name, with `.` and `..` worked out. */
function stepsOf(path: string): string[] {
  const steps: string[] = [];
  for (const step of path.split(/[/\\]/)) {
    if (step === '..') steps.pop();
    else if (step && step !== '.') steps.push(step);
  }
  return steps;
}

/** How many steps two paths have in common at their ends. */
function sharedEnd(a: string[], b: string[]): number {
  let count = 0;
  while (count < a.length && a.at(-1 - count) === b.at(-1 - count)) count++;
  return count;
}

const notGiven = (ref: string) =>
  loadFailed(quote(ref), 'it was not given with the mesh; pass all the files together, or the mesh by its URL or path');

/**
 * Reads what the mesh at `base` names. Anyone may have written that name, so it reaches only the mesh's own server or,
 * on a disk, the folder `root` and those below.
 */
export async function readBeside(
  base: URL,
  ref: string,
  root: string | undefined,
  host: Host,
  task: Task,
): Promise<Uint8Array> {
  if (!base.pathname.startsWith('/')) throw notGiven(ref);
  const onDisk = base.protocol === 'file:';
  const reach = onDisk && root ? host.locate(`${root}/`) : new URL(onDisk ? '.' : '/', base);
  // The first failure is the one to tell: that of the path as it was written.
  let failure: unknown = resolve(ref, base) ? undefined : outOfReach(ref, onDisk, root);
  for await (const url of placesOf(ref, base, host)) {
    try {
      if (!isWithin(url, reach)) throw outOfReach(ref, onDisk, root);
      return await host.read(url, task);
    } catch (error) {
      if ((error as VoxelError | undefined)?.code !== 'load-failed') throw error;
      failure ??= error;
    }
  }
  throw failure;
}

/**
 * Where the file that the mesh at `base` calls `ref` may lie, likeliest first. Exporters often write a path on their
 * author's machine, in a letter case that meant nothing there.
 */
export async function* placesOf(ref: string, base: URL, host: Host): AsyncGenerator<URL> {
  const asWritten = [...new Set([ref, baseName(ref)].flatMap((path) => resolve(path, base)?.href ?? []))];
  for (const href of asWritten) yield new URL(href);
  for (const href of asWritten) {
    const other = href.startsWith('file:') ? await host.findInAnyCase?.(new URL(href)) : withLowerExtension(href);
    if (other && !asWritten.includes(other.href)) yield other;
  }
}

/** A server lists no folder, so only the commonest slip is tried there. */
const withLowerExtension = (href: string) => new URL(href.replace(/\.[A-Z]+$/, (end) => end.toLowerCase()));

function resolve(ref: string, base: URL): URL | undefined {
  try {
    if (/^(https?|file):\/\//i.test(ref)) return new URL(ref);
    return new URL(ref.split(/[/\\]/).map(encodeURIComponent).join('/'), base);
  } catch {
    return undefined;
  }
}

/** Paths are compared unescaped, since there are several ways to escape one. */
function isWithin(url: URL, folder: URL): boolean {
  if (url.protocol !== folder.protocol || url.host !== folder.host) return false;
  return unescapeName(url.pathname).startsWith(unescapeName(folder.pathname));
}

function outOfReach(ref: string, onDisk: boolean, root?: string): VoxelError {
  const reach = onDisk ? (root ? `the root ${quote(root)}` : 'its own folder') : 'its own server';
  const otherWay = onDisk ? say`, or set the option {root} to a folder that holds both` : '';
  return loadFailed(quote(ref), say`a mesh may name only files in ${reach}; put it beside the mesh${otherWay}`);
}
