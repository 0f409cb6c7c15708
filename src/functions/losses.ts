import * as losses from '../formats/losses.js';
import { checkFormat, type MeshOutputFormat, type VolumeFormat } from '../formats/registry.js';
import type { Warning } from '../core/types.js';
import type { Mesh } from '../mesh/mesh.js';
import type { Field } from '../volume/field.js';
import type { Volume } from '../volume/volume.js';

/**
 * What a file of a format would not keep, as the warnings that the command gives: colours, unequal sides, a turned grid,
 * patient axes, or a height over that of a Minecraft world.
 *
 * @example
 * for (const { message } of lossesOf(volume, 'binvox')) console.warn(message);
 */
export function lossesOf(input: Volume | Field | Mesh, format: VolumeFormat | MeshOutputFormat): Warning[] {
  const colors = Boolean(('colors' in input && input.colors) || ('materials' in input && input.materials));
  return 'positions' in input
    ? losses.meshLossesOf(checkFormat('writeMesh', format), input, { colors })
    : losses.lossesOf(checkFormat('writeVolume', format), input, { colors });
}
