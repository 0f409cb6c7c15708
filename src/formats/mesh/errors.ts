import { VoxelError } from '../../error.js';

// These leave out the file's name, which `readMeshFile` puts before every message.
export const badFile = (message: string, options?: ErrorOptions) => new VoxelError('bad-file', message, options);

export const cutOff = (detail: string) => badFile(`the file is cut off: ${detail}; download or export it again`);
