import 'voxel-view';
import type { VoxelViewElement } from 'voxel-view';
import { byId } from '../page.js';
import { offerDownload } from './download.js';
import { joinFiles, modelName, watchFiles } from './files.js';
import { readOptions, watchOptions } from './options.js';
import { showResult } from './result.js';
import { showSnippet } from './snippet.js';

const view = byId<VoxelViewElement>('view');
/** The entry of the model list that stands for the visitor's own files. */
const opened = byId<HTMLOptionElement>('opened');
let files: File[] | undefined;

const model = () => (readOptions().src || opened.text) as string;

function applyOptions(): void {
  const { 'voxel-size': voxelSize, ...options } = readOptions();
  const properties = Object.entries({ ...options, voxelSize }).map(([name, value]) => [name, value || undefined]);
  Object.assign(view, Object.fromEntries(properties), { mesh: opened.selected ? files : undefined });
}

function showTag(): void {
  showSnippet({
    ...readOptions(),
    src: model(),
    color: Boolean(view.volume?.colors),
    view: view.view !== 'voxels' && (view.view ?? false),
    slice: view.slice ?? false,
    controls: true,
  });
}

/** Shows what the last run gave, which after an error is no volume. */
function show(): void {
  showResult(view.volume);
  offerDownload(view.volume, model());
  showTag();
}

view.addEventListener('volume', show);
view.addEventListener('error', show);
// The toolbar sets `view` and `slice` in answer to these.
for (const type of ['click', 'input']) view.addEventListener(type, () => setTimeout(showTag));
view.addEventListener('progress', () => offerDownload(undefined, model()));

watchFiles((picked) => {
  files = joinFiles(picked, opened.selected ? files : undefined);
  Object.assign(opened, { text: modelName(files), hidden: false, disabled: false, selected: true });
  byId('model').dispatchEvent(new Event('change'));
});
watchOptions(applyOptions);
show();
