// Hands files to the user.
import { fontFiles } from './assets.ts';
import { Failure } from './message.ts';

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

function dataUrlOf(bytes: ArrayBuffer): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([bytes], { type: 'font/ttf' }));
  return new Promise((resolve) => reader.addEventListener('load', () => resolve(String(reader.result))));
}

/** An SVG that is drawn as an image sees no fonts of the page's, so ours go into it. */
async function withFonts(svg: string): Promise<string> {
  const [regular, strong] = await Promise.all((await fontFiles()).slice(0, 2).map(dataUrlOf));
  const face = (weight: number, url?: string) =>
    `@font-face{font-family:"IBM Plex Sans";font-weight:${weight};src:url(${url})}`;
  return svg.replace(/<\/svg>\s*$/, `<style>${face(400, regular)}${face(600, strong)}</style></svg>`);
}

export async function pngOf(svg: ArrayBuffer): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(
    new Blob([await withFonts(new TextDecoder().decode(svg))], { type: 'image/svg+xml' }),
  );
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const { naturalWidth: width, naturalHeight: height } = image;
  const scale = Math.min(2, LONGEST_SIDE / Math.max(width, height), Math.sqrt(MOST_PIXELS / (width * height)));
  if (scale < 0.4) {
    throw new Failure(
      'over-limit',
      'This graph is too large to be legible as a PNG. Save it as SVG, or fold it first.',
    );
  }
  const canvas = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: 'image/png' });
}
