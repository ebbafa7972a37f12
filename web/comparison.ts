// The second model of a comparison, a board's dumps, and the workers that compare. Its messages have the field
// `comparison`: see src/viewer/compare/comparison.h.
import { Channel } from './channel.ts';
import { Failure, type Message } from './message.ts';
import type { OpenDocument } from './open_document.ts';
import type { Outcome } from './opener.ts';
import type { ModelFile } from './remote_file.ts';

/** Which of the two a model that is being opened is to be. */
export type Role = 'first' | 'second' | 'either';

interface Host {
  first(): OpenDocument | undefined;
  /** Resolves to whether the files opened. */
  open(files: ModelFile[], role: Role): Promise<boolean>;
  send(message: Message): void;
}

function choose(options: { webkitdirectory?: boolean }, onFiles: (files: File[]) => void): void {
  const picker = Object.assign(document.createElement('input'), { type: 'file', multiple: true, ...options });
  picker.onchange = () => picker.files?.length && onFiles([...picker.files]);
  picker.click();
}

export class Comparison {
  readonly #host: Host;
  /** By ticket. Each request has a worker of its own, which holds both models only until it has answered. */
  readonly #workers = new Map<unknown, Channel>();
  #second: OpenDocument | undefined;
  #dumps: File[] = [];
  #awaitsSecond = false;

  constructor(host: Host) {
    this.#host = host;
  }

  /** Takes what was opened if it is the second model, as any model is that comes while the panel asks for one. */
  claims({ document, opened, second }: Outcome, role: Role): boolean {
    const isAwaited = role === 'either' && this.#awaitsSecond && document?.hasGraph && !opened?.extends && !second;
    if (!document || !opened || (role !== 'second' && !isAwaited)) return false;
    if (!document.hasGraph || second) {
      document.close();
      throw new Failure(
        'usage',
        second ? 'Choose one model to compare with' : `${opened.name} has no graph to compare`,
      );
    }
    this.#second?.close();
    this.#second = document;
    this.#send(opened);
    return true;
  }

  close(): void {
    if (!this.#second) return;
    this.#second.close();
    this.#second = undefined;
    this.#send({ type: 'closed' });
  }

  end(): void {
    this.#second?.close();
    for (const worker of this.#workers.values()) worker.end();
  }

  async receive(message: Message): Promise<void> {
    if (message.to) return this.#forward(message);
    const takeDumps = (files: File[]) => {
      this.#dumps = files;
      this.#send({ type: 'dumps-chosen', count: files.length });
    };
    const actions: Record<string, () => unknown> = {
      'await-second': () => (this.#awaitsSecond = true),
      'await-nothing': () => (this.#awaitsSecond = false),
      'choose-second': () => choose({}, (files) => this.#host.open(files, 'second')),
      'choose-dump-folder': () => choose({ webkitdirectory: true }, takeDumps),
      'choose-dumps': () => choose({}, takeDumps),
      cancel: () => this.#workers.get(message.cancelled)?.end(),
      close: () => this.close(),
      swap: () => this.#swap(),
    };
    await actions[message.type]?.();
  }

  #send(message: Message, part: unknown = 'both'): void {
    this.#host.send({ ...message, comparison: part });
  }

  async #swap(): Promise<void> {
    const [first, second] = [this.#host.first()?.files, this.#second?.files];
    if (first && second && (await this.#host.open(second, 'first'))) await this.#host.open(first, 'second');
  }

  async #forward(request: Message): Promise<void> {
    const answer = (message: Message) => this.#send({ ...message, ticket: request.ticket }, request.comparison);
    const [first, second] = [this.#host.first(), this.#second];
    if (request.comparison === 'second') return second && answer(await second.ask(request, answer));
    if (!first) return;
    const others = request.type === 'compare-dumps' ? this.#dumps : (second?.files ?? []);
    const files = [...first.files, ...others, ...first.inputsOf(request)];
    const worker = new Channel(request.to === 'decoder' ? 'decoder' : 'executor');
    this.#workers.set(request.ticket, worker);
    answer(await worker.ask({ ...request, files, filesA: first.files.length, filesB: others.length }, answer));
    this.#workers.delete(request.ticket);
    worker.end();
  }
}
