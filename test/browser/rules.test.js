import * as library from '/dist/voxel-view.js';
import { ruleTests } from '../rules/index.js';

const cases = await (await fetch('/test/rules/cases.json')).json();

ruleTests({ describe, it, library, engine: 'gpu', cases });
