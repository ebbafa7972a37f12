// The inspector, the catalogs, the problems, the tables and the search.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { chain, relus } from './support/models.ts';
import { app, corpus, needsCorpus, sample, scratch } from './support/suite.ts';

async function colorsOfRow(name: string): Promise<string[]> {
  const area = await app.control('listitem', name).boundingBox();
  assert(area);
  return Object.keys(await app.colorsIn(area));
}

function darkest(colors: string[]): number {
  return Math.min(...colors.map((color) => Number(color.split(',')[1])));
}

test('the catalogs can be browsed and searched with no model open', async () => {
  await app.visit();
  await app.click('button', 'Browse the operator catalogs');
  await app.click('button', /^OpenVINO/);
  await app.type('Search operators', 'maxpool');
  await app.click('option', 'MaxPool');
  assert.match(await app.valueOf('listitem', 'strides'), /^int\[\], required\n\w+/);
  await app.click('button', /^TOSA/);
  assert.deepEqual(await app.labels('option'), []);
  await app.type('Search operators', 'max_pool');
  assert((await app.labels('option')).includes('MAX_POOL2D'));
});

test('a default is dimmed, and an attribute explains itself on hover', async () => {
  await app.visit();
  await app.open(
    scratch('product.xml', chain([{ name: 'product', type: 'MatMul', data: 'transpose_a="true"' }], [4, 4])),
  );
  await app.clickOn(app.box('product'));
  assert.deepEqual(await app.section('Attributes'), { transpose_a: 'true', transpose_b: 'false' });
  assert(darkest(await colorsOfRow('transpose_b')) > darkest(await colorsOfRow('transpose_a')) + 50);
  await app.hover(app.control('listitem', 'transpose_b'));
  assert.match((await app.labels('tooltip'))[0] ?? '', /^\w.*\.\nbool, default false\n.*default/);
});

test('a row of the problems selects its node', async () => {
  await app.open(scratch('faulty.xml', chain([...relus(30), { name: 'bounds', type: 'Clamp', data: 'min="0"' }])));
  assert.equal(await app.valueOf('tab', 'Problems'), '1');
  await app.showPanel('Problems');
  assert.match(await app.valueOf('button', 'bounds'), /max/);
  await app.click('button', 'bounds');
  assert.equal(await app.attribute('select'), 'bounds');
  assert.equal(await app.box('bounds').count(), 1);
});

test('nodes are found by name, type, attribute, element type, shape and regular expression', async () => {
  await app.open(sample('digits.xml'), sample('digits.bin'));
  await app.press('/');
  await app.page.keyboard.type('head/poo');
  await app.settled();
  assert.deepEqual(await app.labels('option'), ['head/pool']);
  const convolutions = ['stem/conv/product', 'block/conv1/product', 'block/conv2/product'];
  const queries = {
    'type:convolution': convolutions,
    'attr:strides=2,2': ['head/pool'],
    'shape:1x10 type:soft': ['scores'],
    'shape:12,1,3,3 dtype:float32': ['stem/conv/weights'],
    'name:/^block.conv\\d$/': ['block/conv1', 'block/conv2'],
    'dtype:int8': [],
  };
  for (const [query, found] of Object.entries(queries)) {
    await app.type('Search nodes', query);
    assert.deepEqual(await app.labels('option'), found, query);
  }
  await app.type('Search nodes', '/(/');
  assert.match((await app.labels('paragraph'))[0] ?? '', /regular expression/);

  await app.type('Search nodes', 'type:convolution');
  await app.click('button', 'Sort by Name');
  assert.deepEqual(await app.labels('option'), convolutions.toSorted());
  await app.click('button', 'Sort by Name');
  assert.deepEqual(await app.labels('option'), convolutions.toSorted().toReversed());
  await app.click('option', 'block/conv2/product');
  assert.equal(await app.attribute('select'), 'block/conv2/product');
  await app.press('ArrowDown');
  assert.equal(await app.attribute('select'), 'block/conv1/product');
});

test('an expression that would take for ever is stopped', async () => {
  await app.open(scratch('long-name.xml', chain([{ name: `${'a'.repeat(60)}!`, type: 'ReLU' }])));
  await app.showPanel('Nodes');
  await app.type('Search nodes', '/^(a+)+$/');
  assert.match((await app.labels('paragraph'))[0] ?? '', /takes too long/);
  await app.type('Search nodes', 'relu');
  assert.equal(await app.control('option').count(), 1);
});

test('the card says how to call the model, and any text can be copied', async () => {
  await app.open(sample('digits.xmodel'));
  await app.open(sample('digits.xml'));
  await app.click('button', 'Copy');
  assert.match(await app.clipboard(), /Inputs\nimage\tfloat32 1×1×8×8\tlayout NCHW\n\nOutputs\nscores\tfloat32 1×10/);
  await app.clickOn(app.box('stem/conv/product'));
  await app.clickOn(app.control('listitem', 'auto_pad'), { button: 'right' });
  await app.click('menuitem', 'Copy “explicit”');
  assert.equal(await app.clipboard(), 'explicit');
  await app.control('listitem', 'strides').focus();
  await app.press('Control+c');
  assert.equal(await app.clipboard(), 'strides\t1, 1');
});

