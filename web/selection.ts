// The selection and its attributes as plain HTML, out of sight, for screen readers and tests.
import type { Message } from './message.ts';

interface Section {
  title: string;
  rows: { name: string; value: string; note: string; default: boolean }[];
}

function element<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, ...children: (Node | string)[]) {
  const result = document.createElement(tag);
  result.append(...children);
  return result;
}

function tableOf({ title, rows }: Section): HTMLTableElement {
  const table = element('table');
  table.ariaLabel = title || 'General';
  for (const row of rows) {
    const name = element('th', row.name);
    name.scope = 'row';
    table.insertRow().append(name, element('td', row.value), element('td', row.default ? 'default' : row.note));
  }
  return table;
}

/** Takes the viewer's `view` message. */
export function showSelection(region: HTMLElement, view: Message): void {
  const sections = (view.sections ?? []) as Section[];
  region.replaceChildren(element('h2', String(view.title)), element('p', String(view.kind)), ...sections.map(tableOf));
}

/** What a screen reader says when the selection moves. */
export function announcementOf(view: Message): string {
  if (view.id === undefined) return 'Nothing is selected';
  const outputs = ((view.sections ?? []) as Section[]).find(({ title }) => title === 'Outputs')?.rows ?? [];
  const parts = [view.title, view.id === view.title ? view.kind : view.id, outputs[0] && `gives ${outputs[0].value}`];
  return parts.filter(Boolean).join(', ');
}
