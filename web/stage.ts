// What the viewer adds to the element's shadow root, and how files reach it.
import { droppedFiles } from './dropped_files.ts';
import { part } from './part.ts';

function holdsFiles(event: DragEvent): boolean {
  return event.dataTransfer?.types.includes('Files') ?? false;
}

export class Stage {
  readonly canvas = part('canvas', { tabIndex: 0, role: 'application' });
  readonly controls = part('div', { className: 'controls' });
  readonly selection = part('section', { className: 'unseen', ariaLabel: 'Selection' });
  readonly announcer = part('div', { className: 'unseen', role: 'status' });
  /** Gets the keys of the canvas and of the mirrored controls. */
  readonly frame = part('div', { className: 'frame' });
  readonly #picker = part('input', { type: 'file', multiple: true, hidden: true });
  readonly #inputPicker = part('input', { type: 'file', hidden: true });

  constructor(root: ShadowRoot, onFiles: (files: File[]) => void) {
    this.frame.append(this.canvas, this.controls);
    root.append(...this.#parts());
    this.#picker.onchange = () => onFiles(this.#takeFiles(this.#picker));
  }

  remove(): void {
    for (const each of this.#parts()) each.remove();
  }

  chooseFiles(): void {
    this.#picker.click();
  }

  chooseOneFile(onFile: (file: File) => void): void {
    this.#inputPicker.onchange = () => this.#takeFiles(this.#inputPicker).forEach(onFile);
    this.#inputPicker.click();
  }

  acceptDrops(
    target: HTMLElement,
    isWanted: () => boolean,
    onDrop: (files: Promise<File[]>) => void,
    signal: AbortSignal,
  ): void {
    const onDrag = (event: DragEvent) => {
      if (!isWanted() || !holdsFiles(event)) return;
      event.preventDefault();
      this.frame.classList.toggle('dropping', event.type === 'dragover');
      if (event.type !== 'drop' || !event.dataTransfer?.files.length) return;
      this.canvas.focus({ preventScroll: true });
      onDrop(droppedFiles(event.dataTransfer));
    };
    for (const type of ['dragover', 'dragleave', 'drop'] as const) target.addEventListener(type, onDrag, { signal });
  }

  #parts(): HTMLElement[] {
    return [this.frame, this.selection, this.announcer, this.#picker];
  }

  /** Clears the picker, so that the same file can be chosen again. */
  #takeFiles(picker: HTMLInputElement): File[] {
    const files = [...(picker.files ?? [])];
    picker.value = '';
    return files;
  }
}
