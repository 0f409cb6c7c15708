// The readers run in the worker, and load their decoders there.
import { expect } from 'chai';
import * as THREE from 'three';
import { joinMeshes, loadMesh, voxelize } from '/dist/voxel-view.js';
import { BOX_FILES } from '../support/box-files.js';
import { next, shown } from '../support/element.js';
import { measure } from '../support/measure.js';
import { BOX_MEASURES } from '../support/mesh-files.js';
import { REAL_FILES, tryRealFile } from '../support/real-files.js';
import { stepFile } from '../support/step-files.js';

describe('mesh files in a browser', () => {
  for (const [name, content] of Object.entries(BOX_FILES)) {
    it(`reads ${name}, by name and by content alone`, async () => {
      for (const source of [new File([content], name), new Blob([content])]) {
        expect(measure(await loadMesh(source))).to.eql(BOX_MEASURES);
      }
    });
  }

  for (const [trait, realFile] of Object.entries(REAL_FILES)) {
    it(`handles ${trait}`, async () => {
      const [found, expected] = await tryRealFile({ loadMesh, voxelize }, realFile);
      expect(found).to.eql(expected);
    });
  }

  it('ends the thread that reads a STEP file on an abort, and goes on at once', async () => {
    const balls = Array.from({ length: 3000 }, (_, i) => ({ name: 'ball', at: [3 * i, 0, 0], bodies: [{ ball: 1 }] }));
    const slow = new Blob([stepFile({ name: 'balls', parts: balls })]);
    const ended = await loadMesh(slow, { signal: AbortSignal.timeout(1000) }).catch((error) => error);
    expect(ended.name).to.equal('TimeoutError');
    expect(measure(await loadMesh(new Blob([BOX_FILES['box.step']])))).to.eql(BOX_MEASURES);
  });

  it('gives a tag the triangles of a STEP file that suit its grid, as `voxelize` does', async () => {
    const disc = new File([stepFile({ name: 'disc', bodies: [{ cylinder: [100, 1] }] })], 'disc.step');
    const rim = { bounds: [99, -4, 0.5, 100, 4, 0.6], solid: true };
    const element = await shown('', { src: URL.createObjectURL(disc), ...rim, voxelSize: 0.5 });
    const triangles = [element.volume.stats.triangles];
    for (const voxelSize of [0.02, 0.5]) {
      element.voxelSize = voxelSize;
      const { volume } = await next(element);
      expect(volume.data).to.eql((await voxelize(disc, { ...rim, voxelSize })).data);
      triangles.push(volume.stats.triangles);
    }
    expect(triangles[1]).to.be.above(2 * triangles[0]);
    expect(triangles[2]).to.equal(triangles[0]);
    element.remove();
  });

  it('joins files, and hands their parts back to the worker', async () => {
    const mesh = await joinMeshes(['text.stl', 'box.obj'].map((name) => new File([BOX_FILES[name]], name)));
    expect((await loadMesh(mesh)).parts.map(({ name }) => name)).to.eql(['text', 'box']);
  });

  it('takes a three.js scene, with a texture from a canvas', async () => {
    const context = new OffscreenCanvas(1, 2).getContext('2d');
    context.putImageData(new ImageData(Uint8ClampedArray.of(255, 0, 0, 255, 0, 0, 255, 255), 1), 0, 0);
    const map = new THREE.CanvasTexture(context.canvas);
    const card = new THREE.Mesh(new THREE.PlaneGeometry(1, 2), new THREE.MeshBasicMaterial({ map }));
    card.position.set(0.5, 1, 0.5);
    const options = { voxelSize: 1, color: true, surface: 'thin', bounds: [0, 0, 0, 1, 2, 1] };
    const { colors } = await voxelize(new THREE.Scene().add(card), options);
    expect([...colors.rgb]).to.eql([0x0000ff, 0xff0000]);

    // three.js cannot flip a bitmap, so that one lies the other way up.
    card.material.map = new THREE.Texture(await createImageBitmap(context.canvas));
    expect([...(await voxelize(card, options)).colors.rgb]).to.eql([0xff0000, 0x0000ff]);
  });
});
