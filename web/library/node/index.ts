// The library in Node.
import { fileURLToPath, pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import { addressBeside } from '../../companions.ts';
import { download } from '../../download.ts';
import { Failure, type Message } from '../../message.ts';
import { openerFor } from '../open.ts';
import type { Platform } from '../platform.ts';
import { fileBesidePath, fileInMemory, fileOnDisk } from './files.ts';

const platform: Platform = {
  urlOf: (place) =>
    /^(https?|file|data|blob):/i.test(place) && URL.canParse(place) ? new URL(place) : pathToFileURL(place),
  async fileAt(url, signal) {
    if (url.protocol === 'file:') return fileOnDisk(fileURLToPath(url));
    const file = await download(url, { signal });
    return fileInMemory(file, file.name);
  },
  fileBeside: (model, name, signal) =>
    model.protocol === 'file:'
      ? fileBesidePath(fileURLToPath(model), name)
      : platform.fileAt(addressBeside(model, name), signal),
  fileOf: fileInMemory,
  startThread(role, { onMessage, onFailure }) {
    // The caller's own flags, such as --input-type or a loader, are not meant for our script.
    const worker = new Worker(new URL('node-worker.js', import.meta.url), { execArgv: [] });
    worker.on('message', (message: Message) =>
      message.type === 'crash' ? onFailure(new Failure('over-limit', String(message.message))) : onMessage(message),
    );
    worker.on('error', (error) => onFailure(new Failure('unsupported', `the ${role} stopped: ${error}`)));
    return {
      post: (message) => worker.postMessage(message, message.buffers),
      setBusy: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
      end: () => void worker.terminate(),
    };
  },
};

export const open = openerFor(platform);
export { TensorloupeError } from '../error.ts';
