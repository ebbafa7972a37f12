// The files of one family of operators travel as the custom sections of an empty wasm module. So they are fetched,
// compressed by hosts and handed to workers just as code is. The section `index` lists the others.

export function catalogChunk(family: string): string {
  return `catalog-${family}`;
}

/**
 * Turns a file into the form in which it travels, or back, in place. Each table of a compiled schema starts with the
 * distance to one of a few vtables, a small negative number. As positions, those repeat, and compress a quarter better.
 */
export function swapTravelForm(name: string, content: ArrayBuffer): ArrayBuffer {
  const words = new Int32Array(content, 0, name.endsWith('.bfbs') ? content.byteLength >>> 2 : 0);
  words.set(words.map((word, index) => (word >> 16 === -1 ? (4 * index - word) | ~0xffff : word)));
  return content;
}

export function familyFile(chunk: WebAssembly.Module, name: string): ArrayBuffer | undefined {
  const [copy] = WebAssembly.Module.customSections(chunk, name);
  return copy && swapTravelForm(name, copy);
}
