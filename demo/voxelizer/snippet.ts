// The HTML that shows on another page what this one shows.
import { kebabCase } from '../../src/pipeline/options/text.js';
import { cameraText } from '../../src/element/camera.js';
import { HOME_CAMERA } from '../../src/preview/view.js';
import { FOR_MADE_MESH, isForTagAlone, type Options, type Plan, planOf, readingOf } from './plan.js';
import type { State } from './state.js';

const SCRIPT = 'dist/voxel-view.js';

/** A path as a relative URL, in which `#`, `?`, `%` and `:` would mean something else. */
const urlOf = (path: string) => path.split('/').map(encodeURIComponent).join('/');

function tag(attributes: Options): string {
  // It is made for its escaping, in a document where no tag runs.
  const element = document.implementation.createHTMLDocument().createElement('voxel-view');
  for (const [name, value] of Object.entries(attributes)) {
    if (value || value === 0) element.setAttribute(kebabCase(name), value === true ? '' : [value].flat().join(' '));
  }
  return element.outerHTML.replaceAll('=""', '');
}

/** A value as JavaScript that may stand inside a script element. */
function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (typeof value !== 'object') return JSON.stringify(value).replaceAll('<', '\\x3c');
  const entries = Object.entries(value as Options).filter(([, item]) => item !== undefined);
  return entries.length ? `{ ${entries.map(([name, item]) => `${name}: ${literal(item)}`).join(', ')} }` : '{}';
}

/** The statements that hand the tag what it cannot make by itself. */
function statements(plan: Plan, content: State['content']): string[] {
  const { model, options, operations, style } = plan;
  const urls = model.paths.map(urlOf);
  let source = urls.length > 1 ? `await joinMeshes(${literal(urls)}, ${literal(readingOf(plan))})` : literal(urls[0]);
  if (isForTagAlone(plan)) return [`view.mesh = ${source};`];
  if (content === 'bits') source = `await loadVolume(${source}, ${literal({ threshold: options.threshold })})`;
  else if (content !== 'mesh') source = `await loadField(${source})`;
  const voxels = `await applyOperations(${source}, ${literal({ ...(content === 'mesh' && options), ...operations })})`;
  if (!style) return [`view.mesh = ${voxels};`];
  return [
    `const voxels = ${voxels};`,
    `Object.assign(view, { like: voxels, mesh: await toMesh(voxels, ${literal({ style })}) });`,
  ];
}

/** Without `hasColors`, `color` is left out, since it would only bring a warning. */
export function snippetOf(state: State, hasColors: boolean): string {
  const plan = planOf(state);
  if (!hasColors) delete plan.options.color;
  const { model, options, style } = plan;
  const { view, slice, camera } = state;
  const viewing = {
    view: view !== 'voxels' && view,
    slice,
    camera: camera !== cameraText(HOME_CAMERA) && camera,
    controls: true,
  };
  if (isForTagAlone(plan) && model.paths.length === 1) {
    return `<script type="module" src="${SCRIPT}"></script>\n${tag({ src: urlOf(model.paths[0]), ...options, ...viewing })}`;
  }
  const lines = statements(plan, state.content);
  const functions = new Set(lines.join().match(/(?<=await )\w+(?=\()/g));
  return [
    tag({ ...(isForTagAlone(plan) ? options : style && { ...FOR_MADE_MESH, color: hasColors }), ...viewing }),
    '<script type="module">',
    `import { ${[...functions].sort().join(', ')} } from "./${SCRIPT}";`,
    'const view = document.querySelector("voxel-view");',
    ...lines,
    '</script>',
  ].join('\n');
}
