// Images in, and classes, boxes, masks and images out. Pillow, NumPy and OpenVINO say what is right.
import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { chain, graphOf, relus } from './support/models.ts';
import { app, assertClose, corpus, elementsOf, needsCorpus, python, sample, scratch } from './support/suite.ts';

before(async () => {
  await app.page.setViewportSize({ width: 900, height: 1000 });
  await app.visit();
});

const passing = (shape: number[]) => chain([{ name: 'same', type: 'Convert', data: 'destination_type="f32"' }], shape);

/** `pixels` is NumPy's expression for its rows. */
function picture(name: string, pixels: string): string {
  python(`from PIL import Image\nImage.fromarray((${pixels}).astype(np.uint8)).save(args[0])`, scratch(name));
  return scratch(name);
}
const noise = picture('noise.png', 'np.random.default_rng(0).integers(0, 256, (40, 60, 3))');

function byPillow(steps: string): number[] {
  const code = `from PIL import Image\nimage = Image.open(args[0])\n${steps}\nresult = x.ravel().tolist()`;
  return python(code, noise);
}

async function give(...paths: string[]): Promise<void> {
  await app.drop(...paths);
  await app.control('button', `Remove ${paths.at(-1)?.split('/').at(-1)}`).waitFor();
  await app.settled();
}

async function choosePreset(name: string): Promise<void> {
  await app.click('button', 'Preset');
  await app.click('menuitem', name);
}

test('one click on the start page gives a result, and a label file names its classes', async () => {
  await app.awaiting('tl-run', () => app.click('button', 'Sample in Vitis AI'));
  assert.equal((await app.labels('listitem'))[0], 'index 7');
  const words = 'zero one two three four five six seven eight nine'.split(' ');
  const [chooser] = await Promise.all([app.page.waitForEvent('filechooser'), app.click('button', 'Labels…')]);
  await chooser.setFiles(scratch('words.txt', Buffer.from(`\uFEFF${words.join('\r\n')}`, 'utf16le')));
  await app.control('listitem', 'seven').waitFor();
  await give(scratch('words.json', JSON.stringify(['background', ...words.map((word) => word.toUpperCase())])));
  assert.equal((await app.labels('listitem'))[0], 'SEVEN');
  assert.match((await app.labels('paragraph')).join('\n'), /11 labels for 10 classes/);
  await give(scratch('pieces.txt', words.map((word) => `\uFFFD${word}`).join('\n')));
  assert.equal((await app.labels('listitem'))[0], '\uFFFDseven');
  const older = scratch('older.txt', Buffer.from(words.map((word) => `é${word}`).join('\n'), 'latin1'));
  assert.match((await app.awaiting('tl-error', () => app.drop(older))).detail.message, /save it as UTF-8/);
});

test('an image is resized, ordered and scaled as Pillow and NumPy do it, and comes out as an image', async () => {
  await app.open(scratch('planes.xml', passing([1, 3, 16, 16])));
  await give(noise);
  await choosePreset('ImageNet');
  const stretched = `x = np.array(image.resize((16, 16), Image.BILINEAR)) / 255
x = ((x - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]).transpose(2, 0, 1)`;
  assertClose((await app.run())[0], byPillow(stretched), 0.02);
  assert.equal(await app.valueOf('img', 'Image'), '16×16');

  await app.open(scratch('pixels.xml', passing([1, 16, 16, 3])));
  await give(noise);
  for (const choice of ['Crop', 'BGR']) await app.click('button', choice);
  await app.type('Mean', '10, 20, 30');
  await app.type('Scale', '2');
  await app.click('button', 'NCHW');
  assert.match((await app.labels('paragraph')).join('\n'), /float32 1×16×16×3, which has no place .* 60×40 image/);
  await app.click('button', 'NHWC');
  const cropped =
    'x = (np.array(image.resize((16, 16), Image.BILINEAR, (10, 0, 50, 40)))[..., ::-1] - [10, 20, 30]) / 2';
  assertClose((await app.run())[0], byPillow(cropped), 0.51);
});

