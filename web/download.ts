import { Failure } from './message.ts';

interface DownloadOptions {
  signal?: AbortSignal;
  /** `total` is 0 where the server does not say. */
  onProgress?(loaded: number, total: number): void;
}

export function fileNameOf(url: URL): string {
  const name = url.pathname.slice(url.pathname.lastIndexOf('/') + 1, url.protocol === 'data:' ? 0 : undefined);
  // Unlike decodeURIComponent, this takes a stray percent sign as it is.
  return new URLSearchParams(`name=${name.replace(/[+&]/g, encodeURIComponent)}`).get('name') || 'model';
}

export async function download(url: URL, { signal, onProgress }: DownloadOptions = {}): Promise<File> {
  const name = fileNameOf(url);
  const refuse = (): never => {
    const cause = url.origin === location.origin ? '' : ', or it does not let other sites read the file (CORS)';
    throw new Failure('network', `${name} could not be fetched: its server cannot be reached${cause}`);
  };
  const response = await fetch(url, { signal }).catch(refuse);
  if (!response.ok) {
    throw new Failure(
      'network',
      `${name} could not be fetched: the server answered ${response.status} ${response.statusText}`.trim(),
    );
  }
  const total = Number(response.headers.get('content-length'));
  let loaded = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      loaded += chunk.length;
      onProgress?.(loaded, total);
      controller.enqueue(chunk);
    },
  });
  return new File([await new Response(response.body?.pipeThrough(counter)).blob().catch(refuse)], name);
}
