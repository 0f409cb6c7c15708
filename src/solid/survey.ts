// Follows every grid line through a body, along all three axes, for what its centres alone do not show: walls between
// them, centres in a joint, and faces that are buried or wound wrongly.
import type { Kernel } from '../core/threads/kernel.js';
import { share } from '../core/threads/share.js';
import type { Axis, Vec3 } from '../core/types.js';
import { clamp } from '../core/vector.js';
import { LineCaster, stepOf, triangleOf, type Line, type LineVisitor } from '../geometry/lines.js';
import { areaOf } from '../geometry/triangle.js';
import { withPadding } from '../grid/grid.js';
import { across, ENDLESS } from '../grid/window.js';
import type { Setting } from './body.js';
import { Doubts } from './doubts.js';
import { CAP, centreLines, CONTACT, PARALLEL, ROUNDING, SHEET, stripsOf, type Strip } from './faces.js';
import type { LineEnds } from './line-ends.js';
import { SpanList } from './span-list.js';
import type { Spans } from './spans.js';
import { copiedBody, NO_FACE, Stretches, type Body } from './stretches.js';

export interface Survey {
  /** Empty centres in a gap between faces in contact. */
  pinholes: SpanList;
  /** Set centres in a sliver that a flush cut leaves. */
  specks: SpanList;
  /** The voxels that hold thin walls and sheets together. */
  walls: SpanList;
  /** The lowest voxel of each column whose centres overrule its two rays somewhere. */
  overruled: SpanList;
  /** For each strip, if the setting `keepsEnds`. */
  ends: LineEnds[];
  doubts: Doubts;
  /** Whether a part is inside out, or a face lies on its own reverse in open air. */
  isMiswound: boolean;
  /** On an open mesh, how many faces between set and empty voxels have one of the file's triangles between their centres. */
  realFaces: number;
}

/** A line that meets a wall at least this squarely, against the best axis, lays the wall's voxels. Ties need the room. */
const SQUARELY = 0.9;
/** No wall that is this long on its squarest line needs more voxels than its own. */
const THICK_WALL = 2;

interface SurveyPlan extends Body {
  dims: Vec3;
  keepsEnds?: boolean;
  /** Faces that are nearer than this, in voxels, lie on each other. If it is given, a survey ends once it `isMiswound`. */
  coincident?: number;
}

export async function surveyBody(body: Body, { grid, keepsEnds, task }: Setting, coincident?: number): Promise<Survey> {
  const { faces, centres, closedBy } = body;
  const input = { faces, centres, closedBy, dims: withPadding(grid).dims, keepsEnds, coincident };
  const strips = stripsOf(centres.window, faces.roles.length, await areaOf(faces, task));
  const survey = emptySurvey(input);
  for await (const found of share({ name: 'survey', kernel: surveyKernel, input, ...strips }, task)) {
    for (const list of ['pinholes', 'specks', 'walls', 'overruled'] as const) survey[list].append(found[list]);
    survey.ends.push(...found.ends);
    survey.doubts.addAll(found.doubts);
    survey.realFaces += found.realFaces;
    if ((survey.isMiswound = found.isMiswound && coincident !== undefined)) break;
  }
  return survey;
}

export const surveyKernel: Kernel<SurveyPlan, Strip, Survey> = async (plan, task) => {
  const body = copiedBody(plan);
  const [caster, stretches] = [new LineCaster(body.faces), new Stretches(body)];
  const keeping = plan.keepsEnds && (await import('./line-ends.js'));
  return async (strip) => {
    const [axis, firstRow, rows] = strip;
    const bundle = { ...centreLines(axis, body.centres.window), firstRow, rows };
    const survey = emptySurvey(plan);
    if (keeping) survey.ends.push(new keeping.LineEnds(strip, bundle.columns));
    await caster.cast(bundle, new Surveyor(body, stretches, axis, plan.coincident ?? 0, survey), task);
    survey.ends[0]?.add(0, rows, stretches.ends, 0);
    return survey;
  };
};

function emptySurvey({ centres, dims }: SurveyPlan): Survey {
  const [pinholes, specks, walls, overruled] = [0, 1, 2, 3].map(() => new SpanList(centres.window));
  return { pinholes, specks, walls, overruled, ends: [], doubts: new Doubts(dims), isMiswound: false, realFaces: 0 };
}

class Surveyor implements LineVisitor {
  readonly #roles: Uint8Array;
  readonly #bodies?: Uint32Array;
  readonly #centres: Spans;
  readonly #isOpen: boolean;
  readonly #ends?: LineEnds;
  readonly #window: Int32Array;
  readonly #across: [Axis, Axis];
  /** The line's voxels on the two axes across it. */
  #u = 0;
  #v = 0;

  constructor(
    body: Body,
    private readonly stretches: Stretches,
    private readonly axis: Axis,
    private readonly coincident: number,
    private readonly survey: Survey,
  ) {
    this.#roles = body.faces.roles;
    this.#bodies = body.faces.bodies;
    this.#centres = body.centres;
    this.#isOpen = !body.closedBy;
    this.#ends = survey.ends.at(0);
    this.#window = Int32Array.from(body.centres.window);
    this.#across = across(axis);
  }

