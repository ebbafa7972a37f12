// Serves build/site on loopback, with whatever pages a test adds, and starts the browser.
import { execFileSync } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join, normalize } from 'node:path';
import { type Browser, chromium, type LaunchOptions } from 'playwright-core';

export const ROOT = join(import.meta.dirname, '../../..');
export const SITE = join(ROOT, 'build/site');

const MEDIA_TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

export interface Site {
  url: string;
  /** The path and query of each request so far. */
  requests: string[];
  /** By path. These come before the built files. */
  routes: Map<string, RequestListener>;
  /** Serves the content at the path, as the type that its ending names. */
  add(path: string, content: string | Uint8Array): void;
  close(): void;
}

export interface Hosting {
  /** The path at which the built files are. */
  under?: string;
  /** Of every answer that no route gives. */
  headers?: Record<string, string>;
  /** In place of the usual ones, by ending. */
  types?: Record<string, string>;
}

export async function serveSite(folder = SITE, hosting: Hosting = {}): Promise<Site> {
  const { under = '/', headers, types } = hosting;
  const requests: string[] = [];
  const routes = new Map<string, RequestListener>();
  const headersOf = (path: string) => ({
    ...headers,
    'content-type': { ...MEDIA_TYPES, ...types }[extname(path)] ?? 'application/octet-stream',
  });
  const server = createServer((request, response) => {
    const path = normalize(new URL(request.url ?? '', 'http://localhost').pathname).replace(/\/$/, '/index.html');
    requests.push(request.url ?? '');
    const route = routes.get(path);
    if (route) return route(request, response);
    if (!path.startsWith(under)) return void response.writeHead(404, headers).end();
    readFile(join(folder, normalize(decodeURI(path.slice(under.length - 1))))).then(
      (content) => response.writeHead(200, headersOf(path)).end(content),
      () => response.writeHead(404, headers).end(),
    );
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    requests,
    routes,
    add: (path, content) => routes.set(path, (_, response) => response.writeHead(200, headersOf(path)).end(content)),
    close: () => server.close().closeAllConnections(),
  };
}

export function programPath(...names: string[]): string {
  const script = names.map((name) => `command -v ${name}`).join(' || ');
  return execFileSync('sh', ['-c', script], { encoding: 'utf8' }).trim();
}

export function chromiumOptions(): LaunchOptions {
  return {
    executablePath: programPath('chromium'),
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--no-first-run',
      '--disable-quic',
      '--enable-unsafe-swiftshader',
    ],
  };
}

export function launchChromium(): Promise<Browser> {
  return chromium.launch(chromiumOptions());
}
