// Writes the demo to site/, for any static host. With --serve it also serves it, on loopback.
import { context } from 'esbuild';
import { buildSite } from './site/build.js';

await buildSite('site');

if (process.argv.includes('--serve')) {
  // Without PORT, the first free port from 8000 is taken.
  const wanted = process.env.PORT ? { port: Number(process.env.PORT) } : {};
  const { port } = await (await context({})).serve({ servedir: 'site', host: '127.0.0.1', ...wanted });
  console.log(`The demo is at http://127.0.0.1:${port}/ (Ctrl-C stops it)`);
} else {
  console.log('The demo is in site/');
}
