/** A point or a direction. AssemblyScript has no small values, so results are written into vectors that are kept for that. */
@unmanaged
export class Vector {
  x: f64 = 0;
  y: f64 = 0;
  z: f64 = 0;

  @inline
  @operator('[]')
  on(axis: i32): f64 {
    return load<f64>(changetype<usize>(this) + 8 * axis);
  }

  @inline
  @operator('[]=')
  setOn(axis: i32, value: f64): void {
    store<f64>(changetype<usize>(this) + 8 * axis, value);
  }

  @inline
  set(x: f64, y: f64, z: f64): Vector {
    this.x = x;
    this.y = y;
    this.z = z;
    return this;
  }

  @inline
  copy(v: Vector): Vector {
    return this.set(v.x, v.y, v.z);
  }

  /** Becomes the way from one point to another. */
  @inline
  between(from: Vector, to: Vector): Vector {
    return this.set(to.x - from.x, to.y - from.y, to.z - from.z);
  }

  /** Becomes the point at a share of the way from one point to another. */
  @inline
  blend(from: Vector, to: Vector, share: f64): Vector {
    return this.set(
      from.x + share * (to.x - from.x),
      from.y + share * (to.y - from.y),
      from.z + share * (to.z - from.z),
    );
  }

  @inline
  cross(u: Vector, v: Vector): Vector {
    return this.set(u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x);
  }

  /** Becomes the normal of a triangle, twice as long as its area, and gives the square of its longest side. */
  @inline
  normalOf(a: Vector, b: Vector, c: Vector): f64 {
    const ux = b.x - a.x;
    const uy = b.y - a.y;
    const uz = b.z - a.z;
    const vx = c.x - a.x;
    const vy = c.y - a.y;
    const vz = c.z - a.z;
    this.set(uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx);
    const uu = ux * ux + uy * uy + uz * uz;
    const vv = vx * vx + vy * vy + vz * vz;
    return most(most(uu, vv), uu + vv - 2 * (ux * vx + uy * vy + uz * vz));
  }

  @inline
  add(v: Vector, times: f64 = 1): Vector {
    return this.set(this.x + times * v.x, this.y + times * v.y, this.z + times * v.z);
  }

  @inline
  scale(factor: f64): Vector {
    return this.set(factor * this.x, factor * this.y, factor * this.z);
  }

  /** Gets the length 1, unless it has none, and gives the length that it had. */
  @inline
  normalize(): f64 {
    const length = sqrt(this.dot(this));
    if (length > 0) this.scale(1 / length);
    return length;
  }

  @inline
  dot(v: Vector): f64 {
    return this.x * v.x + this.y * v.y + this.z * v.z;
  }

  /** The dot product with the way from one point to another. */
  @inline
  along(from: Vector, to: Vector): f64 {
    return this.x * (to.x - from.x) + this.y * (to.y - from.y) + this.z * (to.z - from.z);
  }

  @inline
  squaredDistanceTo(v: Vector): f64 {
    return squared(v.x - this.x) + squared(v.y - this.y) + squared(v.z - this.z);
  }
}

export function squared(value: f64): f64 {
  return value * value;
}

/** Unlike `min`, it is one instruction. If either is NaN, it gives the first. */
export function least(a: f64, b: f64): f64 {
  if (ASC_FEATURE_SIMD) return f64x2.extract_lane(f64x2.pmin(f64x2.splat(a), f64x2.splat(b)), 0);
  return b < a ? b : a;
}

export function most(a: f64, b: f64): f64 {
  if (ASC_FEATURE_SIMD) return f64x2.extract_lane(f64x2.pmax(f64x2.splat(a), f64x2.splat(b)), 0);
  return b > a ? b : a;
}

export function clamp(value: f64, low: f64, high: f64): f64 {
  return least(most(value, low), high);
}
