// The licences of everything that is compiled or copied into the site and the package.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

function variable(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set: run this through scripts/build`);
  return value;
}

export const toolchain = variable('TENSORLOUPE_TOOLCHAIN');

export async function notices(root: string): Promise<string> {
  // CMake knows where each library's source is, whichever way it came.
  const { sdl2, imgui, flatbuffers, pugixml, protozero, zlib } = JSON.parse(
    await readFile(join(root, 'build/wasm/modules/sources.json'), 'utf8'),
  );
  const emscripten = variable('EMSCRIPTEN_ROOT');
  const system = join(emscripten, 'system/lib');
  const works: [string, string][] = [
    ['Dear ImGui', join(imgui, 'LICENSE.txt')],
    ['SDL', join(sdl2, 'LICENSE.txt')],
    ['FlatBuffers', join(flatbuffers, 'LICENSE')],
    ['pugixml', join(pugixml, 'LICENSE.md')],
    ['protozero', join(protozero, 'LICENSE.md')],
    ['protozero, the part taken from Folly', join(protozero, 'LICENSE.from_folly')],
    ['zlib and MiniZip', join(zlib, 'LICENSE')],
    ['JSON for Modern C++', join(toolchain, 'licences/nlohmann_json.txt')],
    ['CLI11', join(toolchain, 'licences/cli11.txt')],
    ['Emscripten', join(emscripten, 'LICENSE')],
    ['musl', join(system, 'libc/musl/COPYRIGHT')],
    ['LLVM libc++, libc++abi, libunwind and compiler-rt', join(system, 'libcxx/LICENSE.TXT')],
    ['IBM Plex Sans', join(toolchain, 'licences/font-ttf-ibm-plex-sans.txt')],
    ['Source Code Pro', join(toolchain, 'licences/font-ttf-source-code-pro.txt')],
  ];
  const sections = await Promise.all(
    works.map(
      async ([name, path]) => `${name}\n${'='.repeat(name.length)}\n\n${(await readFile(path, 'utf8')).trim()}\n`,
    ),
  );
  return [
    'Tensorloupe is under the Apache License 2.0 (LICENSE). It contains the following works.\n',
    ...sections,
  ].join('\n\n');
}
