import { html, render } from 'lit';
import { cone, voxelize, type VoxelError } from 'voxel-view';
import { MESHES } from '../../bench/meshes.js';
import { readAddress, writeAddress } from '../address.js';
import { type Settings, showInControl } from '../form.js';
import { byId } from '../shared.js';
import { recall, remember } from '../tab-memory.js';
import { measure, WORKS, type Plan, type Row } from './measure.js';
import { table } from './table.js';

/** The page's one state. */
interface State {
  /** For each row of boxes, those that are ticked, apart by `|`. */
  ticked: Settings;
  rows: Row[];
  status: string;
  running?: AbortController;
}

const CHOICES = { Meshes: Object.keys(MESHES), Sizes: ['128', '256', '512', '1024'], Work: Object.keys(WORKS) };
const INTERRUPTED = 'Interrupted, since the page was out of sight. The rows that were finished are true.';

const form = byId<HTMLFormElement>('plan');
const choices = byId<HTMLFieldSetElement>('choices');
const button = byId<HTMLButtonElement>('run');
const results = byId('results');

/** Only `gpu-failed` says something about the GPU. Any other failure, as of the network, would spoil the run too. */
async function probeGpu(): Promise<{ renderer?: string; hardware?: boolean; failure?: string }> {
  const statsOn = async (engine: 'auto' | 'gpu') => (await voxelize(cone(), { size: 8, engine })).stats;
  try {
    return { renderer: (await statsOn('gpu'))?.renderer, hardware: (await statsOn('auto'))?.engine === 'gpu' };
  } catch (thrown) {
    const { code, message } = thrown as VoxelError;
    return code === 'gpu-failed' ? {} : { failure: message };
  }
}

const { renderer, hardware, failure } = await probeGpu();

// Software WebGL2 would take minutes over the full set.
const DEFAULTS = {
  Meshes: CHOICES.Meshes.slice(0, hardware ? undefined : 1).join('|'),
  Sizes: hardware ? '512' : '128',
  Work: CHOICES.Work.join('|'),
};

let state: State = {
  rows: [],
  status: '',
  ...recall<Partial<State>>('results'),
  ticked: { ...DEFAULTS, ...readAddress() },
};

const tickedIn = (name: keyof typeof CHOICES) =>
  CHOICES[name].filter((value) => state.ticked[name].split('|').includes(value));

function describeRenderer(): string {
  if (failure) return `Unknown, since ${failure}.`;
  if (!renderer) return 'None: this browser has no WebGL2 in workers, so only the CPU engine runs.';
  return hardware ? renderer : `${renderer}. This is software, so the WebGL2 times say nothing of a GPU.`;
}

const checkboxes = ([name, values]: [string, string[]]) =>
  html`<fieldset class="row">
    <legend>${name}</legend>
    ${values.map((value) => html`<label class="check"><input type="checkbox" name=${name} value=${value} />${value}</label>`)}
  </fieldset>`;

function update(changes: Partial<State>): void {
  const { ticked, rows, status, running } = (state = { ...state, ...changes });
  for (const box of choices.querySelectorAll('input')) {
    showInControl(box, String(tickedIn(box.name as keyof typeof CHOICES).includes(box.value)));
  }
  choices.disabled = Boolean(running);
  button.textContent = running ? 'Stop' : 'Run';
  byId('status').textContent = status;
  results.hidden = rows.length === 0;
  render(table(rows), results);
  if ('status' in changes) remember('results', { rows, status: running ? INTERRUPTED : status });
  writeAddress(ticked, DEFAULTS);
}

/** Fills the table, and returns the verdict. */
async function run(signal: AbortSignal): Promise<string> {
  const plan: Plan = {
    meshes: tickedIn('Meshes') as Plan['meshes'],
    sizes: tickedIn('Sizes').map(Number),
    works: tickedIn('Work') as Plan['works'],
    engines: renderer ? ['cpu', 'gpu'] : ['cpu'],
  };
  const total = plan.meshes.length * plan.sizes.length * plan.works.length;
  if (!total) return 'Tick at least one box in each row.';
  const report = (rows: Row[]) => update({ rows, status: `${rows.length} of ${total} done…` });
  report([]);
  for await (const row of measure(plan, signal)) report([...state.rows, row]);
  if (!renderer) return 'Done.';
  const wrong = state.rows.filter(({ agree }) => !agree).length;
  return wrong ? `The engines differ in ${wrong} of ${total} cases.` : 'Done. The engines agree on every bit.';
}

form.addEventListener('change', ({ target }) => {
  const { name } = target as HTMLInputElement;
  update({ ticked: { ...state.ticked, [name]: new FormData(form).getAll(name).join('|') } });
});

form.addEventListener('submit', async (event) => {
  event.preventDefault();
  if (state.running) return state.running.abort(new Error('Stopped.'));
  const running = new AbortController();
  update({ running });
  update({ status: await run(running.signal).catch((error: Error) => error.message), running: undefined });
});

// A page that is out of sight is slowed or frozen, while the clock goes on.
const interrupt = () => state.running?.abort(new Error(INTERRUPTED));
document.addEventListener('visibilitychange', () => document.hidden && interrupt());
addEventListener('pagehide', interrupt);

render(Object.entries(CHOICES).map(checkboxes), choices);
byId('renderer').textContent = describeRenderer();
button.disabled = Boolean(failure);
update({});