test('the preview shows what the model will get', async () => {
  await app.open(scratch('planes.xml', passing([1, 3, 16, 16])));
  await give(picture('red.png', 'np.full((8, 8, 3), [255, 0, 0])'));
  const colors = async () => {
    const area = await app.control('img', 'What the model gets').boundingBox();
    assert(area);
    return Object.keys(await app.colorsIn({ x: area.x + 40, y: area.y + 40, width: 8, height: 8 }));
  };
  assert.deepEqual(await colors(), ['255,0,0']);
  await choosePreset('Caffe, BGR');
  assert.match(await app.valueOf('img', 'What the model gets'), /1×3×16×16\nfrom -117 to 132/);
  await choosePreset('0 to 255, BGR');
  assert.deepEqual(await colors(), ['0,0,255']);

  await app.page.getByRole('application').evaluate(async (canvas: HTMLCanvasElement) => {
    canvas.getContext('webgl2')?.getExtension('WEBGL_lose_context')?.loseContext();
    await new Promise((resolve) => canvas.addEventListener('webglcontextrestored', resolve));
  });
  await app.settled();
  assert.deepEqual(await colors(), ['0,0,255'], 'after the WebGL context was lost');
});

test('an image gives its stored numbers, whatever its gamma', async () => {
  const linear = `from PIL import Image, PngImagePlugin
chunks = PngImagePlugin.PngInfo()
chunks.add(b'gAMA', (100_000).to_bytes(4))
Image.new('RGB', (1, 1), (30, 90, 150)).save(args[0], pnginfo=chunks)`;
  python(linear, scratch('linear.png'));
  await app.open(scratch('pixel.xml', passing([1, 3, 2, 2])));
  await give(scratch('linear.png'));
  await app.type('Mean', '0');
  await app.type('Scale', '1');
  assertClose(
    (await app.run())[0],
    [30, 90, 150].flatMap((level) => Array(4).fill(level)),
    0.01,
  );
});

test('an image is quantised for an int8 classifier, which agrees with LiteRT', needsCorpus, async () => {
  const [model, photo] = [corpus('tflite/person_detect.tflite'), corpus('inputs/person.bmp')];
  await app.open(model);
  await give(photo);
  assert.equal(await app.valueOf('button', 'Preset'), '−1 to 1');
  assert.match(await app.valueOf('img', 'What the model gets'), /^int8 1×96×96×1/);
  await app.open(corpus('tflite/mlperf_vww_96_int8.tflite'));
  await give(photo);
  const reference = `
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from PIL import Image
model = Interpreter(args[0], experimental_op_resolver_type=OpResolverType.BUILTIN_REF)
model.allocate_tensors()
[x], [y] = model.get_input_details(), model.get_output_details()
scale, zero = x["quantization"]
pixels = np.array(Image.open(args[1]).convert("RGB"))[None] / 255
model.set_tensor(x["index"], (np.rint(pixels / scale) + zero).clip(-128, 127).astype(np.int8))
model.invoke()
result = model.get_tensor(y["index"]).ravel().tolist()`;
  assertClose((await app.run())[0], python(reference, corpus('tflite/mlperf_vww_96_int8.tflite'), photo), 0);
});

