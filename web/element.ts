// The <tensor-loupe> element. docs/viewer.md lists its attributes and events.
import { Session } from './session.ts';

const SOURCE = ['src', 'weights'];
const VIEW = ['graph', 'select', 'direction'];
const LOOKS = ['theme', 'controls', 'alt', 'poster'];

export class TensorLoupeElement extends HTMLElement {
  static readonly observedAttributes = [...SOURCE, ...VIEW, ...LOOKS];

  readonly #root = this.attachShadow({ mode: 'open' });
  readonly #changed = new Set<string>();
  #session: Session | undefined;
  #nearness: IntersectionObserver | undefined;
  #isStarted = false;
  #isReflecting = false;

  connectedCallback(): void {
    this.#session = new Session(this, this.#root, (attributes) => this.#reflect(attributes));
    if (this.getAttribute('loading') !== 'lazy') {
      this.#start();
      return;
    }
    const onNear: IntersectionObserverCallback = (entries) =>
      entries.some((entry) => entry.isIntersecting) && this.#start();
    this.#nearness = new IntersectionObserver(onNear, { rootMargin: '300px' });
    this.#nearness.observe(this);
  }

  disconnectedCallback(): void {
    this.#nearness?.disconnect();
    this.#session?.end();
    this.#session = undefined;
    this.#isStarted = false;
  }

  // Attributes that are set together are acted on together.
  attributeChangedCallback(name: string, before: string | null, after: string | null): void {
    if (!this.#isStarted || this.#isReflecting || before === after) return;
    if (this.#changed.size === 0) queueMicrotask(() => this.#applyChanges());
    this.#changed.add(name);
  }

  override focus(options?: FocusOptions): void {
    this.#session?.focus(options);
  }

  #reflect(attributes: Record<string, string>): void {
    this.#isReflecting = true;
    for (const [name, value] of Object.entries(attributes)) {
      if (!value) this.removeAttribute(name);
      else if (value !== this.getAttribute(name)) this.setAttribute(name, value);
    }
    this.#isReflecting = false;
  }

  #start(): void {
    this.#nearness?.disconnect();
    this.#isStarted = true;
    this.#session?.configure();
    this.#session?.start();
  }

  #applyChanges(): void {
    const hasChanged = (names: string[]) => names.some((name) => this.#changed.has(name));
    if (hasChanged(LOOKS)) this.#session?.configure();
    if (hasChanged(SOURCE)) this.#session?.load();
    else if (hasChanged(VIEW)) this.#session?.navigate();
    this.#changed.clear();
  }
}

if (!customElements.get('tensor-loupe')) customElements.define('tensor-loupe', TensorLoupeElement);
