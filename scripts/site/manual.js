// docs/, the README and the changelog as pages of the site.
import { cp, readdir, readFile, writeFile } from 'node:fs/promises';
import { posix } from 'node:path';
import { Marked, Renderer } from 'marked';
import { layOut } from './layout.js';

const CONTENTS = 'docs/README.md';
const RENAMED = { [CONTENTS]: 'index.html', 'README.md': 'overview.html', 'CHANGELOG.md': 'changelog.html' };

/** Where a file of the project lies within the manual's folder. */
const placeOf = (path) => RENAMED[path] ?? path.replace(/^docs\//, '').replace(/\.md$/, '.html');

/** A heading's anchor, as GitHub makes it, since the manual's links are written for that. */
const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\s_-]/gu, '')
    .replace(/\s/g, '-');

const withoutTags = (html) => html.replace(/<[^>]*>/g, '');

const renderer = {
  heading({ text, tokens, depth }) {
    return `<h${depth} id="${anchorOf(text)}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
  },

  /** What may scroll takes the keyboard's focus. */
  code(token) {
    return Renderer.prototype.code.call(this, token).replace('<pre>', '<pre class="scrolls" tabindex="0">');
  },

  /** Each cell knows its column's name, since a phone shows a row as a list. */
  table({ header, rows }) {
    const inline = ({ tokens }) => this.parser.parseInline(tokens);
    const names = header.map(inline);
    const label = (column) => (column > 0 && header.length > 2 ? withoutTags(names[column]) : '');
    const head = names.map((name) => (name ? `<th scope="col">${name}</th>` : '<td></td>')).join('');
    const row = (cells) =>
      `<tr>${cells.map((cell, i) => `<td data-label="${label(i)}">${inline(cell)}</td>`).join('')}</tr>`;
    const table = `<table><thead><tr>${head}</tr></thead><tbody>${rows.map(row).join('\n')}</tbody></table>`;
    return `<div class="scrolls" tabindex="0">${table}</div>\n`;
  },
};

async function pageOf(path) {
  function walkTokens(token) {
    if (!token.href || token.href.startsWith('#') || URL.canParse(token.href)) return;
    token.href = token.href.replace(/^[^#]+/, (target) => placeOf(posix.join(posix.dirname(path), target)));
  }
  const html = new Marked({ renderer, walkTokens }).parse(await readFile(path, 'utf8'));
  const title = path === 'README.md' ? 'Overview' : withoutTags(/<h1.*?<\/h1>/.exec(html)[0]);
  return { file: placeOf(path), title, html };
}

export async function writeManual(folder) {
  const docs = (await readdir('docs')).filter((name) => name.endsWith('.md')).map((name) => `docs/${name}`);
  const pages = await Promise.all([...docs, 'README.md', 'CHANGELOG.md'].map(pageOf));
  // The list at the side has them as the contents first name them, after the contents themselves.
  const { html: contents } = pages.find(({ file }) => file === placeOf(CONTENTS));
  pages.sort((a, b) => contents.indexOf(`"${a.file}`) - contents.indexOf(`"${b.file}`));

  await cp('docs/images', `${folder}/images`, { recursive: true });
  await cp('LICENSE', `${folder}/LICENSE`);
  for (const { file, title, html } of pages) {
    const link = (to) => `<a href="${to.file}"${to.file === file ? ' aria-current="page"' : ''}>${to.title}</a>`;
    const side = `<nav aria-label="Manual">${pages.map(link).join('')}</nav>`;
    const content = `<div class="manual"><main class="article">${html}</main>${side}</div>`;
    await writeFile(`${folder}/${file}`, await layOut({ page: 'manual', title, content }));
  }
}
