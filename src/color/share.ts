// A voxel's share of the surface is the patch around its closest point, or what covers that, which is one voxel wide, as seen along the axis
// that the surface faces most. Points are spread over that patch, and vote.
import { hash3 } from '../core/hash.js';
import type { Vec3 } from '../core/types.js';
import { ClosestPoint } from '../geometry/closest-point.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { Cover } from './cover.js';
import type { PaintInput } from './paint-kernel.js';
import { BARELY_SEEN, pointOf, squaredDistance } from './perceptual.js';
import { hasCutOuts, surfaceColor, surfaceOpacity, type SurfaceColor } from './surface.js';

const MOST_VOTES = 256;
/** Votes are taken this many at a time, until the square of the winner's lead is this many times their number. */
const ROUND = 8;
/** A lead of up to this share of the votes is a tie, which the lower class wins. Even stripes would else be speckled. */
const TIE = 1 / 16;

/** Two numbers from −½ to ½ for each vote. */
const OFFSETS = Float64Array.from({ length: 2 * MOST_VOTES }, (_, i) => scrambledSobol(i >> 1, i & 1) - 0.5);

/** Any first few of these points are spread evenly. Owen's scrambling keeps them from falling in step with stripes. */
function scrambledSobol(index: number, dimension: number): number {
  const BITS = 16;
  let plain = 0;
  for (let rest = index, column = 1 << (BITS - 1); rest; rest >>= 1, column = (column >> 1) ^ (dimension * column)) {
    if (rest & 1) plain ^= column;
  }
  let scrambled = plain;
  for (let bit = 0; bit < BITS; bit++) scrambled ^= (hash3(plain >> (bit + 1), bit, dimension) & 1) << bit;
  return (scrambled + 0.5) / (1 << BITS);
}

/** Finds the colour that covers most of a voxel's share. */
export class ShareVote {
  /** Votes and nodes visited, for the caller to pause by. */
  work = 0;

  readonly #input: PaintInput;
  readonly #classOf: (rgb: number) => number;
  readonly #mostVotes: number;
  readonly #search: ClosestPoint;
  readonly #cover: Cover;
  readonly #blendedAt: SurfaceColor;
  readonly #crispAt: SurfaceColor;
  readonly #isOpaque?: ReturnType<typeof surfaceOpacity>;

  /** The patch: its middle, and its two sides. Each is x y z, and then the triangle's weights u and v. */
  readonly #patch = new Float64Array(15);
  readonly #edges = new Float64Array(6);
  /** The classes that have votes, and for each its votes and their sums of red, green and blue. */
  readonly #classes: number[] = [];
  readonly #sums = new Int32Array(4 * MOST_VOTES);

  /** Colours of one class vote together. */
  constructor(input: PaintInput, tie: number, classOf: (rgb: number) => number, mostVotes: number) {
    const { mesh, tree } = input;
    this.#input = input;
    this.#classOf = classOf;
    this.#mostVotes = Math.min(mostVotes, MOST_VOTES);
    this.#search = new ClosestPoint(mesh, tree, tie);
    this.#blendedAt = surfaceColor(mesh);
    this.#crispAt = surfaceColor(withNearestTexels(mesh));
    this.#isOpaque = hasCutOuts(mesh) ? surfaceOpacity(mesh) : undefined;
    this.#cover = new Cover(input, this.#isOpaque);
  }

