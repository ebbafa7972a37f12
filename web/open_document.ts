// One opened file and the workers that serve it.
import { Channel } from './channel.ts';
import type { Message } from './message.ts';
import type { ModelFile } from './remote_file.ts';
import { Searcher } from './searcher.ts';

export class OpenDocument {
  /** The model with its weights, notes and tables. */
  readonly files: ModelFile[];
  readonly hasGraph: boolean;
  readonly #decoder: Channel;
  readonly #searcher: Searcher;
  readonly #inputFiles: File[] = [];
  #executor: Channel | undefined;

  constructor(decoder: Channel, files: ModelFile[], hasGraph: boolean) {
    this.files = files;
    this.hasGraph = hasGraph;
    this.#decoder = decoder;
    this.#searcher = new Searcher(decoder);
  }

  /** Returns the handle by which a run names it. */
  keepInput(file: File): number {
    return this.#inputFiles.push(file) - 1;
  }

  /** The files that the request names by their handles. */
  inputsOf(request: Message): File[] {
    return ((request.inputs ?? []) as { handle: number }[]).map(({ handle }) => this.#inputFiles[handle] as File);
  }

  ask(request: Message, onProgress: (progress: Message) => void): Promise<Message> {
    const hasRemoteFiles = this.files.some((file) => 'url' in file);
    if (request.to === 'search') return this.#searcher.ask(request);
    const inputs = this.inputsOf(request);
    if (request.to === 'decoder') return this.#decoder.ask({ ...request, hasRemoteFiles, files: inputs }, onProgress);
    if (!this.#executor || this.#executor.hasEnded) this.#executor = new Channel('executor');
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
