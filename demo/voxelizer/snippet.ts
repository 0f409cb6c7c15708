// The HTML that shows on another page what this one shows.
import { planOf } from './plan.js';
import type { State } from './state.js';

/** A path as a relative URL, in which `#`, `?`, `%`, `:` and a space would mean something else. */
const urlOf = (path: string) => path.split('/').map(encodeURIComponent).join('/');

/** For a model that `isPlain`, `color` is left out, since it would only bring a warning. */
export function snippetOf(state: State): string {
  const { model, attributes, attached } = planOf(state);
  const { view, slice, camera, isPlain, content } = state;
  if (isPlain) delete attributes.color;
  const all = {
    [model.paths.length > 1 ? 'parts' : 'src']: model.paths.map(urlOf).join(' '),
    ...attributes,
    ...Object.fromEntries(Object.entries(attached).map(([name, file]) => [name, urlOf(file.name)])),
    view: view === (content === 'values' ? 'slice' : 'voxels') ? '' : view,
    slice,
    camera,
    controls: 'true',
  };
  // It is made for its escaping, in a document where no tag runs.
  const tag = document.implementation.createHTMLDocument().createElement('voxel-view');
  for (const [name, text] of Object.entries(all)) if (text) tag.setAttribute(name, text === 'true' ? '' : text);
  return `<script type="module" src="dist/voxel-view.js"></script>\n${tag.outerHTML.replaceAll('=""', '')}`;
}
