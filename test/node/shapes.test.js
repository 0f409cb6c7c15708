import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cone, cylinder, interleave, ringSphere, uvSphere, voxelize } from 'voxel-view';

const { PI, sin, cos } = Math;
const item = (values, index, width = 3) => [...values.subarray(index * width, (index + 1) * width)];
const counts = ({ positions, indices }) => [positions.length / 3, indices.length / 3];
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

function assertNear(actual, expected, tolerance = 1e-6) {
  assert.equal(actual.length, expected.length);
  const near = actual.every((value, i) => Math.abs(value - expected[i]) <= tolerance);
  assert.ok(near, `${actual} is not ${expected}`);
}

/** Each triangle's vertices, first corner and normal, whose length is twice the area. */
function* faces({ positions, indices }) {
  for (let t = 0; t < indices.length / 3; t++) {
    const vertices = item(indices, t);
    const [a, b, c] = vertices.map((vertex) => item(positions, vertex));
    const [u, v] = [b, c].map((corner) => corner.map((value, i) => value - a[i]));
    yield { vertices, a, normal: [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]] };
  }
}

const signedVolume = (mesh) => [...faces(mesh)].reduce((sum, { a, normal }) => sum + dot(a, normal) / 6, 0);

/** Directed edges with no opposite, comparing the bits of their ends. */
function openEdges(mesh) {
  const bits = new Uint32Array(mesh.positions.buffer);
  const edges = new Set();
  for (const { vertices } of faces(mesh)) {
    const ends = vertices.map((vertex) => item(bits, vertex).join());
    ends.forEach((end, i) => edges.add(`${end} ${ends[(i + 1) % 3]}`));
  }
  return [...edges].filter((edge) => !edges.has(edge.split(' ').reverse().join(' '))).length;
}

const lumpy = ([x, y, z]) => [x, y, z].map((value) => value * (0.8 + 0.1 * sin(4 * x + 3 * y)));

const CLOSED = {
  uvSphere: uvSphere(),
  'uvSphere from -π to a float32 π': uvSphere({ rings: 7, longitude: [-PI, PI], latitude: [0, Math.fround(PI)] }),
  ringSphere: ringSphere(),
  'displaced ringSphere': ringSphere({ displace: lumpy }),
  cone: cone({ radius: 0.5, height: 3, segments: 7 }),
  cylinder: cylinder({ radius: 2, height: 0.5, segments: 3 }),
};

for (const [name, mesh] of Object.entries(CLOSED)) {
  test(`${name} is closed and wound outward, with unit normals and no empty triangle`, () => {
    assert.equal(openEdges(mesh), 0);
    assert.ok(signedVolume(mesh) > 0);
    for (const { vertices, normal } of faces(mesh)) {
      for (const vertex of vertices) {
        assertNear([Math.hypot(...item(mesh.normals, vertex))], [1]);
        assert.ok(dot(normal, item(mesh.normals, vertex)) > 0);
      }
    }
  });
}

test('counts follow the formulas', () => {
  assert.deepEqual(counts(uvSphere()), [33 * 65, 2 * 64 * 31]);
  assert.deepEqual(counts(uvSphere({ rings: 4, segments: 5, latitude: [0, 1] })), [30, 35]);
  assert.deepEqual(counts(uvSphere({ rings: 4, segments: 5, latitude: [1, PI] })), [30, 35]);
  assert.deepEqual(counts(uvSphere({ rings: 1, segments: 1, latitude: [1, 2], longitude: [0, 1] })), [4, 2]);
  assert.deepEqual(counts(ringSphere()), [31 * 64 + 2, 2 * 64 * 31]);
  assert.deepEqual(counts(cone()), [4 * 65, 2 * 64]);
  assert.deepEqual(counts(cone({ caps: false })), [2 * 65, 64]);
  assert.deepEqual(counts(cylinder()), [6 * 65, 4 * 64]);
  assert.deepEqual(counts(cylinder({ caps: false })), [2 * 65, 2 * 64]);
});

test('a uvSphere patch has the vertices, normals and texture coordinates of the formula', () => {
  const mesh = uvSphere({ radius: 2, rings: 3, segments: 4, latitude: [0.5, 2], longitude: [1, 3] });
  for (let n = 0; n < 20; n++) {
    const [t, p] = [0.5 + 0.5 * Math.floor(n / 5), 1 + 0.5 * (n % 5)];
    assertNear(item(mesh.normals, n), [sin(t) * sin(p), cos(t), sin(t) * cos(p)]);
    assertNear(item(mesh.positions, n), [2 * sin(t) * sin(p), 2 * cos(t), 2 * sin(t) * cos(p)]);
    assertNear(item(mesh.uvs, n, 2), [p / (2 * PI), t / PI]);
  }
  assert.deepEqual(item(mesh.indices, 0, 12), [0, 5, 6, 0, 6, 1, 1, 6, 7, 1, 7, 2]);
});

test('the poles keep one triangle of each quad, and the seam has u = 1', () => {
  const { indices, uvs } = uvSphere({ rings: 2, segments: 3 });
  assert.deepEqual([...indices], [0, 4, 5, 1, 5, 6, 2, 6, 7, 4, 9, 5, 5, 10, 6, 6, 11, 7]);
  assert.deepEqual(item(uvs, 7, 2), [1, 0.5]);
});