  /** The mean colour of the winning class, for the voxel at `centre` that is closest to a point of a triangle. */
  colorAround(triangle: number, u: number, v: number, centre: Vec3): number {
    this.work += this.#cover.find(triangle, u, v, centre);
    ({ triangle, u, v } = this.#cover);
    const classes = this.#classes;
    const sums = this.#sums;
    // A blend of texels that are finer than the voxels would be a colour that the artist never used.
    const colorAt = this.#layPatch(triangle, u, v) > 1 ? this.#crispAt : this.#blendedAt;
    this.#search.triangle = triangle;
    classes.length = 0;
    for (let votes = ROUND; ; votes += ROUND) {
      for (let vote = votes - ROUND; vote < votes; vote++) this.#cast(triangle, vote, colorAt);
      let [first, second] = [0, -1];
      for (let i = 1; i < classes.length; i++) {
        if (sums[4 * i] > sums[4 * first]) [first, second] = [i, first];
        else if (second < 0 || sums[4 * i] > sums[4 * second]) second = i;
      }
      if (classes.length === 0) return colorAt(triangle, u, v);
      if (second < 0) return this.#meanOf(first);
      const lead = sums[4 * first] - sums[4 * second];
      if (votes >= this.#mostVotes)
        return this.#meanOf(lead <= TIE * votes && classes[second] < classes[first] ? second : first);
      if (lead * lead >= ROUND * votes || (votes === 2 * ROUND && this.#allLookAlike())) return this.#meanOf(first);
    }
  }

  #cast(start: number, vote: number, colorAt: SurfaceColor): void {
    const patch = this.#patch;
    const s = OFFSETS[2 * vote];
    const t = OFFSETS[2 * vote + 1];
    let triangle = start;
    let u = patch[3] + s * patch[8] + t * patch[13];
    let v = patch[4] + s * patch[9] + t * patch[14];
    this.work++;
    if (!(u >= 0 && v >= 0 && u + v <= 1)) {
      const x = patch[0] + s * patch[5] + t * patch[10];
      const y = patch[1] + s * patch[6] + t * patch[11];
      this.work += this.#search.find(x, y, patch[2] + s * patch[7] + t * patch[12]);
      ({ triangle, u, v } = this.#search);
    }
    if (this.#isOpaque?.(triangle, u, v) === false) return;
    const rgb = colorAt(triangle, u, v);
    const voted = this.#classOf(rgb);
    const classes = this.#classes;
    const sums = this.#sums;
    let place = 0;
    while (place < classes.length && classes[place] !== voted) place++;
    if (place === classes.length) {
      classes.push(voted);
      for (let k = 0; k <= 3; k++) sums[4 * place + k] = 0;
    }
    sums[4 * place]++;
    for (let k = 1; k <= 3; k++) sums[4 * place + k] += (rgb >> (24 - 8 * k)) & 255;
  }

  #meanOf(place: number): number {
    let rgb = 0;
    for (let k = 1; k <= 3; k++) rgb = (rgb << 8) | Math.round(this.#sums[4 * place + k] / this.#sums[4 * place]);
    return rgb;
  }

  /** As on a gentle gradient, where more votes would change nothing that can be seen. */
  #allLookAlike(): boolean {
    const points = this.#classes.map((_, place) => pointOf(this.#meanOf(place)));
    return points.every((point) => squaredDistance(point, points[0]) < BARELY_SEEN ** 2);
  }

  /** Lays the patch in the triangle's plane, and tells how many texels it covers. */
  #layPatch(triangle: number, u: number, v: number): number {
    const { mesh, voxelSize } = this.#input;
    const { positions, indices } = mesh;
    const patch = this.#patch.fill(0);
    const edges = this.#edges;
    for (let a = 0; a < 3; a++) {
      const corner = positions[3 * indices[3 * triangle] + a];
      edges[a] = positions[3 * indices[3 * triangle + 1] + a] - corner;
      edges[3 + a] = positions[3 * indices[3 * triangle + 2] + a] - corner;
      patch[a] = corner + u * edges[a] + v * edges[3 + a];
    }
    patch[3] = u;
    patch[4] = v;
    // The triangle's doubled area in voxels, as seen along the axis from which it is largest, and the other two axes.
    let [area, p, q] = [0, 0, 0];
    for (let i = 0, j = 2; i < 3; j = i++) {
      const seen = (edges[i] * edges[3 + j] - edges[j] * edges[3 + i]) / (voxelSize[i] * voxelSize[j]);
      if (Math.abs(seen) > Math.abs(area)) [area, p, q] = [seen, i, j];
    }
    if (area === 0) return 0;
    // A step of one voxel along p alone, and one along q alone.
    patch[8] = edges[3 + q] / (area * voxelSize[q]);
    patch[9] = -edges[q] / (area * voxelSize[q]);
    patch[13] = -edges[3 + p] / (area * voxelSize[p]);
    patch[14] = edges[p] / (area * voxelSize[p]);
    for (let side = 5; side <= 10; side += 5) {
      for (let a = 0; a < 3; a++) patch[side + a] = patch[side + 3] * edges[a] + patch[side + 4] * edges[3 + a];
    }
    return Math.abs(doubledAreaInTexels(mesh, triangle) / area);
  }
}

function doubledAreaInTexels({ indices, uvs, materials }: IndexedMesh, triangle: number): number {
  const texture = materials?.list[materials.ofTriangle?.[triangle] ?? 0]?.texture;
  if (!uvs || !texture) return 0;
  const [a, b, c] = [2 * indices[3 * triangle], 2 * indices[3 * triangle + 1], 2 * indices[3 * triangle + 2]];
  const area = (uvs[b] - uvs[a]) * (uvs[c + 1] - uvs[a + 1]) - (uvs[c] - uvs[a]) * (uvs[b + 1] - uvs[a + 1]);
  return area * texture.width * texture.height;
}

function withNearestTexels(mesh: IndexedMesh): IndexedMesh {
  const { materials } = mesh;
  if (!materials) return mesh;
  const list = materials.list.map((it) => ({ ...it, texture: it.texture && { ...it.texture, nearest: true } }));
  return { ...mesh, materials: { ...materials, list } };
}
