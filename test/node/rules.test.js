import { readFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import * as library from 'voxel-view';
import { ruleTests } from '../rules/index.js';

const cases = JSON.parse(readFileSync(new URL('../rules/cases.json', import.meta.url), 'utf8'));

ruleTests({ describe, it, library, engine: 'cpu', cases, rounds: Number(process.env.ROUNDS ?? 2) });
