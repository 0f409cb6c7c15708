// The readers run in the worker, and load their decoders there.
import { expect } from 'chai';
import { loadMesh } from '/dist/voxel-view.js';
import { BOX_FILES } from '../support/box-files.js';
import { measure } from '../support/measure.js';

describe('mesh files in a browser', () => {
  for (const [name, content] of Object.entries(BOX_FILES)) {
    it(`reads ${name}, by name and by content alone`, async () => {
      for (const source of [new File([content], name), new Blob([content])]) {
        const expected = { triangles: 12, box: [0, 0, 0, 1, 2, 3], area: 22, volume: 6, closed: true };
        expect(measure(await loadMesh(source))).to.eql(expected);
      }
    });
  }
});
