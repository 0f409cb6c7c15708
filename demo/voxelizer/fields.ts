// Builds the form from the library's options, so that it has a control for each.
import { html, nothing, render } from 'lit';
import { formats, type FormatData } from 'voxel-view/options.json';
import { byId } from '../shared.js';
import { OPTIONS, type PageOption } from './options.js';

/** The options that are always in sight, after the size. */
const FIRST = ['voxelSize', 'surface', 'fill', 'field', 'band', 'solid', 'color', 'tight'];

/** The element that an option's control goes into. */
function placeOf({ name, group, functions }: PageOption): string {
  if (name === 'size') return '';
  if (FIRST.includes(name)) return 'first-fields';
  if (functions.includes('loadVolume')) return 'reading-fields';
  if (functions.includes('encodeVolume') || group === 'meshes') return 'file-fields';
  return ['operations', 'color', 'placing'].includes(group ?? '') ? `${group}-fields` : 'more-fields';
}

const choicesOf = ({ choices = {}, onlyShown }: PageOption) =>
  Object.entries(choices).map(
    ([value, words]) =>
      html`<option value=${value} ?hidden=${value === onlyShown} ?disabled=${value === onlyShown}>${words}</option>`,
  );

function inputOf(option: PageOption) {
  const { setting, hint = '', start = '', choices } = option;
  if (option.isList) {
    return html`<select id="${setting}-input" name=${setting} form="options">
      <option value="">${hint}</option>
      ${choicesOf(option)}
    </select>`;
  }
  return html`<input
      id="${setting}-input"
      name=${setting}
      form="options"
      type="text"
      value=${start}
      placeholder=${hint}
      list=${choices ? `${setting}-choices` : nothing}
    />${choices && html`<datalist id="${setting}-choices">${choicesOf(option)}</datalist>`}`;
}

/** The button chooses a file, and once there is one, it shows its name and takes it away. */
const pickerOf = ({ setting, takesText }: PageOption) =>
  html`<button type="button" id=${takesText ? nothing : `${setting}-input`} data-picks=${setting}></button>
    <input type="file" data-file-of=${setting} hidden />`;

function fieldOf(option: PageOption) {
  const { setting, label, type, start, isSource, takesText, summary = '' } = option;
  const title = summary.replaceAll('`', '');
  if (type === 'flag') {
    return html`<label class="check" title=${title}
      ><input name=${setting} form="options" type="checkbox" ?checked=${start === 'true'} />${label}</label
    >`;
  }
  const control = takesText
    ? html`<div class="pair wide-first">${inputOf(option)}${pickerOf(option)}</div>`
    : (isSource ? pickerOf : inputOf)(option);
  return html`<div class="field" title=${title}><label for="${setting}-input">${label}</label>${control}</div>`;
}

/** Who opens a format, where its own name does not tell. */
const OPENED_BY: Record<string, string> = { vti: 'ParaView', nrrd: '3D Slicer', vdb: 'Blender, Houdini' };

function downloads() {
  const writing = (what: 'mesh' | 'voxels') => formats.filter(({ writes }) => writes.includes(what));
  const voxelFile = ({ name, extensions, label }: FormatData) =>
    html`<option value=${name}>${extensions[0]}: ${OPENED_BY[name] ?? label}</option>`;
  const meshFiles = (style: string) =>
    writing('mesh').map(({ name }) => html`<option value="${style} ${name}">.${name}: ${style} mesh</option>`);
  return html`<optgroup label="Voxels">${writing('voxels').map(voxelFile)}</optgroup>
    <optgroup label="A smooth mesh">${meshFiles('smooth')}</optgroup>
    <optgroup label="A mesh of blocks">${meshFiles('blocks')}</optgroup>`;
}

export function buildForm(): void {
  const ordered = [...OPTIONS].sort((a, b) => FIRST.indexOf(a.name) - FIRST.indexOf(b.name));
  for (const place of document.querySelectorAll<HTMLElement>('.fields')) {
    render(ordered.filter((option) => placeOf(option) === place.id).map(fieldOf), place);
  }
  render(downloads(), byId('file-format'));
}
