// Rods, blades and narrow strips can pass between all grid lines. They are found from their triangles instead, which
// are narrow too: points along those look into the body, and where it is thin they lay a chain of voxels through it.
import type { Task } from '../../core/task.js';
import { cornersOf } from '../../geometry/triangle.js';
import { countAround, isBacked, isSetAt } from '../backing.js';
import { CAP, ROUNDING, SHEET } from '../faces.js';
import { SpanList } from '../span-list.js';
import type { Spans } from '../spans.js';
import type { Body } from '../stretches.js';
import { Chain } from './chain.js';
import type { Gauge } from './gauge.js';
import { NarrowPoints, type PointVisitor } from './narrow-points.js';

/** Of the 27 voxels around a point, a wall or a body sets at least this many, and a rod fewer. */
const WALL_VOXELS = 9;
/** Even the tip of a thick body has a centre within this many voxels. Surface that has none is a crumb of its own. */
const REACH = 3;

/** The voxels that keep a body's rods whole. `kept` has its centres and its walls. */
export async function findRods(body: Body & { isClipped: boolean }, kept: Spans, task: Task): Promise<SpanList> {
  const { faces, centres } = body;
  const points = new NarrowPoints(faces, centres.window);
  const suspects = new Suspects(faces.roles, centres, kept);
  await points.visit(suspects, task);
  const rods = new SpanList(centres.window);
  if (suspects.loose.length === 0) return rods;

  // The far side of a rod is as unbacked as the near one, so only such triangles go into the tree.
  const mesh = { positions: faces.positions, indices: cornersOf(faces.indices, suspects.unbacked) };
  const gauge = await (await import('./gauge.js')).gaugeOf(mesh, task);
  const layer = new RodLayer(suspects, !body.closedBy, body.isClipped, gauge, new Chain(rods));
  await points.visit(layer, task, Uint32Array.from(suspects.loose));
  return rods;
}

class Suspects implements PointVisitor {
  /** The triangles that have no thick body behind some point. */
  readonly unbacked: number[] = [];
  /** Those that no wall holds there either. */
  readonly loose: number[] = [];

  constructor(
    readonly roles: Uint8Array,
    readonly centres: Spans,
    readonly kept: Spans,
  ) {}

  visit({ triangle, point, normal }: NarrowPoints): boolean {
    if (isBacked(this.centres, point, normal)) return !isSetAt(this.centres, point, normal, 1);
    const { unbacked, loose } = this;
    if (triangle !== unbacked.at(-1)) unbacked.push(triangle);
    if (triangle !== loose.at(-1) && this.roles[triangle] !== CAP && !this.isHeld(point, normal)) loose.push(triangle);
    return false;
  }

  isHeld(point: Float64Array, normal: Float64Array): boolean {
    const isInWall = isSetAt(this.kept, point, normal, -0.5) || isSetAt(this.kept, point, normal, 0);
    return isInWall && countAround(this.kept, point, 3) >= WALL_VOXELS;
  }
}

class RodLayer implements PointVisitor {
  readonly #segment = new Float64Array(6);
  readonly #behind = new Float64Array(3);

  constructor(
    private readonly suspects: Suspects,
    private readonly isOpen: boolean,
    private readonly isClipped: boolean,
    private readonly gauge: Gauge,
    private readonly chain: Chain,
  ) {}

  visit(points: NarrowPoints): boolean {
    const { point, normal } = points;
    if (isBacked(this.suspects.centres, point, normal) || this.suspects.isHeld(point, normal)) return false;
    const depth = this.#depthAt(points);
    for (let spoke = 0; spoke < 3 && depth >= 0; spoke++)
      if (points.findSegment(spoke, this.#segment)) this.chain.lay(this.#segment, normal, depth);
    return false;
  }

  /** How far behind the point its chain lies, or −1 if it gets none. */
  #depthAt(points: NarrowPoints): number {
    const { triangle, point, normal, along } = points;
    const { roles, centres, kept } = this.suspects;
    if (roles[triangle] === SHEET) return 0;
    points.aim();
    const depth = this.gauge.depthOfMiddle(point, normal, along);
    if (depth >= 0) return depth;
    // A face of an open mesh with nothing behind it is a sheet too.
    for (let a = 0; a < 3; a++) this.#behind[a] = point[a] - normal[a] / 2;
    if (this.isOpen && countAround(centres, this.#behind, 2) === 0) return 0;
    // On a grid that cuts the mesh, a point may belong to a body outside it.
    const isCrumb =
      !this.isClipped && countAround(kept, point, 3) === 0 && countAround(kept, point, 2 * REACH + 1) === 0;
    return isCrumb ? ROUNDING : -1;
  }
}
