// Holds a new fan to the surface as it was before simplifying. The two are farthest apart at an original vertex, or
// somewhere on a new edge. So each triangle lists the original vertices that it stands for, and new edges are followed
// over the original triangles.
import type { History, Piece } from '../piece.js';
import { COLOR, upTo, VERTEX, withRoom, type Surface } from '../surface.js';
import { channel, MAX_RING, type Fan } from './fan.js';
import { Links, previousSide } from './links.js';

/** How far apart the points are at which a new edge is measured, in voxels. */
const STRIDE = 0.35;
/** A walk over the original triangles that has not come near a point after this many never will. */
const LONGEST_WALK = 24;
/** The numbers of `#planes` for each new triangle: its normal, and the gradients of the weights of its two ring corners. */
const PLANE = 9;

export class Original {
  readonly #surface: Surface;
  readonly #indices: Uint32Array;
  /** The triangles before this one are borrowed. */
  readonly #firstOwn: number;
  readonly #opposite: Int32Array;
  readonly #sideOf: Int32Array;
  readonly #colorWeight: number;
  #anchors: Int32Array;
  /** Linked lists of original vertices: the first of each triangle, and the next after each; plus 1, so that 0 is none. */
  #first: Int32Array;
  readonly #next: Int32Array;
  /** Those of the last fan, each followed by the place of its new triangle. */
  #found = new Int32Array(256);
  #foundLength = 0;
  readonly #planes = new Float64Array(PLANE * MAX_RING);
  /** The places of the new triangles. */
  readonly #places = new Int32Array(MAX_RING);
  readonly #apex = new Float64Array(3);
  readonly #point = new Float64Array(3);
  /** For each original triangle, the last walk that has measured it. */
  readonly #visited: Int32Array;
  #walk = 0;

