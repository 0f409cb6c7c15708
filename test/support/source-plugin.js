import { build } from 'esbuild';
import { browserOptions } from '../../scripts/build/options.js';

/** Lets a browser test reach what the package does not export: a `*.source.js` file is served with `src` built in. */
export const sourcePlugin = {
  name: 'source',
  async serve({ path }) {
    if (!/^\/test\/support\/[\w-]+\.source\.js$/.test(path)) return undefined;
    const { outputFiles } = await build({ ...browserOptions, entryPoints: [`.${path}`], minify: false, write: false });
    return outputFiles[0].text;
  },
};
