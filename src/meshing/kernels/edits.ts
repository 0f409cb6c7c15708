// Sharpening and simplifying both replace a few triangles at a time by others with the same rim. To look for crossing
// triangles after each such edit would take most of the time, and they are rare. So the edits are noted, the result is
// searched once, and the edits that made a crossing are undone. No triangle is ever changed or taken out of the surface:
// an edit adds some, and retires others.
import { List } from './list';
import { triangleCount } from './surface';

/** For each triangle, the edit that made it and the one that retired it. Edits count from 1, and 0 is none. */
export const madeBy = new List<i32>();
const retiredBy = new List<i32>();
/** For each triangle, whether it has been made or restored since the last search for crossings. */
export const isUnchecked = new List<bool>();
/** The triangles that the edits have retired, one edit after the other. */
const retired = new List<i32>();

/** Where an edit's new triangles end, and where its `retired` do. They start where those of the edit before it end. */
@unmanaged
class Edit {
  madeEnd: i32 = 0;
  retiredEnd: i32 = 0;
}

const edits = new List<Edit>();

/** Takes the surface as it is for one that has no crossings. */
export function startEdits(): void {
  madeBy.reset(triangleCount());
  retiredBy.reset(triangleCount());
  isUnchecked.reset(triangleCount());
  retired.length = edits.length = 0;
  endEdit();
}

export function isLive(triangle: i32): bool {
  return retiredBy[triangle] == 0;
}

/** As part of the edit that is under way. */
export function retire(triangle: i32): void {
  retiredBy[triangle] = edits.length;
  retired.push(triangle);
}

/** The triangles that were added since the last edit take the place of those that were retired. */
export function endEdit(): void {
  const end = triangleCount();
  while (madeBy.length < end) {
    madeBy.push(edits.length);
    retiredBy.push(0);
    isUnchecked.push(true);
  }
  const edit = edits.add();
  edit.madeEnd = end;
  edit.retiredEnd = retired.length;
}

const waiting = new List<i32>();

/** Undoes an edit, after all that built on it. */
export function undo(first: i32): void {
  for (waiting.push(first); waiting.length > 0;) {
    const number = waiting[waiting.length - 1];
    const before = edits[number - 1];
    const edit = edits[number];
    let later = 0;
    for (let triangle = before.madeEnd; triangle < edit.madeEnd && !later; triangle++) later = retiredBy[triangle];
    if (later) {
      waiting.push(later);
      continue;
    }
    waiting.length--;
    for (let triangle = before.madeEnd; triangle < edit.madeEnd; triangle++) retiredBy[triangle] = number;
    for (let i = before.retiredEnd; i < edit.retiredEnd; i++) {
      retiredBy[retired[i]] = 0;
      isUnchecked[retired[i]] = true;
    }
  }
}
