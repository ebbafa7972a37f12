// The poster and the element's children: shown until the viewer draws, in print, and for good if it cannot draw.
import styles from './element.css';
import { part } from './part.ts';

export class StandIn {
  readonly #host: Element;
  readonly #area = part('div', { className: 'stand-in' });
  readonly #poster = part('img', { className: 'poster', hidden: true });
  readonly #note = part('p', { className: 'note', role: 'alert', hidden: true });

  constructor(root: ShadowRoot) {
    // Unlike a <style>, this needs no leave from a content security policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(styles);
    root.adoptedStyleSheets = [sheet];
    const children = part('slot');
    children.addEventListener('slotchange', () => this.#markPicture());
    this.#host = root.host;
    this.#area.append(this.#poster, children, this.#note);
    root.append(this.#area);
  }

  get hasPicture(): boolean {
    return !this.#poster.hidden || this.#host.querySelector('img') !== null;
  }

  describe(poster: string, alt: string): void {
    this.#poster.alt = alt;
    this.#poster.hidden = !poster;
    if (!poster) this.#poster.removeAttribute('src');
    else if (poster !== this.#poster.getAttribute('src')) this.#poster.src = poster;
    this.#markPicture();
  }

  /** `note` says why there is no more than this. */
  show(note = ''): void {
    this.#area.classList.remove('replaced');
    this.#note.hidden = !note;
    this.#note.textContent = note;
  }

  hide(): void {
    this.#area.classList.add('replaced');
    this.#note.hidden = true;
  }

  #markPicture(): void {
    this.#area.classList.toggle('pictured', this.hasPicture);
  }
}
