// Serves build/site as it is. esbuild's server picks a free port from 8000 and knows wasm's media type and ranges.
import { join } from 'node:path';
import { context } from 'esbuild';

const host = '127.0.0.1';
const chosenPort = process.argv[2];
const server = await context({});
const { port } = await server.serve({
  servedir: join(import.meta.dirname, '..', 'build', 'site'),
  host,
  ...(chosenPort === undefined ? {} : { port: Number(chosenPort) }),
});
console.log(`Tensorloupe is at http://${host}:${port}/`);
console.error('Press Ctrl+C to stop.');
