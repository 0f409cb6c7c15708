// Runs the browser tests in Firefox, on a virtual screen where Linux has no real one.
import { spawnSync } from 'node:child_process';

const runner = [process.execPath, 'node_modules/@web/test-runner/dist/bin.js', ...process.argv.slice(2)];
const hasScreen = process.platform !== 'linux' || process.env.DISPLAY || process.env.WAYLAND_DISPLAY;
const [command, ...args] = hasScreen ? runner : ['xvfb-run', '--auto-servernum', ...runner];

const { status, error } = spawnSync(command, args, {
  stdio: 'inherit',
  env: { ...process.env, TEST_BROWSER: 'firefox' },
});
if (error) console.error(`${error.message}. Firefox needs a screen (Debian: sudo apt-get install xvfb xauth).`);
process.exitCode = status ?? 1;
