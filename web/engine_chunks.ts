// In a worker: the chunks of the engine (see scripts/chunks) and the catalogs. Each is linked when it is first called.
import { catalogChunk, familyFile } from './catalog_chunk.ts';

type Callable = (...values: unknown[]) => unknown;

export class EngineChunks {
  readonly #modules = new Map<string, WebAssembly.Module>();
  readonly #linked = new Set<string>();
  readonly #readNow: (chunk: string) => BufferSource;
  #root: WebAssembly.Exports = {};

  /** `readNow` is for a chunk that was not added in time. */
  constructor(readNow: (chunk: string) => BufferSource) {
    this.#readNow = readNow;
  }

  add(modules: Record<string, WebAssembly.Module>): void {
    for (const [chunk, module] of Object.entries(modules)) this.#modules.set(chunk, module);
  }

  /** The root imports a placeholder for each function of a chunk, named by the chunk and the slot in the table. */
  async instantiate(root: WebAssembly.Module, imports: WebAssembly.Imports): Promise<WebAssembly.Instance> {
    const placeholdersOf = (chunk: string) =>
      new Proxy(
        {},
        {
          get:
            (_, slot) =>
            (...values: unknown[]) =>
              this.#functionAt(chunk, Number(slot))(...values),
        },
      );
    const withPlaceholders = new Proxy(imports, { get: (own, name: string) => own[name] ?? placeholdersOf(name) });
    const instance = await WebAssembly.instantiate(root, withPlaceholders);
    this.#root = instance.exports;
    return instance;
  }

  familyFile(family: string, name: string): ArrayBuffer | undefined {
    return familyFile(this.#module(catalogChunk(family)), name);
  }

  #module(chunk: string): WebAssembly.Module {
    const module = this.#modules.get(chunk) ?? new WebAssembly.Module(this.#readNow(chunk));
    this.#modules.set(chunk, module);
    return module;
  }

  /** Linking a chunk puts its functions in the table, in place of the placeholders. */
  #functionAt(chunk: string, slot: number): Callable {
    if (!this.#linked.has(chunk)) new WebAssembly.Instance(this.#module(chunk), { root: this.#root });
    this.#linked.add(chunk);
    const table = Object.values(this.#root).find((item) => item instanceof WebAssembly.Table) as WebAssembly.Table;
    return table.get(slot);
  }
}
