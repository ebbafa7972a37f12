// Runs a wasm module in a worker, and lets it read the page's files a range at a time.
import { Door, type ModuleFactory } from '../door.ts';
import type { Message } from '../message.ts';

// A piece is in memory twice while it is copied.
const PIECE_BYTES = 16 << 20;

export function serve(create: ModuleFactory): void {
  const files: File[] = [];
  let door: Door | undefined;
  const waiting: Message[] = [];

  function read(handle: number, offset: number, address: number, size: number): boolean {
    try {
      for (let done = 0; done < size; done += PIECE_BYTES) {
        const length = Math.min(PIECE_BYTES, size - done);
        const piece = (files[handle] as File).slice(offset + done, offset + done + length);
        door?.bytes(address + done, length).set(new Uint8Array(new FileReaderSync().readAsArrayBuffer(piece)));
      }
      return true;
    } catch {
      return false;
    }
  }

  function deliver(request: Message): void {
    const given = (request.files ?? []) as File[];
    door?.send({
      ...request,
      files: given.map((file) => ({ handle: files.push(file) - 1, name: file.name, size: file.size })),
    });
  }

  self.onmessage = async ({ data }: MessageEvent<Message>) => {
    try {
      if (data.type === 'module') {
        const onMessage = (message: Message) => self.postMessage(message, { transfer: message.buffers });
        door = await Door.open({ create, compiled: data.compiled as WebAssembly.Module, onMessage, host: { read } });
      } else {
        waiting.push(data);
      }
      if (door) waiting.splice(0).forEach(deliver);
    } catch (error) {
      self.postMessage({ type: 'crash', message: `the work stopped, perhaps for lack of memory (${error})` });
    }
  };
}
