// One worker, from the page's side.
import { assetUrl } from './assets.ts';
import { EngineWorker, type Role } from './engine_worker.ts';
import { type ErrorKind, Failure, type Message } from './message.ts';
import { workerFor } from './worker_for.ts';

interface Request {
  resolve(reply: Message): void;
  onProgress?(progress: Message): void;
}

export class Channel {
  readonly #worker: { postMessage(request: Message, buffers: ArrayBuffer[]): void; terminate(): void };
  readonly #requests = new Map<number, Request>();
  #lastTicket = 0;
  /** The reply to every request, once the worker is gone. */
  #lastWord: Message | undefined;

  constructor(name: Role | 'search') {
    const listener = {
      onMessage: (message: Message) => this.#receive(message),
      onFailure: (failure: Failure) => this.#die(failure),
    };
    this.#worker =
      name === 'search' ? workerFor(assetUrl('search.js'), name, listener) : new EngineWorker(name, listener);
  }

  get hasEnded(): boolean {
    return this.#lastWord !== undefined;
  }

  get isBusy(): boolean {
    return this.#requests.size > 0;
  }

  /** Never rejects: a failure is a reply too. The request's buffers go to the worker. */
  ask(request: Message, onProgress?: (progress: Message) => void): Promise<Message> {
    if (this.#lastWord) return Promise.resolve(this.#lastWord);
    const ticket = ++this.#lastTicket;
    this.#worker.postMessage({ ...request, ticket }, request.buffers ?? []);
    return new Promise((resolve) => this.#requests.set(ticket, { resolve, onProgress }));
  }

  end(failure = new Failure('usage', 'it was cancelled')): void {
    this.#lastWord ??= failure.toMessage();
    this.#worker.terminate();
    for (const request of this.#requests.values()) request.resolve(this.#lastWord);
    this.#requests.clear();
  }

  /** Replies then have `died`, which tells this from the failure of one request. */
  #die(failure: Failure): void {
    this.#lastWord ??= { ...failure.toMessage(), died: true };
    this.end();
  }

  #receive({ ticket = 0, ...message }: Message): void {
    const request = this.#requests.get(ticket);
    if (message.type === 'progress') {
      request?.onProgress?.(message);
    } else {
      this.#requests.delete(ticket);
      request?.resolve(message);
    }
  }
}

/** Passes a reply through, and throws a failure. */
export function unlessFailed(reply: Message): Message {
  if (reply.type === 'failure') throw new Failure(reply.kind as ErrorKind, String(reply.message));
  return reply;
}
