// Draws text that our fonts cannot, with whatever font the browser finds for it. See src/viewer/ui/fonts.h.

let context: OffscreenCanvasRenderingContext2D | null = null;

/** Fills rows of coverage values, and returns the advance. */
export function paintGlyph(text: string, em: number, height: number, coverage: Uint8Array): number {
  const width = coverage.length / height;
  context ??= new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  if (!context) return 0;
  // Setting the size also clears the canvas.
  context.canvas.width = width;
  context.canvas.height = height;
  context.font = `${em}px sans-serif`;
  context.fillText(text, height / 4, (height * 2) / 3);
  const { data } = context.getImageData(0, 0, width, height);
  for (let index = 0; index < coverage.length; index++) coverage[index] = data[4 * index + 3] ?? 0;
  return context.measureText(text).width;
}
