// Whether the page around an element is dark. Each site generator has a marker of its own for that, and many sites
// ignore the system's choice, so this goes by the colours that the element really lies on.
import { ancestorsOf } from './host_page.ts';
import { part } from './part.ts';

export class SiteTheme {
  readonly #host: Element;
  readonly #probe = part('span', { className: 'probe' });
  readonly #converter = part('span', { hidden: true });

  /** `onChange` may also be called when nothing changed. */
  constructor(root: ShadowRoot, onChange: () => void, signal: AbortSignal) {
    this.#host = root.host;
    root.append(this.#probe, this.#converter);
    const ancestors = ancestorsOf(root.host).slice(1);
    const markers = new MutationObserver(onChange);
    for (const ancestor of ancestors) markers.observe(ancestor, { attributes: true });
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', onChange, { signal });
    // The probe inherits the text's colour through a transition, so it also tells of a swapped style sheet.
    this.#probe.addEventListener('transitionend', onChange);
    // A site that fades between its themes has its new colours only afterwards.
    const onFaded = ({ target }: Event) => ancestors.includes(target as Element) && onChange();
    document.addEventListener('transitionend', onFaded, { signal });
    signal.addEventListener('abort', () => {
      markers.disconnect();
      this.#probe.remove();
      this.#converter.remove();
    });
  }

  get isDark(): boolean {
    for (const element of ancestorsOf(this.#host)) {
      const { brightness, opacity } = this.#measure(getComputedStyle(element).backgroundColor);
      if (opacity > 0.5) return brightness < 0.5;
    }
    // The browser's own background, or a picture: light text gives a dark one away.
    return this.#measure(getComputedStyle(this.#host).color).brightness > 0.5;
  }

  #measure(color: string): { brightness: number; opacity: number } {
    // A mix in sRGB is spelled color(srgb r g b / a), however the colour was written.
    this.#converter.style.color = `color-mix(in srgb, ${color}, ${color})`;
    const parts = getComputedStyle(this.#converter).color.match(/-?[\d.]+(e-?\d+)?/g) ?? [];
    const [red = 0, green = 0, blue = 0, opacity = 1] = parts.map(Number);
    return { brightness: 0.299 * red + 0.587 * green + 0.114 * blue, opacity };
  }
}
