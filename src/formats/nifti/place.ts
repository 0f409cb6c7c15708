// Where a NIfTI file's grid lies, in RAS.
import { compose } from '../../core/affine.js';
import type { Vec3 } from '../../core/types.js';
import type { NiftiForms } from '../../volume/nifti-forms.js';
import { affineOf, straightSteps } from '../volume/reader.js';
import type { Header } from './header.js';

/** The sform wins over the qform, and without either there is only the spacing. Analyze has neither. */
export function formsOf(header: Header, dims: Vec3): NiftiForms {
  const numbers = (name: 'formCodes' | 'qform' | 'sform', count: number) =>
    header.isAnalyze ? new Array<number>(count).fill(0) : header.numbers(name, count);
  const [formCodes, qform, sform] = [numbers('formCodes', 2), numbers('qform', 6), numbers('sform', 12)];
  const pixdim = header.numbers('pixdim', 4);
  const spacing = pixdim.slice(1).map((length) => Math.abs(length) || 1);
  const byQform = formCodes[0] > 0 ? qformAffine(qform, spacing, pixdim[0] < 0) : undefined;
  const bySform = formCodes[1] > 0 ? sformAffine(sform) : undefined;
  const affine = bySform ?? byQform ?? affineOf([0, 0, 0], straightSteps(spacing));
  const voxelsApart = byQform ? farthestApart(byQform, affine, dims) / Math.min(...spacing) : 0;
  return { affine, formCodes, pixdim, qform, sform, voxelsApart };
}

function sformAffine(rows: number[]): number[] {
  const column = (i: number) => [rows[i], rows[4 + i], rows[8 + i]];
  return affineOf(column(3), [0, 1, 2].map(column));
}

function qformAffine([x, y, z, ...centre]: number[], [dx, dy, dz]: number[], mirrors: boolean): number[] {
  // What is left under float32's precision is rounding, and the turn is by 180°.
  const left = 1 - x * x - y * y - z * z;
  const m = Array.from(compose(centre, [x, y, z, left < 1e-7 ? 0 : Math.sqrt(left)], [dx, dy, mirrors ? -dz : dz]));
  return affineOf(centre, [m.slice(0, 3), m.slice(3, 6), m.slice(6, 9)]);
}

/** The longest way between the places that two affines give one corner of the grid. */
function farthestApart(one: number[], other: number[], dims: Vec3): number {
  const ways = Array.from({ length: 8 }, (_, corner) => {
    const voxel = [...dims.map((length, axis) => ((corner >> axis) & 1) * (length - 1)), 1];
    const gap = (a: number) => voxel.reduce((sum, at, i) => sum + at * (one[4 * i + a] - other[4 * i + a]), 0);
    return Math.sqrt(gap(0) ** 2 + gap(1) ** 2 + gap(2) ** 2);
  });
  return Math.max(...ways);
}
