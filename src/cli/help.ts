import { FORMATS, formatsWith, type FormatName } from '../formats/registry.js';
import { COMMAND_GROUPS, FLAG_ROWS, flagOf, inFlagNames, type Flag } from './flags.js';
import { extensionsOf } from './output-format.js';

const LINE_WIDTH = 80;
const TERM_WIDTH = 22;

/** A term, and beside it its meaning, wrapped at the line's end. */
function entry(term: string, meaning: string): string {
  const lines = [`  ${term}`.padEnd(TERM_WIDTH - 1)];
  for (const word of meaning.split(' ')) {
    if (lines[lines.length - 1].length + word.length >= LINE_WIDTH) lines.push(' '.repeat(TERM_WIDTH - 1));
    lines[lines.length - 1] += ` ${word}`;
  }
  return lines.join('\n');
}

function flagEntry(row: [string, Flag]): string {
  const { short, value, summary = '' } = row[1];
  const meaning = inFlagNames(summary).replaceAll('`', '');
  return entry([short && `-${short},`, flagOf(row), value].filter(Boolean).join(' '), meaning);
}

const sections = Object.entries(COMMAND_GROUPS).flatMap(([wanted, heading]) => {
  const rows = FLAG_ROWS.filter(([, { group = 'voxels' }]) => group === wanted);
  return rows.length > 0 ? [`${heading}:`, ...rows.map(flagEntry)].join('\n') : [];
});

const labelsOf = (names: FormatName[]) => names.map((name) => FORMATS[name].label).join(', ');

export const HELP = `Usage: voxel-view IN OUT [size] [options]
       voxel-view IN... -o OUT [options]
       voxel-view IN... --out-dir DIR --to EXTENSION [options]

Turns meshes into voxels, works on voxels, and turns them back into meshes.

${entry('IN', `A path or URL. A mesh: ${labelsOf(formatsWith('readMesh'))}. Or voxels: ${labelsOf(formatsWith('readVolume'))}.`)}
${entry('OUT', `A path that ends in ${extensionsOf('writeVolume').join(', ')}, or slices as NAME%04d.png. After -o also a mesh: ${extensionsOf('writeMesh').join(', ')}.`)}
${entry('size', 'As --size: 256, or 256 128 64.')}

${sections.join('\n\n')}

Examples:
  voxel-view part.stl part.npy --voxel-size 0.2
  voxel-view model.glb model.vox 96 --surface conservative --color --tight
  voxel-view organ.stl mask.nii.gz --like ct.nii.gz
  voxel-view statue.stl -o hollow.3mf --voxel-size 0.2 --hollow 2
  voxel-view *.obj --out-dir out --to npz --size 64 --normalize --field distance

Exit status: 0 done, 1 failed, 2 wrong usage.
`;
