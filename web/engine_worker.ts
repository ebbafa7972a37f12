// A worker that runs the engine, from the side of the page. It sends ahead of each request the chunks that the request is
// likely to call, since the page fetches each once for all its workers, and without waiting for one another.
import formats from 'asset:formats';
import table from 'asset:table';
import { assetUrl, compiledModule, isPacked } from './assets.ts';
import { catalogChunk } from './catalog_chunk.ts';
import { Failure, type Message } from './message.ts';
import { chunkFile, fastestSimd } from './simd.ts';
import { type WorkerListener, workerFor } from './worker_for.ts';

export type Role = 'decoder' | 'executor';

const DRAWING_REQUESTS = ['open', 'lay-out'];
const LIBRARY_REQUESTS = ['describe', 'named-constant', 'run-arrays'];

/** A self-contained script has the baseline build only. */
function simdBuild(): string {
  return chunkFile('engine', fastestSimd()) in table ? fastestSimd() : 'baseline';
}

/** The address of every chunk, by its name. */
function chunkUrls(simd: string): [string, URL][] {
  return Object.entries(table).flatMap(([file, url]) => {
    const chunk = file.replace(`${simd}-`, '').replace(/\.wasm$/, '');
    return chunkFile(chunk, simd) === file ? [[chunk, url] as [string, URL]] : [];
  });
}

export class EngineWorker {
  readonly #role: Role;
  readonly #simd = simdBuild();
  readonly #worker: Worker;
  readonly #onFailure: (failure: Failure) => void;
  readonly #formats = new Set<string>();
  readonly #sentChunks = new Set<string>();
  /** Requests keep their order. */
  #lastPost: Promise<unknown> = Promise.resolve();

  constructor(role: Role, { onMessage, onFailure }: WorkerListener) {
    this.#role = role;
    this.#onFailure = onFailure;
    this.#worker = workerFor(assetUrl('engine.js'), role, { onMessage, onFailure });
    const urls = chunkUrls(this.#simd);
    // A worker cannot unpack a file while its module waits, so it gets all that are packed at once.
    const packed = urls.filter(([, url]) => isPacked(url)).map(([chunk]) => chunk);
    const addresses = Object.fromEntries(urls.map(([chunk, url]) => [chunk, isPacked(url) ? '' : url.href]));
    this.#postAfter(['engine', ...packed], { type: 'start', addresses });
  }

  /** The request's buffers go to the worker. */
  postMessage(request: Message): void {
    this.#noteFormats(((request.files ?? []) as { name: string }[]).map(({ name }) => name));
    this.#postAfter(this.#likelyChunks(request.type), request);
  }

  /** Starts to fetch what such a request will need. If that fails, the request itself tries again. */
  expect(type: string, fileNames: string[]): void {
    this.#noteFormats(fileNames);
    Promise.allSettled(this.#likelyChunks(type).map((chunk) => compiledModule(chunkFile(chunk, this.#simd))));
  }

  terminate(): void {
    this.#worker.terminate();
  }

  #noteFormats(fileNames: string[]): void {
    for (const name of fileNames) {
      for (const [format, { endings }] of Object.entries(formats)) {
        if (endings.some((ending) => name.toLowerCase().endsWith(ending))) this.#formats.add(format);
      }
    }
  }

  #likelyChunks(type: string): string[] {
    const known = [...this.#formats];
    const reading = known.flatMap((format) => [format, ...(formats[format]?.catalogs.map(catalogChunk) ?? [])]);
    if (DRAWING_REQUESTS.includes(type)) return [...reading, 'drawing'];
    const runs = this.#role === 'executor' || type === 'run-arrays';
    const forPage = ['drawing', 'panels', ...(runs ? ['inspection'] : [])];
    return [
      ...reading,
      ...known.map((format) => `${format}-lowering`),
      'analysis',
      ...(runs ? ['executor'] : []),
      ...(LIBRARY_REQUESTS.includes(type) ? [] : forPage),
      ...(type.startsWith('compare') ? ['comparison'] : []),
    ];
  }

  #postAfter(wanted: string[], message: Message): void {
    const fresh = wanted.filter((chunk) => !this.#sentChunks.has(chunk) && chunkFile(chunk, this.#simd) in table);
    for (const chunk of fresh) this.#sentChunks.add(chunk);
    const loads = fresh.map(async (chunk) => [chunk, await compiledModule(chunkFile(chunk, this.#simd))]);
    this.#lastPost = Promise.all([Promise.all(loads), this.#lastPost])
      .then(([chunks]) =>
        this.#worker.postMessage({ ...message, chunks: Object.fromEntries(chunks) }, message.buffers ?? []),
      )
      .catch((error) => this.#onFailure(Failure.of(error)));
  }
}
