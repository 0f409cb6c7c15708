// The page's one state, and the ways in which it changes. The form, the address, the picture, the snippet and the
// download all come from it.
import type { Field, LoadDetail } from 'voxel-view';
import type { Settings } from '../form.js';
import { FOLDED } from './controls.js';
import { filesOf, isCompanion, isMeshName, isVolumeName, listed, mainFiles, merged } from './model.js';
import { type Model, modelOf, nameOf, sampleModel, unopened } from './model.js';
import type { Result } from './picture.js';

export interface State {
  /** The form. `src` is a sample's URL, or empty for the visitor's own model. */
  settings: Settings;
  /** These three are the tag's attributes, as the visitor has set them there. */
  view: string;
  slice: string;
  camera: string;
  model: Model;
  /** What the model's file holds. It is guessed from its name until it has been read. */
  content: 'mesh' | 'bits' | Field['kind'];
  /** What the tag said of the model on reading it. */
  loaded?: LoadDetail;
  /** The shortest edge of a voxel, if the model's file holds voxels. */
  fileVoxel?: number;
  /** Whether the model has turned out to have no colours. */
  isPlain?: boolean;
  /** The files that the visitor chose for options, by their settings. */
  attached: Record<string, File>;
  /** The visitor's model, which stays in the list while a sample is shown. */
  ownModel?: Model;
  /** Materials and textures that came without a model, and wait for the next one. */
  companions: File[];
  /** A model that a reload dropped, and how it was shown. */
  lost?: Pick<State, 'settings' | 'view' | 'slice' | 'camera'> & { name: string };
  /** What became of files that did not open as a model. */
  notice?: string;
}

/** The settings in sight that suit one model only, since they are in its units or about its file. */
const OF_ONE_MODEL = { 'voxel-size': '', tolerance: '', threshold: '', kind: '', array: '' };

/** A mesh that is to be downloaded is shown, and only a slice shows numbers other than labels. */
function viewFor({ file, field }: Settings): string {
  if (/^(smooth|blocks) /.test(file)) return 'mesh';
  return field && field !== 'label' ? 'slice' : 'voxels';
}

function withModel(state: State, model: Model): State {
  const isOwn = filesOf(model).length > 0;
  const [path] = model.paths;
  const src = isOwn ? '' : path;
  const content = isVolumeName(path) && !isMeshName(path) ? 'bits' : 'mesh';
  const unknown = { loaded: undefined, fileVoxel: undefined, isPlain: undefined, notice: undefined, lost: undefined };
  const opened: State = { ...state, ...unknown, model, content, ownModel: isOwn ? model : state.ownModel };
  // A file that was edited and opened again is looked at as before.
  if (isOwn && !state.settings.src && nameOf(model) === nameOf(state.model)) return opened;
  if (isOwn && nameOf(model) === state.lost?.name) {
    const { settings, view, slice, camera } = state.lost;
    return { ...opened, settings: { ...settings, src }, view, slice, camera };
  }
  // A file of voxels is first shown as it is.
  const settings = { ...state.settings, ...OF_ONE_MODEL, ...FOLDED, ...(content !== 'mesh' && { field: '' }), src };
  return { ...opened, settings, attached: {}, view: viewFor(settings), slice: '', camera: '' };
}

export function withLoaded(state: State, loaded: LoadDetail): State {
  const content = loaded.triangles > 0 ? 'mesh' : (loaded.kind ?? 'bits');
  // A scan's voxels are one block.
  const view = content === 'values' && state.view === 'voxels' ? 'slice' : state.view;
  // The tag gives the unit that was chosen for a file that names none, which must stay a choice.
  return { ...state, loaded: state.settings.unit ? { ...loaded, unit: undefined } : loaded, content, view };
}

