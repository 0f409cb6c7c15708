// Takes a piece in, and hands it back simplified.
import { isLive, startEdits } from '../edits';
import { corners, triangleCount, vertices } from '../surface';
import { nearby } from '../uncross';
import { anchors } from './original-edges';
import { listOwned, noteOwner, owners } from './original-vertices';
import { errors, isForgotten } from './replace';
import { startSweeps } from './sweeps';

/** The JavaScript has written the piece, and its history if it has one. */
export function startPiece(hasHistory: bool): void {
  if (!hasHistory) {
    errors.reset(triangleCount());
    isForgotten.reset(triangleCount());
    owners.length = anchors.length = 0;
    for (let vertex = 0; vertex < vertices.length; vertex++) anchors.push(vertex);
  }
  startEdits();
  listOwned();
  startSweeps(hasHistory);
}

/** Offers all triangles to the search for crossings. A retired one that comes back has handed its original vertices on. */
export function endSweeps(): void {
  nearby.length = 0;
  for (let triangle = 0; triangle < triangleCount(); triangle++) {
    nearby.push(triangle);
    if (!isLive(triangle)) isForgotten[triangle] = true;
  }
}

/** Keeps only the live triangles, and their history. */
export function endPiece(): void {
  owners.reset(vertices.length, 255);
  let count = 0;
  for (let triangle = 0; triangle < triangleCount(); triangle++) {
    if (!isLive(triangle)) continue;
    for (let i = 0; i < 3; i++) corners[3 * count + i] = corners[3 * triangle + i];
    errors[count] = errors[triangle];
    isForgotten[count] = isForgotten[triangle];
    noteOwner(triangle, count++);
  }
  corners.length = 3 * count;
  errors.length = isForgotten.length = count;
}
