// What makes the hosted page an application: its service worker, and the files that the system opens with it.
import type { TensorLoupeElement } from './element.ts';

declare const launchQueue: { setConsumer(consumer: (launch: { files: FileSystemFileHandle[] }) => void): void };

// By then the viewer has the files that it needs first, and they come from the browser's cache.
const KEEPING_DELAY_MS = 1500;

export function install(element: TensorLoupeElement): void {
  if ('launchQueue' in window) {
    launchQueue.setConsumer(async ({ files }) => {
      if (files.length > 0) element.open(await Promise.all(files.map((handle) => handle.getFile())));
    });
  }
  // Plain http and private windows refuse it, and the page works as well without.
  const keep = async () => navigator.serviceWorker.register('service-worker.js');
  setTimeout(() => keep().catch(() => undefined), KEEPING_DELAY_MS);
}
