import { build } from 'esbuild';
import { decode, encode } from 'fast-png';

// The package does not export its quantizer.
const contents = ['color/quantize', 'color/palette', 'core/task'].map((path) => `export * from './src/${path}.ts';`);
const stdin = { contents: contents.join('\n'), resolveDir: '.' };
const [bundle] = (await build({ stdin, bundle: true, format: 'esm', write: false })).outputFiles;
const { Histogram, Palette, quantize, Task } = await import(`data:text/javascript,${encodeURIComponent(bundle.text)}`);

/** Cuts a PNG to 256 colours, which makes it much smaller. */
export async function withPalette(png) {
  const { width, height, data, channels } = decode(png);
  const bytes = Buffer.from(data);
  const pixels = Uint32Array.from({ length: width * height }, (_, i) => bytes.readUIntBE(i * channels, 3));
  const [histogram, task] = [new Histogram(), new Task('voxelize')];
  await histogram.add(pixels, task);
  const { colors, nearest } = new Palette(await quantize(histogram, 256, task));
  const palette = colors.map((rgb) => [rgb >> 16, (rgb >> 8) & 255, rgb & 255]);
  return encode(
    { width, height, channels: 1, data: Uint8Array.from(pixels, nearest), palette },
    { zlib: { level: 9 } },
  );
}
