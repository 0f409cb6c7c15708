import { lossesOf, type Field, type MeshOutputFormat, type VolumeFormat, type VoxelViewElement } from 'voxel-view';
import { stemOf } from './model.js';
import { inPageWords, OPTIONS } from './options.js';
import type { Result } from './picture.js';
import { applies, formatOf, styleOf } from './plan.js';
import type { State } from './state.js';

/** Whether the chosen format has no place for a field's numbers, and so gets its solid voxels. */
const dropsNumbers = (state: State, field?: Field) =>
  field && !styleOf(state) && !formatOf(state).fields.includes(field.kind);

/** What the chosen format cannot keep of a result. */
export function lossesFor(state: State, { volume, field, mesh }: Result): string[] {
  const { name, label } = formatOf(state);
  const lost = lossesOf(mesh ?? volume, name as VolumeFormat).map(inPageWords);
  return dropsNumbers(state, field) ? [`${label} holds no such numbers, so it gets the solid voxels.`, ...lost] : lost;
}

export async function fileFor(state: State, { volume }: Result, view: VoxelViewElement): Promise<File> {
  const { name: format, extensions } = formatOf(state);
  const ticked = OPTIONS.filter(
    ({ attribute, setting }) => !attribute && applies(setting, state) && state.settings[setting] === 'true',
  );
  const options = Object.fromEntries(ticked.map(({ name }) => [name, true]));
  const extension = (options.compress && extensions.find((one) => one.endsWith('.gz'))) || extensions[0];
  const name = [stemOf(state.model), Math.max(...volume.dims), styleOf(state)].filter(Boolean).join('-') + extension;
  return new File([await view.toBlob(format as VolumeFormat | MeshOutputFormat, options)], name);
}

export function save(file: File): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: file.name }).click();
  // The browser reads the file some time after the click.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
