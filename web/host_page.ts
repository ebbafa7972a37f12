// What an element needs to know of the page that it is in.

/** The element and then each box around it, through any shadow roots. */
export function ancestorsOf(element: Element): Element[] {
  const line: Element[] = [];
  for (let at: Element | null = element; at; ) {
    line.push(at);
    at = at.assignedSlot ?? at.parentElement ?? (at.getRootNode() as Partial<ShadowRoot>).host ?? null;
  }
  return line;
}

/** Whether a wheel or a swipe over the element could be meant for the page. */
export function liesInScrollingPage(element: Element): boolean {
  const overflows = (box: Element) => box.scrollHeight > box.clientHeight + 1;
  const scrolls = (box: Element) => overflows(box) && /auto|scroll/.test(getComputedStyle(box).overflowY);
  // What lies around a frame cannot be seen from inside it.
  const isFramed = window.parent !== window;
  return isFramed || overflows(document.scrollingElement ?? document.body) || ancestorsOf(element).some(scrolls);
}
