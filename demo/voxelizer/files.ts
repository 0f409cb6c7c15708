import { byId } from '../page.js';

/** Files that come along with a model, and are not the model. */
const COMPANION = /\.(mtl|bin|png|jpe?g|webp|bmp|gif|tga|ktx2|txt|md|pdf)$/i;

const isCompanion = ({ name }: File) => COMPANION.test(name);

/** The name of the model among `files`. */
export function modelName(files: File[]): string {
  return (files.find((file) => !isCompanion(file)) ?? files[0]).name;
}

/** What to voxelize once `picked` have come: materials and textures on their own are for the model that is `open`. */
export function joinFiles(picked: File[], open: File[] = []): File[] {
  if (!picked.every(isCompanion)) return picked;
  return [...open.filter(({ name }) => !picked.some((file) => file.name === name)), ...picked];
}

async function filesIn(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isFile) return [await new Promise((...settle) => (entry as FileSystemFileEntry).file(...settle))];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: File[] = [];
  // A folder is listed in batches, of which the last is empty.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
    if (!batch.length) return files;
    for (const child of batch) if (!child.name.startsWith('.')) files.push(...(await filesIn(child)));
  }
}

/** The dropped files, and all those in dropped folders. */
async function droppedFiles({ items }: DataTransfer): Promise<File[]> {
  const lists = [...items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    const itself = file ? [file] : [];
    // A folder that cannot be listed goes on as it is, and the tag says that it cannot be read.
    return entry?.isDirectory ? filesIn(entry).catch(() => itself) : itself;
  });
  return (await Promise.all(lists)).flat();
}

/** Calls `onFiles` with whatever is picked, or dropped anywhere on the page. */
export function watchFiles(onFiles: (files: File[]) => void): void {
  const picker = byId<HTMLInputElement>('files');
  const cover = byId('drop');
  const take = (files: File[]) => files.length && onFiles(files);

  byId('open').addEventListener('click', () => picker.click());
  picker.addEventListener('change', () => {
    take([...(picker.files ?? [])]);
    // So that picking the same file again, after an edit, is a change too.
    picker.value = '';
  });

  addEventListener('dragenter', ({ dataTransfer }) => (cover.hidden = !dataTransfer?.types.includes('Files')));
  cover.addEventListener('dragleave', () => (cover.hidden = true));
  addEventListener('dragover', (event) => cover.hidden || event.preventDefault());
  // Captured, so that the tag does not take the files too.
  addEventListener(
    'drop',
    async (event) => {
      if (cover.hidden) return;
      event.preventDefault();
      event.stopPropagation();
      cover.hidden = true;
      take(await droppedFiles(event.dataTransfer as DataTransfer));
    },
    { capture: true },
  );
}
