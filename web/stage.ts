// What lies in the element's shadow root, and how keys and files reach it.
import styles from './element.css';

function part<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), properties);
}

function holdsFiles(event: DragEvent): boolean {
  return event.dataTransfer?.types.includes('Files') ?? false;
}

/** SDL swallows every key that it hears of, and these are the browser's. */
function isForBrowser(event: KeyboardEvent): boolean {
  const isChord = (event.ctrlKey || event.metaKey) && !event.getModifierState('AltGraph');
  return isChord || event.key === 'Tab' || /^F\d+$/.test(event.key) || (event.altKey && event.key.startsWith('Arrow'));
}

export class Stage {
  readonly canvas = part('canvas', { tabIndex: 0, role: 'application' });
  readonly controls = part('div', { className: 'controls' });
  readonly selection = part('section', { className: 'unseen', ariaLabel: 'Selection' });
  readonly announcer = part('div', { className: 'unseen', role: 'status' });
  /** Shown until the viewer draws, and for good if it cannot. */
  readonly standIn = part('div', { className: 'stand-in' });
  readonly poster = part('img', { hidden: true });
  /** Gets the keys that are the viewer's. */
  readonly frame = part('div', { className: 'frame' });
  readonly #picker = part('input', { type: 'file', multiple: true, hidden: true });
  readonly #inputPicker = part('input', { type: 'file', hidden: true });

  constructor(root: ShadowRoot, onFiles: (files: File[]) => void) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(styles);
    root.adoptedStyleSheets = [sheet];
    const keyFilter = part('div', { className: 'frame' });
    keyFilter.addEventListener('keydown', (event) => isForBrowser(event) && event.stopPropagation());
    keyFilter.append(this.canvas, this.controls);
    this.frame.append(keyFilter);
    this.standIn.append(this.poster, document.createElement('slot'));
    root.replaceChildren(this.frame, this.standIn, this.selection, this.announcer, this.#picker);
    this.#picker.onchange = () => onFiles(this.#takeFiles(this.#picker));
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
    onFiles: (files: File[]) => void,
    signal: AbortSignal,
  ): void {
    const onDrag = (event: DragEvent) => {
      if (!isWanted() || !holdsFiles(event)) return;
      event.preventDefault();
      this.frame.classList.toggle('dropping', event.type === 'dragover');
      if (event.type !== 'drop') return;
      this.canvas.focus({ preventScroll: true });
      onFiles([...(event.dataTransfer?.files ?? [])]);
    };
    for (const type of ['dragover', 'dragleave', 'drop'] as const) target.addEventListener(type, onDrag, { signal });
  }

  showFailure(message: string): void {
    this.frame.hidden = true;
    this.standIn.hidden = false;
    this.standIn.append(part('p', { role: 'alert', textContent: message }));
  }

  /** Clears the picker, so that the same file can be chosen again. */
  #takeFiles(picker: HTMLInputElement): File[] {
    const files = [...(picker.files ?? [])];
    picker.value = '';
    return files;
  }
}