test('text is copied without the clipboard API, which plain HTTP lacks', async () => {
  await app.visit('?src=samples/digits.xml');
  await app.page.evaluate(() => void Object.defineProperty(navigator, 'clipboard', { configurable: true }));
  await app.click('button', 'Copy');
  await app.page.evaluate(() => Reflect.deleteProperty(navigator, 'clipboard'));
  assert.match(await app.clipboard(), /Inputs\nimage\tfloat32 1×1×8×8/);
});

test('the card of a quantised model has its scales', needsCorpus, async () => {
  await app.open(corpus('mslite/hms_detect.ms'));
  await app.click('button', 'Copy');
  assert.match(await app.clipboard(), /Inputs\n.*scale 0\.\d+, zero point -?\d+/);
});

test('an op-info file is a table that can be searched', needsCorpus, async () => {
  await app.click('button', 'Start page');
  await app.open(corpus('opinfo/op_info_0.6MB.config'));
  await app.type('Search the table', 'BiasAddGrad');
  await app.click('option', 'BiasAddGrad');
  assert((await app.labels('heading')).includes('BiasAddGrad'));
  assert.match((await app.control('listitem').allTextContents()).join('\n'), /float16/);
});

test('an op-info file dropped on a model gives verdicts, as a table and as colours', async () => {
  const port = (name: string) => ({ index: 0, name, param_type: 'required' });
  const softmax = {
    op_name: 'Softmax',
    imply_type: 'AiCPU',
    inputs: [port('x')],
    outputs: [port('y')],
    attr: [],
    dtype_format: [
      [
        ['float32', 'DefaultFormat'],
        ['float32', 'DefaultFormat'],
      ],
    ],
  };
  await app.open(sample('digits.ms'));
  const graph = { x: 0, y: 110, width: 340, height: 440 };
  const before = await app.colorsIn(graph);
  await app.open(scratch('target.config', `${JSON.stringify(softmax)}\n`));
  assert.equal(await app.control('tab', 'Support').getAttribute('aria-selected'), 'true');
  assert.notDeepEqual(await app.colorsIn(graph), before);
  await app.click('button', '1 listed');
  await app.click('option');
  const support = await app.section('Support');
  assert.equal(support.verdict, 'listed');
  assert.match(support['matching row'] ?? '', /float32/);
  await app.click('button', / not listed$/);
  assert.match(await app.valueOf('option', /./), /not listed/);
  await app.click('button', 'Colour by kind of operator');
  assert.equal(await app.control('button', 'Colour the graph').getAttribute('aria-pressed'), 'false');
});

test('quant_info.json opens as a table, and annotates the model that it is dropped on', needsCorpus, async () => {
  const notes = corpus('xmodel/zerodce/quant_info.json');
  await app.click('button', 'Start page');
  assert.equal((await app.open(notes)).detail.format, 'quant-info');
  const [firstParameter = ''] = Object.keys(JSON.parse(readFileSync(notes, 'utf8')).param);
  assert((await app.labels('option')).includes(firstParameter));

  await app.open(corpus('xmodel/zerodce/ZeroDCEQ_int.xmodel'));
  await app.showPanel('Nodes');
  await app.type('Search nodes', 'type:conv2d');
  await app.click('option');
  assert.match(Object.values(await app.section('nndct')).join(), /Conv2d/);
  assert.deepEqual(await app.section('quant_info'), {});
  await app.open(notes);
  assert.notDeepEqual(await app.section('quant_info'), {});
});

test('names in any script are drawn, each with its own glyphs, and can be typed', async () => {
  const names = ['卷积', '池化', '%s##%n'];
  await app.open(scratch('names.xml', chain(names.map((name) => ({ name, type: 'ReLU' })))));
  const pictures = new Set<string>();
  for (const name of names) {
    await app.clickOn(app.box(name));
    assert.equal(await app.valueOf('listitem', 'name'), name);
    pictures.add((await app.control('listitem', 'name').screenshot()).toString('base64'));
  }
  assert.equal(pictures.size, names.length);
  await app.press('/');
  await app.page.keyboard.insertText('池');
  await app.settled();
  assert.deepEqual(await app.labels('option'), ['池化']);
});

test('the browser is given Arabic words whole, so that it joins and orders them', async () => {
  await app.visit();
  await app.page.evaluate(() => {
    const { fillText } = OffscreenCanvasRenderingContext2D.prototype;
    OffscreenCanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
      document.body.dataset.painted += `[${text}]`;
      fillText.call(this, text, x, y);
    };
  });
  await app.open(scratch('arabic.xml', chain([{ name: 'طبقة 2 أولى/relu', type: 'ReLU' }])));
  assert.match((await app.page.locator('body').getAttribute('data-painted')) ?? '', /\[طبقة 2 أولى\]/);
});
