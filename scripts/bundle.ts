// Makes build/site and build/standalone from web/ and the wasm build. Run by scripts/build, with the toolchain's
// variables set.
import { join } from 'node:path';
import { root } from './bundle/element.ts';
import { writeSite } from './bundle/site.ts';
import { writeStandalone } from './bundle/standalone.ts';

await writeSite(join(root, 'build/site'));
// `--site` leaves out the self-contained scripts, a change in which makes the command line link again.
if (!process.argv.includes('--site')) await writeStandalone(join(root, 'build/standalone'));
