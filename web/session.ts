// The life of one element while it is in a document: it joins the viewer, the workers and the element's attributes.
import { assetFile, assetUrl } from './assets.ts';
import { copyText } from './clipboard.ts';
import { Comparison, type Role } from './comparison.ts';
import { inputFileMessage } from './given_file.ts';
import { type ErrorKind, Failure, firstBuffer, type Message } from './message.ts';
import { Mirror } from './mirror.ts';
import type { OpenDocument } from './open_document.ts';
import { Opener, type Outcome, type Progress, type View, type Wanted } from './opener.ts';
import { Pointers } from './pointer.ts';
import { pngOf, save } from './save.ts';
import { Screen } from './screen.ts';
import { announcementOf, showSelection } from './selection.ts';
import { SiteTheme } from './site_theme.ts';
import { Stage } from './stage.ts';
import type { StandIn } from './stand_in.ts';
import { tensorsOf } from './tensors.ts';

/** Sets the element's attributes, and removes those that are empty, without acting on the change. */
type Reflector = (attributes: Record<string, string>) => void;

// A load that ends sooner shows no progress, and one that lasts draws it no more often.
const PROGRESS_INTERVAL_MS = 400;
const STILL = '(prefers-reduced-motion: reduce)';

export class Session {
  readonly #owner: HTMLElement;
  readonly #reflect: Reflector;
  readonly #standIn: StandIn;
  readonly #stage: Stage;
  readonly #siteTheme: SiteTheme;
  readonly #screen: Screen;
  readonly #mirror: Mirror;
  readonly #opener = new Opener();
  readonly #comparison = new Comparison({
    first: () => this.#document,
    open: (files, role) => this.#open({ files }, () => this.#freshView(), role),
    send: (message) => this.#screen.send(message),
  });
  readonly #life = new AbortController();
  #document: OpenDocument | undefined;
  #progressTimer: ReturnType<typeof setInterval> | undefined;
  #selected = '';
  #looks = '';
  #hasLostGraphics = false;
  /** Of the open model. The attributes go back to these if another does not open. */
  #source = { src: '', weights: '' };

  constructor(owner: HTMLElement, root: ShadowRoot, standIn: StandIn, reflect: Reflector) {
    const { signal } = this.#life;
    const send = (message: Message) => this.#screen.send(message);
    const onFiles = (files: Wanted['files']) => this.#open({ files }, () => this.#freshView(), 'either');
    const hasControls = () => owner.hasAttribute('controls');
    this.#owner = owner;
    this.#reflect = reflect;
    this.#standIn = standIn;
    this.#stage = new Stage(root, (files) => files.length > 0 && onFiles(files));
    const { frame, canvas, controls } = this.#stage;
    this.#screen = new Screen(this.#stage, (message) => this.#receive(message));
    this.#mirror = new Mirror(controls, canvas, send);
    new Pointers(frame, canvas, send, (wheel) => hasControls() || this.#screen.canScroll(wheel.deltaY));
    this.#stage.acceptDrops(owner, hasControls, onFiles, signal);
    this.#siteTheme = new SiteTheme(root, () => this.configure(), signal);
    matchMedia(STILL).addEventListener('change', () => this.configure(), { signal });
    this.configure();
  }

  get hasEnded(): boolean {
    return this.#life.signal.aborted;
  }

  start(files?: File[]): void {
    this.#screen.start();
    if (files || this.#attribute('src')) this.load(files);
    else this.#opener.prepare();
  }

  end(): void {
    this.#life.abort();
    clearInterval(this.#progressTimer);
    this.#opener.end();
    this.#comparison.end();
    this.#document?.close();
    this.#screen.stop();
    this.#stage.remove();
  }

  focus(options?: FocusOptions): void {
    this.#stage.canvas.focus(options);
  }

  /** Follows the attributes that change only the looks. */
  configure(): void {
    const { canvas, frame } = this.#stage;
    const chosen = this.#attribute('theme');
    const theme = chosen === 'light' || chosen === 'dark' ? chosen : '';
    const dark = theme ? theme === 'dark' : this.#siteTheme.isDark;
    frame.classList.toggle('dark', dark);
    canvas.ariaLabel = `${this.#attribute('alt') || 'Model graph'}. Arrow keys follow edges; ? lists the keys.`;
    const controls = this.#owner.hasAttribute('controls');
    const looks = { type: 'configure', theme, dark, controls, animates: !matchMedia(STILL).matches };
    if (JSON.stringify(looks) !== this.#looks) this.#screen.send(looks);
    this.#looks = JSON.stringify(looks);
  }

  /** Follows `graph`, `select` and `direction`. */
  navigate(): void {
    this.#screen.send({ type: 'navigate', ...this.#view() });
  }

  /** Opens the files, or else follows `src` and `weights`. Resolves to whether a model was opened. */
  async load(files?: File[]): Promise<boolean> {
    if (files) return this.#open({ files });
    if (!this.#attribute('src')) {
      this.#close();
      return false;
    }
    const addresses = [this.#attribute('src'), this.#attribute('weights')].filter(Boolean);
    const broken = addresses.find((address) => !URL.canParse(address, document.baseURI));
    if (broken) this.#fail(new Failure('usage', `${broken} is not an address`));
    return !broken && this.#open({ urls: addresses.map((address) => new URL(address, document.baseURI)) });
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

  #freshView(): View {
    return { ...this.#view(), graph: '', select: '' };
  }

  #emit(type: string, detail: object): void {
    this.#owner.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }

  /** A canvas that cannot draw would be blank, so the stand-in and its note then stay. */
  #uncover(): void {
    if (!this.hasEnded && !this.#hasLostGraphics) this.#standIn.hide();
  }

  #fail({ kind, message }: Failure): void {
    this.#screen.send({ type: 'stopped', message });
    this.#uncover();
    this.#emit('tl-error', { kind, message });
  }

  #break({ kind, message }: Failure): void {
    this.end();
    this.#standIn.show(message);
    this.#emit('tl-error', { kind, message });
  }

  #close(): void {
    this.#opener.cancel();
    this.#comparison.close();
    this.#document?.close();
    this.#document = undefined;
    this.#source = { src: '', weights: '' };
    this.#screen.send({ type: 'stopped' });
    this.#screen.send({ type: 'closed' });
  }

  /** `viewOf` is asked again at the end, as the attributes may change meanwhile. */
  async #open(source: Omit<Wanted, 'view'>, viewOf = () => this.#view(), role: Role = 'first'): Promise<boolean> {
    if (this.hasEnded) return false;
    let unshown: Progress | undefined;
    clearInterval(this.#progressTimer);
    const timer = setInterval(() => {
      if (unshown) this.#showProgress(unshown);
      unshown = undefined;
    }, PROGRESS_INTERVAL_MS);
    this.#progressTimer = timer;
    try {
      const current = role === 'second' ? undefined : this.#document;
      const outcome = await this.#opener.open({ ...source, view: viewOf() }, current, (progress) => {
        unshown = progress;
        this.#emit('tl-progress', { name: progress.name, stage: progress.stage, share: progress.share });
      });
      if (outcome && this.#comparison.claims(outcome, role)) return true;
      if (outcome?.opened) this.#show(outcome.opened, outcome.document, { ...source, view: viewOf() });
      else if (!this.#opener.isBusy) this.#screen.send({ type: 'stopped' });
      clearInterval(timer);
      if (outcome) await this.#takeRest(outcome, viewOf);
      return outcome !== undefined;
    } catch (error) {
      if (this.#document) this.#reflect(this.#source);
      this.#fail(Failure.of(error));
      return false;
    } finally {
      clearInterval(timer);
    }
  }

  /** What came with a model. An image takes time to decode, and another model may take over meanwhile. */
  async #takeRest({ arrays, shortfall, second }: Outcome, viewOf: () => View): Promise<void> {
    const owner = this.#document;
    for (const file of arrays) {
      await this.#giveInput(file, { shows: true });
      if (owner !== this.#document) return;
    }
    if (shortfall) this.#fail(shortfall);
    if (second && !this.#opener.isBusy) await this.#open({ files: second }, viewOf, 'second');
  }

  #showProgress({ name, stage, share, bytes }: Progress): void {
    // Where the server does not tell the size, the bar cannot move.
    const count = share === 0 && bytes ? `: ${(bytes / 1e6).toFixed(1)} MB so far` : '';
    this.#screen.send({ type: 'loading', name, stage: stage + count, share });
    if (!this.#standIn.hasPicture) this.#uncover();
  }

  #show(opened: Message, next: OpenDocument | undefined, { urls, view }: Wanted): void {
    if (!opened.extends) this.#comparison.close();
    this.#document?.close();
    this.#document = next;
    if (!urls && !opened.extends) this.#reflect({ src: '', weights: '', graph: view.graph, select: view.select });
    this.#source = { src: this.#attribute('src'), weights: this.#attribute('weights') };
    this.#screen.send({ ...opened, ...view });
  }

  async #giveInput(file: File, fields: Record<string, unknown>): Promise<void> {
    const owner = this.#document;
    if (!owner) return;
    try {
      const message = await inputFileMessage(file, fields, (kept) => owner.keepInput(kept));
      if (owner === this.#document) this.#screen.send(message);
    } catch (error) {
      if (owner === this.#document) this.#fail(Failure.of(error));
    }
  }

  async #openSample(name: string): Promise<void> {
    const sample = (file: string) => assetFile(`samples/${file}`);
    const { href } = assetUrl(`samples/${name}`);
    const folder = document.baseURI.replace(/[^/]*([?#].*)?$/, '');
    // A bundler renames the samples, and a self-contained page has no addresses for them.
    const hasAddress = href.endsWith(`/samples/${name}`);
    if (hasAddress) this.#reflect({ src: href.startsWith(folder) ? href.slice(folder.length) : href });
    const opening = hasAddress ? this.load() : this.#open({ files: [await sample(name)], companion: sample });
    const [isOpen, input] = await Promise.all([opening, sample('digit-7.npy').catch(() => undefined)]);
    if (isOpen && input) await this.#giveInput(input, { shows: true, runs: true });
  }

  async #forward(request: Message): Promise<void> {
    const asked = this.#document;
    const answer = (message: Message) =>
      asked === this.#document && this.#screen.send({ ...message, ticket: request.ticket });
    const reply = await asked?.ask(request, answer);
    if (!reply) return;
    answer(reply);
    // The other workers are started again by the next request.
    if (reply.died && request.to === 'decoder' && asked === this.#document) {
      throw new Failure(reply.kind as ErrorKind, `The file must be opened again: ${reply.message}`);
    }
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
        const awaitsGraph = this.#standIn.hasPicture && (this.#opener.isBusy || this.#document !== undefined);
        if (this.#owner.hasAttribute('controls') && !awaitsGraph) this.#uncover();
      },
      view: () => this.#follow(message),
      shown: () => {
        this.#uncover();
        this.#emit('tl-load', { format: message.format, version: message.version, nodes: message.nodes });
      },
      ran: () => this.#emit('tl-run', { outputs: tensorsOf(message), milliseconds: message.milliseconds }),
      'run-failed': () => this.#emit('tl-error', { kind: message.kind as ErrorKind, message: message.message }),
      broken: () => this.#break(new Failure((message.kind ?? 'unsupported') as ErrorKind, String(message.message))),
      'graphics-lost': () => {
        this.#hasLostGraphics = true;
        this.#standIn.show('The browser has paused the graphics. If they do not return, reload the page.');
      },
      'graphics-restored': () => {
        this.#hasLostGraphics = false;
        this.#uncover();
      },
      choose: () => this.#stage.chooseFiles(),
      'choose-input': () =>
        this.#stage.chooseOneFile((file) => this.#giveInput(file, { input: message.input, purpose: message.purpose })),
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
      copy: () => copyText(String(message.text)),
      save: () => save(name, new Blob(message.buffers)),
      'save-as-png': async () => save(name, await pngOf(firstBuffer(message))),
    };
    const act = async () => {
      if (message.comparison) return this.#comparison.receive(message);
      return message.to ? this.#forward(message) : actions[message.type]?.();
    };
    act().catch((error) => this.#fail(Failure.of(error)));
  }
}
