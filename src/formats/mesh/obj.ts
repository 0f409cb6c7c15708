import { VoxelError } from '../../error.js';
import { isText } from './bytes.js';
import { Faces } from './faces.js';
import { List } from './list.js';
import type { Reader } from './reader.js';
import { Scanner } from './scanner.js';

export const readObj: Reader = async ({ file, task }) => {
  if (!isText(file.bytes)) throw new VoxelError('unknown-format', 'it is not text, as a Wavefront OBJ is');
  const text = new Scanner(file.bytes);
  const coordinates = new List(Float64Array);
  const faces = new Faces();
  await text.toEnd(task, () => {
    if (text.take('v')) coordinates.push3(text.number(), text.number(), text.number());
    else if (text.take('f')) {
      while (text.more()) {
        const index = text.number();
        faces.corner(index < 0 ? coordinates.length / 3 + index : index - 1);
        text.skipWord();
      }
      faces.close();
    }
    text.nextLine();
  });
  const positions = coordinates.toArray();
  return { positions, indices: (await faces.finish(positions, task)).indices };
};
