// No driver can change a volume: `auto` on a GPU that is sound, wrong or failing.
import { expect } from 'chai';
import { uvSphere, voxelize, voxelizeLayers } from '/dist/voxel-view.js';
import { expectSameBits } from '../rules/compare.js';
import { boxMesh, objFile, rejection, until } from '../support/element.js';
import { RENDERER, useHardware } from '../support/hardware.js';
import { countCalls, crashWorker, inWorker, setup } from '../support/workers.js';

const sphere = uvSphere();
const TALL = { size: [20, 20, 300], bounds: [-1, -1, -1, 1, 1, 1] };
const onCpu = (options) => voxelize(sphere, { ...options, engine: 'cpu' });

async function expectFallback(reason, options = TALL) {
  const volume = await voxelize(sphere, options);
  expectSameBits(volume, await onCpu(options), 'auto');
  expect(volume.stats.engine).to.equal('cpu');
  expect(volume.stats.fallback).to.match(reason);
}

async function expectGpuFailed(reason) {
  const error = await rejection(voxelize(sphere, { ...TALL, engine: 'gpu' }));
  expect(error.code).to.equal('gpu-failed');
  expect(error.message).to.match(reason);
}

after(() => {
  setup.source = '';
  crashWorker();
});

describe('a sound GPU', () => {
  before(() =>
    useHardware(() => {
      Object.assign(self, { sources: [], extensions: [], reads: 0 });
      self.patch('shaderSource', (gl, real, [, source]) => self.sources.push(source) && real());
      self.patch('getExtension', (gl, real, [name]) => self.extensions.push(name) && real());
      self.patch('readPixels', (gl, real) => ++self.reads && real());
    }),
  );

  it('is taken by `auto`, and tested once', async () => {
    const volumes = await Promise.all([voxelize(sphere, TALL), voxelize(sphere, TALL)]);
    for (const volume of volumes) {
      expectSameBits(volume, await onCpu(TALL), 'auto');
      expect(volume.stats).to.include({ engine: 'gpu', renderer: RENDERER }).and.not.have.property('fallback');
    }
    const [selfTestReads, layers] = [7, 3];
    expect(await inWorker(() => self.reads)).to.equal(selfTestReads + 2 * layers);
  });

  it('is asked for WEBGL_provoking_vertex, and given nothing that Adreno drivers get wrong', async () => {
    await voxelize(sphere, { size: 4 });
    expect(await inWorker(() => self.extensions)).to.include('WEBGL_provoking_vertex');
    const sources = await inWorker(() => self.sources);
    expect(sources.length).to.be.above(10);
    for (const source of sources)
      expect(source).not.to.match(/\bstruct\b|vec\d\((lessThan|greaterThan|equal|notEqual)/);
  });
});

describe('a GPU', () => {
  it('is left for the CPU where the host would take longer to feed it, and `stats` says so', async () => {
    useHardware();
    const fine = uvSphere({ rings: 600, segments: 600 });
    for (const fill of ['nonzero', 'vote']) {
      const { stats } = await voxelize(fine, { size: 32, fill });
      expect(stats.engine).to.equal('cpu');
      expect(stats.fallback).to.match(/less time than it takes to hand it to the GPU/);
    }
    expect((await voxelize(sphere, { size: 64 })).stats.engine).to.equal('gpu');
  });

  it('links all programs before it is asked about one, while the mesh still downloads', async () => {
    useHardware(() => {
      self.steps = [];
      self.patch('linkProgram', (gl, real) => self.steps.push('link') && real());
      self.patch('getProgramParameter', (gl, real, [, name]) => {
        if (name === gl.LINK_STATUS) self.steps.push('ask');
        return real();
      });
      const { fetch } = self;
      const arrived = new Promise((resolve) => (self.arrive = resolve));
      self.fetch = (...args) => arrived.then(() => fetch(...args));
    });
    const runs = countCalls('run');
    const job = voxelize(URL.createObjectURL(objFile(boxMesh([0, 0, 0], [1, 1, 1]))), { size: 4 });
    await until(() => countCalls('run') > runs && inWorker(() => self.steps.length >= 7));
    expect(await inWorker(() => self.steps)).not.to.include('ask');
    await inWorker(() => self.arrive());
    expect((await job).stats.engine).to.equal('gpu');
    const steps = await inWorker(() => self.steps);
    expect(steps.lastIndexOf('link')).to.be.below(steps.indexOf('ask'));
  });
});

describe('a GPU that gives wrong voxels', () => {
  const FAULTS = {
    'cuts integers to 16 bits': [
      'parity',
      () =>
        self.patch('shaderSource', (gl, real, [shader, text]) =>
          real(shader, text.replace('normalLow=low', '$& & 65535u')),
        ),
    ],
    'miscompiles one rule': [
      'thin',
      () =>
        self.patch('shaderSource', (gl, real, [shader, text]) =>
          real(shader, text.replace('sideways(1,', 'sideways(0,')),
        ),
    ],
    'does not count in the stencil': ['nonzero', () => self.patch('stencilOp', () => undefined)],
  };
  for (const [fault, [rule, misbehave]] of Object.entries(FAULTS)) {
    it(`since it ${fault} is left for the CPU, or fails`, async () => {
      useHardware(misbehave);
      const reason = new RegExp(`${RENDERER}.*wrong voxels.*"${rule}"`);
      await expectFallback(reason);
      await expectGpuFailed(reason);
    });
  }
});

describe('a GPU that refuses', () => {
  it("a shader has the driver's log in the error", async () => {
    useHardware(() =>
      self.patch('shaderSource', (gl, real, [shader, text]) => real(shader, `${text}\nint x = unheardOf;`)),
    );
    await expectFallback(/refused the crossing.*unheardOf/);
    await expectGpuFailed(/refused the crossing.*unheardOf/);
  });

  /** It finds a framebuffer with over `most` attachments incomplete, and draws nothing to it. */
  function limitAttachments(most) {
    const counts = new WeakMap();
    const isOver = (gl) => counts.get(gl.getParameter(gl.FRAMEBUFFER_BINDING)) > most;
    self.patch(
      'drawBuffers',
      (gl, real, [buffers]) => counts.set(gl.getParameter(gl.FRAMEBUFFER_BINDING), buffers.length) && real(),
    );
    self.patch('checkFramebufferStatus', (gl, real) => (isOver(gl) ? gl.FRAMEBUFFER_UNSUPPORTED : real()));
    self.patch('drawElements', (gl, real) => isOver(gl) || real());
  }

  it('as many attachments as it offers draws with fewer', async () => {
    useHardware(limitAttachments, 2);
    const options = { ...TALL, fill: 'vote', solid: true, surface: 'thin' };
    const volume = await voxelize(sphere, options);
    expectSameBits(volume, await onCpu(options), 'two attachments');
    expect(volume.stats.engine).to.equal('gpu');
  });

  it('every framebuffer is left for the CPU', async () => {
    useHardware(limitAttachments, 0);
    await expectFallback(/framebuffer/);
  });
});

describe('a GPU that fails after its self-test', () => {
  before(async () => {
    useHardware(() => {
      // A draw of an unknown kind gives an error, and changes nothing.
      self.patch('drawElements', (gl, real, [, ...rest]) => (self.failsAfter-- <= 0 ? real(-1, ...rest) : real()));
      self.patch('readPixels', (gl, real) => {
        if (self.losesAfter-- === 0) gl.getExtension('WEBGL_lose_context').loseContext();
        real();
      });
    });
    await voxelize(sphere, { size: 4 });
  });
  afterEach(() => inWorker(() => void (self.failsAfter = self.losesAfter = undefined)));

  it('fails every job that an error may have touched', async () => {
    await inWorker(() => void (self.failsAfter = 0));
    const sizes = [8, 16, 24, 32];
    await Promise.all(sizes.map((size) => expectFallback(/error 0x500/, { size })));
    await Promise.all(sizes.map(() => expectGpuFailed(/error 0x500/)));
  });

  it('is taken again by the next job', async () => {
    expect((await voxelize(sphere, TALL)).stats.engine).to.equal('gpu');
  });

  it('in the middle of a layer keeps the count of a fill with a surface', async () => {
    // Of three tiles, the fill has set one when it reads the last. The surface read its first at the start.
    await inWorker(() => void (self.losesAfter = 3));
    const options = { ...TALL, size: [1100, 6, 6], solid: true, surface: 'conservative' };
    await expectFallback(/context was lost/, options);
  });

  // A named fill is handed on as it is drawn. The default has all its layers drawn before it gives the first.
  const ENGINES = { nonzero: ['gpu', 'cpu', 'cpu'], auto: ['cpu', 'cpu', 'cpu'] };
  for (const [fill, engines] of Object.entries(ENGINES)) {
    it(`after some layers of the fill ${fill} carries on with the CPU`, async () => {
      const options = { ...TALL, fill };
      await voxelize(sphere, { size: 4 });
      await inWorker(() => void (self.losesAfter = 2));
      const layers = [];
      for await (const layer of voxelizeLayers(sphere, options)) layers.push(layer);
      expect(layers.map(({ stats }) => stats.engine)).to.eql(engines);
      expect(layers[2].stats.fallback).to.equal('the WebGL2 context was lost');
      const data = layers.flatMap((layer) => [...layer.data]);
      const count = layers.reduce((sum, layer) => sum + layer.count, 0);
      expectSameBits(await onCpu(options), { dims: TALL.size, data, count }, 'layers');
    });
  }
});
