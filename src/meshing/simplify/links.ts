import { SEAM, VERTEX, withRoom, type Surface } from '../surface.js';

/** The side of a triangle that follows a side. Side 3t + c of triangle t runs from its corner c to the next. */
export const nextSide = (side: number) => (side % 3 === 2 ? side - 2 : side + 1);
export const previousSide = (side: number) => (side % 3 === 0 ? side + 2 : side - 1);

/** Which triangles of a surface are neighbours. */
export class Links {
  /** For each side, that of the neighbour, which runs the other way; or −1 at the rim of a piece. */
  opposite: Int32Array;
  /** For each vertex, a side that starts at it; or −1 if it is gone. */
  sideOf: Int32Array;

  constructor(indices: Uint32Array, vertexCount: number) {
    const sides = indices.length;
    const opposite = (this.opposite = new Int32Array(sides).fill(-1));
    const sideOf = (this.sideOf = new Int32Array(vertexCount).fill(-1));
    // A list of sides for each vertex, which `sideOf` starts.
    const nextOfVertex = new Int32Array(sides);
    for (let side = 0; side < sides; side++) {
      const from = indices[side];
      let other = sideOf[indices[nextSide(side)]];
      while (other >= 0 && indices[nextSide(other)] !== from) other = nextOfVertex[other];
      if (other >= 0) {
        opposite[side] = other;
        opposite[other] = side;
      }
      nextOfVertex[side] = sideOf[from];
      sideOf[from] = side;
    }
  }

  /** Makes room for what has been added to the surface. */
  grow({ triangleCount, vertexCount }: Surface): void {
    if (3 * triangleCount > this.opposite.length) this.opposite = withRoom(this.opposite, 3 * triangleCount);
    if (vertexCount > this.sideOf.length) this.sideOf = withRoom(this.sideOf, vertexCount);
  }

  join(side: number, other: number): void {
    this.opposite[side] = other;
    if (other >= 0) this.opposite[other] = side;
  }
}

/** Whether another piece has the vertex too, so that it must stay. All others have triangles all around them. */
export const isOnSeam = ({ vertices }: Surface, vertex: number) => vertices[VERTEX * vertex + SEAM] > 0;
