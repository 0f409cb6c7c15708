import * as library from '/dist/voxel-view.js';
import { ruleTests } from '../rules/index.js';

const cases = await (await fetch('/test/rules/cases.json')).json();

for (const engine of ['gpu', 'cpu']) ruleTests({ describe, it, library, engine, cases });
