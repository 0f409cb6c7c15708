// An OpenVDB file of version 224 with one grid of floats: a level set for a distance, and a fog volume for all else.
// Index (i, j, k) is voxel (i, j, k), and the transform takes it to that voxel's centre.
import type { Task } from '../../core/task.js';
import type { Sink } from '../../io/sink.js';
import { isTurned } from '../../volume/placement.js';
import { labelsNote } from '../volume/notes.js';
import { bytesOf, joinBytes, utf8, type VoxelHeader, type VoxelStream, type Writer } from '../volume/writer.js';
import { LEAF_MASK_BYTES, ONLY_BACKGROUND, SIGNED_BACKGROUND, Tree } from './tree.js';
import type { InnerNode, LowerNode, UpperNode } from './tree.js';

const MAGIC = 0x56444220;
const FILE_VERSION = 224;
/** The version of the library whose files these are like. */
const LIBRARY_VERSION = [8, 1];
/** The flag that says that a node stores only its active values. */
const ACTIVE_VALUES_ONLY = 2;
/** The half width of a level set, in voxels, that OpenVDB's tools expect at least. */
const USUAL_BAND = 3;

const int32 = (...values: number[]) => bytesOf(Int32Array.from(values));
const int64 = (...values: number[]) => bytesOf(BigInt64Array.from(values, BigInt));
const float32 = (values: number[]) => bytesOf(Float32Array.from(values));
const float64 = (values: number[]) => bytesOf(Float64Array.from(values));
const counted = (bytes: Uint8Array) => joinBytes([int32(bytes.length), bytes]);
const string = (text: string) => counted(utf8(text));

export const writeVdb: Writer<VoxelStream> = async (stream, sink, task) => {
  const header: VoxelHeader = stream.header;
  const tree = await Tree.of(stream, task);
  // Blender and Houdini show a fog volume of this name with no further set-up.
  const name = tree.isLevelSet ? 'distance' : 'density';
  const background = tree.isLevelSet
    ? (header.band ?? Math.max(tree.largest, USUAL_BAND * Math.max(...header.voxelSize)))
    : 0;
  const write = (...parts: Uint8Array[]) => sink.write(joinBytes(parts));

  const hasOffsets = Uint8Array.of(1);
  write(int64(MAGIC), int32(FILE_VERSION, ...LIBRARY_VERSION), hasOffsets, utf8(randomUuid()), metadata([]));
  const [gridCount, sharesTreeWith] = [int32(1), string('')];
  write(gridCount, string(name), string('Tree_float_5_4_3'), sharesTreeWith);
  const offsetsAt = sink.size;
  write(int64(0, 0, 0));

  const gridStart = sink.size;
  write(int32(ACTIVE_VALUES_ONLY), gridMetadata(name, header, tree), ...transformOf(header));
  const [bufferCount, rootTileCount] = [int32(1), int32(0)];
  write(bufferCount, float32([background]), rootTileCount, int32(tree.uppers.length));
  const lowers = await writeNodes(tree, sink, task);
  const leavesStart = sink.size;
  for (const lower of lowers) {
    write(...childrenOf(lower));
    await task.pause();
  }
  sink.write(int64(gridStart, leavesStart, sink.size), offsetsAt);
};

/** Programs tell by it that a file has changed. `crypto.randomUUID` is missing on pages without HTTPS. */
function randomUuid(): string {
  const digit = () => Math.floor(Math.random() * 16).toString(16);
  return 'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replaceAll('x', digit);
}

type Entry = [name: string, type: string, value: Uint8Array];

const metadata = (entries: Entry[]) =>
  joinBytes([
    int32(entries.length),
    ...entries.flatMap(([name, type, value]) => [string(name), string(type), counted(value)]),
  ]);

function gridMetadata(name: string, header: VoxelHeader, tree: Tree): Uint8Array {
  const { kind, names, unit, up, space } = header;
  const texts = {
    class: header.kind === 'unsigned' ? 'unknown' : tree.isLevelSet ? 'level set' : 'fog volume',
    name,
    kind,
    unit,
    up,
    space,
    names: JSON.stringify(names),
    labels: labelsNote(header),
  };
  const entries = Object.entries(texts).flatMap(([key, text]): Entry[] => (text ? [[key, 'string', utf8(text)]] : []));
  entries.push(['file_voxel_count', 'int64', int64(tree.activeVoxels)]);
  if (tree.activeVoxels > 0) {
    entries.push(
      ['file_bbox_min', 'vec3i', int32(...tree.box.min)],
      ['file_bbox_max', 'vec3i', int32(...tree.box.max)],
    );
  }
  return metadata(entries);
}

function transformOf(header: VoxelHeader): Uint8Array[] {
  const { affine, voxelSize } = header;
  if (isTurned(header)) return [string('AffineMap'), float64(affine)];
  const isUniform = voxelSize.every((edge) => edge === voxelSize[0]);
  // The translation and the scale come first. The rest follows from the scale, and is stored all the same.
  const derived = [(s: number) => s, (s: number) => 1 / s, (s: number) => 1 / (s * s), (s: number) => 1 / (2 * s)];
  const numbers = [...affine.slice(12, 15), ...voxelSize, ...derived.flatMap((derive) => voxelSize.map(derive))];
  return [string(isUniform ? 'UniformScaleTranslateMap' : 'ScaleTranslateMap'), float64(numbers)];
}

/** Writes the shape of the tree, depth first, and returns its lower nodes in that order. */
async function writeNodes(tree: Tree, sink: Sink, task: Task): Promise<LowerNode[]> {
  const byOrigin = ({ origin: a }: UpperNode, { origin: b }: UpperNode) => a[0] - b[0] || a[1] - b[1] || a[2] - b[2];
  const lowers: LowerNode[] = [];
  for (const upper of [...tree.uppers].sort(byOrigin)) {
    sink.write(joinBytes([int32(...upper.origin), ...nodeBytes(upper, tree)]));
    for (const lower of childrenOf(upper)) {
      const leafMasks = childrenOf(lower).map((leaf) => leaf.subarray(0, LEAF_MASK_BYTES));
      sink.write(joinBytes([...nodeBytes(lower, tree), ...leafMasks]));
      lowers.push(lower);
      await task.pause();
    }
  }
  return lowers;
}

const childrenOf = <Child>({ children }: InnerNode<Child>) =>
  [...children].sort(([a], [b]) => a - b).map(([, child]) => child);

/** The masks of a node's children and of its active tiles, and then the values of its tiles. */
function nodeBytes({ children, tiles }: InnerNode<unknown>, tree: Tree): Uint8Array[] {
  const maskOf = (test: (value: number, slot: number) => boolean) => {
    const mask = new Uint8Array(tiles.length / 8);
    for (let slot = 0; slot < tiles.length; slot++) if (test(tiles[slot], slot)) mask[slot >> 3] |= 1 << (slot & 7);
    return mask;
  };
  const isActive = (value: number) => tree.isActive(value);
  const inactive = tree.isLevelSet
    ? [Uint8Array.of(SIGNED_BACKGROUND), maskOf((value) => !(value < 0))]
    : [Uint8Array.of(ONLY_BACKGROUND)];
  return [maskOf((_, slot) => children.has(slot)), maskOf(isActive), ...inactive, bytesOf(tiles.filter(isActive))];
}
