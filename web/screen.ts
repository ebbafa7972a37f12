// The viewer's wasm module on one canvas. It draws when something happened, and otherwise not at all.
import create from 'wasm:viewer';
import { compiledModule, fontFiles } from './assets.ts';
import { Door } from './door.ts';
import { paintGlyph } from './glyphs.ts';
import { Graphics } from './graphics.ts';
import { keyboardOf } from './keys.ts';
import { Failure, type Message } from './message.ts';
import type { Stage } from './stage.ts';
import { ViewerCatalogs } from './viewer_catalogs.ts';

interface Exports {
  specialHTMLTargets: Record<string, EventTarget>;
  _draw_frame(): number;
  _is_waiting(): number;
  _forget_graphics(): void;
  _can_scroll(direction: number): number;
}

// Only the last of each matters, and neither is worth a WebGL context while the element is out of sight.
const COSMETIC = ['resize', 'configure'];

export class Screen {
  readonly #stage: Stage;
  /** Also gets `broken`, `graphics-lost` and `graphics-restored` from here. */
  readonly #onMessage: (message: Message) => void;
  readonly #graphics: Graphics;
  readonly #life = new AbortController();
  readonly #resizes = new ResizeObserver(() => this.#resize());
  readonly #sightings = new IntersectionObserver((entries) => this.#noteSighting(entries), { rootMargin: '300px' });
  readonly #catalogs = new ViewerCatalogs((message) => this.send(message));
  #door: Door<Exports> | undefined;
  /** The module gets messages only while it has a context. */
  #held: Message[] = [];
  #request = 0;
  #isInSight = true;
  #isInterrupted = false;

  constructor(stage: Stage, onMessage: (message: Message) => void) {
    this.#stage = stage;
    this.#onMessage = (message) => queueMicrotask(() => this.#life.signal.aborted || onMessage(message));
    this.#graphics = new Graphics(stage.canvas, {
      isResting: () => this.#request === 0,
      paint: () => this.#call((door) => door.instance._draw_frame()),
      onReady: () => this.#resume(),
      onLost: (isAccident) => this.#pause(isAccident),
      onUnavailable: () =>
        this.#break(new Error('The viewer needs WebGL 2, which this browser lacks or has turned off.')),
    });
  }

  start(): void {
    this.#load().catch((error) => this.#break(error));
  }

  stop(): void {
    this.#life.abort();
    cancelAnimationFrame(this.#request);
    this.#resizes.disconnect();
    this.#sightings.disconnect();
    this.#call((door) => door.send({ type: 'stop' }));
    this.#door = undefined;
    this.#held = [];
    this.#graphics.end();
  }

  send(message: Message): void {
    if (this.#life.signal.aborted) return;
    if (this.#graphics.isReady) {
      this.#call((door) => door.send(message));
      this.#wake();
      return;
    }
    const isCosmetic = COSMETIC.includes(message.type);
    const earlier = this.#held.findIndex(({ type }) => type === message.type);
    if (isCosmetic && earlier >= 0) this.#held[earlier] = message;
    else this.#held.push(message);
    if (this.#isInSight || !isCosmetic) this.#wake();
  }

  /** Whether a list under the pointer can go further down, or up if `direction` is negative. */
  canScroll(direction: number): boolean {
    return Boolean(this.#call((door) => door.instance._can_scroll(direction)));
  }

  async #load(): Promise<void> {
    const { canvas, frame } = this.#stage;
    const [compiled, fonts] = await Promise.all([compiledModule('viewer.wasm'), fontFiles()]);
    const door: Door<Exports> = await Door.open({
      create,
      instantiate: (imports) => WebAssembly.instantiate(compiled, imports),
      canvas,
      onMessage: this.#onMessage,
      host: { paintGlyph, familyFile: this.#catalogs.familyFile.bind(this.#catalogs) },
    });
    if (this.#life.signal.aborted) return;
    // SDL finds its elements by selector, which does not reach into a shadow root.
    const keyboard = keyboardOf(frame, () => this.#wake());
    Object.assign(door.instance.specialHTMLTargets, { '#canvas': canvas, '#keyboard': keyboard });
    this.#door = door;
    // A model can arrive before the observer first reports, and its panel depends on the width.
    this.#held.unshift({ type: 'start', buffers: fonts }, this.#size());
    this.#resizes.observe(canvas);
    this.#sightings.observe(canvas);
    this.#followPixelRatio();
    this.#wake();
  }

  /** A module that has trapped is in no state to be called again. */
  #call<Result>(use: (door: Door<Exports>) => Result): Result | undefined {
    try {
      return this.#door && use(this.#door);
    } catch (error) {
      this.#door = undefined;
      this.#break(new Failure('over-limit', `The viewer stopped, perhaps for lack of memory (${error}).`));
      return undefined;
    }
  }

  #break(error: unknown): void {
    this.#onMessage({ ...Failure.of(error).toMessage(), type: 'broken' });
  }

  #pause(isAccident: boolean): void {
    this.#call((door) => door.instance._forget_graphics());
    if (!isAccident) return;
    this.#isInterrupted = true;
    this.#stage.frame.toggleAttribute('data-settled', false);
    this.#onMessage({ type: 'graphics-lost' });
  }

  #resume(): void {
    for (const message of this.#held.splice(0)) this.send(message);
    this.#wake();
    if (this.#isInterrupted) this.#onMessage({ type: 'graphics-restored' });
    this.#isInterrupted = false;
  }

  #wake(): void {
    if (!this.#door) return;
    this.#stage.frame.toggleAttribute('data-settled', false);
    if (!this.#graphics.isReady) {
      this.#graphics.request();
      return;
    }
    this.#request ||= requestAnimationFrame(() => {
      this.#request = 0;
      this.#draw();
    });
  }

  #draw(): void {
    if (!this.#graphics.isReady) return;
    const isMoving = this.#call((door) => door.instance._draw_frame());
    this.#graphics.noteFrame();
    if (isMoving) this.#wake();
    if (this.#request) return;
    const isWaiting = this.#catalogs.isFetching || this.#call((door) => door.instance._is_waiting());
    this.#stage.frame.toggleAttribute('data-settled', !isWaiting);
    Graphics.share();
  }

  #size(): Message {
    const { width, height } = this.#stage.canvas.getBoundingClientRect();
    const ratio = devicePixelRatio;
    return { type: 'resize', width: Math.round(width * ratio), height: Math.round(height * ratio), ratio };
  }

  #resize(): void {
    // Out of view, as in a closed tab of the page or in print, the last size is the best guess.
    if (this.#stage.canvas.clientWidth === 0) return;
    this.send(this.#size());
    // Resizing clears the canvas, which would show until the next frame.
    this.#draw();
  }

  #noteSighting(entries: IntersectionObserverEntry[]): void {
    this.#isInSight = entries.at(-1)?.isIntersecting ?? true;
    if (this.#isInSight && this.#held.length > 0) this.#wake();
  }

  #followPixelRatio(): void {
    const onChange = () => {
      this.#resize();
      this.#followPixelRatio();
    };
    const options = { once: true, signal: this.#life.signal };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener('change', onChange, options);
  }
}
