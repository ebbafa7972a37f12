// Opens files and addresses. Each attempt has a decoder of its own, so that ending that worker cancels it, and so that
// the open model stays open if it fails.
import { Channel, unlessFailed } from './channel.ts';
import { addressBeside, gatherCompanions } from './companions.ts';
import { download, fileNameOf } from './download.ts';
import { Failure, type Message } from './message.ts';
import { OpenDocument } from './open_document.ts';
import { rehearsalModel } from './rehearsal.ts';
import { type ModelFile, openRemote } from './remote_file.ts';

export interface View {
  graph: string;
  select: string;
  direction: string;
}

export interface Wanted {
  /** A dropped folder takes time to list. */
  files?: ModelFile[] | Promise<ModelFile[]>;
  /** The model's own comes first. The files that it names are looked for beside it. */
  urls?: URL[];
  /** Gives a file that the model names, where that is to be had in some other way. */
  companion?(name: string): Promise<File>;
  view: View;
}

export interface Progress {
  name: string;
  stage: string;
  /** From 0 to 1, within the stage for a download. */
  share: number;
  /** Downloaded so far. */
  bytes?: number;
}

export interface Outcome {
  /** Both are absent if the files were only inputs for the open model. */
  document?: OpenDocument;
  opened?: Message;
  arrays: File[];
  /** The files of a second model that came with it. */
  second?: File[];
  /** Why the model is open without a file that it names. */
  shortfall?: Failure;
}

export class Opener {
  // Started ahead of need, so that a dropped file does not wait for a worker.
  #spare: Channel | undefined;
  #attempt: AbortController | undefined;

  get isBusy(): boolean {
    return this.#attempt !== undefined;
  }

  prepare(): void {
    if (this.#spare && !this.#spare.hasEnded) return;
    this.#spare = new Channel('decoder');
    this.#spare.ask({ type: 'open', files: [rehearsalModel()] });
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
    const decoder = this.#spare && !this.#spare.hasEnded ? this.#spare : new Channel('decoder');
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
  { files: wantedFiles = [], urls = [], companion, view }: Wanted,
  current: OpenDocument | undefined,
  signal: AbortSignal,
  report: (progress: Progress) => void,
): Promise<Outcome> {
  const fetchFile = (url: URL, get: typeof openRemote = openRemote) => {
    const onProgress = (bytes: number, total: number) =>
      report({ name: fileNameOf(url), stage: 'Downloading', share: total > 0 ? bytes / total : 0, bytes });
    onProgress(0, 0);
    return get(url, { signal, onProgress });
  };
  const given = await wantedFiles;
  const [address] = urls;
  const canExtend = current?.hasGraph && !address;
  // A file that is given again replaces the one of its name.
  const kept = canExtend
    ? current.files.filter((file, index) => index === 0 || !given.some(({ name }) => name === file.name))
    : [];
  const files: ModelFile[] = [...kept, ...given];
  // A decoder reads all over the model's own file.
  for (const url of urls) files.push(await fetchFile(url, url === address ? download : openRemote));

  const ask = async (asksForMissing: boolean) => {
    const name = files[kept.length]?.name ?? '';
    report({ name, stage: 'Reading', share: 0 });
    const request = { type: 'open', files, kept: kept.length, asksForMissing, ...view };
    return unlessFailed(
      await decoder.ask(request, ({ stage, share }) => report({ name, stage: String(stage), share: Number(share) })),
    );
  };
  const beside = address?.protocol.startsWith('http') && ((name: string) => fetchFile(addressBeside(address, name)));
  const find = companion ?? beside;
  let shortfall: Failure | undefined;
  let reply = await ask(Boolean(find));
  if (find && reply.type === 'incomplete') {
    const found = await gatherCompanions(reply.missing as string[], find);
    files.push(...found.files);
    shortfall = found.shortfall;
    if (signal.aborted) throw new Failure('usage', 'it was cancelled');
    reply = await ask(false);
  }

  const filesAt = (positions: unknown) => ((positions ?? []) as number[]).map((position) => files[position] as File);
  const arrays = filesAt(reply.arrays);
  if (reply.type === 'only-arrays') return { arrays };
  return {
    document: new OpenDocument(decoder, filesAt(reply.used), Number(reply.graphs) > 0),
    opened: reply,
    second: reply.second ? filesAt(reply.second) : undefined,
    arrays,
    shortfall,
  };
}
