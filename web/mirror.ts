// A transparent element over each control that the canvas shows. These hold the keyboard's focus, take typed text, and
// are what screen readers and tests see. src/viewer/ui/mirror.h is the other side.
import { copyText } from './clipboard.ts';
import type { Message } from './message.ts';

interface Control {
  id: number;
  role: string;
  label: string;
  value: string;
  enabled: boolean;
  on?: boolean;
  x: number;
  y: number;
  width: number;
  height: number;
}

const UNFOCUSABLE = new Set(['tooltip', 'progressbar', 'graphics-symbol']);
const PRESSABLE = new Set(['button', 'tab', 'menuitem', 'option']);
// Tab stops at the first of a run of these, and arrows reach the others.
const IN_LISTS = new Set(['option', 'listitem', 'menuitem', 'heading', 'paragraph']);
const STATES: Record<string, string> = { button: 'aria-pressed', menuitem: 'aria-current' };
const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10 };

export class Mirror {
  readonly #layer: HTMLElement;
  readonly #canvas: HTMLCanvasElement;
  readonly #send: (message: Message) => void;
  readonly #elements = new Map<number, HTMLElement>();
  readonly #controls = new WeakMap<EventTarget, Control>();
  /** Where the focus goes when its control is gone, as when a menu closes. */
  #opener = 0;

  constructor(layer: HTMLElement, canvas: HTMLCanvasElement, send: (message: Message) => void) {
    this.#layer = layer;
    this.#canvas = canvas;
    this.#send = send;
    // Browsers ring whatever a script focuses, but after a click the ring is noise.
    canvas.addEventListener('pointerdown', () => layer.classList.add('pointing'));
    layer.parentElement?.addEventListener('keydown', () => layer.classList.remove('pointing'), { capture: true });
    layer.addEventListener('focusin', (event) => this.#report('focused', event.target));
    layer.addEventListener('focusout', () => send({ type: 'focused', id: 0 }));
    layer.addEventListener('input', ({ target }) => this.#report('edited', target, (target as HTMLInputElement).value));
    layer.addEventListener(
      'click',
      ({ target }) => target instanceof HTMLInputElement || this.#report('activated', target),
    );
    layer.addEventListener('keydown', (event) => this.#keyDown(event));
    // SDL, further up, would take the character for a shortcut.
    layer.addEventListener('keypress', (event) => event.target instanceof HTMLInputElement && event.stopPropagation());
  }

  update(message: Message): void {
    const controls = (message.controls ?? []) as Control[];
    const focused = this.#layer.querySelector<HTMLElement>(':focus');
    const focusedId = (focused && this.#controls.get(focused)?.id) ?? 0;
    const ids = new Set(controls.map(({ id }) => id));
    for (const [id, element] of this.#elements) {
      if (ids.has(id)) continue;
      element.remove();
      this.#elements.delete(id);
    }

    let next = this.#layer.firstElementChild;
    let previous: Control | undefined;
    for (const control of controls) {
      const element = this.#elements.get(control.id) ?? this.#create(control);
      if (element === next) next = element.nextElementSibling;
      else this.#layer.insertBefore(element, next);
      this.#describe(element, control, element === focused);
      const followsInList = previous && IN_LISTS.has(previous.role) && IN_LISTS.has(control.role);
      const startsRows = control.role === 'option' && previous?.role !== 'option';
      if (!UNFOCUSABLE.has(control.role)) element.tabIndex = followsInList && !startsRows ? -1 : 0;
      if (control.role !== 'tooltip') previous = control;
    }

    const wanted = this.#elements.get(Number(message.focus));
    if (wanted) {
      if (focusedId === 0 || !ids.has(focusedId)) this.#opener = focusedId;
      wanted.focus({ preventScroll: true });
      if (wanted instanceof HTMLInputElement) wanted.select();
    } else if (focused && !focused.matches(':focus')) {
      this.#refocus(focusedId);
    }
  }

  #refocus(id: number): void {
    const element = this.#elements.get(id) ?? this.#elements.get(this.#opener) ?? this.#canvas;
    if (!this.#elements.has(id)) this.#opener = 0;
    this.#send({ type: 'focused', id: 0 });
    element.focus({ preventScroll: true });
  }

  #create({ id, role }: Control): HTMLElement {
    const element = document.createElement(role === 'textbox' ? 'input' : 'div');
    element.role = role;
    element.spellcheck = false;
    element.autocapitalize = 'off';
    this.#elements.set(id, element);
    return element;
  }

  #describe(element: HTMLElement, control: Control, isFocused: boolean): void {
    const before = this.#controls.get(element);
    this.#controls.set(element, control);
    const { role, label, value, x, y, width, height } = control;
    element.style.cssText = `left:${x}px;top:${y}px;width:${width}px;height:${height}px`;
    if (element instanceof HTMLInputElement && !isFocused) element.value = value;
    if (before?.value === value && before.on === control.on && before.enabled === control.enabled) return;
    element.ariaLabel = label;
    element.dataset.value = value;
    element.ariaDisabled = control.enabled ? null : 'true';
    if (control.on !== undefined) element.setAttribute(STATES[role] ?? 'aria-selected', String(control.on));
    if (element instanceof HTMLInputElement) return;
    if (role === 'progressbar') element.ariaValueNow = value;
    element.ariaDescription = value || null;
    element.textContent = value ? `${label}\t${value}` : label;
  }

  #report(type: string, target: EventTarget | null, text?: string): void {
    const control = target && this.#controls.get(target);
    if (control) this.#send({ type, id: control.id, text });
  }

  /** A key that is not stopped here goes on to the viewer, as a shortcut. */
  #keyDown(event: KeyboardEvent): void {
    const element = event.target as HTMLElement;
    const control = this.#controls.get(element);
    const isField = element instanceof HTMLInputElement;
    const step = STEPS[event.key];
    if (!control || event.isComposing) {
      event.stopPropagation();
      return;
    }
    if (step) {
      this.#step(element, step);
    } else if (
      (event.key === 'Enter' && isField) ||
      (['Enter', ' '].includes(event.key) && PRESSABLE.has(control.role))
    ) {
      this.#report('activated', element);
    } else if (event.key === 'Escape' && (isField || control.role === 'option')) {
      this.#canvas.focus();
    } else if (event.key === 'c' && (event.ctrlKey || event.metaKey) && !isField) {
      copyText(element.textContent ?? '');
    } else {
      if (isField) event.stopPropagation();
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }

  #step(from: HTMLElement, step: number): void {
    const stops = [...this.#layer.querySelectorAll<HTMLElement>('[tabindex]')];
    const isInRows = from.role === 'option' && (step > 0 || from.tabIndex < 0);
    const choices = isInRows ? stops.filter(({ role }) => role === 'option') : stops;
    const to = choices[Math.min(Math.max(choices.indexOf(from) + step, 0), choices.length - 1)];
    to?.focus({ preventScroll: true });
    if (to?.role === 'option') this.#report('activated', to);
  }
}
