// The engine in a thread of Node. It speaks as web/workers/engine.ts does.
import { readFileSync } from 'node:fs';
import { parentPort } from 'node:worker_threads';
import create from 'wasm:engine';
import { Door } from '../../door.ts';
import { EngineChunks } from '../../engine_chunks.ts';
import { LentFiles } from '../../lent_files.ts';
import type { Message } from '../../message.ts';
import { chunkFile, fastestSimd } from '../../simd.ts';
import { type NodeFile, readInto } from './files.ts';

const files = new LentFiles<NodeFile>();

function post(message: Message): void {
  parentPort?.postMessage(message, message.buffers ?? []);
}

function read(handle: number, offset: number, address: number, size: number): boolean {
  try {
    readInto(files.get(handle), offset, door.bytes(address, size));
    return true;
  } catch {
    return false;
  }
}

function readChunk(chunk: string): BufferSource {
  return readFileSync(new URL(chunkFile(chunk, fastestSimd()), import.meta.url));
}

const chunks = new EngineChunks(readChunk);
const door = await Door.open({
  create,
  instantiate: (imports) => chunks.instantiate(new WebAssembly.Module(readChunk('engine')), imports),
  onMessage: post,
  host: { read, hold: files.hold, familyFile: chunks.familyFile.bind(chunks) },
});

async function receive(request: Message): Promise<void> {
  files.lend(request, (file: NodeFile) => file, door.send.bind(door));
}

parentPort?.on('message', (request: Message) =>
  receive(request).catch((error) => post({ type: 'crash', message: `the work ran out of memory or stack (${error})` })),
);
