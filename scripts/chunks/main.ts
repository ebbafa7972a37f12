// Cuts the engine into chunks, so that a page downloads only the code for the formats and the work at hand.
// usage: main.ts BUILD_FOLDER ENGINE_FOLDER   Run by the build; leaves ENGINE_FOLDER/chunks/*.wasm.
import { join } from 'node:path';
import { assignChunks } from './assign.ts';
import { split } from './split.ts';
import { callersOf, definingObjects, tableOf } from './symbols.ts';

const [build, folder] = process.argv.slice(2) as [string, string];
const engine = join(folder, 'engine.wasm');
split(engine, assignChunks(callersOf(engine), tableOf(engine), definingObjects(build)), join(folder, 'chunks'));
