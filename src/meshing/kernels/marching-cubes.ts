// Marching cubes over the voxels' centres, a slice at a time. The grid gets a border of outside samples, which closes
// the mesh, and rows and columns count from that border here. Slices are held as bits, so that 32 cubes without surface
// are passed over at once.
import { addPoint, crossings, setShare, shareOf } from './crossings';
import {
  ambiguousFaces,
  axisOfEdge,
  caseOf,
  EDGE_NUMBERS,
  edgeOfFace,
  LONGEST_FILLED,
  patches,
  startOfEdge,
} from './cube-cases';
import { fieldCrossing, insideBits } from './field';
import { dims, spacing } from './frame';
import { color, crossing } from './host';
import { noteDebt } from './keep-volume';
import { List, newTable, resize } from './list';
import { addTriangle, corners, vertices } from './surface';
import { Vector } from './vector';
import { startPatch, startWorkpiece, vertexKeptAs } from './workpiece';

/** The settings of `startCubes`, which `Shape` in ../smooth.ts describes. */
let isField = false;
let hasColors = false;
let joinsDiagonals = false;
let notesDebts = false;

/** Samples in a row and in a slice, with the border. */
let width = 0;
let area = 0;
/** One more than a row needs, so that the word after each can be read. */
let rowWords = 0;
/** The slice that was started last. */
export let slice = -1;
/** A bit for each inside sample of the even slice and of the odd one, and where that slice and the one below it start. */
export const sliceBits = new List<u32>();
let upper = 0;
let lower = 0;
/** The vertex on each edge, in a plane for each axis, for the even slices and for the odd ones. */
const edgeVertices = new List<i32>();
/** For each edge of a cube between the two slices, its place in `edgeVertices` less that of the cube. */
const edgePlaces = newTable<i32>(EDGE_NUMBERS);

export function startCubes(ofField: bool, withColors: bool, withDebts: bool, withDiagonals: bool): void {
  isField = ofField;
  hasColors = withColors;
  notesDebts = withDebts;
  joinsDiagonals = withDiagonals;
  width = dims[0] + 2;
  area = width * (dims[1] + 2);
  rowWords = (width + 31) / 32 + 1;
  slice = -1;
  sliceBits.reset(2 * rowWords * (dims[1] + 2));
  resize(edgeVertices, 6 * area);
  startWorkpiece();
}

/** The next slice starts with all samples outside. */
export function startSlice(): void {
  const words = sliceBits.length / 2;
  slice++;
  upper = (slice & 1) * words;
  lower = words - upper;
  memory.fill(sliceBits.start + 4 * upper, 0, 4 * words);
  for (let edge = 0; edge < EDGE_NUMBERS; edge++) {
    const plane = planeOf(axisOfEdge(edge), slice - 1 + startOfEdge(edge, 2));
    edgePlaces[edge] = plane + startOfEdge(edge, 1) * width + startOfEdge(edge, 0);
  }
}

function planeOf(axis: i32, z: i32): i32 {
  return (2 * axis + (z & 1)) * area;
}

/** Where a row of voxels starts in `sliceBits`. Voxel x has bit x + 1 from there. */
export function firstWordOf(y: i32): i32 {
  return upper + (y + 1) * rowWords;
}

/** The bits under a word of the last slice. */
export function wordBelow(word: i32): u32 {
  return sliceBits[word - upper + lower];
}

/** Sets the bits of some rows of voxels from the field. */
export function markField(from: i32, to: i32): void {
  for (let y = from; y < to; y++) {
    for (let x = 0, at = firstWordOf(y); x < dims[0]; x += 32, at++) {
      const bits = insideBits(x, y, slice);
      sliceBits[at] = sliceBits[at] | (bits << 1);
      sliceBits[at + 1] = bits >> 31;
    }
  }
}

/** The bits of a word's right neighbours. */
function rightOf(word: i32): u32 {
  return (sliceBits[word] >> 1) | (sliceBits[word + 1] << 31);
}

