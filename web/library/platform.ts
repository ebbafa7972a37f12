// What differs between a browser and Node: where files come from, and how a worker is started.
import type { Role } from '../engine_worker.ts';
import type { Message } from '../message.ts';
import type { WorkerListener } from '../worker_for.ts';

/** Whatever this platform's workers can read, and can be posted to them. */
export interface PlatformFile {
  readonly name: string;
}

export interface Thread {
  /** Fetches the code that will describe files of these names, while they are themselves being fetched. */
  expect?(names: string[]): void;
  post(message: Message): void;
  /** Whether a reply is awaited. Node exits while none is. */
  setBusy(isBusy: boolean): void;
  end(): void;
}

export interface Platform {
  urlOf(place: string): URL;
  fileAt(url: URL, signal: AbortSignal | undefined): Promise<PlatformFile>;
  /** The file that a model names. Throws NotFound if there is none in the model's folder. */
  fileBeside(model: URL, name: string, signal: AbortSignal | undefined): Promise<PlatformFile>;
  fileOf(blob: Blob, name: string): Promise<PlatformFile>;
  startThread(role: Role, listener: WorkerListener): Thread;
}
