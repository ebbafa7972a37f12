// What scripts/bundle.ts resolves, and the one worker-only class that the DOM's types lack.

declare module 'wasm:*' {
  const create: import('./door.ts').ModuleFactory;
  export default create;
}

declare module '*.css' {
  const text: string;
  export default text;
}

declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}
