// Reads ranges of a file without returning to the event loop, as a wasm module needs and only a worker may.
import { Failure } from '../message.ts';
import { editionOf, type ModelFile, type RemoteFile } from '../remote_file.ts';

/** Fills the destination, or throws. */
export type Reader = (offset: number, destination: Uint8Array) => void;

interface Piece {
  start: number;
  bytes: Uint8Array;
}

// A piece is in memory twice while it is copied.
const LARGEST_PIECE = 16 << 20;
const LARGEST_SMALL_FILE = 8 << 20;
const SMALLEST_PIECE = 64 << 10;
const MOST_KEPT_BYTES = 2 * LARGEST_PIECE;

function localReader(file: File): Reader {
  return (offset, destination) => {
    for (let done = 0; done < destination.length; done += LARGEST_PIECE) {
      const piece = file.slice(offset + done, offset + Math.min(done + LARGEST_PIECE, destination.length));
      destination.set(new Uint8Array(new FileReaderSync().readAsArrayBuffer(piece)), done);
    }
  };
}

/**
 * Each read is a trip to another process, so the constants share one. A WeakRef holds until the request has been answered.
 * A read from the start is no reason for that: it is how each file of a folder is recognised.
 */
function smallFileReader(file: File): Reader {
  const readPart = localReader(file);
  let kept: WeakRef<ArrayBuffer> | undefined;
  return (offset, destination) => {
    if (offset === 0) return readPart(offset, destination);
    const whole = kept?.deref() ?? new FileReaderSync().readAsArrayBuffer(file);
    kept = new WeakRef(whole);
    destination.set(new Uint8Array(whole, offset, destination.length));
  };
}

function fetchPiece({ url, name, edition }: RemoteFile, start: number, end: number): Piece {
  const refusal = (cause: string) => new Failure('network', `${name} could not be read: ${cause}`);
  const request = new XMLHttpRequest();
  request.open('GET', url, false);
  request.responseType = 'arraybuffer';
  request.setRequestHeader('range', `bytes=${start}-${end - 1}`);
  try {
    request.send();
  } catch {
    throw refusal('its server cannot be reached, or the download broke off');
  }
  if (request.status !== 206) throw refusal(`the server answered a request for a part of it with ${request.status}`);
  // Asking for a header that another origin hides would fill the console with errors.
  const shown = request.getAllResponseHeaders();
  const header = (wanted: string) =>
    RegExp(`^${wanted}:`, 'm').test(shown) ? request.getResponseHeader(wanted) : null;
  if (editionOf(header) !== edition) throw refusal('it has changed on the server since the model was opened');
  const bytes = new Uint8Array(request.response);
  if (bytes.length === 0 || bytes.length > end - start)
    throw refusal('the server sent another part than was asked for');
  return { start, bytes };
}

/** A model has hundreds of constants, mostly in the order of their use, so it reads ahead for as long as that pays. */
function remoteReader(file: RemoteFile): Reader {
  const kept: Piece[] = [{ start: 0, bytes: file.head }];
  let keptBytes = file.head.length;
  let stride = SMALLEST_PIECE;
  let lastEnd = -1;

  const fetchAt = (offset: number, wanted: number): Piece => {
    stride = offset === lastEnd ? Math.min(2 * stride, LARGEST_PIECE) : SMALLEST_PIECE;
    const length = Math.min(Math.max(wanted, stride), LARGEST_PIECE);
    const piece = fetchPiece(file, offset, Math.min(offset + length, file.size));
    lastEnd = offset + piece.bytes.length;
    kept.push(piece);
    keptBytes += piece.bytes.length;
    while (keptBytes > MOST_KEPT_BYTES) keptBytes -= kept.shift()?.bytes.length ?? 0;
    return piece;
  };

  return (offset, destination) => {
    for (let done = 0; done < destination.length; ) {
      const at = offset + done;
      const wanted = destination.length - done;
      const holds = ({ start, bytes }: Piece) => start <= at && at < start + bytes.length;
      const { start, bytes } = kept.findLast(holds) ?? fetchAt(at, wanted);
      const taken = bytes.subarray(at - start, at - start + wanted);
      destination.set(taken, done);
      done += taken.length;
    }
  };
}

export function readerOf(file: ModelFile): Reader {
  if (!(file instanceof Blob)) return remoteReader(file);
  return file.size <= LARGEST_SMALL_FILE ? smallFileReader(file) : localReader(file);
}
