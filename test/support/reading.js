// What the Node tests of the mesh readers share.
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { loadMesh } from 'voxel-view';
import { measure } from './measure.js';
import { BOX_MEASURES } from './mesh-files.js';

export const load = (name, content, options) => loadMesh(new File([content], name), options);

/** Loads a mesh with its siblings, given from name to content, in colour. */
export function loadColored(files) {
  return loadMesh(
    Object.entries(files).map(([name, content]) => new File([content], name)),
    { color: true },
  );
}

export const refuses = (promise, code, message) => assert.rejects(promise, { name: 'VoxelError', code, message });

/** Holds a mesh to `BOX` of mesh-files.js. */
export function assertBox(mesh) {
  assert.deepEqual(measure(mesh), BOX_MEASURES);
}

export function assertNear(actual, expected, tolerance = 1e-6) {
  const near = actual.length === expected.length && expected.every((x, i) => Math.abs(x - actual[i]) <= tolerance);
  assert(near, `[${actual}] is not [${expected}]`);
}

/** Writes files, given from path to content, into a new folder that goes when the test ends. */
export function folderOf(context, files) {
  const folder = mkdtempSync(join(tmpdir(), 'voxel-view-'));
  context.after(() => rmSync(folder, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}
