// Cuts a triangle along its seams, where other faces pass through it or touch it, and keeps the pieces that bound the
// solid. No seam crosses a piece, so one line through it tells for all of it.
import type { Task } from '../../core/task.js';
import type { Axis } from '../../core/types.js';
import { Columns } from '../../geometry/columns.js';
import { Line } from '../../geometry/lines.js';
import { Polygon, type Soup } from '../../geometry/polygon.js';
import { TreeSearch } from '../../geometry/rays.js';
import { normalOf } from '../../geometry/triangle.js';
import { buildTree } from '../../geometry/bvh.js';
import { CAP, CENTRE, CONTACT, PARALLEL } from '../faces.js';
import type { Solid } from '../solid.js';
import type { Spans } from '../spans.js';
import { Stretches, type Body } from '../stretches.js';

/** Lengths under this, in voxels, are rounding: a seam so near a piece's edge does not cross it. */
const HAIR = 1e-3;
/** A piece with more seams than this is halved, which parts them faster than cutting along one. */
const CROWDED = 4;
/** A piece of this size, in voxels, that has twice as many is judged by the centres. That is wrong by under a voxel. */
const SMALL = 1;
/** In rough work, a triangle that is no wider than this, in voxels, has fewer small pieces than it may have seams. */
const NARROW = 3;
/** On an open mesh the solid may end with no seam, so no piece is larger than this, in voxels. */
const LARGEST_OPEN = 16;
/** Seams and triangles between two pauses. */
const CHUNK = 1 << 15;

/** A part of the triangle, and the seams that may cross it: u and v of both ends of each. */
class Piece extends Polygon {
  readonly seams: number[] = [];
}

export class Trimmer {
  /** Whether some piece was too crowded to be cut exactly. */
  hasGuessed = false;
  readonly #body: Body;
  readonly #search: TreeSearch;
  readonly #columns: Columns[];
  readonly #slits: Spans;
  readonly #isRough: boolean;
  readonly #kept: Soup;
  readonly #stretches: Stretches;
  readonly #line = new Line();
  readonly #normal = new Float64Array(3);
  readonly #other = new Float64Array(3);
  /** The first `#waiting` pieces are still to be done, and the others are spare. */
  readonly #stack = [new Piece()];
  #waiting = 0;
  #work = 0;
  #triangle = 0;
  /** The axis along which the triangle is seen most squarely, and the two across it. */
  #w: Axis = 2;
  #u = 0;
  #v = 1;
  #keptBefore = 0;
  #isWhole = true;
  /** Whether it is halved into small pieces with no regard to seams. */
  #isDiced = false;

  private constructor(body: Body, search: TreeSearch, columns: Columns[], slits: Spans, isRough: boolean, kept: Soup) {
    this.#slits = slits;
    this.#isRough = isRough;
    this.#columns = columns;
    this.#body = body;
    this.#search = search;
    this.#kept = kept;
    this.#stretches = new Stretches(body);
  }

  /** It adds what it keeps to `kept`. If it `isRough`, it judges every small piece by the centres. */
  static async of(body: Solid, isRough: boolean, kept: Soup, task: Task): Promise<Trimmer> {
    const { faces, centres } = body;
    const columns: Columns[] = [];
    for (const axis of [0, 1, 2] as const) columns.push(await Columns.of(faces, axis, centres.window, task));
    return new Trimmer(
      body,
      new TreeSearch(faces, await buildTree(faces, task)),
      columns,
      await body.slits.toSpans(task),
      isRough,
      kept,
    );
  }

