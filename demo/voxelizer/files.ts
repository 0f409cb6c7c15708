import { byId } from '../page.js';

/** Files that come along with a model, and are not the model. */
const COMPANION = /\.(mtl|bin|png|jpe?g|webp|txt)$/i;

/** The name of the model among `files`. */
export function modelName(files: File[]): string {
  return (files.find(({ name }) => !COMPANION.test(name)) ?? files[0]).name;
}

/** Calls `onFiles` with whatever is picked, or dropped anywhere on the page. */
export function watchFiles(onFiles: (files: File[]) => void): void {
  const picker = byId<HTMLInputElement>('files');
  const cover = byId('drop');
  const take = (files?: FileList | null) => files?.length && onFiles([...files]);

  byId('open').addEventListener('click', () => picker.click());
  picker.addEventListener('change', () => {
    take(picker.files);
    // So that picking the same file again, after an edit, is a change too.
    picker.value = '';
  });

  // The cover lies over the whole page, so it takes the drop before the tag does.
  addEventListener('dragenter', ({ dataTransfer }) => (cover.hidden = !dataTransfer?.types.includes('Files')));
  cover.addEventListener('dragleave', () => (cover.hidden = true));
  cover.addEventListener('dragover', (event) => event.preventDefault());
  cover.addEventListener('drop', (event) => {
    event.preventDefault();
    cover.hidden = true;
    take(event.dataTransfer?.files);
  });
}
