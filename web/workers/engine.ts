// Runs the engine in a worker, and lets it read the page's files a range at a time.
import create from 'wasm:engine';
import { Door } from '../door.ts';
import { EngineChunks } from '../engine_chunks.ts';
import { LentFiles } from '../lent_files.ts';
import { Failure, type Message } from '../message.ts';
import { type Reader, readerOf } from './file_reader.ts';

const readers = new LentFiles<Reader>();
/** Why the request in hand could not read from a server, of which the module knows nothing. */
let outage: Failure | undefined;
let door: Door | undefined;
const waiting: Message[] = [];
let addresses: Record<string, string> = {};
const chunks = new EngineChunks(fetchChunk);

/** The module is in the middle of a call, and cannot wait for a promise. */
function fetchChunk(chunk: string): ArrayBuffer {
  const request = new XMLHttpRequest();
  request.open('GET', addresses[chunk] as string, false);
  request.responseType = 'arraybuffer';
  try {
    request.send();
  } catch {
    // The status stays 0.
  }
  if (request.status === 200) return request.response;
  const cause = request.status ? `the server answered ${request.status}` : 'its server cannot be reached';
  throw new Failure('network', `the code for ${chunk} could not be fetched: ${cause}`);
}

function read(handle: number, offset: number, address: number, size: number): boolean {
  try {
    if (door) readers.get(handle)(offset, door.bytes(address, size));
    return true;
  } catch (error) {
    if (error instanceof Failure) outage = error;
    return false;
  }
}

function post(message: Message): void {
  const told = outage && message.type === 'failure' ? outage.toMessage(message.ticket) : message;
  self.postMessage(told, { transfer: told.buffers });
}

function deliver(request: Message): void {
  outage = undefined;
  readers.lend(request, readerOf, (lent) => door?.send(lent));
}

function crash(error: unknown): void {
  const lack = new Failure('over-limit', `the work stopped, perhaps for lack of memory (${error})`);
  self.postMessage({ ...(error instanceof Failure ? error : lack).toMessage(), type: 'crash' });
}

self.onmessageerror = () => crash('a request was lost');
self.onmessage = async ({ data: { chunks: given, ...data } }: MessageEvent<Message>) => {
  const modules = given as Record<string, WebAssembly.Module>;
  try {
    chunks.add(modules);
    if (data.type === 'start') {
      addresses = data.addresses as typeof addresses;
      door = await Door.open({
        create,
        instantiate: (imports) => chunks.instantiate(modules.engine as WebAssembly.Module, imports),
        onMessage: post,
        host: { read, hold: readers.hold, familyFile: chunks.familyFile.bind(chunks) },
      });
    } else {
      waiting.push(data);
    }
    if (door) waiting.splice(0).forEach(deliver);
  } catch (error) {
    crash(error);
  }
};
