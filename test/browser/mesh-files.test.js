// The readers run in the worker, and load their decoders there.
import { expect } from 'chai';
import { loadMesh } from '/dist/voxel-view.js';
import { BOX_FILES } from '../support/box-files.js';
import { measure } from '../support/measure.js';
import { BOX_MEASURES } from '../support/mesh-files.js';

describe('mesh files in a browser', () => {
  for (const [name, content] of Object.entries(BOX_FILES)) {
    it(`reads ${name}, by name and by content alone`, async () => {
      for (const source of [new File([content], name), new Blob([content])]) {
        expect(measure(await loadMesh(source))).to.eql(BOX_MEASURES);
      }
    });
  }
});