export function withResult(state: State, { volume }: Result): State {
  const isOnOwnGrid = state.content !== 'mesh' && !state.attached.like;
  return {
    ...state,
    fileVoxel: isOnOwnGrid ? Math.min(...volume.voxelSize) : undefined,
    isPlain: state.isPlain || volume.warnings.some(({ code }) => code === 'no-color'),
  };
}

/** Without a file, it takes away the one that the setting had. */
export function withAttached(state: State, setting: string, file?: File): State {
  const others = Object.entries(state.attached).filter(([name]) => name !== setting);
  return { ...state, attached: Object.fromEntries(file ? [...others, [setting, file]] : others) };
}

export function withSetting(state: State, name: string, text: string): State {
  if (text === state.settings[name]) return state;
  if (name === 'src') return withModel(state, text ? sampleModel(text) : (state.ownModel as Model));
  const settings = { ...state.settings, [name]: text };
  return { ...state, settings, view: viewFor(settings) === viewFor(state.settings) ? state.view : viewFor(settings) };
}

function leftOutNotice(names: string[]): string | undefined {
  if (!names.length) return undefined;
  const notice = `Not opened: ${listed(names)}. Only meshes in a known format open together, so try it by itself.`;
  const ofScans =
    'To see a mask or a mesh over a scan, open it, and choose the scan as “Grid of scan” in More options.';
  return names.some(isVolumeName) ? `${notice} ${ofScans}` : notice;
}

/** `folders` are the names of the folders that `files` came in. */
export function withFiles(state: State, files: File[], folders: string[]): State {
  const current = nameOf(state.model);
  const mains = mainFiles(files);
  const picked = files.filter(isCompanion);
  const companions = merged(state.companions, picked);
  if (mains.length) {
    const notice = leftOutNotice(unopened(files, mains).map(({ name }) => name));
    return { ...withModel(state, modelOf(mains, companions)), companions: [], notice };
  }
  if (!picked.length)
    return {
      ...state,
      notice: `No file could be read in ${listed([...folders, ...files.map(({ name }) => name)])}. ${current} is still shown.`,
    };

  const names = listed(picked.map(({ name }) => name));
  const notice = `No model in ${names}. Materials and textures are kept for ${current}, which is still shown, and for the next model that you open.`;
  const own = filesOf(state.model);
  if (!own.length) return { ...state, companions, notice };
  const model = modelOf(mainFiles(own), merged(own.filter(isCompanion), picked));
  return { ...state, model, ownModel: model, companions, notice };
}

/** Two angles and a zoom, and perhaps the point that is looked at. */
function isCamera(text = ''): boolean {
  const numbers = text.split(' ').map(Number.parseFloat);
  return [3, 6].includes(numbers.length) && text.split(' ').map(Number).every(Number.isFinite) && numbers[2] > 0;
}

/** `settings` are those of the address, as far as the form takes them. An earlier reload may have lost a model. */
export function fromAddress(
  address: Settings,
  settings: Settings,
  firstSample: string,
  lostBefore?: State['lost'],
): State {
  const view = /^(voxels|mesh|slice)$/.test(address.view) ? address.view : 'voxels';
  const slice = /^[xyz] \d+$/.test(address.slice) ? address.slice : '';
  const camera = isCamera(address.camera) ? address.camera : '';
  const model = sampleModel(settings.src || firstSample);
  const shown = { settings: { ...settings, src: model.paths[0] }, view, slice, camera };
  const state: State = { ...shown, model, content: 'mesh', attached: {}, companions: [] };
  const lost = address.opened ? { ...shown, name: address.opened } : lostBefore;
  if (!lost) return state;
  const notice = `${lost.name} is no longer open, since a page cannot keep your files. Open it again to go on where you were.`;
  return { ...(address.opened ? withModel(state, model) : state), lost, notice };
}

export function toAddress({ settings, model, view, slice, camera }: State): Settings {
  const { src, ...others } = settings;
  return {
    ...(src ? { src } : { opened: nameOf(model) }),
    ...others,
    view: view === 'voxels' ? '' : view,
    slice,
    camera,
  };
}