  start(triangle: number): void {
    const normal = this.#normal;
    const twiceArea = normalOf(this.#body.faces, triangle, normal);
    if (twiceArea === 0) return;
    const x = Math.abs(normal[0]);
    const y = Math.abs(normal[1]);
    const z = Math.abs(normal[2]);
    this.#w = x > y && x > z ? 0 : y > z ? 1 : 2;
    this.#u = (this.#w + 1) % 3;
    this.#v = (this.#w + 2) % 3;
    this.#triangle = triangle;
    this.#keptBefore = this.#kept.count;
    this.#isWhole = true;
    this.#waiting = 1;
    const whole = this.#stack[0];
    whole.setToTriangle(this.#body.faces, triangle);
    whole.seams.length = 0;
    this.#isDiced = this.#isRough && twiceArea <= NARROW * this.#sizeOf(whole);
    if (!this.#isDiced) this.#findSeams(whole);
  }

  /** Works on the triangle, and tells whether it stopped for a pause. */
  trimSome(): boolean {
    for (; this.#work < CHUNK; this.#work++) {
      if (this.#waiting === 0) return false;
      this.#trimPiece();
      if (this.#waiting > 0 || !this.#isWhole) continue;
      this.#kept.count = this.#keptBefore;
      this.#stack[0].setToTriangle(this.#body.faces, this.#triangle);
      this.#kept.add(this.#stack[0]);
    }
    this.#work = 0;
    return true;
  }

  #findSeams(whole: Piece): void {
    const { positions, indices } = this.#body.faces;
    const { points, seams } = whole;
    const normal = this.#normal;
    const own = 3 * this.#triangle;
    const level = normal[0] * points[0] + normal[1] * points[1] + normal[2] * points[2];
    const heightOf = (vertex: number) =>
      normal[0] * positions[3 * vertex] +
      normal[1] * positions[3 * vertex + 1] +
      normal[2] * positions[3 * vertex + 2] -
      level;
    for (let a = 0; a < 3; a++) {
      this.#search.box[a] = whole.lowest(a) - CONTACT;
      this.#search.box[3 + a] = whole.highest(a) + CONTACT;
    }
    for (const other of this.#search.findInBox()) {
      this.#work++;
      const a = heightOf(indices[3 * other]);
      const b = heightOf(indices[3 * other + 1]);
      const c = heightOf(indices[3 * other + 2]);
      const low = Math.min(a, b, c) + HAIR;
      const high = Math.max(a, b, c) - HAIR;
      if (low >= high || low > CONTACT || high < -CONTACT) continue;
      // A face that passes through is cut in the plane, and one that only comes near where it is nearest. That is no seam
      // if it is a neighbour, which is nearest at the corner that they share.
      const height = Math.max(low, Math.min(high, 0));
      let isNeighbour = false;
      for (let i = 0; i < 9 && height !== 0; i++)
        isNeighbour ||= isSamePoint(positions, indices[own + (i % 3)], indices[3 * other + ((i / 3) | 0)]);
      if (height === 0 || !isNeighbour) this.#addSeam(seams, other, a - height, b - height, c - height);
      // A face that leans against this one is in contact as far as the gap is narrow.
      if (low >= CONTACT || high <= CONTACT) continue;
      normalOf(this.#body.faces, other, this.#other);
      if (normal[0] * this.#other[0] + normal[1] * this.#other[1] + normal[2] * this.#other[2] > -PARALLEL) continue;
      this.#addSeam(seams, other, a - CONTACT, b - CONTACT, c - CONTACT);
    }
  }

  /** Adds the line on which a triangle has the height 0, from the heights of its corners. */
  #addSeam(seams: number[], triangle: number, a: number, b: number, c: number): void {
    const { positions, indices } = this.#body.faces;
    for (let corner = 0; corner < 3; corner++) {
      const from = corner === 0 ? a : corner === 1 ? b : c;
      const to = corner === 0 ? b : corner === 1 ? c : a;
      if (from < 0 === to < 0) continue;
      const p = 3 * indices[3 * triangle + corner];
      const q = 3 * indices[3 * triangle + ((corner + 1) % 3)];
      const share = from / (from - to);
      seams.push(
        positions[p + this.#u] + share * (positions[q + this.#u] - positions[p + this.#u]),
        positions[p + this.#v] + share * (positions[q + this.#v] - positions[p + this.#v]),
      );
    }
  }

  #trimPiece(): void {
    const stack = this.#stack;
    const piece = stack[--this.#waiting];
    if (piece.length < 9) return;
    this.#work += piece.seams.length;
    const { seams } = piece;
    const u = this.#u;
    const v = this.#v;
    const size = this.#sizeOf(piece);
    if (!this.#isRough || size > SMALL) this.#clipSeams(piece);
    const isCrowded = seams.length > 4 * (size > SMALL ? CROWDED : 2 * CROWDED);
    const isGuess = size <= SMALL && (isCrowded || this.#isRough);
    if (isGuess || (!this.#isDiced && seams.length === 0 && (this.#body.closedBy || size <= LARGEST_OPEN))) {
      this.hasGuessed ||= isGuess;
      if (this.#isExposed(piece, isGuess)) this.#kept.add(piece);
      else this.#isWhole = false;
      return;
    }

    const below = (stack[this.#waiting + 1] ??= new Piece());
    const above = (stack[this.#waiting + 2] ??= new Piece());
    if (seams.length === 0 || isCrowded) {
      const axis = piece.highest(u) - piece.lowest(u) > piece.highest(v) - piece.lowest(v) ? u : v;
      piece.splitOnAxis(axis, piece.lowest(axis) / 2 + piece.highest(axis) / 2, below, above);
    } else {
      const [u0, v0, u1, v1] = seams.splice(-4);
      const plane = this.#other.fill(0);
      plane[u] = v1 - v0;
      plane[v] = u0 - u1;
      piece.split(plane[0], plane[1], plane[2], plane[u] * u0 + plane[v] * v0, below, above);
    }
    below.seams.length = above.seams.length = 0;
    for (const number of seams) {
      below.seams.push(number);
      above.seams.push(number);
    }
    stack[this.#waiting] = above;
    stack[(this.#waiting += 2)] = piece;
  }

  /** Shortens a piece's seams to what lies within it, by more than a hair, and drops the others (Cyrus and Beck 1978). */
  #clipSeams({ points, length, seams }: Piece): void {
    const u = this.#u;
    const v = this.#v;
    const turn = Math.sign(this.#normal[this.#w]);
    for (let p = length - 3, q = 0; q < length && seams.length > 0; p = q, q += 3) {
      const inwardU = turn * (points[p + v] - points[q + v]);
      const inwardV = turn * (points[q + u] - points[p + u]);
      const edge = Math.sqrt(inwardU * inwardU + inwardV * inwardV);
      if (edge < HAIR * HAIR) continue;
      const level = inwardU * points[p + u] + inwardV * points[p + v] + HAIR * edge;
      let kept = 0;
      for (let at = 0; at < seams.length; at += 4) {
        const from = inwardU * seams[at] + inwardV * seams[at + 1] - level;
        const to = inwardU * seams[at + 2] + inwardV * seams[at + 3] - level;
        if (from <= 0 && to <= 0) continue;
        const start = from < 0 ? from / (from - to) : 0;
        const end = to < 0 ? from / (from - to) : 1;
        const u0 = seams[at];
        const v0 = seams[at + 1];
        const run = seams[at + 2] - u0;
        const rise = seams[at + 3] - v0;
        if ((end - start) * (Math.abs(run) + Math.abs(rise)) < HAIR) continue;
        seams[kept++] = u0 + start * run;
        seams[kept++] = v0 + start * rise;
        seams[kept++] = u0 + end * run;
        seams[kept++] = v0 + end * rise;
      }
      seams.length = kept;
    }
  }

  /** A piece's longer side, as it is seen squarely. Away from the grid it matters less, and counts as smaller by as much. */
  #sizeOf(piece: Piece): number {
    const { window } = this.#body.centres;
    let [size, distance] = [0, 0];
    for (let a = 0; a < 3; a++) {
      const low = piece.lowest(a);
      const high = piece.highest(a);
      if (a !== this.#w) size = Math.max(size, high - low);
      distance = Math.max(distance, low - window[3 + a], window[a] - high);
    }
    return size - distance;
  }

  /** Whether a stretch of the solid ends at a piece's middle. */
  #isExposed(piece: Piece, isGuess: boolean): boolean {
    const { points, length } = piece;
    // Off the true middle, which in a regular mesh lies in line with edges.
    const middle = this.#other.fill(0);
    let total = 0;
    for (let at = 0; at < length; at += 3) {
      const weight = 1 + 0.0137 * at + 0.0011 * at * at;
      for (let a = 0; a < 3; a++) middle[a] += weight * points[at + a];
      total += weight;
    }
    for (let a = 0; a < 3; a++) middle[a] /= total;
    const { centres, faces } = this.#body;
    if (isGuess) {
      // The two centres on either side of the piece, on the nearest grid line.
      const [u, v, w, normal] = [this.#u, this.#v, this.#w, this.#normal];
      const lineU = Math.floor(middle[u]);
      const lineV = Math.floor(middle[v]);
      const rise =
        -(normal[u] * (lineU + CENTRE[u] - middle[u]) + normal[v] * (lineV + CENTRE[v] - middle[v])) / normal[w];
      const before = Math.floor(middle[w] + rise - CENTRE[w]);
      const set = +centres.hasOnLine(w, lineU, lineV, before) + +centres.hasOnLine(w, lineU, lineV, before + 1);
      // They tell nothing of a slit between them, nor of whether a face in the air is a sheet or was cut away.
      if (
        set === 2 &&
        !this.#slits.hasOnLine(w, lineU, lineV, before) &&
        !this.#slits.hasOnLine(w, lineU, lineV, before + 1)
      )
        return false;
      if (set === 1 || (set === 0 && !faces.bodies && faces.roles[this.#triangle] !== CAP)) return true;
    }

    const [line, stretches, w] = [this.#line, this.#stretches, this.#w];
    this.#work += this.#columns[w].cast(middle[this.#u], middle[this.#v], CENTRE[w], line);
    stretches.find(line, w, middle[this.#u] - CENTRE[this.#u], middle[this.#v] - CENTRE[this.#v]);
    const depth = middle[w] - CENTRE[w];
    for (let at = 0; at < 2 * stretches.count; at++) if (Math.abs(stretches.ends[at] - depth) < CONTACT) return true;
    return false;
  }
}

const isSamePoint = (positions: Float64Array, one: number, other: number) =>
  positions[3 * one] === positions[3 * other] &&
  positions[3 * one + 1] === positions[3 * other + 1] &&
  positions[3 * one + 2] === positions[3 * other + 2];
