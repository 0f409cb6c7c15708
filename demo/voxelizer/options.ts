// The library's options as this page has them. Each is a setting under the name of its attribute.
import { reword, type OptionMention, type Warning } from 'voxel-view';
import { options, type OptionData } from 'voxel-view/options.json';

/** What the page says of an option, where its name and its choices do not say enough. */
interface Words {
  label?: string;
  /** An empty field's placeholder, or the name of the choice that leaves the option unset. */
  hint?: string;
  /** The choices of a list, or suggestions for a field of text. */
  choices?: Record<string, string>;
  /** A choice that only tells what a file holds. */
  onlyShown?: string;
  /** Its text at the start, or whether it is ticked. */
  start?: string;
  /** It takes text beside a file. */
  takesText?: true;
}

const WORDS: Record<string, Words> = {
  threshold: { hint: 'sets the voxels over it' },
  kind: { label: 'Kind', hint: 'what the file says' },
  array: { hint: 'its name, in a file of several' },
  voxelSize: { hint: 'instead of size, e.g. 0.5' },
  surface: {
    hint: 'auto: none if solid',
    choices: {
      conservative: 'conservative: all touched',
      thin: 'thin: fewest voxels',
      shell: "shell: the solid's skin",
      depth: 'depth: along z only',
    },
  },
  fill: {
    hint: 'auto: by the mesh',
    choices: {
      nonzero: 'nonzero: unites parts',
      parity: 'parity: ignores winding',
      winding: 'winding: spans holes',
      vote: 'vote: survives holes',
    },
  },
  field: {
    label: 'Voxels hold',
    hint: 'a bit: set or empty',
    choices: {
      distance: 'the distance to the surface',
      unsigned: 'that distance, with no sign',
      fraction: 'the fraction that is filled',
      label: 'the label of their part',
      thickness: 'the thickness of the wall',
      values: 'numbers, as of a scan',
    },
    onlyShown: 'values',
  },
  band: { hint: 'in voxels; empty for all', start: '4' },
  solid: { start: 'true' },
  color: { label: 'Colour', start: 'true' },
  tight: { label: 'Tight grid' },
  keepThin: { label: 'Keep thin walls' },
  offset: { hint: 'a length; under 0 shrinks' },
  largest: { label: 'Largest piece only' },
  pieceAt: { hint: 'x y z of a point in it' },
  hollow: { hint: "the wall's thickness" },
  drain: { hint: "the holes' diameter" },
  palette: {
    hint: 'e.g. 16',
    choices: { 16: '16 colours', 64: '64 colours', minecraft: "Minecraft's blocks" },
    takesText: true,
  },
  only: { label: 'Only parts', hint: 'e.g. liver, 5' },
  labels: { hint: 'one for each part: 5, 2, 2' },
  scale: { hint: 'one number, or three' },
  rotate: {
    hint: 'degrees about x, y and z',
    choices: { '90 0 0': 'Quarter turn about x', '0 90 0': 'Quarter turn about y', '0 0 90': 'Quarter turn about z' },
  },
  normalize: { label: 'Fit into [−1, 1]³' },
  transform: { hint: '16 numbers, by column' },
  unit: { hint: 'not known' },
  up: { label: 'Up axis', hint: 'as the format has it' },
  padding: { hint: '0' },
  bounds: { hint: 'fit, or x y z x y z' },
  like: { label: 'Grid of scan' },
  space: { label: 'Patient axes', hint: 'what the file says' },
  format: { label: 'Read as', hint: 'what the file is' },
  engine: { hint: 'auto', choices: { gpu: 'GPU (WebGL2)', cpu: 'CPU' } },
  tolerance: { hint: 'default: 0.1 voxel' },
};

export type PageOption = Omit<OptionData, 'choices'> &
  Words & {
    setting: string;
    label: string;
    /** Whether it is chosen from a list. */
    isList: boolean;
  };

/** "Voxel size" for `voxelSize`. */
const inWords = (name: string) =>
  name[0].toUpperCase() + name.slice(1).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

/** All that the tag or its download takes. The list of downloads stands for `style`. */
export const OPTIONS: PageOption[] = options
  .filter(
    ({ name, type, attribute, functions }) =>
      type && name !== 'style' && (attribute || functions.includes('encodeVolume')),
  )
  .map(({ choices, ...option }) => ({
    ...option,
    setting: option.attribute ?? option.name,
    label: inWords(option.name),
    isList: Boolean(choices),
    choices: choices && Object.fromEntries(choices.map((choice) => [choice, choice])),
    start: option.isOnByDefault ? 'true' : undefined,
    ...WORDS[option.name],
  }));

export const optionOf = (setting: string) => OPTIONS.find((option) => option.setting === setting);

function asControl({ option, value }: OptionMention): string {
  const label = OPTIONS.find(({ name }) => name === option)?.label ?? inWords(option);
  const named = label.includes(' ') ? `“${label}”` : label;
  if (typeof value === 'boolean') return `${named} ${value ? 'ticked' : 'unticked'}`;
  return value === undefined ? named : `${named} set to ${value}`;
}

/** An error or a warning, with the page's controls in the place of the options that it names. */
export const inPageWords = (said: Pick<Warning, 'message' | 'wording'>) => reword(said, 'page', asControl);
