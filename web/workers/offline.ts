// The hosted page's service worker. It keeps one whole release, so that the page works offline.
//
// A hashed file never changes, and comes from any release that has it. The others come from the server while it
// answers, so that the next visit shows a new release. That release's worker takes over only when the last tab has
// closed, which is why an open tab can still fetch its own executor after the server has dropped it.
import release from 'asset:release';
import { fastestSimd, SIMD_BUILDS } from '../simd.ts';

// The DOM's types, which the rest of web/ needs, lack those of a service worker.
interface WorkerEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}
declare const self: {
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void> };
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
};

const { scope } = self.registration;
// One origin may host several copies.
const PREFIX = `tensorloupe ${scope} `;
const CACHE = PREFIX + release.version;

async function keepRelease(): Promise<void> {
  const fresh = release.plain.map((path) => new Request(path, { cache: 'no-cache' }));
  const otherBuild = SIMD_BUILDS.find((simd) => simd !== fastestSimd());
  const hashed = release.hashed.filter((path) => !path.startsWith(`assets/${otherBuild}-`));
  await (await caches.open(CACHE)).addAll([...hashed, ...fresh]);
}

/** Caches are listed by age. A later one belongs to a release that is being installed. */
async function dropEarlierReleases(): Promise<void> {
  const names = (await caches.keys()).filter((name) => name.startsWith(PREFIX));
  await Promise.all(names.slice(0, Math.max(names.indexOf(CACHE), 0)).map((name) => caches.delete(name)));
}

async function hashedFile(request: Request): Promise<Response> {
  return (await caches.match(request, { ignoreVary: true })) ?? fetch(request);
}

async function plainFile(request: Request, path: string): Promise<Response> {
  try {
    return await fetch(request, { cache: 'no-cache' });
  } catch (error) {
    const kept = await caches.match(path, { cacheName: CACHE, ignoreVary: true });
    if (!kept) throw error;
    // Some hosts redirect index.html, and a redirected response cannot answer a navigation.
    return new Response(kept.body, kept);
  }
}

self.addEventListener('install', (event) => event.waitUntil(keepRelease()));
self.addEventListener('activate', (event) => event.waitUntil(dropEarlierReleases().then(() => self.clients.claim())));
self.addEventListener('fetch', (event) => {
  const { url, method } = event.request;
  if (method !== 'GET' || !url.startsWith(scope)) return;
  const path = url.slice(scope.length).replace(/[?#].*/, '') || 'index.html';
  if (/^assets\/[^/]+-[0-9a-f]+\.\w+$/.test(path)) event.respondWith(hashedFile(event.request));
  else if (release.plain.includes(path)) event.respondWith(plainFile(event.request, path));
});
