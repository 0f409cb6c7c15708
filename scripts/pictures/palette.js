import { decode, encode } from 'fast-png';
import { applyPaletteSync, buildPaletteSync, utils } from 'image-q';

/** Cuts a PNG to 256 colours, which makes it much smaller. */
export function withPalette(png) {
  const { width, height, data, channels } = decode(png);
  const rgba = Uint8Array.from({ length: width * height * 4 }, (_, i) =>
    i % 4 === 3 ? 255 : data[(i >> 2) * channels + (i % 4)],
  );
  const image = utils.PointContainer.fromUint8Array(rgba, width, height);
  const palette = buildPaletteSync([image], { colors: 256 });
  const colors = palette.getPointContainer().getPointArray();
  const indexOf = new Map(colors.map(({ uint32 }, index) => [uint32, index]));
  const pixels = applyPaletteSync(image, palette, { imageQuantization: 'nearest' }).getPointArray();
  const indexed = Uint8Array.from(pixels, ({ uint32 }) => indexOf.get(uint32));
  return encode(
    { width, height, channels: 1, data: indexed, palette: colors.map(({ r, g, b }) => [r, g, b]) },
    { zlib: { level: 9 } },
  );
}
