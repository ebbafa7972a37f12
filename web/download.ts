import { Failure } from './message.ts';

export interface DownloadOptions {
  signal?: AbortSignal;
  /** `total` is 0 where the server does not say. */
  onProgress?(loaded: number, total: number): void;
}

export function fileNameOf(url: URL): string {
  const name = url.pathname.slice(url.pathname.lastIndexOf('/') + 1, url.protocol === 'data:' ? 0 : undefined);
  // Unlike decodeURIComponent, this takes a stray percent sign as it is.
  return new URLSearchParams(`name=${name.replace(/[+&]/g, encodeURIComponent)}`).get('name') || 'model';
}

/** The server says that it has no such file. */
export class NotFound extends Failure {}

async function causeOfRefusal(url: URL, signal?: AbortSignal | null): Promise<string> {
  const page = globalThis.location;
  if (!page || url.origin === page.origin || !url.protocol.startsWith('http')) return 'its server cannot be reached';
  // A script is never told that CORS was the cause, but a request that needs no leave shows whether the server answers.
  const answer = await fetch(url, { method: 'HEAD', mode: 'no-cors', signal }).catch(() => undefined);
  if (answer) return `${url.host} does not let other sites read it (CORS). Download the file and drop it here`;
  if (page.protocol === 'https:' && url.protocol === 'http:') return 'a page on https cannot read from http';
  return `${url.host} cannot be reached, or this page's content security policy forbids it`;
}

/** Like fetch, but any answer other than a success throws a failure that names the cause. */
export async function request(url: URL, options: RequestInit = {}, name = fileNameOf(url)): Promise<Response> {
  const response = await fetch(url, options).catch(async () => {
    throw new Failure('network', `${name} could not be fetched: ${await causeOfRefusal(url, options.signal)}`);
  });
  if (response.ok) return response;
  const message = `${name} could not be fetched: the server answered ${response.status} ${response.statusText}`.trim();
  throw new (response.status === 404 ? NotFound : Failure)('network', message);
}

/** The host of a single-page application answers with its page for any address that it does not know. */
export function refuseWebPage(response: Response, name: string): void {
  if (response.headers.get('content-type')?.startsWith('text/html')) {
    throw new NotFound('network', `${name} could not be fetched: the server answered with a web page`);
  }
}

export async function fileOf(response: Response, name: string, { onProgress }: DownloadOptions = {}): Promise<File> {
  // The length is that of the compressed body. Another origin may hide that it compresses, until more has arrived.
  const total = response.headers.has('content-encoding') ? 0 : Number(response.headers.get('content-length'));
  let loaded = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      loaded += chunk.length;
      onProgress?.(loaded, loaded > total ? 0 : total);
      controller.enqueue(chunk);
    },
  });
  const content = await new Response(response.body?.pipeThrough(counter)).blob().catch(() => {
    throw new Failure('network', `${name} could not be fetched: the download broke off`);
  });
  return new File([content], name);
}

export async function download(url: URL, options: DownloadOptions = {}): Promise<File> {
  const name = fileNameOf(url);
  const response = await request(url, { signal: options.signal });
  refuseWebPage(response, name);
  return fileOf(response, name, options);
}
