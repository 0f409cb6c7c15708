import { run } from '#run';
import {
  checkOptions,
  type EncodeOptions,
  type LoadFieldOptions,
  type LoadVolumeOptions,
} from '../pipeline/options/index.js';
import { checkValue } from '../core/checks.js';
import { checkPacks } from '../pipeline/options/files.js';
import { checkFormat, type VolumeFormat } from '../formats/registry.js';
import type { FileSource } from '../io/source.js';
import { isField, type Field } from '../volume/field.js';
import type { Volume } from '../volume/volume.js';

/** In `files.map(loadVolume)`, the second argument is an index. */
const unlessIndex = (options: unknown) => (typeof options === 'number' ? undefined : options);

/**
 * The bytes of a file that holds a volume or a field. A format that holds no numbers refuses a field. A list of fields
 * becomes one .vti, .npz or HDF5 file, with an array of each kind.
 *
 * @example
 * await writeFile('part.npy', await encodeVolume(volume, 'npy'));
 * await writeFile('mask.nii.gz', await encodeVolume(mask, 'nifti', { compress: true }));
 */
export async function encodeVolume(
  volume: Volume | Field | Field[],
  format: VolumeFormat,
  options?: EncodeOptions,
): Promise<Uint8Array<ArrayBuffer>> {
  const checked = checkOptions('encodeVolume', options);
  checkPacks(checkFormat('writeVolume', format), checked);
  const isList = Array.isArray(volume);
  if (isList) checkValue('a list', ['of fields', () => volume.length > 0 && volume.every(isField)], volume);
  return run('encodeVolume', { ...checked, format, isList }, ...(isList ? volume : [volume]));
}

/**
 * Reads a volume file, in the file's own axes. Its content tells its format.
 *
 * @example
 * const { dims, count } = await loadVolume('mask.nrrd');
 * const bone = await loadVolume('ct.nii.gz', { threshold: 300 });
 */
export async function loadVolume(source: FileSource, options?: LoadVolumeOptions | number): Promise<Volume> {
  return run('loadVolume', checkOptions('loadVolume', unlessIndex(options)), source);
}

/**
 * Reads a volume file and keeps its numbers. The field's `kind` is `values`, unless the file or the option `kind` names another.
 *
 * @example
 * const scan = await loadField('ct.nii.gz');
 * console.log(scan.get(100, 100, 40), scan.toWorld(100, 100, 40));
 */
export async function loadField(source: FileSource, options?: LoadFieldOptions | number): Promise<Field> {
  return run('loadField', checkOptions('loadField', unlessIndex(options)), source);
}
