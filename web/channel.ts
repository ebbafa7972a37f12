// One worker, from the page's side.
import { assetUrl, compiledModule } from './assets.ts';
import { type ErrorKind, Failure, type Message } from './message.ts';

interface Request {
  resolve(reply: Message): void;
  onProgress?(progress: Message): void;
}

/** A worker's script must be of the page's origin, but may import from another. */
function workerFor(script: URL): Worker {
  if (script.origin === location.origin) return new Worker(script, { type: 'module' });
  const importer = new Blob([`import ${JSON.stringify(script.href)};`], { type: 'text/javascript' });
  return new Worker(URL.createObjectURL(importer), { type: 'module' });
}

export class Channel {
  readonly #worker: Worker;
  readonly #requests = new Map<number, Request>();
  #lastTicket = 0;
  #failure: Failure | undefined;

  constructor(name: 'decoder' | 'executor' | 'search') {
    this.#worker = workerFor(assetUrl(`${name}.js`));
    this.#worker.onmessage = ({ data }: MessageEvent<Message>) => this.#receive(data);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.end(new Failure('unsupported', `the ${name} stopped: ${event.message ?? 'its script could not be loaded'}`));
    };
    if (name === 'search') return;
    compiledModule(name).then(
      (compiled) => this.#worker.postMessage({ type: 'module', compiled }),
      (error) => this.end(Failure.of(error)),
    );
  }

  get hasEnded(): boolean {
    return this.#failure !== undefined;
  }

  get isBusy(): boolean {
    return this.#requests.size > 0;
  }

  /** Never rejects: a failure is a reply too. The request's buffers go to the worker. */
  ask(request: Message, onProgress?: (progress: Message) => void): Promise<Message> {
    if (this.#failure) return Promise.resolve(this.#failure.toMessage());
    const ticket = ++this.#lastTicket;
    this.#worker.postMessage({ ...request, ticket }, request.buffers ?? []);
    return new Promise((resolve) => this.#requests.set(ticket, { resolve, onProgress }));
  }

  end(failure = new Failure('usage', 'it was cancelled')): void {
    this.#failure ??= failure;
    this.#worker.terminate();
    for (const request of this.#requests.values()) request.resolve(failure.toMessage());
    this.#requests.clear();
  }

  #receive({ ticket = 0, ...message }: Message): void {
    const request = this.#requests.get(ticket);
    if (message.type === 'crash') {
      this.end(new Failure('over-limit', String(message.message)));
    } else if (message.type === 'progress') {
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
