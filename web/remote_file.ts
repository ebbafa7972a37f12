// A large file that stays on its server, to be read a range at a time by web/workers/file_reader.ts.
import { type DownloadOptions, download, fileNameOf, fileOf, NotFound, refuseWebPage, request } from './download.ts';

/** Plain data, so that it can be sent to a worker. */
export interface RemoteFile {
  url: string;
  name: string;
  size: number;
  /** What `editionOf` gave when it was opened. */
  edition: string;
  /** The first bytes, by which a file is recognised. */
  head: Uint8Array;
}

export type ModelFile = File | RemoteFile;

const HEAD_BYTES = 64 << 10;
// Below this, one download is quicker than a request for each constant.
const SMALLEST_REMOTE_BYTES = 4 << 20;

/** Differs between answers if the file was replaced in between. */
export function editionOf(header: (name: string) => string | null): string {
  return `${header('etag')} ${header('last-modified')}`;
}

/** 0 if the server does not tell. */
async function sizeOf(url: URL, part: Response, signal?: AbortSignal): Promise<number> {
  const range = part.headers.get('content-range');
  if (range) return Number(range.split('/')[1]) || 0;
  // Another origin hides that header unless it is set up not to. With a range, a browser asks for no compression.
  const whole = await request(url, { method: 'HEAD', headers: { range: 'bytes=0-' }, signal }).catch(() => undefined);
  return Number(whole?.headers.get('content-length') ?? 0);
}

/** Downloads the file only if it is small, or its server takes no ranges. */
export async function openRemote(url: URL, options: DownloadOptions = {}): Promise<ModelFile> {
  if (!url.protocol.startsWith('http')) return download(url, options);
  const { signal } = options;
  const name = fileNameOf(url);
  // An empty file has no first byte, and some servers refuse any range. The plain request will tell what is wrong.
  const part = await request(url, { headers: { range: `bytes=0-${HEAD_BYTES - 1}` }, signal }).catch((error) => {
    if (error instanceof NotFound) throw error;
  });
  if (!part) return download(url, options);
  refuseWebPage(part, name);
  if (part.status !== 206) return fileOf(part, name, options);

  // The ranges of a file that is stored compressed are of no use. They fail to unpack, or come to another length.
  const head = new Uint8Array(await part.arrayBuffer().catch(() => new ArrayBuffer(0)));
  const size = part.headers.has('content-encoding') ? 0 : await sizeOf(url, part, signal);
  if (head.length !== HEAD_BYTES || size < SMALLEST_REMOTE_BYTES) return download(url, options);
  return { url: url.href, name, size, head, edition: editionOf((header) => part.headers.get(header)) };
}
