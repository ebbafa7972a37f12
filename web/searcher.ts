// Keeps the search worker supplied with an index, and ends it when a query takes too long.
import { Channel, unlessFailed } from './channel.ts';
import { Failure, firstBuffer, type Message } from './message.ts';

const PATIENCE_MS = 3000;

export class Searcher {
  readonly #decoder: Channel;
  #channel: Channel | undefined;
  #edition: unknown;
  #latest: Message | undefined;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(decoder: Channel) {
    this.#decoder = decoder;
  }

  /** Queries run one at a time, and one that was overtaken while it waited is skipped. */
  ask(request: Message): Promise<Message> {
    this.#latest = request;
    const reply = this.#turn.then(() => this.#find(request)).catch((error) => Failure.of(error).toMessage());
    this.#turn = reply;
    return reply;
  }

  end(): void {
    this.#latest = undefined;
    this.#channel?.end();
  }

  async #find(request: Message): Promise<Message> {
    if (request !== this.#latest) throw new Failure('usage', 'a later search replaced this one');
    if (!this.#channel || this.#channel.hasEnded || this.#edition !== request.edition) {
      const index = firstBuffer(unlessFailed(await this.#decoder.ask({ type: 'search-index' })));
      this.#channel?.end();
      this.#channel = new Channel('search');
      this.#edition = request.edition;
      await this.#channel.ask({ type: 'index', buffers: [index] });
    }
    const channel = this.#channel;
    const tooSlow = new Failure('over-limit', 'This expression takes too long, so the search was stopped.');
    const timer = setTimeout(() => channel.end(tooSlow), PATIENCE_MS);
    return channel.ask(request).finally(() => clearTimeout(timer));
  }
}
