// The files that an engine may read, by handle. Every run brings the model's again, so only those in use are kept.
import type { Message } from './message.ts';

export class LentFiles<Entry> {
  readonly #loans = new Map<number, { entry: Entry; holders: number }>();
  #nextHandle = 0;

  get(handle: number): Entry {
    return this.#loans.get(handle)?.entry as Entry;
  }

  /** The module calls this with 1 when it takes a file, and with -1 when it lets go. */
  readonly hold = (handle: number, change: number): void => {
    const loan = this.#loans.get(handle);
    if (!loan) return;
    loan.holders += change;
    if (loan.holders === 0) this.#loans.delete(handle);
  };

  /** Sends the request with a handle in place of each file. */
  lend<File extends { name: string; size: number }>(
    request: Message,
    entryOf: (file: File) => Entry,
    send: (request: Message) => void,
  ): void {
    const files = ((request.files ?? []) as File[]).map((file) => {
      this.#loans.set(this.#nextHandle, { entry: entryOf(file), holders: 1 });
      return { handle: this.#nextHandle++, name: file.name, size: file.size };
    });
    send({ ...request, files });
    for (const { handle } of files) this.hold(handle, -1);
  }
}
