// Which build of the engine this browser or Node can run.

export const SIMD_BUILDS = ['baseline', 'relaxed'] as const;

// A module with one function, (param v128) (result v128), that gives f32x4.relaxed_madd of its parameter three times.
const RELAXED_PROBE = [
  ...[0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
  ...[1, 6, 1, 0x60, 1, 0x7b, 1, 0x7b],
  ...[3, 2, 1, 0],
  ...[10, 13, 1, 11, 0, 0x20, 0, 0x20, 0, 0x20, 0, 0xfd, 0x85, 2, 0x0b],
];

export function fastestSimd(): (typeof SIMD_BUILDS)[number] {
  return WebAssembly.validate(Uint8Array.from(RELAXED_PROBE)) ? 'relaxed' : 'baseline';
}

/** The name of a chunk's file. Catalogs serve both builds. */
export function chunkFile(chunk: string, simd: string): string {
  return chunk.startsWith('catalog-') ? `${chunk}.wasm` : `${simd}-${chunk}.wasm`;
}
