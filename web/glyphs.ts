// Draws a character that our fonts lack, with whatever font the browser finds for it. See src/viewer/ui/fonts.h.

let context: OffscreenCanvasRenderingContext2D | null = null;

/** Fills a square of coverage values, and returns the advance. */
export function paintGlyph(character: number, em: number, side: number, coverage: Uint8Array): number {
  context ??= new OffscreenCanvas(side, side).getContext('2d', { willReadFrequently: true });
  if (!context || character > 0x10ffff) return 0;
  // Setting the size also clears the canvas.
  context.canvas.width = side;
  context.canvas.height = side;
  context.font = `${em}px sans-serif`;
  const text = String.fromCodePoint(character);
  context.fillText(text, side / 4, (side * 2) / 3);
  const { data } = context.getImageData(0, 0, side, side);
  for (let index = 0; index < coverage.length; index++) coverage[index] = data[4 * index + 3] ?? 0;
  return context.measureText(text).width;
}
