// Divides the keys between the viewer and the page around it.

const NAMED_KEYS = ['ArrowUp', 'ArrowDown', 'ArrowLeft', 'ArrowRight', 'Enter', 'Backspace'];

function isViewers(event: KeyboardEvent): boolean {
  const isChord = (event.ctrlKey || event.metaKey) && !event.getModifierState('AltGraph');
  if (NAMED_KEYS.includes(event.key)) return !isChord && !event.altKey;
  // A space scrolls the page.
  return !isChord && /^\S$/u.test(event.key);
}

/**
 * Gives the element on which SDL should listen. SDL swallows every key that it hears of, so it lies in no document and
 * gets copies. The viewer's keys do not also reach the page's shortcuts; all others do, and Escape reaches both.
 */
export function keyboardOf(frame: HTMLElement, onKey: () => void): HTMLElement {
  const keyboard = document.createElement('div');
  const forward = (event: KeyboardEvent) => {
    const isShared = event.type === 'keyup' || event.key === 'Escape' || event.key === 'Shift';
    if (!isShared && !isViewers(event)) return;
    const isUnhandled = keyboard.dispatchEvent(new KeyboardEvent(event.type, event));
    if (event.type === 'keydown') onKey();
    if (isShared) return;
    event.stopPropagation();
    if (!isUnhandled) event.preventDefault();
  };
  for (const type of ['keydown', 'keypress', 'keyup'] as const) frame.addEventListener(type, forward);
  return keyboard;
}
