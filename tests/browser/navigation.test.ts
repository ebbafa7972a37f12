// Moving about the graph with a mouse, a trackpad and the keyboard, and what follows from it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { chain, loop, relus } from './support/models.ts';
import { app, corpus, needsCorpus, scratch, site } from './support/suite.ts';

const DIGITS = '?src=samples/digits.xml';
const FIRST = 'stem/conv/product';

const zoom = async () => Number.parseInt((await app.labels('button', /%$/))[0] ?? '', 10);
const placeOf = (id: string) => app.middleOf(app.box(id));
const shownIds = () => app.control('graphics-symbol').evaluateAll((boxes) => boxes.map((box) => box.dataset.value));

test('dragging and scrolling pan; a pinch, the buttons and the keys zoom', async () => {
  await app.visit(DIGITS);
  const { mouse, keyboard } = app.page;
  const start = await placeOf(FIRST);
  await mouse.move(30, 200);
  await mouse.down();
  await mouse.move(90, 240, { steps: 2 });
  await mouse.up();
  await mouse.wheel(20, 10);
  await app.page.waitForTimeout(200);
  await app.settled();
  const moved = await placeOf(FIRST);
  assert.deepEqual([moved.x - start.x, moved.y - start.y].map(Math.round), [40, 30]);

  const before = await zoom();
  await mouse.move(moved.x, moved.y);
  await keyboard.down('Control');
  await mouse.wheel(0, -20);
  await app.page.waitForTimeout(200);
  await keyboard.up('Control');
  await app.settled();
  assert((await zoom()) > before);
  const held = await placeOf(FIRST);
  assert(Math.hypot(held.x - moved.x, held.y - moved.y) < 2, 'what is under the pointer stays there');

  await app.press('0', '+');
  assert.equal(await zoom(), 130);
  await app.click('button', 'Zoom out');
  assert.equal(await zoom(), 100);
  await app.click('button', 'Fit the graph');
  assert((await shownIds()).includes('image') && (await shownIds()).includes('scores'));
});

test('arrows follow edges, and a screen reader is told where they lead', async () => {
  await app.visit(DIGITS);
  await app.press('ArrowDown', 'ArrowDown');
  assert.equal(await app.attribute('select'), FIRST);
  assert.equal(await app.page.getByRole('status').textContent(), `Convolution, ${FIRST}, gives float32 1×12×8×8`);
  const { detail } = await app.awaiting('tl-select', () => app.press('ArrowDown'));
  assert.deepEqual(detail, { id: 'stem/conv/linear', type: 'Add', graph: null });
  await app.press('ArrowUp');
  assert.equal(await app.attribute('select'), FIRST);
  await app.press('Escape');
  assert.equal(await app.attribute('select'), null);
});

test('the graph turns left to right', async () => {
  await app.click('button', 'Change direction');
  await app.press('f');
  const [input, output] = [await placeOf('image'), await placeOf('scores')];
  assert(output.x - input.x > 200 && Math.abs(output.y - input.y) < 50);
  assert.equal(await app.attribute('direction'), 'left-right');
});

test('scopes fold and unfold', async () => {
  await app.visit(DIGITS);
  await app.click('button', 'Fold');
  await app.click('menuitem', 'Fold all name scopes');
  assert.equal(await app.box('folded').count(), 3);
  await app.clickOn(app.control('graphics-symbol', 'head'), { clickCount: 2 });
  await app.press('f');
  assert.equal(await app.box('head/pool').count(), 1);
  await app.clickOn(app.box('head/pool'));
  await app.press('[');
  assert.equal(await app.control('graphics-symbol', 'head').count(), 1);
  await app.press('}');
  assert.equal(await app.box('folded').count(), 0);
});

test('only a neighbourhood is shown, or only what feeds a node', async () => {
  await app.open(scratch('chain.xml', chain(relus(8))));
  await app.clickOn(app.box('relu3'));
  await app.click('button', 'Neighbours');
  await app.press('f');
  assert.deepEqual((await shownIds()).sort(), ['relu1', 'relu2', 'relu3', 'relu4', 'relu5']);
  await app.clickOn(app.box('relu2'), { button: 'right' });
  await app.click('menuitem', 'Show only what feeds it');
  await app.press('f');
  assert.deepEqual((await shownIds()).sort(), ['relu0', 'relu1', 'relu2', 'x']);
  await app.click('button', 'Show the whole graph');
  await app.press('f');
  assert.equal((await shownIds()).length, 10);
});

test('a press in the minimap goes there', async () => {
  await app.open(scratch('long.xml', chain(relus(100))));
  await app.click('tab', 'Details');
  const corner = { x: 900 - 68 - 30, y: 640 - 30 };
  await app.page.mouse.click(corner.x, corner.y);
  await app.settled();
  assert((await shownIds()).some((id) => /^relu9\d$/.test(id ?? '')));
  const area = { x: corner.x - 20, y: corner.y - 60, width: 30, height: 60 };
  const withMap = await app.colorsIn(area);
  await app.click('button', 'Minimap');
  assert.notDeepEqual(await app.colorsIn(area), withMap);
});

