// One canvas's WebGL context. Browsers allow a page about sixteen, and phones eight, so the elements take turns: the
// one that has rested longest gives its context up, and shows a still of its last frame until it has to draw again.
import { part } from './part.ts';

const MOST_CONTEXTS = 6;
// Something else on the page may be taking contexts back as fast as we do.
const RETRY_MS = 300;

export interface Painter {
  isResting(): boolean;
  /** Draws a frame before it returns. */
  paint(): void;
  onReady(): void;
  /** Everything that was made in the context is gone. `isAccident` is false where it was given up. */
  onLost(isAccident: boolean): void;
  onUnavailable(): void;
}

/** The one that drew last comes last. */
const holders = new Set<Graphics>();
const queue = new Set<Graphics>();

export class Graphics {
  readonly #canvas: HTMLCanvasElement;
  readonly #painter: Painter;
  #still: HTMLCanvasElement | undefined;
  #context: WebGL2RenderingContext | null = null;
  #switch: WEBGL_lose_context | null = null;
  #state: 'absent' | 'ready' | 'leaving' | 'lost' | 'returning' | 'ended' = 'absent';

  constructor(canvas: HTMLCanvasElement, painter: Painter) {
    this.#canvas = canvas;
    this.#painter = painter;
    canvas.addEventListener('webglcontextlost', (event) => this.#lose(event));
    canvas.addEventListener('webglcontextrestored', () => this.#becomeReady());
  }

  /** Serves the queue, as far as contexts are free or their holders rest. */
  static share(): void {
    for (const next of queue) {
      if (holders.size >= MOST_CONTEXTS) {
        const resting = [...holders].find((holder) => holder.isReady && holder.#painter.isResting());
        if (!resting) return;
        resting.#giveUp();
      }
      queue.delete(next);
      holders.add(next);
      next.#obtain();
    }
  }

  get isReady(): boolean {
    return this.#state === 'ready' && this.#context?.isContextLost() === false;
  }

  /** `onReady` follows, unless it is ready already. */
  request(): void {
    if (holders.has(this) || this.#state === 'ended') return;
    queue.add(this);
    Graphics.share();
  }

  noteFrame(): void {
    if (holders.delete(this)) holders.add(this);
    this.#still?.remove();
    this.#still = undefined;
  }

  end(): void {
    if (this.isReady) this.#switch?.loseContext();
    this.#state = 'ended';
    holders.delete(this);
    queue.delete(this);
    Graphics.share();
  }

  #obtain(): void {
    if (this.#state === 'lost') {
      this.#state = 'returning';
      this.#switch?.restoreContext();
    } else if (this.#state === 'absent') {
      // SDL asks for a context later, and is given this one.
      this.#context = this.#canvas.getContext('webgl2', { alpha: false, antialias: false, depth: false });
      this.#switch = this.#context?.getExtension('WEBGL_lose_context') ?? null;
      if (this.#context) this.#becomeReady();
      else this.#painter.onUnavailable();
    }
  }

  #becomeReady(): void {
    if (this.#state === 'ended') {
      this.#switch?.loseContext();
      return;
    }
    this.#state = 'ready';
    this.#painter.onReady();
  }

  #giveUp(): void {
    // The canvas can be read only in the task that drew it.
    this.#painter.paint();
    const { width, height } = this.#canvas;
    this.#still?.remove();
    this.#still = part('canvas', { className: 'still', width, height, ariaHidden: 'true' });
    this.#still.getContext('2d')?.drawImage(this.#canvas, 0, 0);
    this.#canvas.after(this.#still);
    holders.delete(this);
    this.#state = 'leaving';
    this.#switch?.loseContext();
  }

  #lose(event: Event): void {
    if (this.#state === 'ended') return;
    const isAccident = this.#state !== 'leaving';
    // This lets the context be restored, though not before the event is over.
    event.preventDefault();
    this.#state = 'leaving';
    this.#painter.onLost(isAccident);
    const restoreIfWanted = () => {
      if (this.#state !== 'leaving') return;
      this.#state = 'lost';
      if (holders.has(this)) this.#obtain();
    };
    setTimeout(restoreIfWanted, isAccident ? RETRY_MS : 0);
  }
}
