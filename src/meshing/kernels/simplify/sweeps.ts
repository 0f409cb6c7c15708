// Sweeps over the vertices of a piece. ../../simplify.ts has their order.
import { isLive } from '../edits';
import { List } from '../list';
import { corners, FLAT, isWiderThan, triangleCount, vertexAt, vertices } from '../surface';
import { collapse } from './collapse';
import { loadFan, ring, size } from './fan';
import { isOnSeam, sideOf } from './links';
import { repayDebt } from './repay';

/** What a sweep needs to know of a vertex. */
@unmanaged
class Turn {
  /** The cost that must be allowed before it is worth trying again. A change nearby resets it. */
  needs: f32 = 0;
  /** The last sweep that changed its fan, or 0. */
  changedIn: i32 = 0;
}

const turns = new List<Turn>();
/** The vertices that may be taken out, and some that are gone. */
const left = new List<i32>();
let sweepNumber = 0;

/** A piece that was simplified before goes on from the vertices whose seam is below 0, which merging has freed. */
export function startSweeps(goesOn: bool): void {
  turns.reset(vertices.length);
  left.length = sweepNumber = 0;
  for (let vertex = 0; vertex < vertices.length; vertex++) {
    if (vertices[vertex].seam < 0) vertices[vertex].seam = 0;
    else if (goesOn) turns[vertex].needs = Infinity;
    if (!isOnSeam(vertex)) left.push(vertex);
  }
}

/** Gives the number of vertices to sweep over. */
export function startSweep(): i32 {
  let count = 0;
  for (let i = 0; i < left.length; i++) {
    left[count] = left[i];
    count += i32(sideOf[left[i]] >= 0);
  }
  sweepNumber++;
  return (left.length = count);
}

/** Vertices whose fan has changed in this sweep wait for the next, so that all parts thin out evenly. */
export function collapseVertices(from: i32, to: i32, allowed: f64): void {
  for (let i = from; i < to; i++) {
    const vertex = left[i];
    const turn = turns[vertex];
    if (turn.needs > allowed || turn.changedIn == sweepNumber) continue;
    const needs = loadFan(vertex) ? collapse(allowed) : Infinity;
    turn.needs = f32(needs);
    if (needs == 0) wakeRing();
  }
}

/** Only vertices with no mark move. The moved vertex takes the place of the old one. */
export function repayDebts(from: i32, to: i32): void {
  for (let i = from; i < to; i++) {
    const vertex = left[i];
    if (turns[vertex].changedIn == 0 || vertices[vertex].mark != 0 || !loadFan(vertex) || !repayDebt()) continue;
    left[i] = vertices.length - 1;
    const turn = turns.add();
    turn.needs = 0;
    turn.changedIn = 0;
    wakeRing();
  }
}

function wakeRing(): void {
  for (let i = 0; i < size; i++) {
    const turn = turns[ring[i].vertex];
    turn.needs = 0;
    turn.changedIn = sweepNumber;
  }
}

/** Marks the corners of the triangles from `first` on that are this wide. */
export function markFlatFaces(first: i32, width: f64): void {
  for (let triangle = first; triangle < triangleCount(); triangle++) {
    const at = 3 * triangle;
    if (!isLive(triangle) || !isWiderThan(width, corners[at], corners[at + 1], corners[at + 2])) continue;
    for (let corner = at; corner < at + 3; corner++) vertexAt(corner).mark = FLAT;
  }
}
