import 'voxel-view';
import { byId } from '../page.js';
import { Card } from './card.js';
import { EXHIBITS } from './exhibits.js';

const settings = byId<HTMLFormElement>('settings');
const cards = EXHIBITS.map((exhibit) => new Card(exhibit));

function applySettings(): void {
  const chosen = new FormData(settings);
  for (const { view } of cards) {
    Object.assign(view, { view: chosen.get('view'), size: chosen.get('size'), solid: chosen.has('solid') });
  }
}

settings.addEventListener('change', applySettings);
applySettings();
byId('gallery').append(...cards.map(({ element }) => element));
