// A batch's inputs, and the names of its outputs. Those depend only on the inputs, so that a batch can be resumed.
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { meshFormatOf } from '../formats/main-file.js';
import { formatOf } from '../formats/volume/detect.js';
import { baseName, unescapeName } from '../io/names.js';
import { nodeHost } from '../io/node-host.js';
import { holdsMesh } from './holds-mesh.js';

const MARK_BYTES = 256;

/** An extension, with the ".gz" that may follow it. */
const EXTENSION = /(?<=.)\.[^.]+(\.gz)?$/i;

/** Many file systems take names as one that differ only in case or in the form of their accents. */
const folded = (name: string) => name.normalize().toLowerCase();

/** The meshes and zips in and below a folder. Anything else stays as it is, and reading it tells what is wrong. */
export function expandFolder(input: string, outputFolder: string): string[] {
  const meshes = meshesIn(input, new Set(), realPathOf(outputFolder)).sort();
  return meshes.length > 0 ? meshes : [input];
}

/** It follows links, but enters no folder twice, and not the one that is `skipped`. */
function meshesIn(folder: string, entered: Set<string>, skipped: string): string[] {
  try {
    entered.add(realPathOf(folder));
    // Links come last, so that a file that can be reached both ways has its own path.
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries
      .sort((a, b) => +a.isSymbolicLink() - +b.isSymbolicLink())
      .flatMap((entry) => {
        const path = join(folder, entry.name);
        if (entry.name.startsWith('.')) return [];
        if (!entry.isDirectory() && !(entry.isSymbolicLink() && isFolder(path))) {
          return meshFormatOf(entry) || /\.zip$/i.test(entry.name) ? [path] : [];
        }
        const real = realPathOf(path);
        return real === skipped || entered.has(real) ? [] : meshesIn(path, entered, skipped);
      });
  } catch {
    return [folder];
  }
}

const isFolder = (path: string) => existsSync(path) && statSync(path).isDirectory();
const realPathOf = (path: string) => (existsSync(path) ? realpathSync(path) : resolve(path));

/**
 * Leaves out what an earlier run of this batch wrote among its inputs: a file that we made, and that has the name of
 * another input's output. Any other file stays an input, and so is never replaced.
 */
export async function withoutOutputs(inputs: string[], folder: string, extension: string): Promise<string[]> {
  const target = realPathOf(folder);
  const ours = new Set<string>();
  for (const input of inputs) {
    const mayBeOutput = input.endsWith(extension) && realPathOf(dirname(input)) === target && existsSync(input);
    if (mayBeOutput && (await isOurs(input))) ours.add(input);
  }
  const named = new Set(outputStems(inputs.filter((input) => !ours.has(input))).map((stem) => stem + extension));
  return inputs.filter((input) => !(ours.has(input) && named.has(basename(input))));
}

/** Our meshes and zips name us in their first or last bytes. Of HDF5 and the other formats, we write only voxels. */
async function isOurs(path: string): Promise<boolean> {
  const file = await open(path).catch(() => undefined);
  if (!file) return false;
  try {
    const { size } = await file.stat();
    const textAt = async (at: number) => (await file.read(Buffer.alloc(MARK_BYTES), 0, MARK_BYTES, at)).buffer;
    const ends = [await textAt(0), await textAt(Math.max(0, size - MARK_BYTES))];
    return (
      ends.some((bytes) => bytes.includes('voxel-view')) ||
      (formatOf(ends[0]) !== undefined && !(await holdsMesh(path)))
    );
  } catch {
    return false;
  } finally {
    await file.close();
  }
}

/**
 * A name without an extension for each input, no two alike. It is the input's own where no other input has that. Else
 * it takes in what sets the inputs apart: `chair_model` and `table_model` for their folders, `cup_obj` and `cup_stl`.
 */
export function outputStems(inputs: string[]): string[] {
  const paths = inputs.map(pathParts);
  const stems = paths.map((parts) => parts[parts.length - 1].replace(EXTENSION, ''));
  const groups = groupAlike(stems);
  const taken = new Set(groups.filter((group) => group.length === 1).map(([i]) => folded(stems[i])));
  for (const group of groups.filter(({ length }) => length > 1)) {
    const longer = tellApart(group.map((i) => paths[i]));
    for (const [k, i] of group.entries()) {
      stems[i] = longer[k];
      for (let copy = 2; taken.has(folded(stems[i])); copy++) stems[i] = `${longer[k]}_${copy}`;
      taken.add(folded(stems[i]));
    }
  }
  return stems;
}

/** The folders and the name of a path or a URL. None holds a slash, so no output can leave its folder. */
function pathParts(input: string): string[] {
  try {
    const { host, pathname } = nodeHost.locate(input);
    const parts = `${host}${pathname}`.replace(/\/+$/, '').split('/');
    return parts.map((part) => unescapeName(part).replaceAll('/', '_').replaceAll(sep, '_'));
  } catch {
    // Reading it will fail, and tell why.
    return [baseName(input)];
  }
}

/** The places of the names, with those of names that are alike together. */
function groupAlike(names: string[]): number[][] {
  const groups = new Map<string, number[]>();
  for (const [i, name] of names.entries()) {
    const group = groups.get(folded(name));
    if (group) group.push(i);
    else groups.set(folded(name), [i]);
  }
  return [...groups.values()];
}

/** Joins each path from the first folder in which the paths differ, and keeps the extensions where that is not enough. */
function tellApart(paths: string[][]): string[] {
  let shared = 0;
  while (paths.every((parts) => shared < parts.length - 1 && parts[shared] === paths[0][shared])) shared++;
  const nameOf = (parts: string[], ending: (extension: string) => string) =>
    [...parts.slice(shared, -1), parts[parts.length - 1].replace(EXTENSION, ending)].join('_');
  const stems = paths.map((parts) => nameOf(parts, () => ''));
  for (const group of groupAlike(stems).filter(({ length }) => length > 1)) {
    for (const i of group) stems[i] = nameOf(paths[i], (extension) => extension.replaceAll('.', '_'));
  }
  return stems;
}
