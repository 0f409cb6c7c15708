// The one edit of the simplifier replaces the triangles around a vertex, its fan, by triangles from an apex to the same
// ring of neighbours. The apex is one of those neighbours, which is a half-edge collapse, or the vertex moved. Both fans
// are seen along an axis on which neither is folded. They are then two height fields over one polygon, and differ most
// where a vertex or two edges lie over each other.
import { COLOR, VERTEX, type Surface } from '../surface.js';
import { nextSide, previousSide, type Links } from './links.js';

/** A vertex with more neighbours stays, since the work on it grows with their square. */
export const MAX_RING = 48;

/** The cosine between the axis and the steepest triangle that can still be taken as a height field. */
const STEEPEST = 0.02;
/** A new triangle may lean this far from the axis, or a little farther than an old one did. More would stand as a fin. */
const UPRIGHT = 0.5;
/** No new triangle is thinner than this, in voxels, unless an old one was. The normal of a sliver is mostly rounding. */
const SLIVER = 0.02;

export class Fan {
  centre = 0;
  /** How many neighbours it has. */
  size = 0;
  /** The neighbours, counter-clockwise, and the first once more. */
  readonly ring = new Int32Array(MAX_RING + 1);
  /** The triangle between each neighbour and the next, and the side beyond its outer one. */
  readonly triangles = new Int32Array(MAX_RING);
  readonly beyond = new Int32Array(MAX_RING);
  /** x y z from the centre to each of `ring`. */
  readonly spokes = new Float64Array(3 * (MAX_RING + 1));
  /** Each triangle's unit normal and twice its area. */
  readonly normals = new Float64Array(4 * MAX_RING);
  /** The same for the new triangles, after `canCollapse` or `canMove`. */
  readonly newNormals = new Float64Array(4 * MAX_RING);
  /** The place in `ring` of the apex, or −1 if that is the moved centre. */
  apexPlace = -1;
  /** From the centre to the apex. */
  readonly apex = new Float64Array(3);

  readonly #surface: Surface;
  readonly #links: Links;
  readonly #thinnest: number;
  /** The length that counts as much as one of a colour channel's 255 steps, or 0 without colours. */
  readonly #colorWeight: number;
  readonly #axis = new Float64Array(3);
  /** For each of `ring`, from the centre: two coordinates across the axis, the height along it, and r g b. */
  readonly #seen = new Float64Array(6 * (MAX_RING + 1));
  /** Both are worked out only when they are needed. */
  #hasAxis?: boolean;
  #isProjected = false;
  #leastLean = 0;
  #leastHeight = 0;

  constructor(surface: Surface, links: Links, clearance: number, colorWeight: number) {
    this.#surface = surface;
    this.#links = links;
    this.#thinnest = 2 * clearance;
    this.#colorWeight = colorWeight;
  }

