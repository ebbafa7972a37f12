// The types of the npm package's `element.js`. Importing it defines <tensor-loupe>.
import type { ErrorKind, Tensor } from './index.js';

export class TensorLoupeElement extends HTMLElement {
  /** Shows these in place of `src`: a model, and any files that belong with it. */
  open(files: Iterable<File>): void;
}

declare global {
  interface HTMLElementTagNameMap {
    'tensor-loupe': TensorLoupeElement;
  }

  // They bubble, so any ancestor may listen.
  interface GlobalEventHandlersEventMap {
    'tl-load': CustomEvent<{ format: string; version: string; nodes: number }>;
    'tl-progress': CustomEvent<{ name: string; stage: string; share: number }>;
    'tl-error': CustomEvent<{ kind: ErrorKind; message: string }>;
    'tl-select': CustomEvent<{ id: string | null; type: string | null; graph: string | null }>;
    'tl-run': CustomEvent<{ outputs: Record<string, Tensor>; milliseconds: number }>;
  }
}
