// Plain full blocks of Java Edition 1.16 and later, which neither fall, burn, melt nor give a signal.
// The colours are published numbers, and none comes from a texture. Concrete has the colour codes of the dyes, and all
// others their base colours on a map, as the Minecraft Wiki lists them under "Dye" and "Map item format".

/** Each dye's name, its own colour, and the map colour of its terracotta. */
const DYES = [
  ['white', 0xf9fffe, 0xd1b1a1],
  ['light_gray', 0x9d9d97, 0x876b62],
  ['gray', 0x474f52, 0x392923],
  ['black', 0x1d1d21, 0x251610],
  ['brown', 0x835432, 0x4c3223],
  ['red', 0xb02e26, 0x8e3c2e],
  ['orange', 0xf9801d, 0x9f5224],
  ['yellow', 0xfed83d, 0xba8524],
  ['lime', 0x80c71f, 0x677535],
  ['green', 0x5e7c16, 0x4c522a],
  ['cyan', 0x169c9c, 0x575c5c],
  ['light_blue', 0x3ab3da, 0x706c8a],
  ['blue', 0x3c44aa, 0x4c3e5c],
  ['purple', 0x8932b8, 0x7a4958],
  ['magenta', 0xc74ebd, 0x95576c],
  ['pink', 0xf38baa, 0xa04d4e],
] as const;

/** Stone comes first, since a model without colours is built of the first block. */
export const DEFAULT_BLOCKS: Record<string, number> = {
  stone: 0x707070,
  ...Object.fromEntries(DYES.map(([dye, color]) => [`${dye}_concrete`, color])),
  ...Object.fromEntries(DYES.map(([dye, , color]) => [`${dye}_terracotta`, color])),
  clay: 0xa4a8b8,
  mushroom_stem: 0xc7c7c7,
  smooth_sandstone: 0xf7e9a3,
  smooth_red_sandstone: 0xd87f33,
  polished_granite: 0x976d4d,
  red_nether_bricks: 0x700200,
  crimson_hyphae: 0x5c191d,
  warped_hyphae: 0x562c3e,
  packed_ice: 0xa0a0ff,
  warped_wart_block: 0x14b485,
};
