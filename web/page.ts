// The hosted page: one element, whose attributes are the address's parameters. Only this touches the history.
import './element.ts';
import { fileNameOf } from './download.ts';
import type { TensorLoupeElement } from './element.ts';
import { install } from './installation.ts';

const IN_ADDRESS = ['src', 'weights', 'graph', 'select', 'direction'];
const THEME_KEY = 'tensorloupe-theme';

const element = document.querySelector('tensor-loupe') as TensorLoupeElement;

function setOrRemove(name: string, value: string | null): void {
  if (value) element.setAttribute(name, value);
  else element.removeAttribute(name);
}

/** A browser that is told to keep no site data throws at any use of its storage. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | null {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function readAddress(): void {
  const parameters = new URLSearchParams(location.search);
  for (const name of IN_ADDRESS) setOrRemove(name, parameters.get(name));
}

// A walk with the arrow keys is one step of the history, and so is a link that needed putting right.
let isWalking = false;
let replacesEntry = true;

function writeAddress(): void {
  const url = new URL(location.href);
  for (const name of IN_ADDRESS) {
    const value = element.getAttribute(name);
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  const src = element.getAttribute('src');
  document.title = src && URL.canParse(src, url) ? `${fileNameOf(new URL(src, url))} – Tensorloupe` : 'Tensorloupe';
  if (url.searchParams.toString() === new URLSearchParams(location.search).toString()) return;
  url.search = url.search.replaceAll('%2F', '/');
  history[replacesEntry ? 'replaceState' : 'pushState'](null, '', url);
  replacesEntry = isWalking;
}

function noteInput(event: Event): void {
  const isArrow = event instanceof KeyboardEvent && event.key.startsWith('Arrow');
  if (!isArrow || !isWalking) replacesEntry = false;
  isWalking = isArrow;
}

function storeTheme(): void {
  const theme = element.getAttribute('theme');
  withStorage((storage) => (theme ? storage.setItem(THEME_KEY, theme) : storage.removeItem(THEME_KEY)));
}

const parameters = new URLSearchParams(location.search);
setOrRemove('alt', parameters.get('alt'));
setOrRemove('theme', parameters.get('theme') ?? withStorage((storage) => storage.getItem(THEME_KEY)));
readAddress();
writeAddress();
new MutationObserver(writeAddress).observe(element, { attributeFilter: IN_ADDRESS });
new MutationObserver(storeTheme).observe(element, { attributeFilter: ['theme'] });
for (const type of ['keydown', 'pointerdown', 'click', 'drop']) addEventListener(type, noteInput, { capture: true });
addEventListener('popstate', () => {
  replacesEntry = true;
  readAddress();
});
element.focus();
install(element);