test('a detector draws its boxes over the image, where OpenVINO finds them', needsCorpus, async () => {
  const stem = corpus('openvino/v11_face-detection-retail-0004_FP16');
  const reference = `
import openvino
from PIL import Image
x = np.fromfile(args[1], np.float32).reshape(380, 640, 3) + [104, 117, 123]
image = Image.fromarray(x.clip(0, 255).astype(np.uint8)).resize((300, 300))
image.save(args[2])
model = openvino.Core().compile_model(args[0], "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
rows = model(np.array(image)[None, ..., ::-1].transpose(0, 3, 1, 2).astype(np.float32))[0][0, 0]
result = rows[rows[:, 2] >= 0.5, 3:].tolist()`;
  const photo = scratch('faces.png');
  const boxes = python<number[][]>(reference, `${stem}.xml`, corpus('mslite/io/test1.hwc_normalized_f32'), photo);
  await app.open(`${stem}.xml`, `${stem}.bin`);
  await give(photo);
  await choosePreset('0 to 255, BGR');
  await app.run();
  assert.equal(boxes.length, 2);
  assert.equal(await app.valueOf('img', 'Boxes over the input'), '2');
  const [, corners = ''] = (await app.valueOf('listitem', 'class 1')).split('\n');
  assertClose(corners.split(/, | to /).map(Number), boxes[0] ?? [], 0.006);
  await app.type('Lowest score', '100');
  assert.equal(await app.valueOf('img', 'Boxes over the input'), '0');
});

test('scores for each pixel are a mask over the image', async () => {
  await app.open(scratch('mask.xml', chain([{ name: 'scores', type: 'SoftMax', data: 'axis="1"' }], [1, 3, 16, 16])));
  await give(picture('flag.png', 'np.eye(3)[np.tile([1] * 12 + [2] * 4, (16, 1))] * 255'));
  await app.run();
  assert.equal(await app.control('img', 'Mask over the input').count(), 1);
  assert.deepEqual(
    [await app.valueOf('listitem', 'class 1'), await app.valueOf('listitem', 'class 2')],
    ['75%', '25%'],
  );
  await app.click('button', 'Image');
  assert.equal(await app.valueOf('img', 'Image'), '16×16');
});

test("a TOSA test's desc.json says which file is for which input", needsCorpus, async () => {
  const path = (name: string) => corpus(`tosa/1.0/add_f32/${name}`);
  const [model, description] = [
    path('flatbuffer-tflite/test_add_1x4x4x4_f32.tosa'),
    path('flatbuffer-tflite/desc.json'),
  ];
  await app.click('button', 'Start page');
  assert.match((await app.awaiting('tl-error', () => app.drop(description))).detail.message, /together with test_add/);
  await app.open(model, path('tflite_result.npy'), path('placeholder_1.npy'), description);
  await app.control('button', 'Remove desc.json').waitFor();
  await app.click('button', 'Run');
  assert.match(await app.valueOf('paragraph', 'The model did not run'), /placeholder_0\.npy/);
  await give(path('placeholder_0.npy'));
  assertClose((await app.run())[0], elementsOf(path('tflite_result.npy')));
});

test('numbers can be typed, and inputs of one open shape keep to one size', async () => {
  const layers = [
    { name: 'ids', type: 'Parameter' },
    { name: 'mask', type: 'Parameter' },
    { name: 'sum', type: 'Add', inputs: [0, 1], data: 'auto_broadcast="none"' },
    { name: 'y', type: 'Result', inputs: [2] },
  ];
  await app.open(scratch('two.xml', `<net name="two" version="11">${graphOf(layers, [-1, -1])}</net>`));
  await app.showPanel('Run');
  await app.type('Values of ids', '[101, 7592 102]');
  await app.type('Values of mask', '1');
  assert.deepEqual(await app.run(), [[102, 7593, 103]]);
});

test('raw bytes can be dropped, and what cannot be read says why', async () => {
  await app.open(scratch('raw.xml', chain(relus(1))));
  await give(scratch('x.raw', new Uint8Array(new Float32Array([1, -2, 3, 4]).buffer)));
  assert.deepEqual(await app.run(), [[1, 0, 3, 4]]);
  await app.open(sample('digits.tosa'));
  const { detail } = await app.awaiting('tl-error', () => app.drop(scratch('broken.png', 'not a picture')));
  assert.match(detail.message, /broken\.png is not an image/);
});
