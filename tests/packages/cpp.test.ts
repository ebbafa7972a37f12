// `cmake --install`, and a project that finds the package.
import assert from 'node:assert/strict';
import { appendFileSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ROOT } from '../browser/support/site.ts';
import { assertClose } from '../browser/support/suite.ts';
import { addModels } from './support/models.ts';
import { Project, SCORES, XML_LAYERS } from './support/project.ts';

/** The locale `comma`, for numbers only, so that the system need not have any. */
function addCommaLocale(project: Project): void {
  project.write('comma.def', 'LC_NUMERIC\ndecimal_point "<U002C>"\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n');
  project.write('comma.map', 'CHARMAP\n<U002C> \\x2c\nEND CHARMAP\n');
  // Its status tells of the categories that are left out.
  project.attempt('localedef', '--force', '-i', './comma.def', '-f', './comma.map', './comma');
  project.environment.LOCPATH = project.folder;
}

function tryInstalled(preset: string, ...settings: string[]): void {
  const project = new Project(`cmake-${preset}`);
  project.run('cmake', '--install', join(ROOT, 'build', preset), '--prefix', 'installed');
  renameSync(project.path('installed'), project.path('moved'));
  assert.deepEqual(readdirSync(project.path('moved/include/tensorloupe')), [
    'error.h',
    'graph.h',
    'model.h',
    'tensor.h',
  ]);

  project.addSamples();
  addModels(project);
  project.addExamples('library.md', 'CMakeLists.txt', 'classify.cpp');
  project.addConsumer('cmake');
  const checks = 'add_executable(checks checks.cpp)\ntarget_link_libraries(checks PRIVATE tensorloupe::tensorloupe)\n';
  appendFileSync(project.path('CMakeLists.txt'), checks);
  project.run('cmake', '-B', 'build', '-G', 'Ninja', `-DCMAKE_PREFIX_PATH=${project.path('moved')}`, ...settings);
  project.run('cmake', '--build', 'build');

  const [summary, scores = ''] = project.run('build/classify').split('\n');
  assert.equal(summary, `openvino ${XML_LAYERS} nodes`);
  assertClose(scores.trim().split(' ').map(Number), SCORES);

  const expected = [
    /^Convolution stem\/conv\/weights \[1, ?1\]$/,
    /^float32 4$/,
    /^0231$/,
    /^\{"format": ?"openvino/,
    /^[^:]*none\.tosa/,
    /^no tensor was given for input image$/,
    /^input image: /,
    /^the tensor holds int64, not float32$/,
    /^unknown\.xml: .*Mystery/,
    /^232$/,
    /^0$/,
    /^0\.25 0,25$/,
  ];
  addCommaLocale(project);
  const lines = project.run('build/checks').split('\n');
  for (const [index, pattern] of expected.entries()) assert.match(lines[index] ?? '', pattern);
}

test('a C++ project runs a model, under the sanitizers', () => {
  const flags = '-DCMAKE_CXX_FLAGS=-fsanitize=address,undefined -Wall -Wextra -Werror';
  tryInstalled('sanitize', '-DCMAKE_CXX_COMPILER=clang++', '-DCMAKE_CXX_STANDARD=17', flags);
});

const needsNative = { skip: !process.env.TENSORLOUPE_FULL && 'it needs the native build; use --full' };
test("a C++ project runs a model with the system's own compiler", needsNative, () => {
  tryInstalled('native', '-DCMAKE_CXX_COMPILER=g++');
});
