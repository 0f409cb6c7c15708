// Puts a new fan in place of the old one, if it is near enough to the original.
import { endEdit, retire } from '../edits';
import { List } from '../list';
import { addTriangle, corners, FLAT, normalOf, triangleCount, triangleOf, vertexAt, vertices } from '../surface';
import { areFolded } from '../triangles-meet';
import { least, most, Vector } from '../vector';
import {
  apex,
  apexPlace,
  centre,
  facets,
  gain,
  isFlat,
  keeps,
  newFacets,
  placeAfter,
  placeBefore,
  ring,
  size,
} from './fan';
import { colorWeight, exact, IN_PLANE, limit } from './limits';
import { join, opposite, sideOf } from './links';
import { anchors, edgesStayNear, staysNearAnchor } from './original-edges';
import { firstOwned, handOver, staysNearVertices } from './original-vertices';

/** For each triangle, as in `History` of ../../piece.ts. */
export const errors = new List<f32>();
export const isForgotten = new List<bool>();

/** A triangle whose normal has a higher cosine with that of the old one lies to its neighbour as that did. */
const UNTURNED = 0.999;

/** The new fan differs from the old by `deviation`. */
export function tryReplacing(deviation: f64): bool {
  let error: f64 = 0;
  let forgets = false;
  for (let i = 0; i < size; i++) {
    error = most(error, errors[ring[i].triangle]);
    if (isForgotten[ring[i].triangle]) forgets = true;
  }
  const isSurelyNear = error + deviation <= limit;
  if (forgets ? !isSurelyNear || apexPlace < 0 : !isNearOriginal(error, isSurelyNear)) return false;
  if (folds()) return false;
  commit(f32(least(limit, error + deviation)), forgets);
  if (!forgets) handOver();
  return true;
}

function isNearOriginal(error: f64, isSurelyNear: bool): bool {
  if (apexPlace < 0 && !staysNearAnchor()) return false;
  // No error is greatest within a flat face, so such a vertex need not be looked at again.
  const isWithinFace = error < exact && !colorWeight && isFlat(IN_PLANE);
  return staysNearVertices(!isWithinFace && anchors[centre] == centre) && (isSurelyNear || edgesStayNear());
}

const normal = new Vector();

/** Whether a new triangle would lie folded onto one outside the fan. */
function folds(): bool {
  for (let i = 0; i < size; i++) {
    if (ring[i].beyond < 0) continue;
    // The triangle beyond one that goes becomes the neighbour of the nearest that stays.
    const facet = newFacets[keeps(i) ? i : i == apexPlace ? placeAfter(i) : placeBefore(i)];
    if (size > 3 && facet.dot(facets[i]) > UNTURNED) continue;
    normalOf(triangleOf(ring[i].beyond), normal);
    if (areFolded(facet, normal)) return true;
  }
  return false;
}

function commit(error: f32, forgets: bool): void {
  const debt = vertices[centre].debt - gain();
  const top = apexPlace < 0 ? addMovedCentre() : ring[apexPlace].vertex;
  if (vertices[centre].mark == FLAT) vertices[top].mark = FLAT;
  sideOf[centre] = -1;

  const first = triangleCount();
  const count = apexPlace < 0 ? size : size - 2;
  opposite.extend(3 * count);
  errors.extend(count);
  isForgotten.extend(count);
  firstOwned.extend(count);
  let area: f64 = 0;
  for (let i = 0, made = first; i < size; i++) {
    retire(ring[i].triangle);
    ring[i].made = -1;
    if (!keeps(i)) continue;
    addTriangle(top, ring[i].vertex, ring[i + 1].vertex);
    area += newFacets[i].doubleArea;
    errors[made] = error;
    isForgotten[made] = forgets;
    firstOwned[made] = -1;
    ring[i].made = made++;
  }
  endEdit();

  const debtPerArea = debt / (3 * area);
  for (let i = 0; i < size; i++) {
    if (ring[i].made < 0) continue;
    const side = 3 * ring[i].made;
    const before = ring[placeBefore(i)];
    const after = ring[placeAfter(i)];
    join(side, before.made < 0 ? before.beyond : 3 * before.made + 2);
    join(side + 1, ring[i].beyond);
    if (after.made < 0) join(side + 2, after.beyond);
    for (let corner = side; corner < side + 3; corner++) {
      sideOf[corners[corner]] = corner;
      vertexAt(corner).debt += debtPerArea * newFacets[i].doubleArea;
    }
  }
}

/** The original needs the centre where it was, so a moved one is a new vertex. */
function addMovedCentre(): i32 {
  const moved = vertices.add();
  moved.copyAll(vertices[centre]);
  moved.add(apex);
  moved.debt = 0;
  anchors.push(anchors[centre]);
  sideOf.push(-1);
  return vertices.length - 1;
}
