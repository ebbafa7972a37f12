// The <tensor-loupe> element. docs/embedding.md lists its attributes and events. Every reader of a page loads this
// script, so all that draws and decodes is in session.ts, which is fetched when an element nears the viewport.
import type { Session } from './session.ts';
import { StandIn } from './stand_in.ts';

const SOURCE = ['src', 'weights'];
const VIEW = ['graph', 'select', 'direction'];
const LOOKS = ['theme', 'controls', 'alt', 'poster'];
// The second is for pages that scroll inside a box of their own.
const NEAR = { rootMargin: '300px', scrollMargin: '300px' };

// A site generator imports this where there is no DOM.
const Base = globalThis.HTMLElement ?? Object;

export class TensorLoupeElement extends Base {
  static readonly observedAttributes = [...SOURCE, ...VIEW, ...LOOKS, 'loading'];

  readonly #root = this.attachShadow({ mode: 'open' });
  readonly #standIn = new StandIn(this.#root);
  readonly #changed = new Set<string>();
  /** Aborted when the element leaves its document. */
  #stay: AbortController | undefined;
  #nearness: IntersectionObserver | undefined;
  #session: Session | undefined;
  #files: File[] | undefined;
  #wantedFocus: FocusOptions | undefined;
  #isReflecting = false;

  /** Shows these in place of `src`: a model, and any files that belong with it. `tl-load` or `tl-error` follows. */
  open(files: Iterable<File>): void {
    this.#files = [...files];
    for (const name of SOURCE) this.#changed.delete(name);
    this.#reflect({ src: '', weights: '' });
    this.#noteChange('src');
  }

  override focus(options: FocusOptions = {}): void {
    if (this.#session) this.#session.focus(options);
    else this.#wantedFocus = options;
  }

  connectedCallback(): void {
    this.#stay = new AbortController();
    this.#standIn.show();
    if (this.getAttribute('loading') === 'eager') {
      this.#start();
      return;
    }
    const onNear: IntersectionObserverCallback = (entries) =>
      entries.some((entry) => entry.isIntersecting) && this.#start();
    this.#nearness = new IntersectionObserver(onNear, NEAR);
    this.#nearness.observe(this);
  }

  disconnectedCallback(): void {
    this.#stay?.abort();
    this.#stopWaiting();
    this.#session?.end();
    this.#session = undefined;
  }

  attributeChangedCallback(name: string, before: string | null, after: string | null): void {
    if (this.#isReflecting || before === after) return;
    if (name === 'src') this.#files = undefined;
    if (name === 'loading' && after === 'eager' && this.#nearness) this.#start();
    this.#standIn.describe(this.getAttribute('poster') ?? '', this.getAttribute('alt') ?? '');
    this.#noteChange(name);
  }

  // Attributes that are set together are acted on together.
  #noteChange(name: string): void {
    if (!this.#session) return;
    if (this.#changed.size === 0) queueMicrotask(() => this.#applyChanges());
    this.#changed.add(name);
  }

  #applyChanges(): void {
    const changed = new Set(this.#changed);
    const hasChanged = (names: string[]) => names.some((name) => changed.has(name));
    this.#changed.clear();
    if (this.#session?.hasEnded && hasChanged(SOURCE)) {
      this.#session = undefined;
      this.#start();
    }
    if (hasChanged(LOOKS)) this.#session?.configure();
    if (hasChanged(SOURCE)) this.#session?.load(this.#givenFiles());
    else if (hasChanged(VIEW)) this.#session?.navigate();
  }

  #givenFiles(): File[] | undefined {
    return this.hasAttribute('src') ? undefined : this.#files;
  }

  #reflect(attributes: Record<string, string>): void {
    this.#isReflecting = true;
    for (const [name, value] of Object.entries(attributes)) {
      if (!value) this.removeAttribute(name);
      else if (value !== this.getAttribute(name)) this.setAttribute(name, value);
    }
    this.#isReflecting = false;
  }

  #stopWaiting(): void {
    this.#nearness?.disconnect();
    this.#nearness = undefined;
  }

  async #start(): Promise<void> {
    const stay = this.#stay;
    this.#stopWaiting();
    try {
      const { Session } = await import('./session.ts');
      if (stay?.signal.aborted) return;
      this.#standIn.show();
      this.#session = new Session(this, this.#root, this.#standIn, (attributes) => this.#reflect(attributes));
      this.#session.start(this.#givenFiles());
      if (this.#wantedFocus) this.#session.focus(this.#wantedFocus);
      this.#wantedFocus = undefined;
    } catch (error) {
      const detail = { kind: 'network', message: `The viewer could not be loaded: ${(error as Error).message}` };
      this.#standIn.show(detail.message);
      this.dispatchEvent(new CustomEvent('tl-error', { detail, bubbles: true, composed: true }));
    }
  }
}

if (globalThis.customElements && !customElements.get('tensor-loupe')) {
  customElements.define('tensor-loupe', TensorLoupeElement);
}
