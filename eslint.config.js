import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';
import { fewPrivateFields } from './scripts/lint/few-private-fields.js';
import { importDirection } from './scripts/lint/import-direction.js';

export default defineConfig(
  { ignores: ['dist', 'site'] },
  js.configs.recommended,
  { files: ['**/*.ts'], extends: [ts.configs.strict] },
  {
    files: ['src/**/*.ts', 'worker/**/*.ts'],
    ignores: ['src/client/**', 'src/*/kernels/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        { selector: 'ExportNamedDeclaration > [kind=let]', message: 'worker/loader.ts copies exports once.' },
      ],
    },
  },
  {
    files: ['src/**/*.ts', 'worker/**/*.ts', 'demo/**/*.ts'],
    plugins: { layout: { rules: { 'import-direction': importDirection, 'few-private-fields': fewPrivateFields } } },
    rules: { 'layout/import-direction': 'error' },
  },
  { files: ['src/**/*.ts'], ignores: ['src/element/**'], rules: { 'layout/few-private-fields': 'error' } },
  { files: ['**/*.js'], languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  { files: ['test/{browser,drivers}/**/*.js'], languageOptions: { globals: globals.mocha } },
);
