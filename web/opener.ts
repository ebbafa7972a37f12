// Opens files and addresses. Each attempt has a decoder of its own, so that ending that worker cancels it, and so that
// the open model stays open if it fails.
import { Channel, unlessFailed } from './channel.ts';
import { download, fileNameOf } from './download.ts';
import { Failure, type Message } from './message.ts';
import { OpenDocument } from './open_document.ts';

export interface View {
  graph: string;
  select: string;
  direction: string;
}

export interface Wanted {
  files?: File[];
  /** The model's own comes first. The files that it names are looked for beside it. */
  urls?: URL[];
  view: View;
}

export interface Progress {
  name: string;
  stage: string;
  /** From 0 to 1, within the stage for a download. */
  share: number;
}

export interface Outcome {
  /** Both are absent if the files were only inputs for the open model. */
  document?: OpenDocument;
  opened?: Message;
  arrays: File[];
}

export class Opener {
  // Started ahead of need, so that a dropped file does not wait for a worker.
  #spare: Channel | undefined;
  #attempt: AbortController | undefined;

  get isBusy(): boolean {
    return this.#attempt !== undefined;
  }

  prepare(): void {
    if (!this.#spare || this.#spare.hasEnded) this.#spare = new Channel('decoder');
  }

  cancel(): void {
    this.#attempt?.abort();
    this.#attempt = undefined;
  }

  end(): void {
    this.cancel();
    this.#spare?.end();
  }

  /** Gives nothing if it was cancelled or overtaken. */
  async open(
    wanted: Wanted,
    current: OpenDocument | undefined,
    report: (progress: Progress) => void,
  ): Promise<Outcome | undefined> {
    this.cancel();
    this.prepare();
    const decoder = this.#spare as Channel;
    this.#spare = undefined;
    const attempt = new AbortController();
    this.#attempt = attempt;
    attempt.signal.onabort = () => decoder.end();
    try {
      const outcome = await openWith(decoder, wanted, current, attempt.signal, report);
      if (!outcome.document) decoder.end();
      return outcome;
    } catch (error) {
      decoder.end();
      if (attempt.signal.aborted) return undefined;
      throw error;
    } finally {
      if (this.#attempt === attempt) this.#attempt = undefined;
    }
  }
}

async function openWith(
  decoder: Channel,
  { files: given = [], urls = [], view }: Wanted,
  current: OpenDocument | undefined,
  signal: AbortSignal,
  report: (progress: Progress) => void,
): Promise<Outcome> {
  const fetchFile = (url: URL) => {
    const onProgress = (loaded: number, total: number) =>
      report({ name: fileNameOf(url), stage: 'Downloading', share: total > 0 ? Math.min(loaded / total, 1) : 0 });
    onProgress(0, 0);
    return download(url, { signal, onProgress });
  };
  const [address] = urls;
  const canExtend = current?.hasGraph && !address;
  // A file that is given again replaces the one of its name.
  const kept = canExtend
    ? current.files.filter((file, index) => index === 0 || !given.some(({ name }) => name === file.name))
    : [];
  const files = [...kept, ...given];
  for (const url of urls) files.push(await fetchFile(url));

  const ask = async (asksForMissing: boolean) => {
    const name = files[kept.length]?.name ?? '';
    report({ name, stage: 'Reading', share: 0 });
    const request = { type: 'open', files, kept: kept.length, asksForMissing, ...view };
    return unlessFailed(
      await decoder.ask(request, ({ stage, share }) => report({ name, stage: String(stage), share: Number(share) })),
    );
  };
  let reply = await ask(address?.protocol.startsWith('http') ?? false);
  if (reply.type === 'incomplete') {
    for (const name of reply.missing as string[]) {
      // Only its last part, so that a model cannot send us elsewhere. Without its weights a model still opens.
      const beside = new URL(encodeURIComponent(name.split(/[/\\]/).at(-1) ?? ''), address);
      await fetchFile(beside).then(
        (file) => files.push(file),
        () => undefined,
      );
    }
    if (signal.aborted) throw new Failure('usage', 'it was cancelled');
    reply = await ask(false);
  }

  const filesAt = (positions: unknown) => ((positions ?? []) as number[]).map((position) => files[position] as File);
  const arrays = filesAt(reply.arrays);
  if (reply.type === 'only-arrays') return { arrays };
  return { document: new OpenDocument(decoder, filesAt(reply.used), Number(reply.graphs) > 0), opened: reply, arrays };
}