/** Puts a vertex on each crossed edge that ends in the slice, at the back of some rows of cubes. */
export function addVertices(from: i32, to: i32): void {
  for (let row = from + 1; row <= to; row++) {
    for (let at = row * rowWords, column = 0; column < width; at++, column += 32) {
      const here = sliceBits[upper + at];
      const below = sliceBits[lower + at];
      const right = rightOf(upper + at);
      const front = sliceBits[upper + at - rowWords];
      if (here != below) addOnEdges(below, here, column, row, slice - 1, 2);
      if (here != right) addOnEdges(here, right, column, row, slice, 0);
      if (here != front) addOnEdges(front, here, column, row - 1, slice, 1);
    }
  }
}

/** `starts` and `ends` tell which ends of 32 edges along `axis` are inside. */
function addOnEdges(starts: u32, ends: u32, column: i32, row: i32, startZ: i32, axis: i32): void {
  for (let crossed = starts ^ ends; crossed; crossed &= crossed - 1) {
    const bit = i32(ctz(crossed));
    const endIsInside = i32(ends >> bit) & 1;
    // The voxel at the inside end.
    const x = column + bit - 1 + (axis == 0 ? endIsInside : 0);
    const y = row - 1 + (axis == 1 ? endIsInside : 0);
    const z = startZ + (axis == 2 ? endIsInside : 0);
    const step = 1 - 2 * endIsInside;
    const vertex = addPoint(x * spacing.x, y * spacing.y, z * spacing.z);
    const own = crossings[vertex];
    own.insideEnd = i16(axis == 0 ? x : axis == 1 ? y : z);
    own.axis = i8(axis);
    own.step = i8(step);
    const share = isField ? fieldCrossing(x, y, z, axis, step) : crossing(x, y, z, axis, step);
    // Values that are infinite or no numbers give NaN.
    setShare(vertex, isNaN(share) ? 0.5 : share);
    if (hasColors) vertices[vertex].color = color(x, y, z);
    edgeVertices[planeOf(axis, startZ) + row * width + column + bit] = vertex;
  }
}

/** The vertex on the edge from a centre to the next along an axis, or −1. The edge must end in the last slice. */
export function vertexOn(x: i32, y: i32, axis: i32): i32 {
  const column = x + 1;
  const row = y + 1;
  const endColumn = column + i32(axis == 0);
  const endRow = row + i32(axis == 1);
  if (column < 0 || row < 0 || endColumn >= width || endRow >= dims[1] + 2) return -1;
  const start = sliceBits[(axis == 2 ? lower : upper) + row * rowWords + (column >> 5)] >> column;
  const end = sliceBits[upper + endRow * rowWords + (endColumn >> 5)] >> endColumn;
  return (start ^ end) & 1 ? edgeVertices[planeOf(axis, slice - i32(axis == 2)) + row * width + column] : -1;
}

/** Follows the vertices of the last slice to the numbers that a cut has given them. */
export function followCut(from: i32, to: i32): void {
  for (let row = from; row < to; row++) {
    for (let at = upper + row * rowWords, column = 0; column < width; at++, column += 32) {
      for (let axis = 0; axis < 2; axis++) {
        const first = planeOf(axis, slice) + row * width + column;
        const ends = axis == 0 ? rightOf(at) : sliceBits[at + rowWords];
        for (let crossed = sliceBits[at] ^ ends; crossed; crossed &= crossed - 1) {
          const place = first + i32(ctz(crossed));
          edgeVertices[place] = vertexKeptAs[edgeVertices[place]];
        }
      }
    }
  }
}