  visit(line: Line, column: number, row: number): void {
    this.#u = this.#window[this.#across[0]] + column;
    this.#v = this.#window[this.#across[1]] + row;
    const agreed = this.#isOpen ? this.#countRealFaces(line) : line.count;
    if (agreed === line.count && this.#isPlain(line)) return this.#ends?.add(column, row, line.depths, line.count);
    const { stretches } = this;
    stretches.find(line, this.axis, this.#u, this.#v);
    if (stretches.isInsideOut) this.survey.isMiswound = true;
    if (stretches.isOverruled && this.axis === 2) this.survey.overruled.add(this.#u, this.#v, this.#window[2]);
    const { ends, triangles, count } = stretches;
    for (let at = 0; at < 2 * count; at += 2) if (ends[at + 1] - ends[at] < THICK_WALL) this.#keepIfThin(at);

    const bodies = this.#bodies;
    for (let i = 0, next = 0; i < line.count; i++) {
      const depth = line.depths[i];
      const w = nearestCentre(depth);
      const triangle = triangleOf(line.codes[i]);
      while (next < 2 * count && ends[next] < depth) next++;
      let end = next;
      while (end < 2 * count && ends[end] === depth && triangles[end] !== triangle) end++;
      const isEnd = end < 2 * count && ends[end] === depth;
      if (!isEnd || stretches.isUnbalanced || (bodies && bodies[triangle] & 1))
        this.survey.doubts.markOnLine(this.axis, this.#u, this.#v, w);
      if (!isEnd && Math.abs(w - depth) <= 2 * CONTACT) this.#settleCentre(w, next);
    }
    this.#ends?.addStretches(column, row, stretches);
  }

  /** Whether a line enters and leaves by turns, with room between, as nearly all do. It then shows nothing. */
  #isPlain({ count, depths, codes }: Line): boolean {
    if (this.#bodies || count % 2 === 1) return false;
    for (let i = 0; i < count; i++) {
      if (stepOf(codes[i]) !== 1 - 2 * (i % 2) || this.#roles[triangleOf(codes[i])] === SHEET) return false;
      if (i > 0 && depths[i] - depths[i - 1] < THICK_WALL) return false;
    }
    return true;
  }

  /**
   * A wall that rises by s from one line to the next holds together face to face if it is 1 + s thick along them. So a
   * thinner one gets that thickness, around its middle. Lines that meet it aslant only make sure that it has no hole.
   */
  #keepIfThin(at: number): void {
    const { ends, triangles } = this.stretches;
    if (triangles[at] === NO_FACE || triangles[at + 1] === NO_FACE) return;
    const from = ends[at];
    const to = ends[at + 1];
    const { axis } = this;
    const cosine = this.stretches.cosineBetween(triangles[at], triangles[at + 1]);
    if (cosine < PARALLEL) return;
    const { normal } = this.stretches;
    const along = Math.abs(normal[axis]);
    const aside = Math.max(Math.abs(normal[this.#across[0]]), Math.abs(normal[this.#across[1]]));
    const isSquare = along > SQUARELY * aside;
    if (isSquare && to - from < this.coincident && cosine > 0.999) this.survey.isMiswound = true;
    const thickness = isSquare ? 1 + aside / along : 1;
    if (isSquare ? to - from >= thickness : Math.ceil(from) < to) return;

    // A sheet on the grid's border belongs to the voxel inside.
    const lowest = this.#window[axis] - 0.5;
    const highest = this.#window[axis + 3] - 0.5;
    let middle = (from + to) / 2;
    if (Math.abs(middle - lowest) < ROUNDING) middle = lowest + ROUNDING;
    if (Math.abs(middle - highest) < ROUNDING) middle = highest - ROUNDING;
    if (middle < lowest - 1 || middle > highest + 1) return;
    for (let w = Math.ceil(middle - thickness / 2) | 0; w < middle + thickness / 2; w++) {
      this.survey.walls.addOnLine(axis, this.#u, this.#v, w);
    }
  }

  /**
   * A face that bounds nothing may still have parted the centre `w` from its side: through a gap, or by rounding. `next` is
   * the first end of a stretch from that face on.
   */
  #settleCentre(w: number, next: number): void {
    const { ends, count } = this.stretches;
    if ((next > 0 && w < ends[next - 1] + 2 * ROUNDING) || (next < 2 * count && w > ends[next] - 2 * ROUNDING)) return;
    const isInside = next % 2 === 1;
    if (isInside === this.#centres.hasOnLine(this.axis, this.#u, this.#v, w)) return;
    (isInside ? this.survey.pinholes : this.survey.specks).addOnLine(this.axis, this.#u, this.#v, w);
  }

  /** Adds to `realFaces`, and tells at how many crossings the centres change as their face says. */
  #countRealFaces({ count, depths, codes }: Line): number {
    const centres = this.#centres;
    let agreed = 0;
    for (let i = 0, last = -2 * ENDLESS, change = 0, isAboveSet = false, isCounted = false; i < count; i++) {
      const w = Math.ceil(clamp(depths[i], -ENDLESS, ENDLESS)) | 0;
      if (w !== last) {
        const isBelowSet = w - 1 === last ? isAboveSet : centres.hasOnLine(this.axis, this.#u, this.#v, w - 1);
        isAboveSet = centres.hasOnLine(this.axis, this.#u, this.#v, (last = w));
        change = +isAboveSet - +isBelowSet;
        isCounted = change === 0;
      }
      agreed += +(change === stepOf(codes[i]));
      if (isCounted || this.#roles[triangleOf(codes[i])] === CAP) continue;
      isCounted = true;
      this.survey.realFaces++;
    }
    return agreed;
  }
}

const nearestCentre = (depth: number) => Math.floor(clamp(depth, -ENDLESS, ENDLESS) + 0.5) | 0;
