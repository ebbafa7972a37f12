// Hands files to the user.
import { FONT_FAMILY } from './assets.ts';
import { Failure } from './message.ts';
import { paintSvg } from './svg_painter.ts';

// What every browser's canvas can hold.
const LONGEST_SIDE = 16384;
const MOST_PIXELS = 2 ** 26;

export function save(name: string, content: Blob): void {
  const link = document.createElement('a');
  link.download = name;
  link.href = URL.createObjectURL(content);
  link.click();
  // The download may not have begun until the user has answered a dialog.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export async function pngOf(svg: ArrayBuffer): Promise<Blob> {
  const picture = new DOMParser().parseFromString(new TextDecoder().decode(svg), 'image/svg+xml').documentElement;
  const [width, height] = [Number(picture.getAttribute('width')), Number(picture.getAttribute('height'))];
  const scale = Math.min(2, LONGEST_SIDE / Math.max(width, height), Math.sqrt(MOST_PIXELS / (width * height)));
  if (scale < 0.4) {
    throw new Failure(
      'over-limit',
      'This graph is too large to be legible as a PNG. Save it as SVG, or fold it first.',
    );
  }
  const canvas = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
  const context = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
  context.scale(canvas.width / width, canvas.height / height);
  paintSvg(picture, context, FONT_FAMILY);
  return canvas.convertToBlob({ type: 'image/png' });
}
