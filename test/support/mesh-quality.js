// How near a mesh is to another, and whether its triangles cross, by three-mesh-bvh and plain arithmetic.
import { BufferAttribute, BufferGeometry, Euler, Matrix4, Vector3 } from 'three';
import { MeshBVH } from 'three-mesh-bvh';
import { seeded } from './random.js';

const cornersOf = ({ positions, indices }, triangle) =>
  [0, 1, 2].map((corner) => new Vector3().fromArray(positions, 3 * indices[3 * triangle + corner]));

function treeOf({ positions, indices }) {
  const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(Float32Array.from(positions), 3));
  return new MeshBVH(geometry.setIndex(new BufferAttribute(Uint32Array.from(indices), 1)));
}

/** A mesh rotated off the axes. */
export function turned(mesh, angles = [0.3, 0.5, 0.7]) {
  const matrix = new Matrix4().makeRotationFromEuler(new Euler(...angles));
  const positions = mesh.positions.slice();
  for (let at = 0; at < positions.length; at += 3)
    new Vector3().fromArray(positions, at).applyMatrix4(matrix).toArray(positions, at);
  return { ...mesh, positions };
}

/** Points spread evenly over a mesh's area. */
export function pointsOn(mesh, count) {
  const random = seeded(1);
  const areas = Float64Array.from({ length: mesh.indices.length / 3 }, (_, triangle) => {
    const [a, b, c] = cornersOf(mesh, triangle);
    return b.sub(a).cross(c.sub(a)).length();
  });
  const step = areas.reduce((sum, area) => sum + area) / count;
  const points = [];
  for (let triangle = 0, due = step / 2; triangle < areas.length; due -= areas[triangle++]) {
    for (; due < areas[triangle]; due += step) {
      const [a, b, c] = cornersOf(mesh, triangle);
      points.push(a.lerp(b.lerp(c, random()), Math.sqrt(random())));
    }
  }
  return points;
}

/** Points along the edges at which two triangles turn by more than 30°, `step` apart. */
export function pointsOnSharpEdges(mesh, step) {
  const normals = new Map();
  const points = [];
  for (let triangle = 0; triangle < mesh.indices.length / 3; triangle++) {
    const corners = cornersOf(mesh, triangle);
    const normal = corners[1].clone().sub(corners[0]).cross(corners[2].clone().sub(corners[0])).normalize();
    corners.forEach((from, i) => {
      const to = corners[(i + 1) % 3];
      const other = normals.get(`${to.toArray()} ${from.toArray()}`);
      normals.set(`${from.toArray()} ${to.toArray()}`, normal);
      if (!other || other.dot(normal) > Math.cos(Math.PI / 6)) return;
      const count = Math.ceil(from.distanceTo(to) / step);
      for (let n = 0; n < count; n++) points.push(from.clone().lerp(to, (n + 0.5) / count));
    });
  }
  return points;
}

/** The distances from points to a mesh: their 99th percentile, and the greatest. */
export function distancesTo(mesh, points) {
  const tree = treeOf(mesh);
  const sorted = Float64Array.from(points, (point) => tree.closestPointToPoint(point).distance).sort();
  return { p99: sorted[Math.floor(0.99 * sorted.length)] ?? 0, max: sorted.at(-1) ?? 0 };
}

/** How many pairs of triangles cross: a side of one passes through the other, and ends in no corner of it. */
export function countCrossings(mesh) {
  const tree = treeOf(mesh);
  const [p, indices] = [tree.geometry.attributes.position.array, tree.geometry.index.array];
  const volume = (a, b, c, d) => {
    const [ux, uy, uz] = [p[b] - p[a], p[b + 1] - p[a + 1], p[b + 2] - p[a + 2]];
    const [vx, vy, vz] = [p[c] - p[a], p[c + 1] - p[a + 1], p[c + 2] - p[a + 2]];
    const [wx, wy, wz] = [p[d] - p[a], p[d + 1] - p[a + 1], p[d + 2] - p[a + 2]];
    const terms = [ux * (vy * wz - vz * wy), uy * (vz * wx - vx * wz), uz * (vx * wy - vy * wx)];
    const sum = terms[0] + terms[1] + terms[2];
    const size = (ux * ux + uy * uy + uz * uz) * (vx * vx + vy * vy + vz * vz) * (wx * wx + wy * wy + wz * wz);
    return sum * sum > 1e-28 * size ? sum : 0;
  };
  const pierces = (first, second) => {
    const [a, b, c] = [3 * indices[3 * second], 3 * indices[3 * second + 1], 3 * indices[3 * second + 2]];
    for (let side = 0; side < 3; side++) {
      const [from, to] = [3 * indices[3 * first + side], 3 * indices[3 * first + ((side + 1) % 3)]];
      if (!(volume(a, b, c, from) * volume(a, b, c, to) < 0)) continue;
      const turn = volume(from, to, a, b);
      if (turn * volume(from, to, b, c) > 0 && turn * volume(from, to, c, a) > 0) return true;
    }
    return false;
  };
  let count = 0;
  tree.bvhcast(tree, new Matrix4(), {
    intersectsRanges(from, length, otherFrom, otherLength) {
      for (let i = from; i < from + length; i++) {
        for (let j = Math.max(otherFrom, i + 1); j < otherFrom + otherLength; j++)
          if (pierces(i, j) || pierces(j, i)) count++;
      }
      return false;
    },
  });
  return count;
}
