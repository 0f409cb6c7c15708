import { build } from 'esbuild';
import { existsSync } from 'node:fs';

await build({
  entryPoints: Object.fromEntries(
    Object.entries({ node: 'src/node.ts', cli: 'src/cli/main.ts' }).filter(([, path]) => existsSync(path)),
  ),
  outdir: 'dist',
  chunkNames: 'node/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  packages: 'external',
  loader: { '.glsl': 'text', '.wasm': 'binary', '.so': 'binary' },
});
