// One opened file and the workers that serve it.
import { Channel } from './channel.ts';
import type { Message } from './message.ts';
import { Searcher } from './searcher.ts';

export class OpenDocument {
  /** The model with its weights, notes and tables. */
  readonly files: File[];
  readonly hasGraph: boolean;
  readonly #decoder: Channel;
  readonly #searcher: Searcher;
  readonly #inputFiles: File[] = [];
  #executor: Channel | undefined;

  constructor(decoder: Channel, files: File[], hasGraph: boolean) {
    this.files = files;
    this.hasGraph = hasGraph;
    this.#decoder = decoder;
    this.#searcher = new Searcher(decoder);
  }

  /** Returns the handle by which a run names it. */
  keepInput(file: File): number {
    return this.#inputFiles.push(file) - 1;
  }

  ask(request: Message, onProgress: (progress: Message) => void): Promise<Message> {
    if (request.to === 'decoder') return this.#decoder.ask(request, onProgress);
    if (request.to === 'search') return this.#searcher.ask(request);
    if (!this.#executor || this.#executor.hasEnded) this.#executor = new Channel('executor');
    const inputs = ((request.inputs ?? []) as { handle: number }[]).map(({ handle }) => this.#inputFiles[handle]);
    return this.#executor.ask({ ...request, files: [...this.files, ...inputs] }, onProgress);
  }

  endExecutor(): void {
    this.#executor?.end();
  }

  close(): void {
    this.#decoder.end();
    this.#searcher.end();
    this.endExecutor();
  }
}
