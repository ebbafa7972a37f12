// The catalogs for the viewer's module, which cannot wait: it is told when one that it asked for has arrived.
import { compiledModule } from './assets.ts';
import { catalogChunk, familyFile } from './catalog_chunk.ts';
import { Failure, type Message } from './message.ts';

// The viewer asks again in each frame, so one that failed is left alone for a while.
const RETRY_DELAY_MS = 5000;

export class ViewerCatalogs {
  readonly #send: (message: Message) => void;
  readonly #chunks = new Map<string, WebAssembly.Module | 'fetching' | 'failed'>();

  constructor(send: (message: Message) => void) {
    this.#send = send;
  }

  get isFetching(): boolean {
    return [...this.#chunks.values()].includes('fetching');
  }

  familyFile(family: string, name: string): ArrayBuffer | undefined {
    const chunk = this.#chunks.get(family);
    if (!chunk) this.#fetch(family);
    return chunk instanceof WebAssembly.Module ? familyFile(chunk, name) : undefined;
  }

  async #fetch(family: string): Promise<void> {
    this.#chunks.set(family, 'fetching');
    try {
      this.#chunks.set(family, await compiledModule(`${catalogChunk(family)}.wasm`));
      this.#send({ type: 'catalog' });
    } catch (error) {
      this.#chunks.set(family, 'failed');
      setTimeout(() => this.#chunks.delete(family), RETRY_DELAY_MS);
      this.#send({ type: 'stopped', message: Failure.of(error).message });
    }
  }
}
