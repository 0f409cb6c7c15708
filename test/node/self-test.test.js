// The GPU's self-test compares with digests, which must be those of the CPU engine.
import { build } from 'esbuild';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { nodeOptions } from '../../scripts/build/options.js';

const { outputFiles } = await build({
  ...nodeOptions,
  stdin: {
    contents: `export * from './worker/gpu/self-test-jobs.js'; export { cpuEngine } from './src/cpu/engine.js';`,
    resolveDir: fileURLToPath(new URL('../..', import.meta.url)),
  },
  write: false,
});
const { cpuEngine, digestOf, DIGESTS } = await import(
  `data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`
);

test("the self-test's digests are those of the CPU engine", async () => {
  const found = {};
  for (const rule of Object.keys(DIGESTS)) found[rule] = await digestOf(rule, cpuEngine.start);
  assert.deepEqual(found, DIGESTS);
  assert.equal(new Set(Object.values(found)).size, Object.keys(found).length, 'the job tells all rules apart');
});

test('one wrong bit changes a digest', async () => {
  for (const place of [0, 1000, -1]) {
    async function start(rule, work) {
      const pass = await cpuEngine.start(rule, work);
      async function draw(window, data) {
        await pass.draw(window, data);
        data[(place + data.length) % data.length] ^= 1;
      }
      return { draw, dispose: () => pass.dispose?.() };
    }
    assert.notEqual(await digestOf('parity', start), DIGESTS.parity);
  }
});
