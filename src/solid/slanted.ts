// Bundles of lines in many directions, which look at a whole mesh from all sides. Their spacing follows the mesh's area,
// so that each bundle costs about the same on any grid.
import type { Box, Vec3 } from '../core/types.js';
import { cross, dot, perAxis } from '../core/vector.js';
import type { LineBundle } from '../geometry/segments.js';

/** About how many crossings a bundle has, at most. */
const CROSSINGS = 8000;
/** The fewest and the most lines across the mesh's longest side. */
const FEWEST_ACROSS = 24;
const MOST_ACROSS = 192;
/** The cosine and sine of the golden angle, written out since `Math.cos` differs between browsers. */
const GOLDEN = [-0.7373688780783197, 0.6754902942615238];

/** `box` and `area` are the mesh's, in voxels. Depths are in voxels too. */
export function slantedBundles(count: number, box: Box, area: number): LineBundle[] {
  const longest = Math.max(...perAxis((a) => box[a + 3] - box[a]));
  // On average, a face shows half of its area.
  const byArea = Math.sqrt(area / 2 / CROSSINGS);
  const spacing = Math.max(byArea, Math.min(1, longest / FEWEST_ACROSS), longest / MOST_ACROSS);
  const middle = perAxis((a) => (box[a] + box[a + 3]) / 2);
  const half = perAxis((a) => box[a + 3] - middle[a]);

  // Directions on a Fibonacci spiral cover half a sphere evenly. It starts off the axes, which designs favour.
  let [cos, sin] = [0.8, 0.6];
  return Array.from({ length: count }, (_, i) => {
    [cos, sin] = [cos * GOLDEN[0] - sin * GOLDEN[1], cos * GOLDEN[1] + sin * GOLDEN[0]];
    const height = (i + 0.5) / count;
    const radius = Math.sqrt(1 - height * height);
    const w: Vec3 = [radius * cos, radius * sin, height];
    const level: Vec3 = [-sin, cos, 0];
    const rising = cross(w, level);
    // Rows are turned off the horizontal, or all their lines would pass a flat slab by alike.
    const u = perAxis((a) => 0.96 * level[a] + 0.28 * rising[a]);
    const v = cross(w, u);
    const [halfColumns, halfRows] = [u, v].map((axis) => Math.ceil(dot(axis.map(Math.abs), half) / spacing) || 1);
    const rowOf = (axis: Vec3, unit: number, start: number) => [
      ...axis.map((n) => n / unit),
      start - dot(axis, middle) / unit,
    ];
    return {
      frame: [...rowOf(u, spacing, halfColumns - 0.382), ...rowOf(v, spacing, halfRows - 0.618), ...rowOf(w, 1, 0)],
      columns: 2 * halfColumns,
      rows: 2 * halfRows,
    };
  });
}
