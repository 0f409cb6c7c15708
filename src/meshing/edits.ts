// Sharpening and simplifying both replace a few triangles at a time by others with the same rim. To look for crossing
// triangles after each such edit would take most of the time, and they are rare. So the edits are noted, the result is
// searched once, and the edits that made a crossing are undone.
import { withRoom, type Surface } from './surface.js';

/** The history of a surface. No triangle is ever changed or taken out of it: an edit adds some, and retires others. */
export class Edits {
  readonly surface: Surface;
  /** For each triangle, the edit that made it, from 1, and the one that retired it; or 0. */
  #madeBy: Int32Array;
  #retiredBy: Int32Array;
  #retired = new Int32Array(0);
  #retiredCount = 0;
  /** Two numbers for each edit, and two before the first: where its triangles end, and where its `#retired` do. */
  #ends = new Int32Array(2);
  #count = 0;

  constructor(surface: Surface) {
    this.surface = surface;
    this.#madeBy = new Int32Array(surface.triangleCount);
    this.#retiredBy = new Int32Array(surface.triangleCount);
    this.#ends[0] = surface.triangleCount;
  }

  isLive(triangle: number): boolean {
    return this.#retiredBy[triangle] === 0;
  }

  /** Later edits have higher numbers, and the triangles that were there at first have 0. */
  makerOf(triangle: number): number {
    return this.#madeBy[triangle];
  }

  /** The triangles that were added to the surface since the last edit take the place of the first `count` of `old`. */
  replace(old: ArrayLike<number>, count: number): void {
    const edit = ++this.#count;
    const { triangleCount } = this.surface;
    if (triangleCount > this.#madeBy.length) {
      this.#madeBy = withRoom(this.#madeBy, triangleCount);
      this.#retiredBy = withRoom(this.#retiredBy, triangleCount);
    }
    if (this.#retiredCount + count > this.#retired.length) {
      this.#retired = withRoom(this.#retired, this.#retiredCount + count);
    }
    if (2 * edit + 2 > this.#ends.length) this.#ends = withRoom(this.#ends, 2 * edit + 2);
    for (let triangle = this.#ends[2 * edit - 2]; triangle < triangleCount; triangle++) this.#madeBy[triangle] = edit;
    for (let i = 0; i < count; i++) {
      this.#retiredBy[old[i]] = edit;
      this.#retired[this.#retiredCount++] = old[i];
    }
    this.#ends[2 * edit] = triangleCount;
    this.#ends[2 * edit + 1] = this.#retiredCount;
  }

  /** Undoes an edit, after all that built on it. The triangles that come back are added to `restored`. */
  undo(first: number, restored: number[]): void {
    const ends = this.#ends;
    const retiredBy = this.#retiredBy;
    for (const waiting = [first]; waiting.length > 0;) {
      const edit = waiting[waiting.length - 1];
      const made = retiredBy.subarray(ends[2 * edit - 2], ends[2 * edit]);
      const later = made.find((other) => other !== 0);
      if (later) {
        waiting.push(later);
        continue;
      }
      waiting.pop();
      made.fill(edit);
      for (const triangle of this.#retired.subarray(ends[2 * edit - 1], ends[2 * edit + 1])) {
        retiredBy[triangle] = 0;
        restored.push(triangle);
      }
    }
  }

  /** The live triangles among `earlier` and from `first` on, in that order. */
  live(first = 0, earlier: number[] = []): Uint32Array {
    const { triangleCount } = this.surface;
    const list = new Uint32Array(earlier.length + triangleCount - first);
    const retiredBy = this.#retiredBy;
    let count = 0;
    for (const triangle of earlier) if (retiredBy[triangle] === 0) list[count++] = triangle;
    for (let triangle = first; triangle < triangleCount; triangle++) {
      if (retiredBy[triangle] === 0) list[count++] = triangle;
    }
    return list.subarray(0, count);
  }
}
