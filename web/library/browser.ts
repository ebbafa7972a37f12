// The library in a page or a worker. It shares its workers' scripts and modules with the element.
import { addressBeside } from '../companions.ts';
import { EngineWorker } from '../engine_worker.ts';
import { Failure } from '../message.ts';
import { openRemote } from '../remote_file.ts';
import { openerFor } from './open.ts';
import type { Platform } from './platform.ts';

const platform: Platform = {
  urlOf(place) {
    const base = globalThis.document?.baseURI ?? location.href;
    if (!URL.canParse(place, base)) throw new Failure('usage', `${place} is no URL`);
    return new URL(place, base);
  },
  fileAt: (url, signal) => openRemote(url, { signal }),
  fileBeside: (model, name, signal) => openRemote(addressBeside(model, name), { signal }),
  fileOf: async (blob, name) => new File([blob], name),
  startThread(role, listener) {
    const worker = new EngineWorker(role, listener);
    return {
      expect: (names) => worker.expect('describe', names),
      post: (message) => worker.postMessage(message),
      setBusy() {},
      end: () => worker.terminate(),
    };
  },
};

export const open = openerFor(platform);
export { TensorloupeError } from './error.ts';
