// What the state asks to be made.
import type { Field, VolumeFormat } from 'voxel-view';
import { optionRows } from '../../src/pipeline/options/index.js';
import { commaProblem, kebabCase, PARSERS } from '../../src/pipeline/options/text.js';
import { formatsFor } from '../../src/formats/registry.js';
import type { Model } from './model.js';
import type { State } from './state.js';
import { labelOf } from './wording.js';

export type Options = Record<string, unknown>;

export interface Plan {
  model: Model;
  /** How the model is read and voxelized. These are attributes of the tag. */
  options: Options;
  /** What is then done to the voxels. */
  operations: Options;
  /** The kind of mesh that is made of them, if any. */
  style?: 'smooth' | 'blocks';
  /** What is wrong with a setting that the library would misread. */
  mistake?: string;
}

/** How the tag shows a mesh that was made of voxels. Blocks meet at T-junctions, which `auto` would take for holes. */
export const FOR_MADE_MESH = { solid: true, fill: 'nonzero' };

const OPERATIONS = ['offset', 'fill-cavities', 'largest', 'hollow'];
const FOR_VOXEL_FILES = ['src', 'up', 'threshold', 'file', 'compress', ...OPERATIONS];
/** A smooth surface needs distances only this many voxels to each side. */
const SMOOTH_BAND = 2;

export function styleOf({ settings }: State): Plan['style'] {
  return /^(smooth|blocks) /.exec(settings.file)?.[1] as Plan['style'];
}

/** The kind of numbers that the voxels will hold, if any. A smooth mesh is made from distances. */
export function fieldOf(state: State): Field['kind'] | undefined {
  const { content, settings } = state;
  if (content !== 'mesh') return content === 'bits' ? undefined : content;
  return (settings.field as Field['kind']) || (styleOf(state) === 'smooth' ? 'distance' : undefined);
}

/** The chosen entry of the list of downloads, or another if its format cannot hold the field. */
export function fileOf(state: State): string {
  const { file } = state.settings;
  return styleOf(state) || formatsFor(fieldOf(state)).includes(file as VolumeFormat) ? file : 'vti';
}

/** Whether a setting bears on the result. The others are turned off, and left out. */
export function applies(name: string, state: State): boolean {
  const { content, settings } = state;
  const field = fieldOf(state);
  if (name === 'compress') return ['nifti', 'nrrd', 'vti'].includes(fileOf(state));
  if (content !== 'mesh') return FOR_VOXEL_FILES.includes(name);
  if (name === 'size') return !settings['voxel-size'].trim();
  if (name === 'band') return settings.field === 'distance';
  if (name === 'surface' || name === 'solid') return !field || (field === 'label' && name === 'surface');
  if (name === 'color') return !field;
  return name !== 'threshold';
}

export function planOf(state: State): Plan {
  const plan: Plan = { model: state.model, options: {}, operations: {}, style: styleOf(state) };
  for (const [name, { text }] of optionRows()) {
    const setting = kebabCase(name);
    const typed = state.settings[setting]?.trim();
    if (!text || !typed || setting === 'compress' || !applies(setting, state)) continue;
    const problem = commaProblem(typed);
    if (problem) plan.mistake = `${labelOf(name)} ${problem}`;
    const value = PARSERS[text](typed);
    // The functions take `solid` for true unless told otherwise.
    if (value !== false || name === 'solid')
      plan[OPERATIONS.includes(setting) ? 'operations' : 'options'][name] = value;
  }
  const { options } = plan;
  if (state.content === 'mesh' && plan.style === 'smooth' && !options.field) {
    Object.assign(options, { field: 'distance', band: SMOOTH_BAND });
  }
  // Beside a surface, the solid would otherwise be left out.
  if (options.field === 'label') options.solid = true;
  return plan;
}

/** Whether the tag can make the result by itself. */
export const isForTagAlone = ({ operations, style }: Plan) => !style && Object.keys(operations).length === 0;

/** The options that bear on reading a mesh. */
export const readingOf = ({ options: { color, format } }: Plan) => ({ color, format }) as Options;
