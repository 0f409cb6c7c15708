// Damage of the kinds that disks, editors and faulty writers do. `random` gives numbers in [0, 1).

const WORDS = [
  '0',
  '-1',
  '1',
  '2',
  '255',
  '256',
  '8192',
  '65536',
  '2147483647',
  '4294967296',
  '1e308',
  '1e999',
  '-0.5',
  'nan',
  '',
];
const INTEGERS = [0, 1, 255, 256, 0xffff, 0x10000, 0x7fffffff, 0x80000000, 0xffffffff, 0x7fc00000];
const VALUES = [null, true, -1, 0, 1, 2, 3, 0.5, 5121, 1e7, 2 ** 31, 1e300, '', 'VEC4', 'length', [], [0], [0, 0], {}];

const below = (random, limit) => Math.floor(random() * limit);
export const pick = (random, list) => list[below(random, list.length)];

/** Replaces one match of `pattern` with what `change` makes of it and of all the matches. */
function rewrite(bytes, random, pattern, change) {
  const text = bytes.toString('latin1');
  const matches = [...text.matchAll(pattern)];
  if (matches.length === 0) return bytes;
  // Squared, to favour the header.
  const { 0: found, index } = matches[Math.floor(random() ** 2 * matches.length)];
  return Buffer.from(text.slice(0, index) + change(found, matches) + text.slice(index + found.length), 'latin1');
}

const MUTATIONS = [
  (bytes, at) => bytes.subarray(0, at),
  (bytes, at, random) => bytes.fill(below(random, 256), at, at + 1),
  (bytes, at, random) => bytes.fill(bytes[at] ^ (1 << below(random, 8)), at, at + 1),
  (bytes, at, random) => Buffer.concat([bytes.subarray(0, at), bytes.subarray(at + 1 + below(random, 16))]),
  (bytes, at, random) => Buffer.concat([bytes.subarray(0, at + below(random, 64)), bytes.subarray(at)]),
  (bytes, at, random) => (Buffer.from(Uint32Array.of(pick(random, INTEGERS)).buffer).copy(bytes, at & ~3), bytes),
  (bytes, _, random) => rewrite(bytes, random, /-?[\d.]+/g, () => pick(random, WORDS)),
  (bytes, _, random) => rewrite(bytes, random, /\d+/g, () => below(random, 12)),
  (bytes, _, random) => rewrite(bytes, random, /\w+/g, (_, words) => pick(random, words)[0]),
  (bytes, _, random) =>
    rewrite(bytes, random, /.*\n/g, (line, lines) => pick(random, ['', line + line, pick(random, lines)[0]])),
];

/** A copy of text or bytes with one to four faults. */
export function mutateBytes(content, random) {
  let bytes = Buffer.from(content);
  for (let n = 1 + below(random, 4); n > 0 && bytes.length > 0; n--) {
    bytes = pick(random, MUTATIONS)(bytes, Math.floor(random() ** 2 * bytes.length), random);
  }
  return bytes;
}

/** A copy of some JSON with one to three values replaced or left out. */
export function mutateJson(json, random) {
  const copy = structuredClone(json);
  const placesIn = (value) =>
    value && typeof value === 'object'
      ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])])
      : [];
  for (let n = 1 + below(random, 3); n > 0; n--) {
    const [owner, key] = pick(random, placesIn(copy));
    owner[key] = random() < 0.2 ? undefined : structuredClone(pick(random, VALUES));
  }
  return copy;
}
