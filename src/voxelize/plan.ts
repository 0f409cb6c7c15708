import type { Task } from '../core/task.js';
import type { Warning } from '../core/types.js';
import type { Engine, Fill, Pass, Surface, SurfaceRule } from '../grid/engine.js';
import { withPadding } from '../grid/grid.js';
import { snapBox, snapMesh, type Snapped } from '../grid/lattice.js';
import type { VoxelWindow } from '../grid/window.js';
import { isCut } from '../mesh/parts.js';
import { startRule, windowOf, type NamedFill } from '../solid/named-rules.js';
import { fillOf, findSolid } from '../solid/solid.js';
import { passOfSpans } from '../solid/span-layers.js';
import { combine } from '../solid/combine.js';
import type { Spans } from '../solid/spans.js';
import type { PlacedMesh } from './place.js';
import { solidWarnings, thinPartsOf } from './warnings.js';

export interface RuleOptions {
  /** Set the voxels whose centre is inside. Default: true, unless `surface` is given. */
  solid?: boolean;
  /** What counts as inside. Default: `auto`. */
  fill?: Fill;
  /** Which surface voxels to set. Default: `conservative`, unless the result is solid. */
  surface?: Surface;
  /** Under the fill `auto`, keep walls, sheets and rods that hold too few centres. Default: true. */
  keepThin?: boolean;
}

/** The options with their defaults, as an engine draws them: a fill, a surface, or both to be united. */
export interface Rules {
  fill?: Fill;
  surface?: SurfaceRule;
  keepThin: boolean;
  /** Whether only the outer voxels of the fill are kept. */
  hollow: boolean;
}

export type StartPass = () => Promise<Pass>;

/** What is to be drawn. */
export interface Plan {
  /** The part of the padded grid in which a voxel can be set; absent if there is none. */
  window?: VoxelWindow;
  /** The fill that was taken. */
  fill?: NamedFill;
  startFill?: StartPass;
  startSurface?: StartPass;
  warnings: Warning[];
  /** How many voxels keep thin parts, or would. */
  thin: number;
}

export function rulesOf(options: RuleOptions): Rules {
  const { solid = options.surface === undefined, fill = 'auto', keepThin = true } = options;
  const surface = options.surface ?? (solid ? undefined : 'conservative');
  if (surface === 'shell') return { fill, keepThin, hollow: !solid };
  return { fill: solid ? fill : undefined, surface, keepThin, hollow: false };
}

/** With `hasCutOuts`, thin parts are drawn as the surface, so that a clear texture can take them away. */
export async function planWork(
  placed: PlacedMesh,
  rules: Rules,
  hasCutOuts: boolean,
  engine: Engine,
  task: Task,
): Promise<Plan> {
  const { mesh, used, grid } = placed;
  const { fill, surface, keepThin } = rules;
  const setting = { grid, fill: fill ?? 'auto', engine, task, isFor: 'bits' as const };
  const reach = snapBox(used, grid);
  const window = windowOf(grid, reach, fill);
  const hasCuts = mesh.parts?.some(isCut);
  const plan: Plan = { window, warnings: [], thin: 0 };

  let snapped: Promise<Snapped> | undefined;
  const named = (rule: NamedFill | SurfaceRule) => async () =>
    startRule(rule, await (snapped ??= snapMesh(mesh, grid, reach, task)), grid, window as VoxelWindow, engine, task);
  const drawing =
    (spans: Spans, unites = false) =>
    async () =>
      passOfSpans(spans, withPadding(grid).dims[0], unites, task);

  if (surface && window) {
    const cutting = hasCuts && (await import('./cut-surface.js'));
    plan.startSurface = cutting
      ? drawing(await cutting.cutSurface(mesh, surface, window, setting), true)
      : named(surface);
  }
  if (!fill) return plan;
  // A named fill goes straight from the engine into the layers.
  if (fill !== 'auto' && !hasCuts) return { ...plan, fill, startFill: named(fill) };

  const solid = await findSolid(mesh, used, setting);
  const { centres, withThinParts } = solid;
  plan.fill = fillOf(solid, fill);
  plan.thin = surface ? 0 : withThinParts.count - centres.count;
  plan.warnings = [...solidWarnings(solid), ...(surface ? [] : thinPartsOf(solid, keepThin))];
  if (!keepThin || !hasCutOuts || surface) return { ...plan, startFill: drawing(keepThin ? withThinParts : centres) };
  const thin = await combine(centres.window, [withThinParts], [centres], task);
  return { ...plan, startFill: drawing(centres), startSurface: drawing(thin) };
}
