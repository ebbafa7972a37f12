// How each viewer is started, given files, and seen to have drawn them. The functions given to `run` run in the page.

import type { Tab } from './tab.ts';

declare global {
  var drawn: Promise<number>;
}

export interface Viewer {
  start(tab: Tab): Promise<void>;
  /** Returns the seconds from the choice of the files to the frame that shows their graph. */
  load(tab: Tab, files: string[]): Promise<number>;
}

/** The selector may match in our element's shadow root. */
async function appearanceOf(selector: string): Promise<void> {
  const root = () => document.querySelector('tensor-loupe')?.shadowRoot ?? document;
  while (!root().querySelector(selector)) await new Promise((resolve) => setTimeout(resolve, 20));
}

export function settled(tab: Tab): Promise<void> {
  return tab.run(appearanceOf, '.frame[data-settled]');
}

export function tensorloupe(address: string): Viewer {
  return {
    async start(tab) {
      await tab.page.goto(address);
      await settled(tab);
    },
    async load(tab, files) {
      await tab.run(() => {
        const element = document.querySelector('tensor-loupe');
        let chosen = 0;
        element?.shadowRoot?.addEventListener('change', () => (chosen = performance.now()), true);
        globalThis.drawn = new Promise((resolve, reject) => {
          element?.addEventListener('tl-load', () => resolve(performance.now() - chosen));
          element?.addEventListener('tl-error', (event) => reject(new Error((event as CustomEvent).detail.message)));
        });
      });
      await tab.chooseFiles(`document.querySelector('tensor-loupe').shadowRoot.querySelector('[type=file]')`, files);
      return (await tab.run(() => drawn)) / 1000;
    },
  };
}

export function netron(address: string): Viewer {
  return {
    async start(tab) {
      // Without this it asks a web service whether to show its cookie notice.
      await tab.page.context().addCookies([{ name: 'consent', value: '1', url: address }]);
      await tab.page.goto(address);
      await tab.run(appearanceOf, 'body.welcome:not(.spinner)');
    },
    async load(tab, files) {
      await tab.run(() => {
        let chosen = 0;
        addEventListener('change', () => (chosen = performance.now()), true);
        globalThis.drawn = new Promise((resolve) => {
          new MutationObserver(() => {
            if (!document.body.classList.contains('default')) return;
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - chosen)));
          }).observe(document.body, { attributeFilter: ['class'] });
        });
      });
      await tab.chooseFiles(`document.getElementById('open-file-dialog')`, files);
      return (await tab.run(() => drawn)) / 1000;
    },
  };
}
