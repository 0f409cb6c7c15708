import { html, render } from 'lit';
import 'voxel-view';
import type { VoxelViewElement } from 'voxel-view';
import { readAddress, writeAddress } from '../address.js';
import { acceptedBy } from '../form.js';
import { byId, wrappedCode } from '../shared.js';
import { recall, remember } from '../tab-memory.js';
import { controls, DEFAULTS, revealChanges, showControls, watchControls, watchPickers } from './controls.js';
import { fileFor, lossesFor, save } from './download.js';
import { watchFiles } from './files.js';
import { Job, samePlan } from './job.js';
import { listed } from './model.js';
import { inPageWords } from './options.js';
import { pageZip } from './page-zip.js';
import { Picture, type Result } from './picture.js';
import { fieldOf, planOf, styleOf } from './plan.js';
import { showResult } from './result.js';
import { snippetOf } from './snippet.js';
import {
  fromAddress,
  type State,
  toAddress,
  withAttached,
  withFiles,
  withLoaded,
  withResult,
  withSetting,
} from './state.js';
import { Viewing } from './viewing.js';

const SAVING_BUTTONS = ['download', 'copy', 'zip'];

const view = byId<VoxelViewElement>('view');
const picture = new Picture(view);
const viewing = new Viewing(view, (changes) => update({ ...state, ...changes }, true));
const address = readAddress();

let state = fromAddress(address, acceptedBy(controls, address, DEFAULTS), DEFAULTS.src, recall('lost'));
const dropped = recall<string[]>('attached') ?? [];
if (dropped.length) state.notice ??= `Choose ${listed(dropped)} again, since a page cannot keep your files.`;
/** Always the job of the state. */
let job = startJob();

function startJob(): Job {
  const started = new Job(planOf(state), picture);
  void started.finished.then(() => started === job && finishJob());
  return started;
}

function finishJob(): void {
  const { result } = job;
  showResult(job);
  for (const id of SAVING_BUTTONS) byId<HTMLButtonElement>(id).disabled = !result;
  if (result) update(withResult(state, result));
  else show();
}

/** With `mayWait`, a job that is waiting for more typing goes on waiting. */
function update(next: State, mayWait = false): void {
  state = next;
  if (!samePlan(planOf(state), job.plan)) {
    if (state.model !== job.plan.model) showResult();
    job.cancel();
    job = startJob();
    // A click on one while the job runs waits for the result.
    for (const id of SAVING_BUTTONS) byId<HTMLButtonElement>(id).disabled = false;
    for (const id of ['problem', 'download-problem', 'zip-problem']) byId(id).textContent = '';
  }
  if (!mayWait) job.start();
  show();
}

function show(): void {
  viewing.show(state);
  document.body.classList.toggle('with-slice', state.view === 'slice');
  document.body.classList.toggle('with-legend', Boolean(fieldOf(state)) && !styleOf(state));
  showControls(state);
  writeAddress(toAddress(state), DEFAULTS);
  remember(
    'attached',
    Object.values(state.attached).map(({ name }) => name),
  );
  remember('lost', state.lost ?? null);
  byId('result').ariaBusy = String(job.working);
  render(wrappedCode(snippetOf(state)), byId('snippet'));
  // The last words stay while a job runs, so that nothing moves under the pointer.
  if (job.working) return;
  const losses = job.result ? lossesFor(state, job.result) : [];
  render(
    losses.map((message) => html`<p class="warning">${message}</p>`),
    byId('losses'),
  );
}

/** The result of the state as it is by then, or none if that fails. */
async function settledResult(): Promise<Result | undefined> {
  while (job.working) {
    job.start();
    await job.finished;
  }
  return job.result;
}

/** Makes the button `id` save the file that `make` makes of the result. */
function offer(id: string, make: (result: Result) => Promise<File>): void {
  const [button, problem] = [byId(id), byId(`${id}-problem`)];
  button.addEventListener('click', async () => {
    if (button.ariaBusy) return;
    button.ariaBusy = 'true';
    // The file is to have the format that was shown at the click.
    byId('file-format').inert = true;
    problem.textContent = '';
    try {
      const result = await settledResult();
      if (!result) throw new Error('There is nothing to save. See the message in the picture.');
      save(await make(result));
    } catch (error) {
      problem.textContent = inPageWords(error as Error);
    }
    button.ariaBusy = null;
    byId('file-format').inert = SAVING_BUTTONS.some((other) => byId(other).ariaBusy);
  });
}

async function copySnippet(): Promise<void> {
  const [button, code] = [byId('copy'), byId('snippet')];
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = 'Copied';
  } catch {
    // A page served over plain HTTP has no clipboard.
    getSelection()?.selectAllChildren(code);
    button.textContent = 'Selected: now copy';
  }
  setTimeout(() => (button.textContent = 'Copy HTML'), 2000);
}

offer('download', (result) => fileFor(state, result, view));
offer('zip', () => pageZip(snippetOf(state), job.plan));
byId('copy').addEventListener('click', copySnippet);
watchControls((name, text, isTyping) => update(withSetting(state, name, text), isTyping));
watchPickers((setting, file) => update(withAttached(state, setting, file)));
view.addEventListener('load', ({ detail }) => update(withLoaded(state, detail), true));
watchFiles((files, folders) => update(withFiles(state, files, folders)));

revealChanges(state);
showResult();
update(state);
