// Taking a vertex from a curved surface changes the volume. That is noted as a debt of its neighbours, which repay it by
// moving outward or inward.
import { clearance } from '../frame';
import { vertices } from '../surface';
import { least, Vector } from '../vector';
import { canMove, centre, facets, size } from './fan';
import { exact, limit } from './limits';
import { tryReplacing } from './replace';

/** The longest move, as a share of the limit. A longer one would hardly ever stay near enough to the original. */
const LONGEST_MOVE = 0.9;

/** The piece's bounds along y and z, within which its vertices must stay. */
const low = new Vector();
const high = new Vector();

export function setPieceBounds(front: f64, back: f64, bottom: f64, top: f64): void {
  low.set(0, front, bottom);
  high.set(0, back, top);
}

/** The volume that a move adds is its product with this. */
const gradient = new Vector();

/** Moves the fan's centre the shortest way that repays its debt, or half as far, and tells whether it could. */
export function repayDebt(): bool {
  gradient.set(0, 0, 0);
  for (let i = 0; i < size; i++) gradient.add(facets[i], facets[i].doubleArea / 6);
  const debt = vertices[centre].debt;
  const whole = least(abs(debt) / gradient.normalize(), LONGEST_MOVE * limit);
  for (let distance = whole; distance > whole / 3 && distance > exact / 10; distance /= 2) {
    const move = copysign(distance, debt);
    if (staysWithin(1, move) && staysWithin(2, move) && canMove(gradient, move) && tryReplacing(distance)) return true;
  }
  return false;
}

function staysWithin(axis: i32, move: f64): bool {
  const place = vertices[centre][axis] + move * gradient[axis];
  return least(place - low[axis], high[axis] - place) >= clearance;
}
