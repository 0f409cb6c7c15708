// Brings inputs into a form that can be handed to the worker. The caller's arrays stay as they are.
import { checkFileSize } from '../io/collect.js';
import { asMesh, bytesOf, filesOf, isScene } from '../io/source.js';
import { checkLists } from '../mesh/check-lists.js';
import { checkShape } from '../mesh/check-shape.js';
import type { Mesh } from '../mesh/mesh.js';
import { inPlainData } from '../mesh/three-scene.js';
import { optionRows } from '../pipeline/options/index.js';
import { copyInSteps } from '../protocol/copy.js';
import { isVoxelGrid } from '../volume/voxel-grid.js';

/** The caller's object may hold anything else too. */
const MESH_FIELDS = [
  'positions',
  'indices',
  'normals',
  'uvs',
  'colors',
  'materials',
  'bounds',
  'up',
  'unit',
  'space',
  'parts',
  'blockGrid',
  'warnings',
] as const;

/** A volume, a field or any source. Reading a three.js scene's textures holds the page up, so that waits for `withColor`. */
export async function send(input: unknown, signal?: AbortSignal, withColor = true): Promise<unknown> {
  if ((typeof input === 'string' && input) || input instanceof URL) return absolute(String(input));
  const data = isVoxelGrid(input) ? input : isScene(input) ? inPlainData(input, withColor) : meshIn(input);
  if (data) return copyInSteps(data, signal);
  const bytes = bytesOf(input);
  if (!bytes) return filesOf(input);
  checkFileSize('the data', bytes.length);
  return copyInSteps(bytes, signal);
}

/** Checked options, of which some may be sources. */
export async function sendOptions<Options extends object>(options: Options, signal?: AbortSignal): Promise<Options> {
  const sent = { ...options } as Record<string, unknown>;
  for (const [name, { isSource, keywords }] of optionRows()) {
    if (isSource && sent[name] && !keywords?.includes(sent[name] as string))
      sent[name] = await sendSources(sent[name], signal);
  }
  return sent as Options;
}

/** A source or a list of them. Plain data in their place, such as a grid's header, needs no help. */
async function sendSources(value: unknown, signal?: AbortSignal): Promise<unknown> {
  if (Array.isArray(value) && !(value[0] instanceof Blob)) {
    return Promise.all(value.map((item) => sendSources(item, signal)));
  }
  const isPlain = typeof value === 'number' || (Object(value).constructor === Object && !asMesh(value));
  return isPlain ? value : send(value, signal);
}

/** The worker's own address is no base for a URL. Text that is no URL is left for the worker to report. */
function absolute(url: string): string {
  const base = globalThis.document?.baseURI ?? location.href;
  return URL.canParse(url, base) ? new URL(url, base).href : url;
}

function meshIn(input: unknown): Partial<Mesh> | undefined {
  const mesh = asMesh(input);
  if (!mesh) return undefined;
  checkShape(mesh);
  checkLists(mesh);
  return Object.fromEntries(MESH_FIELDS.filter((name) => mesh[name]).map((name) => [name, mesh[name]]));
}
