// What scripts/bundle.ts resolves, and the one worker-only class that the DOM's types lack.

declare module 'wasm:*' {
  const create: import('./door.ts').ModuleFactory;
  export default create;
}

/** Where each file of the element is, by its plain name. */
declare module 'asset:table' {
  const table: Record<string, URL>;
  export default table;
}

/** What each format's download.json says. */
declare module 'asset:formats' {
  const formats: Record<string, { endings: string[]; catalogs: string[] }>;
  export default formats;
}

/** What the service worker keeps of the site. */
declare module 'asset:release' {
  const release: { version: string; hashed: string[]; plain: string[] };
  export default release;
}

declare module '*.css' {
  const text: string;
  export default text;
}

declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}

/** The element with all its files inside, as scripts/bundle.ts leaves it. */
declare module 'standalone:element';
