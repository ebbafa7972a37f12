// Mice, trackpads, pens and fingers, as the viewer's `pointer` and `gesture` messages.
import { liesInScrollingPage } from './host_page.ts';
import type { Message } from './message.ts';

interface Point {
  x: number;
  y: number;
}

// The DOM counts left, middle, right; ImGui left, right, middle.
const IMGUI_BUTTONS = [0, 2, 1];
const LONG_PRESS_MS = 550;
const LONG_PRESS_SLACK = 10;
const PIXELS_PER_DELTA = [1, 32, 600];

function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

export class Pointers {
  readonly #canvas: HTMLCanvasElement;
  readonly #send: (message: Message) => void;
  readonly #fingers = new Map<number, Point>();
  readonly #heldButtons = new Set<number>();
  /** Where the one finger that acts as the mouse went down. */
  #press: Point | undefined;
  #longPress: ReturnType<typeof setTimeout> | undefined;
  /** From a click or a tap until the mouse or the focus leaves, or Escape. Scrolling is the page's otherwise. */
  #isEngaged = false;

  /** `wantsWheel` says whether the viewer has a use for a plain wheel, once it has been clicked. */
  constructor(
    frame: HTMLElement,
    canvas: HTMLCanvasElement,
    send: (message: Message) => void,
    wantsWheel: (event: WheelEvent) => boolean,
  ) {
    this.#canvas = canvas;
    this.#send = send;
    canvas.addEventListener('pointerdown', (event) => this.#down(event));
    // Only mouse events carry the system's count of clicks.
    canvas.addEventListener('mousedown', (event) => {
      if (event.detail === 2) send({ type: 'pointer', ...this.#pointOf(event), second: true });
    });
    canvas.addEventListener('pointermove', (event) => this.#move(event));
    canvas.addEventListener('pointerup', (event) => this.#up(event));
    canvas.addEventListener('pointercancel', (event) => this.#up(event));
    canvas.addEventListener('pointerleave', (event) => event.pointerType === 'touch' || send({ type: 'pointer' }));
    canvas.addEventListener('contextmenu', (event) => event.preventDefault());
    const takesWheel = (event: WheelEvent) =>
      event.ctrlKey || event.metaKey || (this.#isEngaged && wantsWheel(event)) || !liesInScrollingPage(canvas);
    canvas.addEventListener('wheel', (event) => takesWheel(event) && this.#wheel(event), { passive: false });
    const takesSwipe = (event: TouchEvent) =>
      this.#isEngaged || event.touches.length > 1 || !liesInScrollingPage(canvas);
    const onSwipe = (event: TouchEvent) => event.cancelable && takesSwipe(event) && event.preventDefault();
    canvas.addEventListener('touchmove', onSwipe, { passive: false });

    const disengage = () => {
      this.#isEngaged = false;
    };
    frame.addEventListener('pointerleave', (event) => event.pointerType === 'touch' || disengage());
    frame.addEventListener('focusout', (event) => frame.contains(event.relatedTarget as Node | null) || disengage());
    frame.addEventListener('keydown', (event) => event.key === 'Escape' && disengage());
  }

  #engage(): void {
    this.#canvas.focus({ preventScroll: true });
    this.#isEngaged = true;
  }

  #pointOf(event: MouseEvent): Point {
    const { left, top } = this.#canvas.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }

  #down(event: PointerEvent): void {
    const point = this.#pointOf(event);
    this.#canvas.setPointerCapture(event.pointerId);
    if (event.pointerType !== 'touch') {
      this.#engage();
      const button = IMGUI_BUTTONS[event.button] ?? 2;
      this.#heldButtons.add(button);
      this.#send({ type: 'pointer', ...point, button, down: true });
      return;
    }
    this.#fingers.set(event.pointerId, point);
    if (this.#fingers.size > 1) {
      this.#endPress();
      return;
    }
    this.#press = point;
    this.#send({ type: 'pointer', touch: true, ...point, button: 0, down: true });
    this.#longPress = setTimeout(() => {
      this.#endPress();
      for (const down of [true, false]) this.#send({ type: 'pointer', touch: true, ...point, button: 1, down });
    }, LONG_PRESS_MS);
  }

  /** Without a point the press ends nowhere, and so clicks nothing. */
  #endPress(point?: Point): void {
    clearTimeout(this.#longPress);
    if (this.#press) this.#send({ type: 'pointer', touch: true, ...point, button: 0, down: false });
    this.#press = undefined;
  }

  #move(event: PointerEvent): void {
    const point = this.#pointOf(event);
    const before = this.#fingers.get(event.pointerId);
    if (!before) {
      this.#send({ type: 'pointer', ...point });
      return;
    }
    this.#fingers.set(event.pointerId, point);
    const other = [...this.#fingers.values()].find((finger) => finger !== point);
    if (other) {
      const zoom = Math.max(distance(point, other), 1) / Math.max(distance(before, other), 1);
      const middle = { x: (point.x + other.x) / 2, y: (point.y + other.y) / 2 };
      this.#send({ type: 'gesture', ...middle, zoom, panX: (point.x - before.x) / 2, panY: (point.y - before.y) / 2 });
    } else if (this.#press) {
      if (distance(point, this.#press) > LONG_PRESS_SLACK) clearTimeout(this.#longPress);
      this.#send({ type: 'pointer', touch: true, ...point });
    }
  }

  #up(event: PointerEvent): void {
    const point = event.type === 'pointerup' ? this.#pointOf(event) : undefined;
    if (this.#fingers.delete(event.pointerId)) {
      // A swipe that scrolls the page is cancelled, and has no point.
      if (point && this.#press) this.#engage();
      this.#endPress(point);
      // A lifted finger hovers over nothing.
      this.#send({ type: 'pointer', touch: true });
      return;
    }
    // The event comes only with the last button to be released.
    for (const button of this.#heldButtons) this.#send({ type: 'pointer', ...point, button, down: false });
    this.#heldButtons.clear();
  }

  // Browsers report a trackpad's pinch as a wheel with Ctrl held.
  #wheel(event: WheelEvent): void {
    event.preventDefault();
    const scale = -(PIXELS_PER_DELTA[event.deltaMode] ?? 1);
    const [panX, panY] =
      event.shiftKey && event.deltaX === 0 ? [event.deltaY * scale, 0] : [event.deltaX * scale, event.deltaY * scale];
    const zoom = Math.exp(Math.min(Math.max(panY, -25), 25) / 100);
    const motion = event.ctrlKey || event.metaKey ? { zoom } : { zoom: 1, panX, panY, wheel: true };
    this.#send({ type: 'gesture', ...this.#pointOf(event), ...motion });
  }
}
