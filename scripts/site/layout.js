// What every page of the site has around its content.
import { readFile } from 'node:fs/promises';

/** Each but the manual is a folder of demo/ with page.html, page.css and page.ts. */
export const TABS = [
  { page: 'voxelizer', title: 'Voxelizer', file: 'index.html' },
  { page: 'shapes', title: 'Shapes', file: 'shapes.html' },
  { page: 'benchmark', title: 'Benchmark', file: 'benchmark.html' },
  { page: 'manual', title: 'Manual', file: 'manual/index.html' },
];

/** `page` names the tab. `title` and `content` are HTML. */
export async function layOut({ page, title, content }) {
  const root = page === 'manual' ? '../' : '';
  const link = (to) => `<a href="${root}${to.file}"${to.page === page ? ' aria-current="page"' : ''}>${to.title}</a>`;
  const scripts = `<link rel="modulepreload" href="dist/voxel-view.js" /><script type="module" src="${page}.js"></script>`;
  const fields = { root, page, title, content, links: TABS.map(link).join(''), scripts: root ? '' : scripts };
  return (await readFile('demo/layout.html', 'utf8')).replace(/{{(\w+)}}/g, (_, name) => fields[name]);
}
