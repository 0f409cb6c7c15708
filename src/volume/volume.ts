import { quote, VoxelError } from '../error.js';
import { checkAxes, checkBytes, MAX_RESULT_BYTES } from '../limits.js';
import type { Up, Vec3, Warning } from '../types.js';
import { countBits, hasBitsAbove, setVoxels, wordCount, wordIndex } from './bits.js';
import { findColor, type VoxelColors } from './colors.js';

export interface VolumeStats {
  engine: 'gpu' | 'cpu';
  /** The WebGL2 renderer, on the GPU engine. */
  renderer?: string;
  /** The fill rule that was taken, where one was needed. */
  fill?: string;
  triangles: number;
  /** From the checked mesh to the finished voxels. */
  milliseconds: number;
}

export interface VolumeFields {
  dims: Readonly<Vec3>;
  data: Uint32Array;
  origin?: Readonly<Vec3>;
  voxelSize?: Readonly<Vec3>;
  up?: Up;
  unit?: string;
  colors?: VoxelColors;
  warnings?: Warning[];
  stats?: VolumeStats;
}

/** Counts that the makers of `data` knew already. */
const knownCounts = new WeakMap<VolumeFields, number>();

/** A volume from our own code, whose bits need neither checking nor counting: both would read all of `data`. */
export function countedVolume(fields: VolumeFields, count: number): Volume {
  const own = { ...fields };
  knownCounts.set(own, count);
  return new Volume(own);
}

/** A grid of voxels, one bit each, in the axes and units of its mesh. */
export class Volume {
  /** Voxels on x, y and z. */
  readonly dims: Vec3;
  /** The grid's lowest corner, in mesh units. */
  readonly origin: Vec3;
  /** A voxel's edges, in mesh units. */
  readonly voxelSize: Vec3;
  /** Which axis is up. */
  readonly up: Up;
  /** The unit of length, where the mesh's format names one. */
  readonly unit?: string;
  /** Packed bits of shape (ceil(nz / 128), ny, nx, 4). */
  readonly data: Uint32Array;
  /** How many voxels are set. */
  readonly count: number;
  /** The colours of the outer voxels, if `color` was asked for and the mesh had any. */
  readonly colors?: VoxelColors;
  /** What may be wrong with the result, each with what to try. */
  readonly warnings: Warning[];
  /** How the volume was made. A volume from a file has none. */
  readonly stats?: VolumeStats;

  /** Wraps packed bits, without copying them. It also takes a volume's structured clone. */
  constructor(fields: VolumeFields) {
    const { dims, data, origin = [0, 0, 0], voxelSize = [1, 1, 1], up = 'y', colors } = { ...fields };
    this.dims = checkTriple('dims', dims, 'whole numbers from 1', (n) => Number.isInteger(n) && n >= 1);
    checkAxes(`dims ${quote(dims)}`, this.dims, 'use a smaller grid');
    this.origin = checkTriple('origin', origin, 'finite numbers', Number.isFinite);
    this.voxelSize = checkTriple('voxelSize', voxelSize, 'numbers above 0', (n) => Number.isFinite(n) && n > 0);
    if (up !== 'y' && up !== 'z') throw new VoxelError('bad-option', `up must be y or z, not ${quote(up)}`);
    const words = wordCount(this.dims);
    if (!(data instanceof Uint32Array) || data.length !== words) {
      throw new VoxelError('bad-option', `data must be a Uint32Array of ${words} words for dims ${quote(dims)}`);
    }
    const known = knownCounts.get(fields);
    if (known === undefined && hasBitsAbove(this.dims, data)) {
      throw new VoxelError('bad-option', `data has bits set at z ≥ ${dims[2]}, above the grid; clear them`);
    }
    if (colors && (!colors.index || colors.index.length !== colors.rgb?.length)) {
      throw new VoxelError('bad-option', 'colors must have an index and an rgb array of one length');
    }
    this.up = up;
    this.unit = fields.unit;
    this.data = data;
    this.count = known ?? countBits(data);
    this.colors = colors;
    this.warnings = fields.warnings ?? [];
    this.stats = fields.stats;
  }

  /** Whether a voxel is set; false outside the grid. */
  get(x: number, y: number, z: number): boolean {
    const [nx, ny, nz] = this.dims;
    if (!(x >= 0 && y >= 0 && z >= 0 && x < nx && y < ny && z < nz)) return false;
    return ((this.data[wordIndex(nx, ny, x | 0, y | 0, z)] >>> (z & 31)) & 1) === 1;
  }

  /** A voxel's colour as 0xRRGGBB, if it has one. */
  getColor(x: number, y: number, z: number): number | undefined {
    if (!this.colors || !this.get(x, y, z)) return undefined;
    return findColor(this.colors, (x | 0) + this.dims[0] * ((y | 0) + this.dims[1] * (z | 0)));
  }

  /** A voxel's centre, in mesh units. */
  toWorld(x: number, y: number, z: number): Vec3 {
    const { origin, voxelSize } = this;
    return [
      origin[0] + (x + 0.5) * voxelSize[0],
      origin[1] + (y + 0.5) * voxelSize[1],
      origin[2] + (z + 0.5) * voxelSize[2],
    ];
  }

  /** One byte a voxel, 0 or 1: x fastest, then y, then z. */
  toDense(): Uint8Array {
    const [nx, ny, nz] = this.dims;
    checkBytes('the result of toDense', nx * ny * nz, MAX_RESULT_BYTES, 'use get, or the command line');
    const { data } = this;
    const dense = new Uint8Array(nx * ny * nz);
    for (let y = 0; y < ny; y++) {
      for (let z = 0; z < nz; z++) {
        const word = wordIndex(nx, ny, 0, y, z);
        const row = (z * ny + y) * nx;
        for (let x = 0; x < nx; x++) dense[row + x] = (data[word + x * 4] >>> (z & 31)) & 1;
      }
    }
    return dense;
  }

  /** The centres of the voxels set, x y z each, as for an InstancedMesh. */
  toPoints(): Float32Array {
    checkBytes('the result of toPoints', this.count * 12, MAX_RESULT_BYTES, 'use a surface or a smaller size');
    const points = new Float32Array(this.count * 3);
    let at = 0;
    for (const voxel of this) {
      for (let a = 0; a < 3; a++) points[at++] = this.origin[a] + (voxel[a] + 0.5) * this.voxelSize[a];
    }
    return points;
  }

  /** The indices of the voxels set, in the order of `toPoints` and `toDense`. */
  [Symbol.iterator](): IterableIterator<Vec3> {
    return setVoxels(this.dims, this.data);
  }
}

function checkTriple(name: string, value: Readonly<Vec3>, expected: string, test: (n: number) => boolean): Vec3 {
  if (value?.length !== 3 || !Array.from(value).every(test)) {
    throw new VoxelError('bad-option', `${name} must be three ${expected}, not ${quote(value)}`);
  }
  return [value[0], value[1], value[2]];
}
