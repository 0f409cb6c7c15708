// Makes a fresh clone ready, so that `npm start` and `npm test` need no step before them.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

const changed = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

// Installing builds too, through the `prepare` script.
const installed = changed('node_modules/.package-lock.json') >= changed('package-lock.json');
execSync(installed ? 'npm run --silent build' : 'npm ci --include=dev --no-audit --no-fund', { stdio: 'inherit' });
