#!/usr/bin/env node
// The npm package's command. All but `view` is the C++ command line, which reads the arguments for itself.
import { createRequire } from 'node:module';
import { view } from './view.ts';

const [, , command, ...words] = process.argv;
if (command === 'view') await view(words);
else createRequire(import.meta.url)('./tensorloupe.cjs');
