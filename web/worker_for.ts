// Starts a worker from a script of any origin.
import { type ErrorKind, Failure, type Message } from './message.ts';

export interface WorkerListener {
  onMessage(message: Message): void;
  /** The worker is of no more use. */
  onFailure(failure: Failure): void;
}

const importers = new Map<string, string>();

/**
 * A worker's script must be of the page's origin, but may import from another. They are classic scripts because
 * Chromium starts no module worker from a blob on a page that was opened as a file.
 */
function start(script: URL, name: string): Worker {
  if (script.origin === location.origin && script.protocol !== 'data:') return new Worker(script, { name });
  const importer =
    importers.get(script.href) ??
    URL.createObjectURL(new Blob([`importScripts(${JSON.stringify(script.href)});`], { type: 'text/javascript' }));
  importers.set(script.href, importer);
  return new Worker(importer, { name });
}

/** `job` names the worker in messages, and in the browser's tools. */
export function workerFor(script: URL, job: string, { onMessage, onFailure }: WorkerListener): Worker {
  const worker = start(script, job);
  worker.onmessage = ({ data }: MessageEvent<Message>) =>
    data.type === 'crash' ? onFailure(new Failure(data.kind as ErrorKind, String(data.message))) : onMessage(data);
  worker.onerror = (event) => {
    event.preventDefault();
    onFailure(new Failure('unsupported', `the ${job} stopped: ${event.message ?? 'its script could not be loaded'}`));
  };
  // An answer that cannot be received raises no error, and would be awaited for ever. Chromium has no `onmessageerror`.
  worker.addEventListener('messageerror', () =>
    onFailure(new Failure('over-limit', `the answer of the ${job} was lost, perhaps for lack of memory`)),
  );
  return worker;
}
