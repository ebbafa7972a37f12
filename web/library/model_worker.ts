// A worker that holds one model. It starts with the first request, and is ended to cancel one.
import type { Role } from '../engine_worker.ts';
import { type ErrorKind, Failure, type Message } from '../message.ts';
import type { Platform, PlatformFile, Thread } from './platform.ts';

interface Request {
  message: Message;
  files: PlatformFile[];
  resolve(reply: Message): void;
  reject(reason: unknown): void;
}

const LINGER_MS = 1000;

export class ModelWorker {
  readonly #platform: Platform;
  #role: Role;
  /** The first is with the thread. Only one is, so that cancelling it spares the others. */
  readonly #requests: Request[] = [];
  #thread: Thread | undefined;
  /** Those that the thread has opened, and need not be sent again. */
  #heldFiles: PlatformFile[] | undefined;

  constructor(platform: Platform, role: Role) {
    this.#platform = platform;
    this.#role = role;
  }

  /** Starts the thread ahead of the first request. */
  expect(fileNames: string[]): void {
    this.#thread ??= this.#start();
    this.#thread.expect?.(fileNames);
  }

  /** Keeps the thread for a run that follows at once, since a new one takes longer to start than a small model to run. */
  turnIntoExecutor(): void {
    this.#role = 'executor';
    this.#heldFiles = undefined;
    const thread = this.#thread;
    const isUnused = () => this.#thread === thread && !this.#heldFiles && this.#requests.length === 0;
    // Node need not stay for it.
    Object(setTimeout(() => isUnused() && this.#endThread(), LINGER_MS)).unref?.();
  }

  /** Throws a failure. */
  async ask(message: Message, files: PlatformFile[], signal: AbortSignal | undefined): Promise<Message> {
    signal?.throwIfAborted();
    let request: Request;
    const reply = new Promise<Message>((resolve, reject) => {
      request = { message, files, resolve, reject };
      if (this.#requests.push(request) === 1) this.#sendFirst();
    });
    const cancel = () => this.#drop(request, signal?.reason);
    signal?.addEventListener('abort', cancel);
    return reply.finally(() => signal?.removeEventListener('abort', cancel));
  }

  end(reason?: unknown): void {
    for (const request of this.#requests.splice(0)) request.reject(reason);
    this.#endThread();
  }

  #endThread(): void {
    this.#thread?.end();
    this.#thread = undefined;
    this.#heldFiles = undefined;
  }

  #drop(request: Request | undefined, reason: unknown): void {
    if (!request || !this.#requests.includes(request)) return;
    request.reject(reason);
    const position = this.#requests.indexOf(request);
    this.#requests.splice(position, 1);
    if (position > 0) return;
    this.#endThread();
    this.#sendFirst();
  }

  #sendFirst(): void {
    const [request] = this.#requests;
    this.#thread?.setBusy(request !== undefined);
    if (!request) return;
    try {
      this.#thread ??= this.#start();
      this.#thread.post({ ...request.message, files: request.files === this.#heldFiles ? [] : request.files });
    } catch (error) {
      this.#drop(request, error);
    }
  }

  #start(): Thread {
    // A thread that was ended may still have a message on its way.
    const thread: Thread = this.#platform.startThread(this.#role, {
      onMessage: (message) => this.#thread === thread && this.#receive(message),
      onFailure: (failure) => this.#thread === thread && this.#lose(failure),
    });
    return thread;
  }

  #lose(failure: Failure): void {
    this.#endThread();
    this.#drop(this.#requests[0], failure);
  }

  #receive(reply: Message): void {
    if (reply.type === 'progress') return;
    const request = this.#requests.shift();
    if (reply.type === 'reply') {
      this.#heldFiles = request?.files;
      request?.resolve(reply);
    } else {
      request?.reject(new Failure(reply.kind as ErrorKind, String(reply.message)));
    }
    this.#sendFirst();
  }
}
