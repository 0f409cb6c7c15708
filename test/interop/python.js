import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after } from 'node:test';
import { fileURLToPath } from 'node:url';

const PYTHON = process.env.PYTHON ?? (existsSync('/usr/bin/python3') ? '/usr/bin/python3' : 'python3');

/** A folder that is removed after the tests. */
const folder = mkdtempSync(join(tmpdir(), 'voxel-view-'));
after(() => rmSync(folder, { recursive: true }));

export const pathOf = (name) => join(folder, name);

/** Runs Python in the folder, and returns what it prints. It can import the modules beside this file. */
export const python = (...args) =>
  run(PYTHON, args, 'install python3-h5py, python3-vtk9, python3-nibabel and python3-openvdb, or set PYTHON');

/** The same with a Python that has SimpleITK, which Debian lacks. */
export const itkPython = (...args) =>
  run(process.env.ITK_PYTHON ?? PYTHON, args, "set ITK_PYTHON to a Python with conda-forge's simpleitk and numpy");

function run(program, args, advice) {
  const env = {
    ...process.env,
    PYTHONPATH: fileURLToPath(new URL('.', import.meta.url)),
    PYTHONDONTWRITEBYTECODE: '1',
  };
  try {
    return execFileSync(program, args, { cwd: folder, env, encoding: 'utf8', stdio: 'pipe' });
  } catch (error) {
    if (error.code !== 'ENOENT' && !error.stderr.includes('ModuleNotFoundError')) throw error;
    throw new Error(`${program} cannot run these tests: ${advice}`, { cause: error });
  }
}