  /** Call it before any edit. */
  constructor(surface: Surface, { history, borrowed }: Piece, links: Links, colorWeight: number) {
    const { vertexCount } = surface;
    this.#surface = surface;
    this.#indices = history?.original ?? surface.indices;
    this.#firstOwn = history ? 0 : borrowed;
    const { opposite, sideOf } = history ? new Links(history.original, vertexCount) : links;
    this.#opposite = opposite.slice();
    this.#sideOf = sideOf.slice();
    this.#anchors = history?.anchors ?? new Int32Array(upTo(vertexCount).buffer);
    this.#colorWeight = colorWeight;
    this.#first = new Int32Array(surface.triangleCount);
    this.#next = new Int32Array(vertexCount);
    this.#visited = new Int32Array(this.#indices.length / 3);
    history?.owners.forEach((owner, vertex) => owner >= 0 && this.#list(vertex, owner));
  }

  /** For a piece that has these of the surface's triangles. */
  historyFor(triangles: Uint32Array): Pick<History, 'original' | 'owners' | 'anchors'> {
    const { vertexCount } = this.#surface;
    const owners = new Int32Array(vertexCount).fill(-1);
    triangles.forEach((triangle, number) => {
      for (let next = this.#first[triangle]; next > 0; next = this.#next[next - 1]) owners[next - 1] = number;
    });
    return { original: this.#indices.slice(3 * this.#firstOwn), owners, anchors: this.#anchors.slice(0, vertexCount) };
  }

  /** Whether each original vertex of the old fan is within `limit` of a new triangle. It notes which, for `handOver`. */
  staysNear(fan: Fan, limit: number, countsCentre: boolean): boolean {
    const count = this.#findPlanes(fan);
    this.#foundLength = 0;
    if (countsCentre && this.#anchors[fan.centre] === fan.centre && !this.#place(fan, fan.centre, count, limit))
      return false;
    for (let i = 0; i < fan.size; i++) {
      for (let next = this.#first[fan.triangles[i]]; next > 0; next = this.#next[next - 1]) {
        if (!this.#place(fan, next - 1, count, limit)) return false;
      }
    }
    return true;
  }

  /** Whether the new edges are within `limit` of the original. Call `staysNear` first. */
  isNear(fan: Fan, limit: number): boolean {
    const { vertices } = this.#surface;
    const apex = this.#apex;
    const point = this.#point;
    for (let i = 0; i < fan.size; i++) {
      if (!fan.keeps(i) || !fan.keeps(i === 0 ? fan.size - 1 : i - 1)) continue;
      const at = VERTEX * fan.ring[i];
      const x = apex[0] - vertices[at];
      const y = apex[1] - vertices[at + 1];
      const z = apex[2] - vertices[at + 2];
      const steps = Math.floor(Math.sqrt(x * x + y * y + z * z) / STRIDE) + 1;
      let triangle = (this.#sideOf[this.#anchors[fan.ring[i]]] / 3) | 0;
      // A moved apex is new too.
      for (let step = 1; step < steps + (fan.apexPlace < 0 ? 1 : 0); step++) {
        point[0] = vertices[at] + (x * step) / steps;
        point[1] = vertices[at + 1] + (y * step) / steps;
        point[2] = vertices[at + 2] + (z * step) / steps;
        triangle = this.#walkTo(triangle, limit * limit);
        if (triangle < 0) return false;
      }
    }
    return true;
  }

  /** Gives the vertices that `staysNear` has placed to the new triangles. `made` has the triangle of each place. */
  handOver(fan: Fan, apex: number, made: Int32Array): void {
    const { triangleCount, vertexCount } = this.#surface;
    if (triangleCount > this.#first.length) this.#first = withRoom(this.#first, triangleCount);
    if (vertexCount > this.#anchors.length) this.#anchors = withRoom(this.#anchors, vertexCount);
    if (fan.apexPlace < 0) this.#anchors[apex] = this.#anchors[fan.centre];
    const found = this.#found;
    for (let i = 0; i < this.#foundLength; i += 2) this.#list(found[i], made[found[i + 1]]);
    for (let i = 0; i < fan.size; i++) this.#first[fan.triangles[i]] = 0;
  }

  #list(vertex: number, triangle: number): void {
    this.#next[vertex] = this.#first[triangle];
    this.#first[triangle] = vertex + 1;
  }

  #findPlanes(fan: Fan): number {
    const { spokes, apex, newNormals } = fan;
    const planes = this.#planes;
    for (let a = 0; a < 3; a++) this.#apex[a] = this.#surface.vertices[VERTEX * fan.centre + a] + apex[a];
    let count = 0;
    for (let i = 0; i < fan.size; i++) {
      if (!fan.keeps(i)) continue;
      this.#places[count++] = i;
      const at = PLANE * i;
      const x = (planes[at] = newNormals[4 * i]);
      const y = (planes[at + 1] = newNormals[4 * i + 1]);
      const z = (planes[at + 2] = newNormals[4 * i + 2]);
      // Each corner's weight grows at right angles to the other corner's edge.
      for (let corner = 0; corner < 2; corner++) {
        const other = 3 * (i + 1 - corner);
        const scale = (corner === 0 ? 1 : -1) / newNormals[4 * i + 3];
        const u = (spokes[other] - apex[0]) * scale;
        const v = (spokes[other + 1] - apex[1]) * scale;
        const w = (spokes[other + 2] - apex[2]) * scale;
        planes[at + 3 + 3 * corner] = v * z - w * y;
        planes[at + 4 + 3 * corner] = w * x - u * z;
        planes[at + 5 + 3 * corner] = u * y - v * x;
      }
    }
    return count;
  }

  /** Finds a new triangle that an original vertex lies over, or else the nearest. */
  #place(fan: Fan, vertex: number, count: number, limit: number): boolean {
    const { vertices } = this.#surface;
    const planes = this.#planes;
    const places = this.#places;
    const x = vertices[VERTEX * vertex] - this.#apex[0];
    const y = vertices[VERTEX * vertex + 1] - this.#apex[1];
    const z = vertices[VERTEX * vertex + 2] - this.#apex[2];
    let best = -1;
    let nearest = limit * limit;
    for (let pass = 0; pass < 2 && best < 0; pass++) {
      for (let i = 0; i < count; i++) {
        const place = places[i];
        const at = PLANE * place;
        if (Math.abs(planes[at] * x + planes[at + 1] * y + planes[at + 2] * z) > limit) continue;
        const u = planes[at + 3] * x + planes[at + 4] * y + planes[at + 5] * z;
        const v = planes[at + 6] * x + planes[at + 7] * y + planes[at + 8] * z;
        if (pass === 0 && !(u >= -1e-9 && v >= -1e-9 && u + v <= 1 + 1e-9)) continue;
        if (this.#colorWeight && this.#colorError(fan, vertex, place, u, v) > limit) continue;
        if (pass === 0) {
          // The next vertex mostly lies over the same one.
          places[i] = places[0];
          best = places[0] = place;
          break;
        }
        const b = VERTEX * fan.ring[place];
        const c = VERTEX * fan.ring[place + 1];
        const squared = squaredDistance(vertices, VERTEX * vertex, this.#apex, 0, vertices, b, c);
        if (squared > nearest) continue;
        nearest = squared;
        best = place;
      }
    }
    if (this.#foundLength === this.#found.length) this.#found = withRoom(this.#found, this.#foundLength + 2);
    this.#found[this.#foundLength++] = vertex;
    this.#found[this.#foundLength++] = best;
    return best >= 0;
  }

  /** How far a vertex's colour is from that of a new triangle, where its ring corners have the weights `u` and `v`. */
  #colorError({ ring, apexPlace, centre }: Fan, vertex: number, place: number, u: number, v: number): number {
    const { vertices } = this.#surface;
    const a = vertices[VERTEX * (apexPlace < 0 ? centre : ring[apexPlace]) + COLOR];
    const b = vertices[VERTEX * ring[place] + COLOR];
    const c = vertices[VERTEX * ring[place + 1] + COLOR];
    let most = 0;
    for (let k = 0; k < 3; k++) {
      const blend = channel(a, k) * (1 - u - v) + channel(b, k) * u + channel(c, k) * v;
      most = Math.max(most, Math.abs(blend - channel(vertices[VERTEX * vertex + COLOR], k)));
    }
    return most * this.#colorWeight;
  }

  /** Goes from triangle to nearer triangle until one is within the root of `squaredLimit` of `#point`; or gives −1. */
  #walkTo(triangle: number, squaredLimit: number): number {
    const opposite = this.#opposite;
    this.#walk++;
    let nearest = this.#measure(triangle);
    for (let steps = 0; nearest > squaredLimit; steps++) {
      const from = triangle;
      for (let turn = 0, facing = lastFacing[0]; turn < 3 && triangle === from; turn++) {
        const side = 3 * from + ((facing + turn) % 3);
        const squared = opposite[side] < 0 ? Infinity : this.#measure((opposite[side] / 3) | 0);
        if (squared >= nearest) continue;
        nearest = squared;
        triangle = (opposite[side] / 3) | 0;
      }
      // Where the nearest point is a corner, the way on may lead through any triangle around it.
      for (let start = 3 * from; start < 3 * from + 3 && triangle === from; start++) {
        for (let side = start; (side = opposite[previousSide(side)]) !== start && side >= 0;) {
          const squared = this.#measure((side / 3) | 0);
          if (squared >= nearest) continue;
          nearest = squared;
          triangle = (side / 3) | 0;
        }
      }
      if (triangle === from || steps === LONGEST_WALK) return -1;
    }
    return triangle;
  }

  /** The squared distance from `#point` to an original triangle, or Infinity if this walk has been there. */
  #measure(triangle: number): number {
    if (this.#visited[triangle] === this.#walk) return Infinity;
    this.#visited[triangle] = this.#walk;
    const { vertices } = this.#surface;
    const indices = this.#indices;
    const at = 3 * triangle;
    const a = VERTEX * indices[at];
    return squaredDistance(this.#point, 0, vertices, a, vertices, VERTEX * indices[at + 1], VERTEX * indices[at + 2]);
  }
}

/** A side of the last triangle of `squaredDistance` that the point lies beyond. */
const lastFacing = new Int32Array(1);

/** From a point to a triangle. Each point is three numbers at a place of an array. */
function squaredDistance(
  points: Float64Array,
  point: number,
  firsts: Float64Array,
  a: number,
  others: Float64Array,
  b: number,
  c: number,
): number {
  const px = points[point] - firsts[a];
  const py = points[point + 1] - firsts[a + 1];
  const pz = points[point + 2] - firsts[a + 2];
  const ex = others[b] - firsts[a];
  const ey = others[b + 1] - firsts[a + 1];
  const ez = others[b + 2] - firsts[a + 2];
  const fx = others[c] - firsts[a];
  const fy = others[c + 1] - firsts[a + 1];
  const fz = others[c + 2] - firsts[a + 2];
  const ee = ex * ex + ey * ey + ez * ez;
  const ef = ex * fx + ey * fy + ez * fz;
  const ff = fx * fx + fy * fy + fz * fz;
  const ep = ex * px + ey * py + ez * pz;
  const fp = fx * px + fy * py + fz * pz;
  const pp = px * px + py * py + pz * pz;
  const area = ee * ff - ef * ef;
  const u = ff * ep - ef * fp;
  const v = ee * fp - ef * ep;
  if (u >= 0 && v >= 0 && u + v <= area && area > 0) return pp - (u * ep + v * fp) / area;
  lastFacing[0] = v < 0 && v < u ? 0 : u < 0 ? 2 : 1;
  const toFar = pp - 2 * ep + ee - shortening(fp - ep + ee - ef, ee + ff - 2 * ef);
  return Math.min(pp - shortening(ep, ee), pp - shortening(fp, ff), toFar);
}

/** How much less the squared distance to a segment is than to its start, from (point · segment) and its squared length. */
function shortening(along: number, squared: number): number {
  return along <= 0 ? 0 : along >= squared ? 2 * along - squared : (along * along) / squared;
}
