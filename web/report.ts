// The script of a self-contained page. src/api/report.cpp writes the element and the model's files before it.
import './element.ts';
import type { TensorLoupeElement } from './element.ts';

/** A file is in pieces, since a string cannot be as long as a model. */
async function fileOf(holder: HTMLElement): Promise<File> {
  const pieces: Blob[] = [];
  for (const piece of holder.children) pieces.push(await (await fetch(`data:;base64,${piece.textContent}`)).blob());
  holder.remove();
  return new File(pieces, holder.dataset.file ?? '');
}

const element = document.querySelector('tensor-loupe') as TensorLoupeElement;
Promise.all([...document.querySelectorAll<HTMLElement>('[data-file]')].map(fileOf)).then((files) => {
  element.open(files);
  element.setAttribute('loading', 'eager');
  element.focus();
});
