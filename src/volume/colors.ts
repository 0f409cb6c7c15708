/** The colours of those voxels that have one, so that memory follows the surface and not the grid. */
export interface VoxelColors {
  /** x + nx × (y + ny × z) of each, ascending. It can pass 2³². */
  index: Float64Array;
  /** 0xRRGGBB of each. */
  rgb: Uint32Array;
}

/** The place of the first colour whose index is `wanted` or more. */
export function placeOf({ index }: VoxelColors, wanted: number): number {
  let low = 0;
  let high = index.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (index[middle] < wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function findColor(colors: VoxelColors, wanted: number): number | undefined {
  const place = placeOf(colors, wanted);
  return colors.index[place] === wanted ? colors.rgb[place] : undefined;
}

/** Joins the colours of layers, bottom to top, each of which counts z from its own first slice. */
export function joinColors(layers: VoxelColors[], voxelsPerLayer: number): VoxelColors {
  const total = layers.reduce((sum, layer) => sum + layer.rgb.length, 0);
  const joined = { index: new Float64Array(total), rgb: new Uint32Array(total) };
  let at = 0;
  for (const [layer, { index, rgb }] of layers.entries()) {
    joined.rgb.set(rgb, at);
    for (let i = 0; i < index.length; i++) joined.index[at++] = index[i] + layer * voxelsPerLayer;
  }
  return joined;
}