test('subgraphs are entered and left, and the address and Back follow', async () => {
  site.add('/loop.xml', loop());
  await app.visit('?src=loop.xml');
  await app.clickOn(app.box('loop'), { clickCount: 2 });
  await app.clickOn(app.box('inner'));
  const link = new URL(app.page.url());
  assert.equal(link.searchParams.get('select'), 'inner');
  assert(link.searchParams.get('graph'));

  await app.click('button', 'chain');
  assert.equal(await app.box('loop').count(), 1);
  await app.awaiting('tl-select', () => app.page.goBack());
  assert.equal(await app.attribute('select'), 'inner');
  assert.equal(await app.box('inner').count(), 1);
  await app.awaiting('tl-select', () => app.page.goForward());
  assert.equal(await app.box('loop').count(), 1);

  await app.visit(link.search);
  assert.equal(await app.page.locator('section[aria-label=Selection] h2').textContent(), 'Tanh');
  await app.press('Backspace');
  assert.equal(await app.attribute('select'), 'loop');
  await app.press('Enter');
  assert.equal(await app.box('inner').count(), 1);
});

test('partitions fold, and what crosses between devices is listed', needsCorpus, async () => {
  await app.open(corpus('xmodel/dpu_mnist_classifier.xmodel'));
  await app.showPanel('Devices');
  assert.match(await app.valueOf('listitem', 'DPU'), /operators in 1 partition/);
  assert.match(await app.valueOf('option', 'DPU → CPU'), /\tfix2float\t.*\t10 B$/);
  const before = await app.control('graphics-symbol').count();
  await app.click('button', 'Fold the partitions');
  await app.press('f');
  assert((await app.box('folded').count()) > 0 && (await app.control('graphics-symbol').count()) < before);
});

test('the graph is saved as SVG and as PNG', async () => {
  await app.visit(DIGITS);
  await app.click('button', 'Export');
  const svg = await app.saved(() => app.click('menuitem', 'Save the graph as SVG'));
  assert.equal(svg.name, 'digits.svg');
  assert.equal(svg.bytes.toString().match(/>Convolution</g)?.length, 3);
  const png = await app.saved(() => app.press('i'));
  assert.equal(png.name, 'digits.png');
  assert.equal(png.bytes.readUInt32BE(16), 2 * Number(/ width="(\d+)"/.exec(svg.bytes.toString())?.[1]));
  assert(Object.keys(await app.colorsOf(png.bytes)).length > 100);
});

test('everything is reached by Tab, and ? lists the keys', async () => {
  await app.visit(DIGITS);
  await app.press('?');
  assert.equal(await app.valueOf('listitem', 'Fit the graph'), 'f');
  await app.press('Escape');
  assert.equal(await app.control('listitem', 'Fit the graph').count(), 0);

  const focused = () => app.page.locator('.controls > :focus').getAttribute('aria-label');
  const tabTo = async (label: string) => {
    for (let presses = 0; presses < 40; presses++) {
      await app.press('Tab');
      if ((await focused()) === label) return;
    }
    assert.fail(`Tab never reaches ${label}`);
  };
  await tabTo('Theme');
  await app.press('Enter', 'ArrowDown', 'ArrowDown', 'Enter');
  assert.equal(await app.attribute('theme'), 'dark');
  assert.equal(await focused(), 'Theme');
  await tabTo('Nodes');
  await app.press('Space');
  await tabTo('image');
  await app.press('PageDown', 'PageDown', 'PageDown');
  assert.match((await app.attribute('select')) ?? '', /^(head|scores)/);
});

test('a legend takes the colours of a new theme', async () => {
  const picture = async (steps: (() => Promise<void>)[]) => {
    await app.visit(DIGITS);
    await app.click('button', 'Theme');
    await app.click('menuitem', 'Light');
    await app.showPanel('Cost');
    for (const step of steps) await step();
    const { x, y } = await app.middleOf(app.control('button', 'Colour by kind of operator'));
    return app.colorsIn({ x: 20, y: y - 2, width: x - 40, height: 4 });
  };
  const paint = () => app.click('button', 'MACs');
  const darken = () => app.press('t');
  assert.deepEqual(await picture([paint, darken]), await picture([darken, paint]));
});

test('the theme follows the system until the user chooses, and the choice is kept', async (context) => {
  context.after(() => app.page.emulateMedia({ colorScheme: 'light' }));
  const isDark = async () => {
    await app.settled();
    const [color = ''] = Object.keys(await app.colorsIn({ x: 400, y: 2, width: 1, height: 1 }));
    return Number.parseInt(color, 10) < 100;
  };
  await app.visit();
  await app.click('button', 'Theme');
  await app.click('menuitem', 'Follow the system');
  assert.equal(await isDark(), false);
  await app.page.emulateMedia({ colorScheme: 'dark' });
  await app.page.locator('.dark').waitFor();
  assert.equal(await isDark(), true);
  await app.press('t');
  await app.visit();
  assert.equal(await isDark(), false);
});
