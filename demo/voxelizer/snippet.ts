import { render } from 'lit';
import { byId, wrappedCode } from '../page.js';
import type { Attributes } from './options.js';

const SCRIPT = '<script type="module" src="dist/voxel-view.js"></script>';

const code = byId('snippet');
const button = byId('copy');
const label = button.textContent;

/** Shows the HTML of a tag with these attributes. */
export function showSnippet(attributes: Attributes): void {
  // The tag is never connected, so it never runs. It is made for its escaping.
  const tag = document.createElement('voxel-view');
  for (const [name, value] of Object.entries(attributes)) {
    if (value) tag.setAttribute(name, value === true ? '' : value);
  }
  render(wrappedCode(`${SCRIPT}\n${tag.outerHTML.replaceAll('=""', '')}`), code);
}

button.addEventListener('click', async () => {
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = 'Copied';
  } catch {
    // A page served over plain HTTP has no clipboard.
    getSelection()?.selectAllChildren(code);
    button.textContent = 'Selected: now copy';
  }
  setTimeout(() => (button.textContent = label), 2000);
});
