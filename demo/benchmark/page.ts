import { html, render } from 'lit';
import { cone, voxelize } from 'voxel-view';
import { MESHES } from '../../bench/meshes.js';
import { byId } from '../page.js';
import { measure, WORKS, type Plan, type Row } from './measure.js';
import { table } from './table.js';

const form = byId<HTMLFormElement>('plan');
const choices = byId<HTMLFieldSetElement>('choices');
const button = byId<HTMLButtonElement>('run');
const status = byId('status');
const results = byId('results');

const statsOn = async (engine: 'auto' | 'gpu') => (await voxelize(cone(), { size: 8, engine })).stats;
const renderer = (await statsOn('gpu').catch(() => undefined))?.renderer;
const hardware = (await statsOn('auto'))?.engine === 'gpu';
let running: AbortController | undefined;

function describeRenderer(): string {
  if (!renderer) return 'None: this browser has no WebGL2 in workers, so only the CPU engine runs.';
  return hardware ? renderer : `${renderer}. This is software, so the WebGL2 times say nothing of a GPU.`;
}

const checkboxes = <T>(name: string, values: T[], isOn: (value: T, index: number) => boolean) =>
  html`<fieldset class="row">
    <legend>${name}</legend>
    ${values.map(
      (value, i) =>
        html`<label class="check">
          <input type="checkbox" name=${name} value=${value} ?checked=${isOn(value, i)} />${value}
        </label>`,
    )}
  </fieldset>`;

function readPlan(): Plan {
  const chosen = new FormData(form);
  return {
    meshes: chosen.getAll('Meshes') as Plan['meshes'],
    sizes: chosen.getAll('Sizes').map(Number),
    works: chosen.getAll('Work') as Plan['works'],
    engines: renderer ? ['cpu', 'gpu'] : ['cpu'],
  };
}

/** Fills the table, and returns the verdict. */
async function run(plan: Plan, signal: AbortSignal): Promise<string> {
  const total = plan.meshes.length * plan.sizes.length * plan.works.length;
  if (!total) return 'Tick at least one box in each row.';
  const rows: Row[] = [];
  status.textContent = `0 of ${total} done…`;
  results.hidden = true;
  for await (const row of measure(plan, signal)) {
    rows.push(row);
    status.textContent = `${rows.length} of ${total} done…`;
    results.hidden = false;
    render(table(rows), results);
  }
  if (!renderer) return 'Done.';
  const wrong = rows.filter(({ agree }) => !agree).length;
  return wrong ? `The engines differ in ${wrong} of ${total} cases.` : 'Done. The engines agree on every bit.';
}

function setRunning(controller?: AbortController): void {
  running = controller;
  choices.disabled = Boolean(running);
  button.textContent = running ? 'Stop' : 'Run';
}

form.addEventListener('submit', async (event) => {
  event.preventDefault();
  if (running) return running.abort(new Error('Stopped.'));
  const [plan, controller] = [readPlan(), new AbortController()];
  setRunning(controller);
  status.textContent = await run(plan, controller.signal).catch((error: Error) => error.message);
  setRunning();
});

// Software WebGL2 would take minutes over the full set.
render(
  [
    checkboxes('Meshes', Object.keys(MESHES), (_, index) => hardware || index === 0),
    checkboxes('Sizes', [128, 256, 512, 1024], (size) => size === (hardware ? 512 : 128)),
    checkboxes('Work', Object.keys(WORKS), () => true),
  ],
  choices,
);
byId('renderer').textContent = describeRenderer();
button.disabled = false;
