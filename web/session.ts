// The life of one element while it is in a document: it joins the viewer, the workers and the element's attributes.
import { assetUrl } from './assets.ts';
import { download } from './download.ts';
import { type ErrorKind, Failure, firstBuffer, type Message } from './message.ts';
import { Mirror } from './mirror.ts';
import type { OpenDocument } from './open_document.ts';
import { Opener, type Progress, type View, type Wanted } from './opener.ts';
import { Pointers } from './pointer.ts';
import { pngOf, save } from './save.ts';
import { Screen } from './screen.ts';
import { announcementOf, showSelection } from './selection.ts';
import { Stage } from './stage.ts';
import { tensorsOf } from './tensors.ts';

/** Sets the element's attributes, and removes those that are empty, without acting on the change. */
type Reflector = (attributes: Record<string, string>) => void;

// A load that ends sooner shows no progress, and one that lasts draws it no more often.
const PROGRESS_INTERVAL_MS = 400;
const DARK = '(prefers-color-scheme: dark)';
const STILL = '(prefers-reduced-motion: reduce)';

export class Session {
  readonly #owner: HTMLElement;
  readonly #reflect: Reflector;
  readonly #stage: Stage;
  readonly #screen: Screen;
  readonly #mirror: Mirror;
  readonly #opener = new Opener();
  readonly #life = new AbortController();
  #document: OpenDocument | undefined;
  #progressTimer: ReturnType<typeof setInterval> | undefined;
  #selected = '';
  /** Of the open model. The attributes go back to these if another does not open. */
  #source = { src: '', weights: '' };

  constructor(owner: HTMLElement, root: ShadowRoot, reflect: Reflector) {
    const { signal } = this.#life;
    const send = (message: Message) => this.#screen.send(message);
    const onFiles = (files: File[]) =>
      files.length > 0 && this.#open({ files, view: { ...this.#view(), graph: '', select: '' } });
    const hasControls = () => owner.hasAttribute('controls');
    this.#owner = owner;
    this.#reflect = reflect;
    this.#stage = new Stage(root, onFiles);
    const { frame, canvas, controls } = this.#stage;
    this.#screen = new Screen(frame, canvas, (message) => signal.aborted || this.#receive(message));
    this.#mirror = new Mirror(controls, canvas, send);
    new Pointers(
      canvas,
      send,
      () => root.activeElement !== null || document.documentElement.scrollHeight <= innerHeight,
    );
    frame.addEventListener('keydown', () => this.#screen.wake());
    this.#stage.acceptDrops(owner, hasControls, onFiles, signal);
    for (const query of [DARK, STILL]) matchMedia(query).addEventListener('change', () => this.configure(), { signal });
    this.configure();
  }

  start(): void {
    this.#screen.start().catch((error) => this.#break(Failure.of(error)));
    if (this.#owner.hasAttribute('src')) this.load();
    else this.#opener.prepare();
  }

  end(): void {
    this.#life.abort();
    clearInterval(this.#progressTimer);
    this.#opener.end();
    this.#document?.close();
    this.#screen.stop();
  }

  focus(options?: FocusOptions): void {
    this.#stage.canvas.focus(options);
  }

  /** Follows the attributes that change only the looks. */
  configure(): void {
    const { canvas, frame, poster } = this.#stage;
    const chosen = this.#attribute('theme');
    const theme = chosen === 'light' || chosen === 'dark' ? chosen : '';
    const dark = theme ? theme === 'dark' : matchMedia(DARK).matches;
    frame.classList.toggle('dark', dark);
    canvas.ariaLabel = `${this.#attribute('alt') || 'Model graph'}. Arrow keys follow edges; ? lists the keys.`;
    poster.alt = this.#attribute('alt');
    poster.hidden = !this.#attribute('poster');
    if (!poster.hidden) poster.src = this.#attribute('poster');
    const controls = this.#owner.hasAttribute('controls');
    this.#screen.send({ type: 'configure', theme, dark, controls, animates: !matchMedia(STILL).matches });
  }

  /** Follows `graph`, `select` and `direction`. */
  navigate(): void {
    this.#screen.send({ type: 'navigate', ...this.#view() });
  }

  /** Follows `src` and `weights`. Resolves to whether a model was opened. */
  async load(): Promise<boolean> {
    if (!this.#attribute('src')) {
      this.#close();
      return false;
    }
    const addresses = [this.#attribute('src'), this.#attribute('weights')].filter(Boolean);
    const broken = addresses.find((address) => !URL.canParse(address, document.baseURI));
    if (broken) this.#fail(new Failure('usage', `${broken} is not an address`));
    return (
      !broken &&
      this.#open({ urls: addresses.map((address) => new URL(address, document.baseURI)), view: this.#view() })
    );
  }

  #attribute(name: string): string {
    return this.#owner.getAttribute(name) ?? '';
  }

  #view(): View {
    return {
      graph: this.#attribute('graph'),
      select: this.#attribute('select'),
      direction: this.#attribute('direction'),
    };
  }

  #emit(type: string, detail: object): void {
    this.#owner.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }

  #fail({ kind, message }: Failure): void {
    this.#screen.send({ type: 'stopped', message });
    this.#stage.standIn.hidden = true;
    this.#emit('tl-error', { kind, message });
  }

  #break({ kind, message }: Failure): void {
    this.#stage.showFailure(message);
    this.#emit('tl-error', { kind, message });
    this.end();
  }

