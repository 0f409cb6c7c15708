import type { Vec3 } from '../src/core/types.js';
import type { FoundVoxel } from '../src/protocol/scene.js';
import type { Field } from '../src/volume/field.js';
import { labelsOf } from '../src/volume/labels.js';
import type { Volume } from '../src/volume/volume.js';
import { unitSymbol } from '../src/core/unit-symbol.js';

/** A voxel's indices, the place of its centre and its value: "Voxel 3, 1, 0", " at 1.75, 0.75, 0.25 mm", ": fraction 0.4". */
export function describeVoxel(volume: Volume, field: Field | undefined, voxel: Vec3): FoundVoxel['words'] {
  // Enough decimals to tell a hundredth of a voxel.
  const decimals = Math.min(20, Math.max(0, 2 - Math.floor(Math.log10(Math.min(...volume.voxelSize)))));
  const lengths = (values: number[]) =>
    `${values.map((value) => Number(value.toFixed(decimals))).join(', ')} ${unitSymbol(volume.unit) ?? ''}`.trim();
  const value = field ? `: ${describeValue(field, field.get(...voxel), lengths)}` : '';
  return [`Voxel ${voxel.join(', ')}`, ` at ${lengths(volume.toWorld(...voxel))}`, value];
}

function describeValue(field: Field, value: number, lengths: (values: number[]) => string): string {
  switch (field.kind) {
    case 'fraction':
      return `fraction ${Number(value.toFixed(3))}`;
    case 'label': {
      const name = labelsOf(field).find((label) => label.value === value)?.name ?? '';
      return value ? `label ${value} ${name}`.trim() : 'no label';
    }
    case 'values':
      return `value ${Number.isInteger(value) ? value : Number(value.toPrecision(6))}`;
    default: {
      const isClamped = Math.abs(value) >= Math.fround(field.band ?? Infinity);
      return `${field.kind} ${isClamped ? (value < 0 ? '≤ ' : '≥ ') : ''}${lengths([value])}`;
    }
  }
}
