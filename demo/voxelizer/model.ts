import { formats } from 'voxel-view/options.json';

/** A sample, or the visitor's files. */
export interface Model {
  /** Of each mesh or volume file. Several are the parts of one model. */
  paths: string[];
  /** For each path, its URL, or its file followed by the companions. */
  sources: (string | File[])[];
}

/** The files that a model may name: materials, buffers, textures, and the data of a scan's header. */
const COMPANION = /\.(mtl|bin|png|jpe?g|webp|bmp|gif|tga|ktx2|(z?raw|img)(\.gz)?)$/i;
/** What comes with a model to be read by people. */
const DOCUMENT = /(\.(txt|md|pdf|html?|url)|^[^.]*)$/i;

export const baseName = (path: string) => path.slice(path.lastIndexOf('/') + 1);

/** Whether a name ends like a format from which that can be read, gzipped or not. */
const nameTest = (what: 'mesh' | 'voxels') => (name: string) =>
  formats
    .filter(({ reads }) => reads.includes(what))
    .flatMap(({ extensions, headerExtension }) => [...extensions, ...(headerExtension ? [headerExtension] : [])])
    .some((extension) => name.toLowerCase().replace(/\.gz$/, '').endsWith(extension));

export const isMeshName = nameTest('mesh');
export const isVolumeName = nameTest('voxels');
export const isCompanion = ({ name }: File) => COMPANION.test(name);
/** macOS puts a hidden twin beside each file that it copies. */
const isHidden = ({ name }: File) => baseName(name).startsWith('.');
const isZipName = (name: string) => /\.zip$/i.test(name);

export const sampleModel = (url: string): Model => ({ paths: [url], sources: [url] });

export const modelOf = (mains: File[], companions: File[]): Model => ({
  paths: mains.map(({ name }) => name),
  sources: mains.map((main) => [main, ...companions]),
});

/** The files of a model that is the visitor's own. */
export const filesOf = ({ sources }: Model) => [...new Set(sources.filter((source) => Array.isArray(source)).flat())];

/** The files that could be a model. Meshes come before volumes, which may be their earlier downloads. */
export function mainFiles(all: File[]): File[] {
  const files = all.filter((file) => !isHidden(file));
  const meshes = files.filter(({ name }) => isMeshName(name) && !isVolumeName(name));
  if (meshes.length) return meshes.sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
  const other = files.find(({ name }) => isVolumeName(name)) ?? files.find(({ name }) => isZipName(name));
  if (other) return [other];
  // The largest file whose name says nothing is left to the tag, which reads it by its content or says why not.
  const unknown = files.filter((file) => !isCompanion(file)).sort((a, b) => b.size - a.size);
  const models = unknown.filter(({ name }) => !DOCUMENT.test(name));
  return (models.length || files.some(isCompanion) ? models : unknown).slice(0, 1);
}

/** The files among `all` that might have been meant as models, and did not become the model. */
export const unopened = (all: File[], mains: File[]) =>
  all.filter(
    (file) => !mains.includes(file) && !isHidden(file) && !isCompanion(file) && !/\.(txt|md)$/i.test(file.name),
  );

/** Of two files with one name, the later counts. */
export const merged = (earlier: File[], later: File[]) => [
  ...new Map([...earlier, ...later].map((file) => [file.name, file])).values(),
];

export function listed(paths: string[]): string {
  const names = paths.slice(0, 3).map(baseName).join(', ');
  return paths.length > 3 ? `${names} and ${paths.length - 3} more` : names;
}

export const nameOf = ({ paths }: Model) => listed(paths);

/** What its downloads are named after. */
export const stemOf = ({ paths }: Model) =>
  paths.length > 1 ? 'assembly' : baseName(paths[0]).replace(/\.[^.]*(\.gz)?$/i, '');
