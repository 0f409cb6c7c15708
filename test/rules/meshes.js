// Small meshes in voxel units, and the grids to put them on.

/** Options for a grid of unit voxels from the origin. */
export const unitGrid = (dims) => ({ size: dims, bounds: [0, 0, 0, ...dims] });

export const join = (...meshes) => ({ positions: meshes.flatMap(({ positions }) => positions) });

export const flipped = ({ positions }) => ({
  positions: positions.map((_, i) => positions[i + [0, 3, -3][Math.floor(i / 3) % 3]]),
});

const fromFaces = (corners, faces) => ({ positions: faces.flatMap((corner) => corners[corner]) });

export function box(low, high) {
  const corners = Array.from({ length: 8 }, (_, i) => low.map((value, a) => ((i >> a) & 1 ? high[a] : value)));
  const quads = ['0231', '4576', '0154', '2673', '0462', '1375'];
  return fromFaces(
    corners,
    quads.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]),
  );
}

export const tetrahedron = (corners) => fromFaces(corners, [0, 2, 1, 0, 1, 3, 1, 2, 3, 0, 3, 2]);

/** The points p with |p − centre|₁ ≤ radius. */
export function octahedron(centre, radius) {
  const corners = [0, 1, 2].flatMap((a) => [1, -1].map((side) => centre.with(a, centre[a] + side * radius)));
  return fromFaces(corners, [0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5]);
}

/** The same surface with each triangle cut into four, `times` over. */
export function subdivided({ positions }, times) {
  const middle = (p, q) => p.map((value, a) => (value + q[a]) / 2);
  const cut = (a, b, c, left) => {
    if (left === 0) return [...a, ...b, ...c];
    const [ab, bc, ca] = [middle(a, b), middle(b, c), middle(c, a)];
    const parts = [
      [a, ab, ca],
      [ab, b, bc],
      [ca, bc, c],
      [ab, bc, ca],
    ];
    return parts.flatMap((corners) => cut(...corners, left - 1));
  };
  const corner = (i) => positions.slice(i * 3, i * 3 + 3);
  return soup(positions.length / 9, (_, t) => cut(corner(3 * t), corner(3 * t + 1), corner(3 * t + 2), times));
}

const several = (count, make) => Array.from({ length: count }, make);
const anywhere = (random, dims) => dims.map((n) => random() * (n + 3) - 1.5);
const onHalves = (random, dims) => anywhere(random, dims).map((value) => Math.round(value * 2) / 2);
const step = (random, most) => several(3, () => Math.round((random() * 2 - 1) * most * 256) / 256);
const moved = (point, by, times) => point.map((value, a) => value + by[a] * times);
const soup = (count, triangle) => ({ positions: several(count, triangle).flat(2) });

/** Makers of random meshes around a grid, each aimed at one way to go wrong. */
export const RANDOM_MESHES = {
  'random triangles': (random, dims) => soup(5, () => several(3, () => anywhere(random, dims))),
  'triangles on half voxels': (random, dims) => soup(6, () => several(3, () => onHalves(random, dims))),
  'small triangles on half voxels within the grid': (random, dims) =>
    soup(8, () => {
      const middle = onHalves(random, dims);
      const near = (value, a) => Math.max(0, Math.min(dims[a], value + Math.round(random() * 16 - 8) / 2));
      return several(3, () => middle.map(near));
    }),
  'tiny triangles at faces and centres': (random, dims) =>
    soup(16, () => {
      const middle = onHalves(random, dims);
      return several(3, () => moved(middle, step(random, 0.01), 1));
    }),
  'slivers, segments and points': (random, dims) =>
    soup(6, (_, i) => {
      const [a, b] = several(2, () => onHalves(random, dims));
      const between = a.map((value, axis) => (value + b[axis]) / 2);
      return [
        [a, b, moved(between, step(random, 0.005), 1)],
        [a, b, between],
        [a, a, random() < 0.5 ? a : b],
      ][i % 3];
    }),
  'overlapping solids on half voxels': (random, dims) =>
    join(...several(3, () => tetrahedron(several(4, () => onHalves(random, dims))))),
  'solids with flipped faces': (random, dims) => {
    const { positions } = tetrahedron(several(4, () => onHalves(random, dims)));
    const block = box(onHalves(random, dims), onHalves(random, dims));
    return join(flipped({ positions: positions.slice(0, 9) }), { positions: positions.slice(9) }, block);
  },
  // The middle of each, or of an edge, lies on a half voxel or one lattice step beside it.
  'triangles of thousands of voxels': (random, dims) =>
    soup(4, (_, i) => {
      const middle = onHalves(random, dims);
      const [p, q] = several(2, () => step(random, 8000));
      const last = i % 2 ? moved(middle, p, -1) : moved(moved(middle, p, -1), q, -1);
      return [moved(middle, p, 1), moved(middle, q, 1), moved(last, step(random, 0.003), 1)];
    }),
  'needles of thousands of voxels': (random, dims) =>
    soup(6, () => {
      const middle = onHalves(random, dims);
      const along = step(random, 15000);
      return [moved(middle, along, 1), moved(middle, along, -1), moved(middle, step(random, 1.5), 1)];
    }),
};
