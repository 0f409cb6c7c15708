import { readdir, readFile, writeFile } from 'node:fs/promises';

async function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(await readFile(`${folder}/package.json`, 'utf8'));
  const files = (await readdir(folder)).filter((file) => /^(licen[sc]e|notice|copying)/i.test(file));
  const texts = await Promise.all(files.map((file) => readFile(`${folder}/${file}`, 'utf8')));
  const text = texts.join('\n').trim() || `By ${author?.name ?? author}, under the licence ${license}.`;
  return `${name} ${version}\n\n${text}\n`;
}

/** Writes the licence of every package that has code in one of `outputs`, from esbuild's metafiles. */
export async function writeNotices(outputs) {
  const inputs = outputs.flatMap(({ inputs }) => Object.keys(inputs).filter((path) => inputs[path].bytesInOutput));
  const folders = new Set(inputs.flatMap((path) => path.match(/^[^:]*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  const notices = await Promise.all([...folders].sort().map(noticeOf));
  const heading = 'The files in this folder bundle code from these packages.\n';
  await writeFile('dist/NOTICES.txt', [heading, ...notices].join(`\n${'-'.repeat(80)}\n`));
}
