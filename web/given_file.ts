// What the browser can do for a file that is given beside a model: decode an image, or read text.
import { Failure, type Message } from './message.ts';

// Canvases end not far beyond this, and no model takes more.
const LONGEST_SIDE = 8192;
const MOST_TEXT_BYTES = 64 << 20;
const TEXT_NAME = /\.(txt|csv|tsv|json|names|labels)$/i;

async function pixelsOf(file: File): Promise<ImageData> {
  // Models are trained on the stored numbers: Pillow and OpenCV apply no colour profile or gamma.
  const image = await createImageBitmap(file, { colorSpaceConversion: 'none' }).catch(() => {
    throw new Failure('invalid', `${file.name} is not an image that this browser can decode`);
  });
  const zoom = Math.min(LONGEST_SIDE / Math.max(image.width, image.height), 1);
  const [width, height] = [Math.ceil(image.width * zoom), Math.ceil(image.height * zoom)];
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  if (!context) throw new Failure('over-limit', `${file.name} is too large to decode`);
  context.fillStyle = 'white';
  context.fillRect(0, 0, width, height);
  context.drawImage(image, 0, 0, width, height);
  image.close();
  return context.getImageData(0, 0, width, height);
}

/** Unlike `file.text()`, a FileReader follows a byte-order mark. */
function decoded(file: File): Promise<string> {
  const reader = new FileReader();
  reader.readAsText(file);
  return new Promise((resolve, reject) => {
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new Failure('usage', `${file.name} cannot be read`));
  });
}

async function textOf(file: File): Promise<string> {
  if (file.size > MOST_TEXT_BYTES) throw new Failure('over-limit', `${file.name} is too large for labels or a table`);
  const text = await decoded(file);
  // A vocabulary may hold the replacement character itself. Which of the older encodings a file has cannot be told.
  if (!text.includes('\uFFFD')) return text;
  const bytes = new Uint8Array(await file.arrayBuffer());
  // No UTF-8 starts so: it is the byte-order mark of UTF-16.
  if ((bytes[0] ?? 0) >= 0xfe && (bytes[1] ?? 0) >= 0xfe) return text;
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Failure('invalid', `${file.name} is not Unicode text: save it as UTF-8`);
  }
}

/** The viewer's `input-file`. `keep` holds a file for later runs, and gives its handle. */
export async function inputFileMessage(
  file: File,
  fields: Record<string, unknown>,
  keep: (file: File) => number,
): Promise<Message> {
  const message = { type: 'input-file', name: file.name, ...fields };
  if (fields.purpose || (!fields.input && TEXT_NAME.test(file.name))) {
    return { ...message, buffers: [new TextEncoder().encode(await textOf(file)).buffer] };
  }
  // Some systems call any .raw a camera's image.
  if (!file.type.startsWith('image/') || /\.raw$/i.test(file.name)) return { ...message, handle: keep(file) };
  const { data, width, height } = await pixelsOf(file);
  return { ...message, width, height, handle: keep(new File([data], file.name)) };
}
