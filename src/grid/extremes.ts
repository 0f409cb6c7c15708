// `Math.min` and `Math.max` compile to branches, which a mesh's corners take at random. These take none. They are for
// integers that differ by less than 2³¹.

export function least(a: number, b: number): number {
  const difference = (a - b) | 0;
  return (b + (difference & (difference >> 31))) | 0;
}

export function most(a: number, b: number): number {
  const difference = (a - b) | 0;
  return (a - (difference & (difference >> 31))) | 0;
}

/** The lowest coordinate on one axis of the corners at the offsets a, b and c of `points`. */
export function lowest(points: Int32Array, a: number, b: number, c: number, axis: number): number {
  return least(least(points[a + axis], points[b + axis]), points[c + axis]);
}

export function highest(points: Int32Array, a: number, b: number, c: number, axis: number): number {
  return most(most(points[a + axis], points[b + axis]), points[c + axis]);
}
