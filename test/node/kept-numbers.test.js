import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import * as library from 'voxel-view';
import { keptNumberTests } from '../support/kept-numbers.js';

keptNumberTests({ describe, it, library });

describe('the stored samples of labels with their own values', () => {
  for (const format of ['hdf5', 'nrrd', 'vti', 'nifti', 'npz']) {
    it(`${format} still reads`, async () => {
      const { type, data, labels } = await library.loadField(
        new URL(`../golden/wide-label.${format}`, import.meta.url),
      );
      const wanted = [
        { value: -3, name: 'rim' },
        { value: 480000001, name: 'core', color: 0xff8000 },
      ];
      assert.deepEqual([type, data, labels], ['int32', Int32Array.of(0, -3, 480000001), wanted]);
    });
  }
});
