// Makes build/npm, and what the wheel takes from the wasm build. Run by scripts/build, after scripts/bundle.ts.
import { join } from 'node:path';
import { root } from './bundle/element.ts';
import { writeNpmPackage } from './package/npm.ts';
import { writeWheelContents } from './package/wheel_contents.ts';

await writeNpmPackage(join(root, 'build/npm'));
await writeWheelContents(join(root, 'build/python/contents'));
