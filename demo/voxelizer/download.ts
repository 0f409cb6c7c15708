import { encodeVolume, type Volume, type VolumeFormat } from 'voxel-view';
import { byId } from '../page.js';

const button = byId<HTMLButtonElement>('download');
const formats = byId<HTMLSelectElement>('file-format');
const problem = byId('download-problem');

/** Makes the button save `volume` under its model's name, or turns it off where there is none. */
export function offerDownload(volume: Volume | undefined, model: string): void {
  button.disabled = !volume;
  button.onclick = () => volume && download(volume, model);
  problem.textContent = '';
}

async function download(volume: Volume, model: string): Promise<void> {
  if (button.ariaBusy) return;
  const { value, dataset } = formats.selectedOptions[0];
  const name = `${model.replace(/^.*\/|\.[^.]*$/g, '')}-${Math.max(...volume.dims)}.${dataset.extension ?? value}`;
  button.ariaBusy = 'true';
  problem.textContent = '';
  try {
    const bytes = await encodeVolume(volume, value as VolumeFormat);
    const href = URL.createObjectURL(new Blob([bytes as Uint8Array<ArrayBuffer>]));
    Object.assign(document.createElement('a'), { href, download: name }).click();
    // Safari reads the URL only after it has asked the visitor.
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    problem.textContent = (error as Error).message;
  } finally {
    button.ariaBusy = null;
  }
}