/** Meshes some rows of the cubes between the last slice and the one below it. */
export function addCubes(from: i32, to: i32): void {
  for (let row = from; row < to; row++) {
    for (let at = row * rowWords, column = 0; column < width; at++, column += 32) {
      // The cubes' left corners are in the words a to d, and their right corners in the same, moved by one bit.
      const a = sliceBits[lower + at];
      const b = sliceBits[lower + at + rowWords];
      const c = sliceBits[upper + at];
      const d = sliceBits[upper + at + rowWords];
      const aRight = rightOf(lower + at);
      const bRight = rightOf(lower + at + rowWords);
      const cRight = rightOf(upper + at);
      const dRight = rightOf(upper + at + rowWords);
      let mixed = (a ^ b) | (a ^ c) | (a ^ d) | (a ^ aRight) | (a ^ bRight) | (a ^ cRight) | (a ^ dRight);
      for (; mixed; mixed &= mixed - 1) {
        const bit = ctz(mixed);
        const inside = faceCorners(a, aRight, b, bRight, bit) | (faceCorners(c, cRight, d, dRight, bit) << 4);
        addCube(inside, row * width + column + bit);
      }
    }
  }
}

/** One bit from each of four words, as a number from 0 to 15. */
function faceCorners(a: u32, b: u32, c: u32, d: u32, bit: u32): i32 {
  return ((a >> bit) & 1) | (((b >> bit) & 1) << 1) | (((c >> bit) & 1) << 2) | (((d >> bit) & 1) << 3);
}

function vertexOf(cube: i32, edge: i32): i32 {
  return edgeVertices[cube + edgePlaces[edge]];
}

function addCube(inside: i32, cube: i32): void {
  const firstCorner = corners.length;
  const ambiguous = joinsDiagonals ? ambiguousFaces[inside] : 0;
  let at = caseOf(inside, ambiguous ? joinedFaces(ambiguous, cube) : 0);
  for (let length: i32; (length = patches[at++]);) {
    if (length > LONGEST_FILLED) {
      fillAroundMiddle(at, length, cube);
      at += length;
      continue;
    }
    startPatch(length - 2);
    const first = corners.extend(3 * (length - 2));
    for (let corner = first; corner < corners.length; corner++) corners[corner] = vertexOf(cube, patches[at++]);
  }
  if (notesDebts) noteDebt(inside, firstCorner);
}

const middle = new Vector();
const normal = new Vector();

function fillAroundMiddle(loop: i32, length: i32, cube: i32): void {
  middle.set(0, 0, 0);
  for (let i = 0; i < length; i++) middle.add(vertices[vertexOf(cube, patches[loop + i])], 1 / f64(length));
  const apex = addPoint(middle.x, middle.y, middle.z);
  startPatch(length);
  for (let i = 0; i < length; i++) {
    addTriangle(apex, vertexOf(cube, patches[loop + i]), vertexOf(cube, patches[loop + ((i + 1) % length)]));
  }
}

/** The vertices on a face's four edges, in an order that is the same from both sides. */
const around = newTable<i32>(4);

/** Those of some faces whose middle is inside the solid. */
function joinedFaces(faces: i32, cube: i32): i32 {
  let joined = 0;
  for (let face = 0; face < 6; face++) {
    if (((faces >> face) & 1) == 0) continue;
    let hasNormals = true;
    for (let i = 0; i < 4; i++) {
      // An upper face runs the other way round than the lower face of the next cube.
      around[i] = vertexOf(cube, edgeOfFace(face, face & 1 ? 6 - i : i));
      if (!crossings[around[i]].hasNormal) hasNormals = false;
    }
    if (hasNormals ? isMiddleBehindAll() : isSaddleInside()) joined |= 1 << face;
  }
  return joined;
}

/** Whether the middle of the face is behind the source's plane at each of the vertices around it. */
function isMiddleBehindAll(): bool {
  middle.copy(vertices[around[0]]);
  for (let i = 0; i < 2; i++) {
    const own = crossings[around[i]];
    middle[own.axis] = (f64(own.insideEnd) + f64(own.step) / 2) * spacing[own.axis];
  }
  for (let i = 0; i < 4; i++) {
    if (crossings[around[i]].readNormal(normal).along(vertices[around[i]], middle) >= 0) return false;
  }
  return true;
}

/** The asymptotic decider of Nielson and Hamann, in terms of the crossings. */
function isSaddleInside(): bool {
  let odds: f64 = 1;
  for (let i = 0; i < 4; i++) odds *= shareOf(around[i]) / (1 - shareOf(around[i]));
  return odds > 1;
}
