// An ESLint rule: imports go one way, from the tag and the command down to the core. The demo imports none of that.
import { dirname, join, relative, sep } from 'node:path';

/** The folders of `src`, top to bottom. Each may import from the rows below its own. */
const ROWS = [
  ['element', 'cli'],
  ['functions'],
  ['client'],
  ['protocol'],
  ['api'],
  ['pipeline'],
  ['formats'],
  ['preview'],
  ['measure'],
  ['ops'],
  ['meshing'],
  ['fields'],
  ['voxelize'],
  ['solid'],
  ['cpu'],
  ['color', 'shapes'],
  ['io'],
  ['mesh'],
  ['volume', 'grid'],
  ['geometry'],
  ['core'],
];

/** The entries stand above all folders, and the worker beside the client, which is its other half. */
function placeOf(path) {
  const [top, folder, file] = path.split(sep);
  if (top === 'worker') return { name: 'worker', row: ROWS.findIndex((row) => row.includes('client')) };
  if (top !== 'src') return undefined;
  return file ? { name: folder, row: ROWS.findIndex((row) => row.includes(folder)) } : { name: 'src', row: -1 };
}

export const importDirection = {
  create(context) {
    const file = relative(context.cwd, context.filename);
    const from = placeOf(file);
    function check({ source, importKind }) {
      if (!source?.value?.startsWith('.')) return;
      const to = placeOf(join(dirname(file), source.value));
      if (!from) {
        if (to) context.report({ node: source, message: 'The demo may use only what the package exports.' });
        return;
      }
      if (!to || to.name === from.name || to.row > from.row) return;
      // comlink types the client's calls by the worker's own functions.
      if (from.name === 'client' && to.name === 'worker' && importKind === 'type') return;
      context.report({ node: source, message: `${from.name} may not import from ${to.name}, which is not below it.` });
    }
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportNamedDeclaration: check,
      ExportAllDeclaration: check,
    };
  },
};
