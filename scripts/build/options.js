import { transform } from 'esbuild';
import { readFile } from 'node:fs/promises';
import { kernels } from './kernels.js';
import { occtWasm } from './occt.js';

/** Drops comments and spare white space. A preprocessor directive keeps its own line. */
function minifyGlsl(source) {
  const squeeze = (code) =>
    code
      .replace(/\s+/g, ' ')
      // Signs keep their spaces, since `a - -b` is not `a--b`.
      .replace(/ ?([{}()[\];,=*/%<>!?:&|^]) ?/g, '$1')
      .replace(/(?<![+-]) ([+-]) (?![+-])/g, '$1')
      .trim();
  const parts = source.replace(/\/\/.*|\/\*[^]*?\*\//g, ' ').split(/^[ \t]*(#(?:.*\\\n)*.*)$/m);
  const lines = parts.map((part, i) => (i % 2 ? part.trim() : squeeze(part)));
  return `${lines.filter(Boolean).join('\n')}\n`;
}

const minifyCss = async (source) => (await transform(source, { loader: 'css', minify: true })).code;

/** Shaders and styles are imported as text. */
const text = {
  name: 'text',
  setup(build) {
    build.onLoad({ filter: /\.(glsl|css)$/ }, async ({ path }) => {
      const minify = path.endsWith('.css') ? minifyCss : minifyGlsl;
      return { contents: await minify(await readFile(path, 'utf8')), loader: 'text' };
    });
  },
};

/** Libraries that run anywhere name Node's modules in branches that a browser never takes. */
const withoutNode = {
  name: 'without-node',
  setup(build) {
    build.onResolve({ filter: /^(node:.*|fs|path|module|crypto|url)$/ }, ({ importer }) =>
      importer.includes('node_modules') ? { path: 'node', namespace: 'empty' } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'empty' }, () => ({ contents: '' }));
  },
};

/**
 * Draco's loader requires Node's modules to read a file that we hand it instead. An ES module has no `require`, and
 * one that is made at run time breaks in users' bundlers.
 */
const withoutRequire = {
  name: 'without-require',
  setup(build) {
    build.onResolve({ filter: /^node:/ }, ({ kind }) =>
      kind === 'require-call' ? { path: 'node', namespace: 'empty' } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'empty' }, () => ({ contents: '' }));
  },
};

/** twgl makes its shapes and asynchronous loaders by calls as it starts. Marked as pure, the unused ones are left out. */
const leanTwgl = {
  name: 'lean-twgl',
  setup(build) {
    build.onLoad({ filter: /twgl-full\.module\.js$/ }, async ({ path }) => {
      const makers = /(?<== )(?=(createBufferFunc|createBufferInfoFunc|wrapCallbackFnToAsyncFn)\()/g;
      return { contents: (await readFile(path, 'utf8')).replace(makers, '/* @__PURE__ */ ') };
    });
  },
};

/** For the page's thread, which needs the formats' names and none of their readers and writers. */
export const withoutFormatCode = {
  name: 'without-format-code',
  setup(build) {
    build.onLoad({ filter: /formats[\\/]registry\.ts$/ }, async ({ path }) => {
      const code = /^( {4}(?:(?:read|write)\w+|signature):)\s.*,$/gm;
      return { contents: (await readFile(path, 'utf8')).replace(code, '$1 0,'), loader: 'ts' };
    });
    build.onResolve({ filter: /^\.\// }, ({ importer }) =>
      /formats[\\/]registry\.ts$/.test(importer) ? { path: 'formats', namespace: 'absent' } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'absent' }, () => ({ contents: 'module.exports = {};' }));
  },
};

/** Leaves keys out of each row of the table of options. A key's value ends before the next line that is indented as little. */
const withoutOptionKeys = (keys) => ({
  name: 'without-option-keys',
  setup(build) {
    build.onLoad({ filter: /pipeline[\\/]options[\\/][\w-]+\.ts$/ }, async ({ path }) => {
      const entries = new RegExp(`^ {4}(${keys}):.*\\n( {5,}.*\\n| {4}\\],\\n)*`, 'gm');
      return { contents: (await readFile(path, 'utf8')).replace(entries, ''), loader: 'ts' };
    });
  },
});

/** Only the command's help and the manual show what the option table says in words. */
export const withoutOptionHelp = withoutOptionKeys('summary|value|group');

/** The worker is given options that the page has checked. */
export const withoutOptionRules = withoutOptionKeys('summary|value|group|rule');

const options = {
  bundle: true,
  format: 'esm',
  metafile: true,
  loader: { '.wasm': 'binary', '.so': 'binary' },
};

export const nodeOptions = {
  ...options,
  platform: 'node',
  target: 'node20',
  // It puts the values of named constants into the hot loops.
  minifySyntax: true,
  mainFields: ['module', 'main'],
  // Draco's loader asks for it.
  define: { __dirname: '""' },
  plugins: [text, kernels, withoutRequire],
};

export const browserOptions = {
  ...options,
  target: 'es2022',
  minify: true,
  legalComments: 'none',
  plugins: [text, kernels, occtWasm, withoutNode, leanTwgl],
};
