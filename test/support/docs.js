import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

/** The first block of code in `language` under a heading of a page in docs/. */
export function codeOf(page, heading, language) {
  const text = readFileSync(new URL(`../../docs/${page}`, import.meta.url), 'utf8');
  const section = text.split(/^## /m).find((part) => part.startsWith(`${heading}\n`));
  const code = section?.split(`\`\`\`${language}\n`)[1]?.split('```')[0];
  assert.ok(code, `docs/${page} has no ${language} code under "${heading}"`);
  return code;
}