  /** Looks at the fan of a vertex, and tells whether it is small enough. */
  load(centre: number): boolean {
    const { vertices, indices } = this.#surface;
    const { opposite, sideOf } = this.#links;
    const { ring, spokes } = this;
    this.centre = centre;
    let size = 0;
    for (let side = sideOf[centre]; size === 0 || side !== sideOf[centre]; size++) {
      if (size === MAX_RING) return false;
      const outer = nextSide(side);
      ring[size] = indices[outer];
      this.triangles[size] = (side / 3) | 0;
      this.beyond[size] = opposite[outer];
      side = opposite[previousSide(side)];
    }
    this.size = size;
    ring[size] = ring[0];
    for (let i = 0; i <= size; i++) {
      for (let a = 0; a < 3; a++) spokes[3 * i + a] = vertices[VERTEX * ring[i] + a] - vertices[VERTEX * centre + a];
    }
    this.apex[0] = this.apex[1] = this.apex[2] = 0;
    let thinnest = Infinity;
    for (let i = 0; i < size; i++) thinnest = Math.min(thinnest, this.#measure(i, this.normals));
    this.#leastHeight = Math.max(this.#thinnest, Math.min(SLIVER, thinnest));
    this.#hasAxis = undefined;
    this.#isProjected = false;
    return true;
  }

  /** Whether the new fan has a triangle between that neighbour and the next. */
  keeps(place: number): boolean {
    const { apexPlace } = this;
    return place !== apexPlace && (place + 1 === this.size ? 0 : place + 1) !== apexPlace;
  }

  /** Makes a neighbour the apex, and tells whether the new triangles are sound. */
  canCollapse(place: number): boolean {
    this.apexPlace = place;
    for (let a = 0; a < 3; a++) this.apex[a] = this.spokes[3 * place + a];
    return this.#isSound();
  }

  /** The same for the centre, moved by this much. */
  canMove(x: number, y: number, z: number): boolean {
    this.apexPlace = -1;
    this.apex[0] = x;
    this.apex[1] = y;
    this.apex[2] = z;
    return this.#isSound();
  }

  /** Whether no neighbour is farther than this from the plane of the first triangle. */
  isFlat(within: number): boolean {
    const { spokes, normals } = this;
    for (let at = 6; at < 3 * this.size; at += 3) {
      if (Math.abs(spokes[at] * normals[0] + spokes[at + 1] * normals[1] + spokes[at + 2] * normals[2]) > within)
        return false;
    }
    return true;
  }

  /** How far the apex is from the plane of an old triangle. */
  heightOver(place: number): number {
    return Math.abs(along(this.normals, 4 * place, this.apex));
  }

  /** The volume that the new fan adds to the solid. */
  gain(): number {
    const { newNormals: n, apex } = this;
    let sum = 0;
    for (let i = 0, at = 0; i < this.size; i++, at += 4) {
      if (this.keeps(i)) sum += (n[at] * apex[0] + n[at + 1] * apex[1] + n[at + 2] * apex[2]) * n[at + 3];
    }
    return sum / 6;
  }

  /** After `canCollapse`: no point of either fan is farther than this from the other, in place or in colour. */
  deviation(): number {
    const { size, apexPlace } = this;
    if (!this.#isProjected) this.#project();
    this.#isProjected = true;
    const seen = this.#seen;
    const a = 6 * apexPlace;
    let most = 0;
    // The new triangle that the centre is deepest in, and the weights of its corners there.
    let deepest = -Infinity;
    let holder = 0;
    let weightB = 0;
    let weightC = 0;
    for (let i = 0; i < size; i++) {
      if (!this.keeps(i)) continue;
      const b = 6 * i;
      const facingA = turn(seen, b, b + 6);
      const facingB = turn(seen, b + 6, a);
      const facingC = turn(seen, a, b);
      const scale = 1 / (facingA + facingB + facingC);
      const depth = Math.min(facingA, facingB, facingC) * scale;
      if (depth > deepest) {
        deepest = depth;
        holder = b;
        weightB = facingB * scale;
        weightC = facingC * scale;
      }
      if (this.keeps(i === 0 ? size - 1 : i - 1)) most = Math.max(most, this.#deviationAlong(a, b));
    }
    for (let k = 2; k < (this.#colorWeight ? 6 : 3); k++) {
      const height =
        seen[a + k] * (1 - weightB - weightC) + seen[holder + k] * weightB + seen[holder + 6 + k] * weightC;
      most = Math.max(most, Math.abs(height));
    }
    return most;
  }

  /** Where the new edge between two places of `#seen` passes over the old spokes. */
  #deviationAlong(a: number, b: number): number {
    const seen = this.#seen;
    let most = 0;
    for (let spoke = 0; spoke < 6 * this.size; spoke += 6) {
      const before = turn(seen, a, spoke);
      const after = turn(seen, b, spoke);
      if (before * after >= 0) continue;
      const share = before / (before - after);
      const x = seen[a] + share * (seen[b] - seen[a]);
      const y = seen[a + 1] + share * (seen[b + 1] - seen[a + 1]);
      const along =
        (x * seen[spoke] + y * seen[spoke + 1]) / (seen[spoke] * seen[spoke] + seen[spoke + 1] * seen[spoke + 1]);
      if (along < 0 || along > 1) continue;
      for (let k = 2; k < (this.#colorWeight ? 6 : 3); k++) {
        most = Math.max(most, Math.abs(seen[a + k] + share * (seen[b + k] - seen[a + k]) - along * seen[spoke + k]));
      }
    }
    return most;
  }

  #isSound(): boolean {
    const { newNormals } = this;
    if (!(this.#hasAxis ??= this.#findAxis())) return false;
    for (let i = 0; i < this.size; i++) {
      if (!this.keeps(i)) continue;
      if (!(this.#measure(i, newNormals) >= this.#leastHeight)) return false;
      if (along(newNormals, 4 * i, this.#axis) < this.#leastLean) return false;
    }
    return true;
  }

  /** Writes the normal of the triangle from the apex to a neighbour and the next, and returns its least height. */
  #measure(place: number, normals: Float64Array): number {
    const { spokes, apex } = this;
    const ux = spokes[3 * place] - apex[0];
    const uy = spokes[3 * place + 1] - apex[1];
    const uz = spokes[3 * place + 2] - apex[2];
    const vx = spokes[3 * place + 3] - apex[0];
    const vy = spokes[3 * place + 4] - apex[1];
    const vz = spokes[3 * place + 5] - apex[2];
    const x = uy * vz - uz * vy;
    const y = uz * vx - ux * vz;
    const z = ux * vy - uy * vx;
    const length = Math.sqrt(x * x + y * y + z * z);
    const scale = 1 / length;
    normals[4 * place] = x * scale;
    normals[4 * place + 1] = y * scale;
    normals[4 * place + 2] = z * scale;
    normals[4 * place + 3] = length;
    const uu = ux * ux + uy * uy + uz * uz;
    const vv = vx * vx + vy * vy + vz * vz;
    const ww = uu + vv - 2 * (ux * vx + uy * vy + uz * vz);
    return length / Math.sqrt(uu > vv ? (uu > ww ? uu : ww) : vv > ww ? vv : ww);
  }

  /** Starts from the mean normal, and turns towards the steepest triangle, which ends between the faces of an edge. */
  #findAxis(): boolean {
    const { normals, size } = this;
    const axis = this.#axis;
    let x = 0;
    let y = 0;
    let z = 0;
    for (let at = 0; at < 4 * size; at += 4) {
      x += normals[at];
      y += normals[at + 1];
      z += normals[at + 2];
    }
    for (let round = 0; ; round++) {
      const scale = 1 / Math.sqrt(x * x + y * y + z * z);
      axis[0] = x * scale;
      axis[1] = y * scale;
      axis[2] = z * scale;
      let steepest = 0;
      let lean = 1;
      for (let at = 0; at < 4 * size; at += 4) {
        const own = along(normals, at, axis);
        if (own >= lean) continue;
        lean = own;
        steepest = at;
      }
      this.#leastLean = Math.min(UPRIGHT, 0.8 * lean);
      if (lean > UPRIGHT || round === size) return lean > STEEPEST;
      x += normals[steepest];
      y += normals[steepest + 1];
      z += normals[steepest + 2];
    }
  }

  #project(): void {
    const { spokes, ring } = this;
    const { vertices } = this.#surface;
    const seen = this.#seen;
    const x = this.#axis[0];
    const y = this.#axis[1];
    const z = this.#axis[2];
    // Two directions across the axis, by Duff and others' formula (2017).
    const sign = z < 0 ? -1 : 1;
    const a = -1 / (sign + z);
    const b = x * y * a;
    for (let i = 0; i <= this.size; i++) {
      const u = spokes[3 * i];
      const v = spokes[3 * i + 1];
      const w = spokes[3 * i + 2];
      seen[6 * i] = (1 + sign * x * x * a) * u + sign * b * v - sign * x * w;
      seen[6 * i + 1] = b * u + (sign + y * y * a) * v - y * w;
      seen[6 * i + 2] = x * u + y * v + z * w;
      if (!this.#colorWeight) continue;
      const [own, other] = [vertices[VERTEX * this.centre + COLOR], vertices[VERTEX * ring[i] + COLOR]];
      for (let k = 0; k < 3; k++) seen[6 * i + 3 + k] = this.#colorWeight * (channel(other, k) - channel(own, k));
    }
  }
}

/** One of the three bytes of 0xRRGGBB. */
export const channel = (rgb: number, k: number) => (rgb >> (8 * k)) & 255;

/** Twice the signed area of the triangle from the origin to two points in a plane. */
const turn = (points: Float64Array, a: number, b: number) => points[a] * points[b + 1] - points[a + 1] * points[b];

const along = (normals: Float64Array, at: number, axis: Float64Array) =>
  normals[at] * axis[0] + normals[at + 1] * axis[1] + normals[at + 2] * axis[2];
