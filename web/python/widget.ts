// The notebook widget's front end, in anywidget's form.
import 'standalone:element';
import type {} from '../library/element.d.ts';

interface State {
  _files: { name: string; content: DataView<ArrayBuffer> }[];
  _attributes: Record<string, string>;
  select: string;
}

interface Widget {
  get<Key extends keyof State>(key: Key): State[Key];
  set(key: 'select', value: string): void;
  save_changes(): void;
  on(event: 'change:select', listener: () => void): void;
  off(event: 'change:select', listener: () => void): void;
}

function render({ model, el }: { model: Widget; el: HTMLElement }): () => void {
  const element = document.createElement('tensor-loupe');
  for (const [name, value] of Object.entries(model.get('_attributes'))) element.setAttribute(name, value);
  const showSelection = () => element.setAttribute('select', model.get('select'));
  showSelection();
  model.on('change:select', showSelection);
  element.addEventListener('tl-load', showSelection, { once: true });
  element.addEventListener('tl-select', (event) => {
    model.set('select', event.detail.id ?? '');
    model.save_changes();
  });
  // JupyterLab otherwise takes keys and the right button for itself.
  element.dataset.lmSuppressShortcuts = 'true';
  element.dataset.jpSuppressContextMenu = '';
  element.open(model.get('_files').map(({ name, content }) => new File([content], name)));
  el.append(element);
  return () => {
    model.off('change:select', showSelection);
    element.remove();
  };
}

export default { render };
