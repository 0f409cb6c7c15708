import { describe, it } from 'node:test';
import * as library from 'voxel-view';
import { keptNumberTests } from '../support/kept-numbers.js';

keptNumberTests({ describe, it, library });
