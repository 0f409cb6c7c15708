// Every file format, with what tells it apart and the code that reads and writes it. The page needs only the names, so
// its build leaves out all that this file imports from the formats' own folders.
import { checkValue, oneOf } from '../core/checks.js';
import type { FieldStream } from '../volume/field-stream.js';
import type { FieldKind } from '../volume/field.js';
import { isHdf5 } from './hdf5/signature.js';
import type { Reader } from './mesh/reader.js';
import type { MeshWriter } from './mesh/writer.js';
import { isNifti } from './nifti/signature.js';
import { readStl } from './stl/read.js';
import type { VolumeReader } from './volume/reader.js';
import type { Writer } from './volume/writer.js';

/** Code that loads on first use. */
type Lazy<T> = () => Promise<T>;

/** What a file can keep beside its bits or triangles. `numbers` are fields of every kind, `turn` is a grid's `affine`, `ras` is a mesh's `space`, and `blocks` are Minecraft's. */
export type Trait = 'colors' | 'unequal-sides' | 'turn' | 'numbers' | 'fractions' | 'ras' | 'blocks';

export interface Format {
  /** Its name for people. */
  label: string;
  /** The usual one first. */
  extensions: readonly string[];
  /** Of a header whose values lie in a file beside it. It is read, and never written. */
  headerExtension?: string;
  /** Tells a file by its bytes, or by its start as text, where a lone byte above 127 reads as U+FFFD. */
  signature?: RegExp | ((bytes: Uint8Array) => boolean);
  holds?: readonly Trait[];
  /** Whether a written file is compressed: with the option `compress`, or always. Absent: that option is refused. */
  packed?: 'asked' | 'always';
  readMesh?: Lazy<Reader>;
  writeMesh?: Lazy<MeshWriter>;
  readVolume?: Lazy<VolumeReader>;
  writeVolume?: Lazy<Writer>;
  /** For a format with named arrays, of which its reader can pick one. */
  writeFields?: Lazy<Writer<FieldStream[]>>;
}

const GRID_AND_NUMBERS = ['unequal-sides', 'turn', 'numbers'] as const;

