import { expect } from 'chai';
import { onGpu, pixelAt, pixelsOf, pixelsWhere, viewOf } from '../support/pictures.js';
import { colorScaleOf, Field, FieldPicture, Scene, Task } from '../support/preview.source.js';

const task = new Task('load');
const legendOf = async (field) => (await colorScaleOf(field, task)).legend;
const channels = (rgb) => [rgb >> 16, (rgb >> 8) & 255, rgb & 255];
const sceneOf = (field) => new Scene(field.toVolume(), undefined, undefined, field);
const row = (kind, values, more) =>
  new Field({
    kind,
    dims: [values.length, 1, 1],
    data: (kind === 'label' ? Uint16Array : Float32Array).from(values),
    ...more,
  });

/** A row of three voxels fills 90% of this picture, so their middles lie at these x. */
const SLICE = viewOf({ mode: 'slice', width: 100, height: 60 });
const MIDDLES = [20, 50, 80];

async function sliceColors(field) {
  const image = pixelsOf(await sceneOf(field).draw(SLICE));
  return MIDDLES.map((x) => pixelAt(image, x, 30));
}

describe('the picture of a field', () => {
  it('gives the deepest, the surface and the farthest distance the ends and the middle of its legend', async () => {
    const field = row('distance', [-2, 0, 30], { unit: 'mm' });
    const { title, ticks, colors } = await legendOf(field);
    expect([title, ticks]).to.deep.equal(['distance (mm)', ['-2', '0', '30']]);
    const expected = [colors[0], colors[colors.length >> 1], colors.at(-1)];
    expect(await sliceColors(field)).to.deep.equal(expected.map((rgb) => [...channels(rgb), 255]));
  });

  it('leaves a fraction of 0 empty, and picks it all the same', async () => {
    const field = row('fraction', [0, 0.25, 1]);
    expect((await sliceColors(field)).map(([, , , alpha]) => alpha === 255)).to.deep.equal([false, true, true]);
    const scene = sceneOf(field);
    await scene.draw(SLICE);
    expect([await scene.pick(SLICE, 20, 30), await scene.pick(SLICE, 1, 1)]).to.deep.equal([[0, 0, 0], undefined]);
  });

  it('passes over values that are not finite', async () => {
    expect((await legendOf(row('values', [NaN, 4, Infinity, 8]))).ticks).to.deep.equal(['4', '6', '8']);
  });

  it('colours each label as its legend does, in the slice and as voxels', async () => {
    const field = row('label', [2, 0, 1], { names: ['bolt', 'nut'] });
    const { entries } = await legendOf(field);
    expect(entries.map(({ name }) => name)).to.deep.equal(['bolt', 'nut']);
    const [left, , right] = await sliceColors(field);
    expect([right, left]).to.deep.equal(entries.map(({ color }) => [...channels(color), 255]));
    const image = await onGpu(sceneOf(field), { ...SLICE, mode: 'voxels', camera: { ...SLICE.camera, yaw: 0 } });
    const strongest = (rgb) => rgb.indexOf(Math.max(...rgb));
    const seen = [MIDDLES[2], MIDDLES[0]].map((x) => strongest(pixelAt(image, x, 30).slice(0, 3)));
    expect(seen).to.deep.equal(entries.map(({ color }) => strongest(channels(color))));
    expect(seen[0]).not.to.equal(seen[1]);
  });

  it('has a swatch of each label in a still picture, however many slabs it came in', async () => {
    const field = new Field({ kind: 'label', dims: [1, 1, 3], data: Uint16Array.of(1, 2, 3), names: ['a', 'Ж', 'é'] });
    const picture = new FieldPicture(field);
    for (let z = 0; z < 3; z++) await picture.add({ z, depth: 1, data: field.data.subarray(z, z + 1) }, task);
    const image = await picture.render(200, task);
    for (const { color } of (await legendOf(field)).entries) {
      const swatch = pixelsWhere(image, (r, g, b) => ((r << 16) | (g << 8) | b) === color).filter(([, y]) => y > 150);
      expect(swatch).to.have.length(14 * 14);
    }
  });
});
