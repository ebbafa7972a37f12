// An opened model. Soon after opening it holds no worker, until it is run or a constant is read.
import { Failure, type Message } from '../message.ts';
import { tensorsOf } from '../tensors.ts';
import { publicError } from './error.ts';
import type { Description, Model, Options, Tensor } from './index.d.ts';
import { inputFields } from './inputs.ts';
import { ModelWorker } from './model_worker.ts';
import type { Platform, PlatformFile } from './platform.ts';

export function modelOf(
  platform: Platform,
  files: PlatformFile[],
  description: Description,
  executor: ModelWorker,
): Model {
  const decoder = new ModelWorker(platform, 'decoder');
  let closed: Failure | undefined;
  let resets = 0;

  async function askForTensors(worker: ModelWorker, request: () => Message, { signal }: Options = {}) {
    try {
      if (closed) throw closed;
      return tensorsOf(await worker.ask(request(), files, signal)) as Record<string, Tensor>;
    } catch (error) {
      throw publicError(error, signal);
    }
  }

  return {
    ...description,
    run: (inputs, options) =>
      askForTensors(executor, () => ({ type: 'run-arrays', resets, ...inputFields(inputs) }), options),
    constant: async (name, options) =>
      (await askForTensors(decoder, () => ({ type: 'named-constant', name }), options)).constant as Tensor,
    reset() {
      resets++;
    },
    close() {
      closed = new Failure('usage', 'the model is closed');
      decoder.end(closed);
      executor.end(closed);
    },
  };
}
