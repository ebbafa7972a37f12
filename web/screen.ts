// The viewer's wasm module on one canvas. It draws when something happened, and otherwise not at all.
import create from 'wasm:viewer';
import { compiledModule, fontFiles } from './assets.ts';
import { Door } from './door.ts';
import { paintGlyph } from './glyphs.ts';
import type { Message } from './message.ts';

interface Exports {
  specialHTMLTargets: Record<string, EventTarget>;
  _draw_frame(): number;
  _is_waiting(): number;
}

export class Screen {
  readonly #frame: HTMLElement;
  readonly #canvas: HTMLCanvasElement;
  readonly #onMessage: (message: Message) => void;
  readonly #resizes = new ResizeObserver(() => this.#resize());
  #door: Door<Exports> | undefined;
  readonly #early: Message[] = [];
  #request = 0;
  #isStopped = false;

  /** `frame` holds the canvas and the mirrored controls, and gets the keys of both. */
  constructor(frame: HTMLElement, canvas: HTMLCanvasElement, onMessage: (message: Message) => void) {
    this.#frame = frame;
    this.#canvas = canvas;
    this.#onMessage = onMessage;
  }

  async start(): Promise<void> {
    const [compiled, fonts] = await Promise.all([compiledModule('viewer'), fontFiles()]);
    const door: Door<Exports> = await Door.open({
      create,
      compiled,
      canvas: this.#canvas,
      onMessage: (message) => queueMicrotask(() => this.#onMessage(message)),
      host: {
        paintGlyph: (character: number, em: number, side: number, address: number) =>
          paintGlyph(character, em, side, door.bytes(address, side * side)),
      },
    });
    if (this.#isStopped) return;
    // SDL finds its elements by selector, which does not reach into a shadow root.
    Object.assign(door.instance.specialHTMLTargets, { '#canvas': this.#canvas, '#keyboard': this.#frame });
    door.send({ type: 'start', buffers: fonts });
    this.#door = door;
    // A model can arrive before the observer first reports, and its panel depends on the width.
    this.#resize();
    for (const message of this.#early.splice(0)) this.send(message);
    this.#resizes.observe(this.#canvas);
    this.#followPixelRatio();
  }

  stop(): void {
    this.#isStopped = true;
    cancelAnimationFrame(this.#request);
    this.#resizes.disconnect();
    this.#door?.send({ type: 'stop' });
    this.#door = undefined;
  }

  send(message: Message): void {
    if (this.#isStopped) return;
    if (!this.#door) {
      this.#early.push(message);
      return;
    }
    this.#door.send(message);
    this.wake();
  }

  wake(): void {
    if (!this.#door) return;
    this.#frame.toggleAttribute('data-settled', false);
    this.#request ||= requestAnimationFrame(() => {
      this.#request = 0;
      this.#draw();
    });
  }

  #draw(): void {
    const viewer = this.#door?.instance;
    if (viewer?._draw_frame()) this.wake();
    else if (!this.#request) this.#frame.toggleAttribute('data-settled', !viewer?._is_waiting());
  }

  #resize(): void {
    const { width, height } = this.#canvas.getBoundingClientRect();
    const ratio = devicePixelRatio;
    this.send({ type: 'resize', width: Math.round(width * ratio), height: Math.round(height * ratio), ratio });
    // Resizing clears the canvas, which would show until the next frame.
    this.#draw();
  }

  #followPixelRatio(): void {
    const onChange = () => {
      if (this.#isStopped) return;
      this.#resize();
      this.#followPixelRatio();
    };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener('change', onChange, { once: true });
  }
}