const REGISTRY = {
  hdf5: {
    label: 'HDF5',
    extensions: ['.h5', '.hdf5'],
    signature: isHdf5,
    holds: ['colors', ...GRID_AND_NUMBERS],
    packed: 'always',
    readMesh: async () => (await import('./hdf5/read-mesh.js')).readHdf5Mesh,
    readVolume: async () => (await import('./hdf5/read-volume.js')).readHdf5Volume,
    writeVolume: async () => (await import('./hdf5/write.js')).writeHdf5,
    writeFields: async () => (await import('./hdf5/write.js')).writeHdf5Fields,
  },
  // The reader of the commonest is always at hand.
  stl: {
    label: 'STL',
    extensions: ['.stl'],
    holds: ['ras'],
    readMesh: async () => readStl,
    writeMesh: async () => (await import('./stl/write.js')).writeStl,
  },
  obj: {
    label: 'OBJ',
    extensions: ['.obj'],
    holds: ['colors', 'ras'],
    readMesh: async () => (await import('./obj/read.js')).readObj,
    writeMesh: async () => (await import('./obj/write.js')).writeObj,
  },
  ply: {
    label: 'PLY',
    extensions: ['.ply'],
    signature: /^\s*ply\s+(format|comment|obj_info)\s/i,
    holds: ['colors', 'ras'],
    readMesh: async () => (await import('./ply/read.js')).readPly,
    writeMesh: async () => (await import('./ply/write.js')).writePly,
  },
  off: { label: 'OFF', extensions: ['.off'], readMesh: async () => (await import('./off/read.js')).readOff },
  gltf: {
    label: 'glTF',
    extensions: ['.gltf', '.glb'],
    signature: /^glTF/,
    readMesh: async () => (await import('./gltf/read.js')).readGltf,
  },
  // It is read as glTF.
  glb: {
    label: 'GLB',
    extensions: ['.glb'],
    holds: ['colors'],
    writeMesh: async () => (await import('./gltf/write.js')).writeGlb,
  },
  '3mf': {
    label: '3MF',
    extensions: ['.3mf'],
    // eslint-disable-next-line no-control-regex
    signature: /^PK\x03\x04/,
    holds: ['colors'],
    packed: 'always',
    readMesh: async () => (await import('./3mf/read.js')).read3mf,
    writeMesh: async () => (await import('./3mf/write.js')).write3mf,
  },
  step: {
    label: 'STEP',
    extensions: ['.step', '.stp'],
    signature: /^\s*ISO-10303-21\s*;/,
    readMesh: async () => (await import('./step/read.js')).readStep,
  },
  binvox: {
    label: 'binvox',
    extensions: ['.binvox'],
    signature: /^#binvox/,
    readVolume: async () => (await import('./binvox/read.js')).readBinvox,
    writeVolume: async () => (await import('./binvox/write.js')).writeBinvox,
  },
  vox: {
    label: 'MagicaVoxel',
    extensions: ['.vox'],
    signature: /^VOX /,
    holds: ['colors'],
    readVolume: async () => (await import('./vox/read.js')).readVox,
    writeVolume: async () => (await import('./vox/write.js')).writeVox,
  },
  schem: {
    label: 'WorldEdit schematic',
    extensions: ['.schem'],
    holds: ['colors', 'blocks'],
    packed: 'always',
    writeVolume: async () => (await import('./minecraft/schem.js')).writeSchem,
  },
  litematic: {
    label: 'Litematica schematic',
    extensions: ['.litematic'],
    holds: ['colors', 'blocks'],
    packed: 'always',
    writeVolume: async () => (await import('./minecraft/litematic.js')).writeLitematic,
  },
  nrrd: {
    label: 'NRRD',
    extensions: ['.nrrd'],
    headerExtension: '.nhdr',
    signature: /^NRRD0/,
    holds: GRID_AND_NUMBERS,
    packed: 'asked',
    readVolume: async () => (await import('./nrrd/read.js')).readNrrd,
    writeVolume: async () => (await import('./nrrd/write.js')).writeNrrd,
  },
  npy: {
    label: 'NumPy',
    extensions: ['.npy'],
    signature: /^\uFFFDNUMPY/,
    // It makes no claim about a voxel's shape.
    holds: ['unequal-sides', 'numbers'],
    readVolume: async () => (await import('./npy/read.js')).readNpy,
    writeVolume: async () => (await import('./npy/write.js')).writeNpy,
  },
  vti: {
    label: 'VTK image',
    extensions: ['.vti'],
    signature: /^\s*(?:<[?!][^>]*>\s*)*<VTKFile\s[^>]*\btype\s*=\s*["']ImageData/,
    holds: GRID_AND_NUMBERS,
    packed: 'asked',
    readVolume: async () => (await import('./vti/read.js')).readVti,
    writeVolume: async () => (await import('./vti/write.js')).writeVti,
    writeFields: async () => (await import('./vti/write.js')).writeVtiFields,
  },
  nifti: {
    label: 'NIfTI',
    extensions: ['.nii', '.nii.gz'],
    headerExtension: '.hdr',
    signature: isNifti,
    holds: GRID_AND_NUMBERS,
    packed: 'asked',
    readVolume: async () => (await import('./nifti/read.js')).readNifti,
    writeVolume: async () => (await import('./nifti/write.js')).writeNifti,
  },
  mha: {
    label: 'MetaImage',
    // A .mhd is written with its values in it, which ITK and VTK read as well.
    extensions: ['.mha', '.mhd'],
    signature: /^\s*(?:\w+ *=.*\r?\n){0,40}(?:NDims|ObjectType) *=/i,
    holds: GRID_AND_NUMBERS,
    packed: 'asked',
    readVolume: async () => (await import('./mha/read.js')).readMha,
    writeVolume: async () => (await import('./mha/write.js')).writeMha,
  },
  npz: {
    label: 'NumPy archive',
    extensions: ['.npz'],
    // A zip whose first entry is an array.
    signature: /^PK[^]{1,300}?\.npy/,
    holds: GRID_AND_NUMBERS,
    packed: 'asked',
    readVolume: async () => (await import('./npz/read.js')).readNpz,
    writeVolume: async () => (await import('./npz/write.js')).writeNpz,
    writeFields: async () => (await import('./npz/write.js')).writeNpzFields,
  },
  vdb: {
    label: 'OpenVDB',
    extensions: ['.vdb'],
    holds: GRID_AND_NUMBERS,
    writeVolume: async () => (await import('./vdb/write.js')).writeVdb,
  },
  png: {
    label: 'PNG slices',
    extensions: ['.zip'],
    holds: ['unequal-sides', 'fractions'],
    packed: 'always',
    writeVolume: async () => (await import('./png/write.js')).writePngSlices,
  },
} satisfies Record<string, Format>;

export type FormatName = keyof typeof REGISTRY;

type Ability = Extract<keyof Format, `read${string}` | `write${string}`>;

/** The names of the formats that have an ability. */
export type FormatWith<A extends Ability> = {
  [Name in FormatName]: (typeof REGISTRY)[Name] extends Record<A, unknown> ? Name : never;
}[FormatName];

/** The formats that meshes are read from. */
export type MeshFormat = FormatWith<'readMesh'>;

/** The formats that meshes are written in. */
export type MeshOutputFormat = FormatWith<'writeMesh'>;

/** The formats that volumes are written in. */
export type VolumeFormat = FormatWith<'writeVolume'>;

export const FORMATS: {
  [Name in FormatName]: Format & Required<Pick<Format, keyof (typeof REGISTRY)[Name] & Ability>>;
} = REGISTRY;

export function formatsWith<A extends Ability>(ability: A): FormatWith<A>[] {
  return (Object.keys(FORMATS) as FormatWith<A>[]).filter((name) => ability in FORMATS[name]);
}

/** The formats that can be written with a kind of field, or without one, with bits. */
export function formatsFor(kind?: FieldKind): VolumeFormat[] {
  const fits = (trait: Trait) => trait === 'numbers' || (trait === 'fractions' && kind === 'fraction');
  return formatsWith('writeVolume').filter((name) => !kind || FORMATS[name].holds?.some(fits));
}

/** Refuses the name of a format that lacks an ability. */
export function checkFormat<A extends Ability>(ability: A, name: unknown): FormatWith<A> {
  return checkValue('format', oneOf(formatsWith(ability)), name);
}

/** The format with an ability that a file's name ends like. */
export function formatByName<A extends Ability>(ability: A, fileName: string): FormatWith<A> | undefined {
  const lower = fileName.toLowerCase();
  return formatsWith(ability).find((name) => {
    const { extensions, headerExtension }: Format = FORMATS[name];
    const known = ability === 'readVolume' && headerExtension ? [...extensions, headerExtension] : extensions;
    return known.some((extension) => lower.endsWith(extension));
  });
}

/** The format with an ability whose signature a file has. `head` is the file's start, as text. */
export function formatBySignature<A extends Ability>(
  ability: A,
  bytes: Uint8Array,
  head: string,
): FormatWith<A> | undefined {
  return formatsWith(ability).find((name) => {
    const { signature }: Format = FORMATS[name];
    return signature instanceof RegExp ? signature.test(head) : signature?.(bytes);
  });
}
