// Which of the files that came with a model are its own. A photo that lay beside it must not end up on a web server.
import { gunzipSync } from 'fflate';
import { baseName, type Model } from './model.js';

const stemOf = ({ name }: File) =>
  baseName(name)
    .toLowerCase()
    .replace(/\.[^.]*(\.gz)?$/, '');

/** A file is searched in pieces of this many bytes, since a large one is too long for a string. */
const PIECE = 1 << 24;
/** Pieces overlap by more than any name is long. */
const OVERLAP = 1024;

/** Those of `candidates` whose name stands in `file`, as it is or as in a URL. */
async function namedIn(file: File, candidates: File[]): Promise<File[]> {
  if (candidates.length === 0) return [];
  const stored = new Uint8Array(await file.arrayBuffer());
  const bytes = /\.gz$/i.test(file.name) ? gunzipSync(stored) : stored;
  const found = new Set<File>();
  for (let from = 0; from < bytes.length; from += PIECE) {
    const text = new TextDecoder().decode(bytes.subarray(from, from + PIECE + OVERLAP)).toLowerCase();
    for (const candidate of candidates) {
      const name = baseName(candidate.name);
      // In an encoding other than UTF-8, only the end of a name in other letters can be read.
      const unreadable = name.replace(/^.*[^ -~]/, '\uFFFD');
      if ([name, encodeURI(name), unreadable].some((form) => text.includes(form.toLowerCase()))) found.add(candidate);
    }
  }
  return [...found];
}

/** The model's main files, those that they or their materials name, and data that is named as its header is. */
export async function ownFiles({ sources }: Model): Promise<File[]> {
  const own = new Set<File>();
  for (const [main, ...companions] of sources.filter((source) => Array.isArray(source))) {
    const alike = companions.filter(
      (file) => /\.(mtl|img|z?raw)(\.gz)?$/i.test(file.name) && stemOf(file) === stemOf(main),
    );
    const named = [...alike, ...(await namedIn(main, companions))];
    const materials = named.filter(({ name }) => /\.mtl$/i.test(name));
    const textures = await Promise.all(materials.map((file) => namedIn(file, companions)));
    for (const file of [main, ...named, ...textures.flat()]) own.add(file);
  }
  return [...own];
}
