import { PARSERS, typedOptions, unsetIfEmpty } from '../pipeline/options/text.js';
import { checkOptions, isTakenBy, type OptionName, type Taker } from '../pipeline/options/index.js';
import { checkValue, oneOf } from '../core/checks.js';
import type { SceneOptions, SceneSource } from '../protocol/scene.js';
import { SHAPES, type ShapeName } from '../shapes/index.js';
import type { TagProperties } from './properties.js';

/** What to voxelize and how. Nothing in it is checked yet. */
export interface RunInput {
  mesh?: SceneSource;
  src?: string;
  shape?: string;
  options: Partial<Record<OptionName, unknown>>;
}

const ROWS = typedOptions('tag');

const namesTakenBy = (taker: Taker) => ROWS.filter(([, row]) => isTakenBy(taker, row)).map(([name]) => name);

/** Holds only the source that wins, so that a change to another starts no run. It is `undefined` without any. */
export function runInputOf(element: TagProperties): RunInput | undefined {
  const [mesh, src, shape] = [unsetIfEmpty(element.mesh), unsetIfEmpty(element.src), unsetIfEmpty(element.shape)];
  const options: RunInput['options'] = {};
  for (const [name, { text = 'word', isOnByDefault }] of ROWS) {
    const value = PARSERS[text](element[name as keyof TagProperties]);
    options[name] = value === false && text === 'flag' && !isOnByDefault ? undefined : value;
  }
  // The functions default to solid, and the tag to the surface. A field is that of the solid in both.
  if (!options.field) options.solid ??= false;
  if (mesh !== undefined) return { mesh, options };
  if (src !== undefined) return { src: String(src), options };
  return shape === undefined ? undefined : { shape, options };
}

function sameValue(a: unknown, b: unknown): boolean {
  if (!Array.isArray(a) || !Array.isArray(b)) return Object.is(a, b);
  return a.length === b.length && a.every((item, i) => Object.is(item, b[i]));
}

const sameOptions = (a: RunInput, b: RunInput, names: OptionName[]) =>
  names.every((name) => sameValue(a.options[name], b.options[name]));

export function sameInput(a: RunInput | undefined, b: RunInput | undefined): boolean {
  if (!a || !b) return a === b;
  const names = ROWS.map(([name]) => name);
  return Object.is(a.mesh, b.mesh) && a.src === b.src && a.shape === b.shape && sameOptions(a, b, names);
}

/** Whether both read one file in one way. Arrays do not count, since their owner may have changed them. */
export function sameFile(a: RunInput, b: RunInput): boolean {
  const isFile = a.src !== undefined || a.mesh instanceof Blob || Array.isArray(a.mesh);
  const reading = [...namesTakenBy('loadMesh'), ...namesTakenBy('loadVolume')];
  return isFile && a.src === b.src && a.mesh === b.mesh && sameOptions(a, b, reading);
}

export function sourceOf({ mesh, src, shape }: RunInput): SceneSource {
  if (shape === undefined) return mesh ?? (src as string);
  return SHAPES[checkValue<ShapeName>('shape', oneOf(Object.keys(SHAPES)), shape)]();
}

/** The checked options. The source may turn out to be a mesh or a volume file, so it has those of both. */
export function optionsOf({ options }: RunInput): SceneOptions {
  // A `band` that is left on the tag does no harm while it shows no field.
  return checkOptions('convert', options.field ? options : { ...options, band: undefined });
}