  #close(): void {
    this.#opener.cancel();
    this.#document?.close();
    this.#document = undefined;
    this.#source = { src: '', weights: '' };
    this.#screen.send({ type: 'stopped' });
    this.#screen.send({ type: 'closed' });
  }

  async #open(wanted: Wanted): Promise<boolean> {
    let unshown: Progress | undefined;
    clearInterval(this.#progressTimer);
    const timer = setInterval(() => {
      if (unshown) this.#screen.send({ type: 'loading', ...unshown });
      unshown = undefined;
    }, PROGRESS_INTERVAL_MS);
    this.#progressTimer = timer;
    try {
      const outcome = await this.#opener.open(wanted, this.#document, (progress) => {
        unshown = progress;
        this.#emit('tl-progress', progress);
      });
      if (outcome?.opened) this.#show(outcome.opened, outcome.document, wanted);
      else if (!this.#opener.isBusy) this.#screen.send({ type: 'stopped' });
      for (const file of outcome?.arrays ?? []) this.#giveInput(file, { shows: true });
      return outcome !== undefined;
    } catch (error) {
      if (this.#document) this.#reflect(this.#source);
      this.#fail(Failure.of(error));
      return false;
    } finally {
      clearInterval(timer);
    }
  }

  #show(opened: Message, next: OpenDocument | undefined, { urls, view }: Wanted): void {
    this.#document?.close();
    this.#document = next;
    if (!urls && !opened.extends) this.#reflect({ src: '', weights: '', graph: '', select: '' });
    this.#source = { src: this.#attribute('src'), weights: this.#attribute('weights') };
    this.#screen.send({ ...opened, ...(urls ? this.#view() : view) });
  }

  #giveInput(file: File, fields: { shows?: boolean; input?: unknown }): void {
    const handle = this.#document?.keepInput(file);
    this.#screen.send({ type: 'input-file', handle, name: file.name, ...fields });
  }

  async #openSample(name: string): Promise<void> {
    const url = assetUrl(`samples/${name}`);
    const folder = new URL('.', document.baseURI).href;
    const digit = download(assetUrl('samples/digit-7.npy')).catch(() => undefined);
    this.#reflect({ src: url.href.startsWith(folder) ? url.href.slice(folder.length) : url.href });
    const [isOpen, input] = await Promise.all([this.load(), digit]);
    if (isOpen && input) this.#giveInput(input, {});
  }

  async #forward(request: Message): Promise<void> {
    const asked = this.#document;
    const answer = (message: Message) =>
      asked === this.#document && this.#screen.send({ ...message, ticket: request.ticket });
    if (asked) answer(await asked.ask(request, answer));
  }

  #follow(view: Message): void {
    showSelection(this.#stage.selection, view);
    if (!this.#document || this.#opener.isBusy) return;
    const [graph, select] = [String(view.graph), String(view.id ?? '')];
    this.#reflect({ graph, select, direction: String(view.direction) });
    const selected = graph || select ? JSON.stringify([graph, select, view.title]) : '';
    if (selected === this.#selected) return;
    this.#selected = selected;
    this.#stage.announcer.textContent = announcementOf(view);
    this.#emit('tl-select', { id: view.id ?? null, type: view.operator ?? null, graph: graph || null });
  }

  #receive(message: Message): void {
    const name = String(message.name);
    const actions: Record<string, () => unknown> = {
      controls: () => {
        this.#mirror.update(message);
        if (this.#owner.hasAttribute('controls')) this.#stage.standIn.hidden = true;
      },
      view: () => this.#follow(message),
      shown: () => {
        this.#stage.standIn.hidden = true;
        this.#emit('tl-load', { format: message.format, version: message.version, nodes: message.nodes });
      },
      ran: () => this.#emit('tl-run', { outputs: tensorsOf(message), milliseconds: message.milliseconds }),
      'run-failed': () => this.#emit('tl-error', { kind: message.kind as ErrorKind, message: message.message }),
      broken: () => this.#break(new Failure('unsupported', String(message.message))),
      choose: () => this.#stage.chooseFiles(),
      'choose-input': () => this.#stage.chooseOneFile((file) => this.#giveInput(file, { input: message.input })),
      'choose-theme': () => {
        this.#reflect({ theme: String(message.theme) });
        this.configure();
      },
      'open-sample': () => this.#openSample(name),
      'cancel-loading': () => {
        this.#opener.cancel();
        this.#reflect(this.#source);
      },
      close: () => {
        this.#reflect({ src: '', weights: '', graph: '', select: '' });
        this.#close();
        this.#opener.prepare();
      },
      'end-executor': () => this.#document?.endExecutor(),
      copy: () => navigator.clipboard?.writeText(String(message.text)),
      save: () => save(name, new Blob(message.buffers)),
      'save-as-png': async () => save(name, await pngOf(firstBuffer(message))),
    };
    const act = async () => (message.to ? this.#forward(message) : actions[message.type]?.());
    act().catch((error) => this.#fail(Failure.of(error)));
  }
}
