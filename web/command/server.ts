// Serves a fixed set of files on loopback, with ranges.
import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname } from 'node:path';
import { pipeline } from 'node:stream/promises';

export type Content = { path: string } | { html: string };

const MEDIA_TYPES: Record<string, string> = { '.js': 'text/javascript', '.wasm': 'application/wasm' };

async function sendFile(path: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const facts = await stat(path);
  if (!facts.isFile()) throw new Error('it is a folder');
  const [, first, last] = /^bytes=(\d+)-(\d*)$/.exec(request.headers.range ?? '') ?? [];
  const start = Number(first ?? 0);
  const end = Math.min(Number(last || facts.size), facts.size - 1);
  // A range that cannot be met is ignored, as HTTP allows.
  const isRange = first !== undefined && start <= end;
  response.writeHead(isRange ? 206 : 200, {
    'content-type': MEDIA_TYPES[extname(path)] ?? 'application/octet-stream',
    'content-length': isRange ? end - start + 1 : facts.size,
    'accept-ranges': 'bytes',
    'last-modified': facts.mtime.toUTCString(),
    ...(isRange && { 'content-range': `bytes ${start}-${end}/${facts.size}` }),
  });
  if (request.method === 'HEAD') response.end();
  else await pipeline(createReadStream(path, isRange ? { start, end } : {}), response);
}

async function answer(contents: Map<string, Content>, request: IncomingMessage, response: ServerResponse) {
  const url = new URL(request.url ?? '', `http://${request.headers.host}`);
  // Another site's name that resolves to this machine must not read the model.
  if (!['127.0.0.1', 'localhost'].includes(url.hostname)) return void response.writeHead(403).end();
  const content = contents.get(decodeURIComponent(url.pathname));
  if (!content) return void response.writeHead(404).end();
  // The next model on this port may have the same name.
  response.setHeader('cache-control', 'no-store');
  if ('path' in content) return sendFile(content.path, request, response);
  response.writeHead(200, { 'content-type': 'text/html' }).end(content.html);
}

/** The contents are keyed by the path of their address. Gives the server's address. */
export async function serveContents(contents: Map<string, Content>, port: number): Promise<string> {
  const server = createServer((request, response) =>
    answer(contents, request, response).catch(() =>
      response.headersSent ? response.destroy() : response.writeHead(404).end(),
    ),
  );
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}
