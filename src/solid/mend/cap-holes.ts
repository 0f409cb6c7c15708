// Closes a mesh with triangles between its own vertices: small ones, that hug the rims.
import type { Task } from '../../core/task.js';
import type { Snapped } from '../../grid/lattice.js';
import { matchEdges, nextCorner, STEP } from './topology.js';

/** Where rims meet, only so many of the ways on are compared. */
const CHOICES = 8;

/**
 * Triangles that, added to those of `welded`, give each edge a partner that runs the other way. `ends` has the number of
 * triangles so far after each rim.
 */
export async function capHoles(snapped: Snapped, welded: Uint32Array, task: Task) {
  const vertices = snapped.keys.length;
  const rims = await findRims(welded, vertices, task);
  const cap: number[] = [];
  const ends: number[] = [];
  // A walk along the rims cuts off a loop each time it returns to a vertex of its path.
  const path: number[] = [];
  const placeInPath = new Int32Array(vertices).fill(-1);
  let work = 0;
  for (let start = 0; start < vertices; start++) {
    for (let vertex = start; rims.leadsOn(vertex) || path.length > 0;) {
      const place = placeInPath[vertex];
      if (place >= 0) {
        const loop = path.splice(place);
        for (const visited of loop) placeInPath[visited] = -1;
        for (let longest = 1; loop.length > 3;) {
          longest = clipEars(loop, longest, snapped.steps, cap);
          if (loop.length > 1 << 10) await task.pause();
        }
        cap.push(loop[2], loop[1], loop[0]);
        ends.push(cap.length / 3);
      } else {
        placeInPath[vertex] = path.push(vertex) - 1;
        vertex = rims.take(vertex, path.at(-2), placeInPath);
      }
      if (++work % STEP === 0) await task.pause();
    }
  }
  return { indices: Uint32Array.from(cap), ends };
}

/** The edges that have no partner, chained by the vertex that they leave. As many enter each vertex as leave it. */
class Rims {
  /** Links hold an edge's number, from 1. */
  readonly #heads: Uint32Array;
  readonly #next = [0];
  readonly #ends = [0];

  constructor(vertices: number) {
    this.#heads = new Uint32Array(vertices);
  }

  add(from: number, to: number): void {
    this.#next.push(this.#heads[from]);
    this.#heads[from] = this.#ends.push(to) - 1;
  }

  leadsOn(vertex: number): boolean {
    return this.#heads[vertex] !== 0;
  }

  /** Removes an edge that leaves `vertex`, and gives its end. It prefers one that closes a short loop. */
  take(vertex: number, previous: number | undefined, placeInPath: Int32Array): number {
    const ends = this.#ends;
    const head = this.#heads[vertex];
    let best = head;
    let bestPlace = -1;
    for (let edge = head, tried = 0; edge !== 0 && tried < CHOICES; edge = this.#next[edge], tried++) {
      const closesTriangle = previous !== undefined && this.#joins(ends[edge], previous);
      const place = closesTriangle ? placeInPath[previous] : placeInPath[ends[edge]];
      if (place > bestPlace) [best, bestPlace] = [edge, place];
    }
    const end = ends[best];
    ends[best] = ends[head];
    this.#heads[vertex] = this.#next[head];
    return end;
  }

  #joins(from: number, to: number): boolean {
    for (let edge = this.#heads[from], tried = 0; edge !== 0 && tried < CHOICES; edge = this.#next[edge], tried++) {
      if (this.#ends[edge] === to) return true;
    }
    return false;
  }
}

async function findRims(welded: Uint32Array, vertices: number, task: Task): Promise<Rims> {
  const firsts = await matchEdges(welded, vertices, task);
  /** At an edge's first corner, how many more times it runs from its lower vertex than from its higher. */
  const surplus = new Int32Array(welded.length);
  await task.inSteps(welded.length, 4 * STEP, (from, to) => countSurplus(welded, firsts, surplus, from, to));
  const rims = new Rims(vertices);
  await task.inSteps(welded.length, STEP, (from, to) => addSurplus(welded, surplus, rims, from, to));
  return rims;
}

function countSurplus(welded: Uint32Array, firsts: Uint32Array, surplus: Int32Array, from: number, to: number): void {
  for (let corner = from; corner < to; corner++)
    surplus[firsts[corner]] += Math.sign(welded[nextCorner(corner)] - welded[corner]);
}

function addSurplus(welded: Uint32Array, surplus: Int32Array, rims: Rims, from: number, to: number): void {
  for (let corner = from; corner < to; corner++) {
    const lower = Math.min(welded[corner], welded[nextCorner(corner)]);
    const higher = Math.max(welded[corner], welded[nextCorner(corner)]);
    for (let left = surplus[corner]; left > 0; left--) rims.add(lower, higher);
    for (let left = surplus[corner]; left < 0; left++) rims.add(higher, lower);
  }
}

/**
 * Spans a loop by cutting off corners, in rounds that allow ever longer cuts. That zips up a crack from its tips. This is
 * one round, with cuts up to `longest`, and it tells how long those of the next may be.
 */
function clipEars(loop: number[], longest: number, steps: Snapped['steps'], cap: number[]): number {
  // The loop is rewritten in place, and its last vertex goes to the front so that the next round can cut there too.
  let kept = 0;
  let shortestRefused = Infinity;
  for (let i = 0; i < loop.length; i++) {
    const vertex = loop[i];
    while (kept >= 2 && kept + loop.length - i > 3) {
      let cut = 0;
      for (let a = 0; a < 3; a++) cut += Math.abs(steps[3 * loop[kept - 2] + a] - steps[3 * vertex + a]);
      if (cut > longest) {
        shortestRefused = Math.min(shortestRefused, cut);
        break;
      }
      cap.push(vertex, loop[kept - 1], loop[kept - 2]);
      kept--;
    }
    loop[kept++] = vertex;
  }
  const last = loop[kept - 1];
  loop.length = kept - 1;
  loop.unshift(last);
  return 1.5 * Math.max(longest, shortestRefused);
}
