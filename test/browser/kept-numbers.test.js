import * as library from '/dist/voxel-view.js';
import { keptNumberTests } from '../support/kept-numbers.js';

keptNumberTests({ describe, it, library });
