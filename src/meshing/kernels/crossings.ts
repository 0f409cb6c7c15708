// A vertex of marching cubes is a crossing: the place where the surface crosses the edge between an inside centre and an
// outside one. It may move along that edge.
import { margin, spacing } from './frame';
import { List } from './list';
import { addVertex, vertices } from './surface';
import { clamp, Vector } from './vector';

@unmanaged
export class Crossing {
  /** The outward unit normal of the source, or zeros. */
  x: f32 = 0;
  y: f32 = 0;
  z: f32 = 0;
  /** The triangle of the sources that it lies on, or −1. */
  source: i32 = 0;
  /** The centre at the inside end, in voxels along the edge's axis. */
  insideEnd: i16 = 0;
  axis: i8 = 0;
  /** 1 or −1: the way from the inside end to the outside one. It is 0 for a vertex on no edge. */
  step: i8 = 0;

  @inline
  get hasNormal(): bool {
    return this.x != 0 || this.y != 0 || this.z != 0;
  }

  @inline
  setNormal(normal: Vector, times: f64): void {
    this.x = f32(times * normal.x);
    this.y = f32(times * normal.y);
    this.z = f32(times * normal.z);
  }

  /** Gives it the normal of the grid's border, through which its edge leaves. */
  faceOutward(): void {
    this.source = -1;
    this.x = this.axis == 0 ? f32(this.step) : 0;
    this.y = this.axis == 1 ? f32(this.step) : 0;
    this.z = this.axis == 2 ? f32(this.step) : 0;
  }

  @inline
  readNormal(into: Vector): Vector {
    return into.set(this.x, this.y, this.z);
  }

  @inline
  cosineTo(other: Crossing): f32 {
    return this.x * other.x + this.y * other.y + this.z * other.z;
  }
}

/** One for each vertex. */
export const crossings = new List<Crossing>();

/** A vertex on no edge, with no normal. */
export function addPoint(x: f64, y: f64, z: f64): i32 {
  const crossing = crossings.add();
  crossing.x = crossing.y = crossing.z = 0;
  crossing.source = -1;
  crossing.insideEnd = crossing.axis = crossing.step = 0;
  return addVertex(x, y, z);
}

/** From 0 to 1: how far along its edge a vertex lies, from the inside end. */
export function shareOf(vertex: i32): f64 {
  const crossing = crossings[vertex];
  return abs(vertices[vertex][crossing.axis] / spacing[crossing.axis] - crossing.insideEnd);
}

export function setShare(vertex: i32, share: f64): void {
  const crossing = crossings[vertex];
  const place = f64(crossing.insideEnd) + f64(crossing.step) * clamp(share, margin, 1 - margin);
  vertices[vertex][crossing.axis] = place * spacing[crossing.axis];
}
