import type { Texture } from 'voxel-view';

const [WIDTH, HEIGHT, CELL] = [512, 256, 32];

/** A chequered rainbow with a word on its equator, which shows which way u and v run. */
function drawLabel(): Texture {
  const context = new OffscreenCanvas(WIDTH, HEIGHT).getContext('2d') as OffscreenCanvasRenderingContext2D;
  for (let y = 0; y < HEIGHT; y += CELL) {
    for (let x = 0; x < WIDTH; x += CELL) {
      context.fillStyle = `hsl(${(360 * x) / WIDTH} 80% ${((x + y) / CELL) % 2 ? 55 : 75}%)`;
      context.fillRect(x, y, CELL, CELL);
    }
  }
  context.fillStyle = '#1c2547';
  context.fillRect(0, HEIGHT / 2 - CELL, WIDTH, 2 * CELL);
  Object.assign(context, { fillStyle: 'white', font: 'bold 52px sans-serif', textAlign: 'center' });
  for (const u of [0.1, 0.6, 1.1]) context.fillText('voxel', u * WIDTH, HEIGHT / 2 + 16);
  return { width: WIDTH, height: HEIGHT, data: context.getImageData(0, 0, WIDTH, HEIGHT).data };
}

export const labelTexture = drawLabel();