test('a ringSphere has circles at even heights and single poles', () => {
  const { positions, uvs, colors } = ringSphere({ radius: 2, circles: 5, segments: 4 });
  const r = Math.sqrt(3);
  assertNear(item(positions, 0, 18), [0, 2, 0, 0, 1, r, r, 1, 0, 0, 1, -r, -r, 1, 0, 0, 0, 2]);
  assert.deepEqual(item(positions, 13), [0, -2, 0]);
  assert.deepEqual([uvs, colors], [undefined, undefined]);
});

test('displace and color get the scaled position before any move, and the index', () => {
  const options = { radius: 0.5, circles: 3, segments: 4 };
  const mesh = ringSphere({
    ...options,
    displace: (position, index) => position.fill(index, 0, 1),
    color: (position) => position,
  });
  assert.deepEqual(mesh.colors, ringSphere(options).positions);
  assert.deepEqual(item(mesh.positions, 5), [5, -0.5, 0]);
});

test('a cone and a cylinder are centred, with the apex at +y', () => {
  const options = { radius: 3, height: 4, segments: 4 };
  assertNear(item(cone(options).positions, 0), [0, 2, 0]);
  assertNear(item(cone(options).positions, 6), [3, -2, 0]);
  assertNear(item(cone(options).normals, 6), [0.8, 0.6, 0]);
  assertNear([signedVolume(cone(options)), signedVolume(cylinder(options))], [24, 72], 1e-4);
  assert.equal(openEdges(cone({ ...options, caps: false })), 4);
  assert.equal(openEdges(cylinder({ ...options, caps: false })), 8);
});

test('bounds is the unit cube only for a shape inside it', () => {
  for (const shape of [uvSphere, ringSphere, cone, cylinder]) {
    assert.deepEqual(shape().bounds, [-1, -1, -1, 1, 1, 1]);
    assert.equal(shape({ radius: 1.01 }).bounds, undefined);
  }
  assert.equal(ringSphere({ displace: ([x, y, z]) => [x + 0.5, y, z] }).bounds, undefined);
});

test('indices are right past 65,536 vertices', () => {
  const meshes = [uvSphere({ rings: 260, segments: 260 }), ringSphere({ circles: 260, segments: 260 })];
  for (const mesh of meshes) {
    assert.ok(mesh.indices.some((index) => index > 66_000));
    assertNear([signedVolume(mesh)], [(4 * PI) / 3], 0.002);
  }
  assertNear([signedVolume(cylinder({ segments: 12_000 }))], [2 * PI], 1e-4);
});

test('interleave gives x y z u v, with zeros where there are no uvs', () => {
  const positions = [1, 2, 3, 4, 5, 6];
  const { vertices, stride } = interleave({ positions, uvs: Float32Array.of(7, 8, 9, 10) });
  assert.deepEqual([vertices, stride], [Float32Array.of(1, 2, 3, 7, 8, 4, 5, 6, 9, 10), 20]);
  assert.deepEqual([...interleave({ positions }).vertices], [1, 2, 3, 0, 0, 4, 5, 6, 0, 0]);
  assert.throws(() => interleave({ positions, uvs: new Float32Array(3) }), { code: 'bad-mesh', message: /uvs/ });
  assert.throws(() => interleave(), { code: 'bad-mesh', message: /positions/ });
});

test('a wrong parameter is refused by name', () => {
  const wrong = [
    [uvSphere, 'radius', [0, -1, NaN, Infinity, 1e39, '1']],
    [uvSphere, 'rings', [0, 1, 2.5]],
    [uvSphere, 'segments', [0, 2]],
    [uvSphere, 'latitude', [[1, 1], [2, 1], [-1, 1], [0, 180], [0], 1]],
    [uvSphere, 'longitude', [[0, 360], [0, NaN], 'all']],
    [uvSphere, 'ring', [3]],
    [ringSphere, 'circles', [2]],
    [ringSphere, 'displace', [1, () => {}, () => [0, NaN, 0]]],
    [ringSphere, 'color', ['red', () => 'red', () => [1, 1]]],
    [cone, 'height', [0]],
    [cylinder, 'segments', [2]],
    [cylinder, 'caps', ['no']],
  ];
  for (const [shape, name, values] of wrong) {
    for (const value of values) {
      assert.throws(() => shape({ [name]: value }), { code: 'bad-option', message: new RegExp(name) });
    }
  }
});

test('too many triangles are refused by name, before anything is allocated', () => {
  assert.throws(() => uvSphere({ rings: 1e12 }), { code: 'too-large', message: /rings 1000000000000/ });
  assert.throws(() => ringSphere({ circles: 1e9 }), { code: 'too-large', message: /circles/ });
  assert.throws(() => cone({ segments: 1e9 }), { code: 'too-large', message: /segments/ });
});

test('every closed shape passes the closedness check', async () => {
  for (const [name, mesh] of Object.entries(CLOSED)) {
    const { warnings, stats } = await voxelize(mesh, { size: 50 });
    assert.deepEqual({ name, warnings, fill: stats.fill }, { name, warnings: [], fill: 'nonzero' });
  }
});

test('at size 128 the solids are within 0.5% of their true volumes', async () => {
  const solids = [
    [uvSphere({ segments: 200, rings: 100 }), (4 * PI) / 3],
    [ringSphere({ segments: 200, circles: 101 }), (4 * PI) / 3],
    [cone({ segments: 200 }), (2 * PI) / 3],
    [cylinder({ segments: 200 }), 2 * PI],
  ];
  for (const [mesh, exact] of solids) {
    const { count, voxelSize } = await voxelize(mesh, { size: 128 });
    assertNear([(count * voxelSize[0] ** 3) / exact], [1], 0.005);
  }
});
