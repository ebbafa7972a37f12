// The values inside a run, and the graph in their colours. Expected figures are worked out from the inputs.
import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { chain, type Layer } from './support/models.ts';
import { app, python, sample, scratch } from './support/suite.ts';

before(async () => {
  await app.page.setViewportSize({ width: 1100, height: 900 });
  await app.visit();
});

/** `values` is NumPy's expression for the input. */
async function runOn(steps: Layer[], shape: number[], values: string): Promise<void> {
  python(`np.save(args[0], np.float32(${values}).reshape(${shape}))`, scratch('x.npy'));
  await app.open(scratch('model.xml', chain(steps, shape)), scratch('x.npy'));
  await app.control('button', 'Remove x.npy').waitFor();
  await app.awaiting('tl-run', () => app.click('button', 'Run'));
}

const figures = (...names: string[]) => Promise.all(names.map((name) => app.valueOf('listitem', name)));
const text = async () => (await app.labels('paragraph')).join('\n');

async function colorOf(id: string): Promise<string | undefined> {
  const { x, y } = await app.middleOf(app.box(id));
  const counts = Object.entries(await app.colorsIn({ x: x - 20, y: y - 8, width: 40, height: 16 }));
  return counts.sort((a, b) => b[1] - a[1])[0]?.[0];
}

const clamped = [
  { name: 'negate', type: 'Negative' },
  { name: 'relu', type: 'ReLU' },
  { name: 'clamp', type: 'Clamp', data: 'min="0" max="6"' },
];

test('a click on an edge shows its statistics, histogram and maps, also where fusion hides it', async () => {
  await runOn(clamped, [1, 2, 4, 4], 'np.arange(32) - 16');
  const [from, to] = [await app.middleOf(app.box('negate')), await app.middleOf(app.box('relu'))];
  await app.page.mouse.click((from.x + to.x) / 2, (from.y + to.y) / 2);
  await app.settled();
  assert.deepEqual(await figures('Minimum', 'Maximum', 'Mean'), ['-15', '16', '0.5']);
  assert.equal(
    (await app.valueOf('img', 'Histogram')).split(' ').reduce((sum, count) => sum + Number(count), 0),
    32,
  );
  assert.deepEqual(
    [await app.valueOf('option', 'Map 0'), await app.valueOf('option', 'Map 1')],
    ['1 to 16', '-15 to 0'],
  );
  await app.showPanel('Details');
  assert.deepEqual(await figures('Minimum'), ['-15']);
  await app.click('option', 'Map 1');
  await app.click('button', 'Values');
  assert.match(await app.valueOf('listitem', '[0, 1, 1, 0]'), /^-4\t-5\t-6\t-7/);
});

test('the graph is coloured by range, by saturation and by time', async () => {
  await app.showPanel('Inside');
  await app.click('button', 'Back to all nodes');
  assert.match(await text(), /No value holds a NaN/);
  await app.click('button', 'Range');
  const byRange = [await colorOf('negate'), await colorOf('relu'), await colorOf('clamp')];
  assert.equal(new Set(byRange).size, 3);
  await app.click('button', 'Saturated');
  assert.equal(await colorOf('clamp'), byRange[0], 'the highest has the hottest colour');
  await app.clickOn(app.box('clamp'));
  await app.showPanel('Details');
  const { Range, Saturated } = await app.section('Last run');
  // 6 to 16 are 11 of the 32.
  assert.deepEqual([Range, Saturated], ['6', '34.4%']);

  const steps = [
    { name: 'product', type: 'MatMul' },
    { name: 'sign', type: 'Sign' },
  ];
  await runOn(steps, [400, 400], 'np.ones(160000)');
  await app.click('button', 'See inside');
  await app.click('button', 'Time');
  assert.equal(await colorOf('product'), byRange[0]);
});

test('the first infinity and the first NaN are a click away', async () => {
  const steps = [
    { name: 'relu', type: 'ReLU' },
    { name: 'log', type: 'Log' },
    { name: 'root', type: 'Sqrt' },
    { name: 'exp', type: 'Exp' },
  ];
  await runOn(steps, [1, 4], '[-1, 0.5, 1, 2]');
  await app.showPanel('Inside');
  await app.click('button', 'Go to the first infinity');
  assert.equal(await app.attribute('select'), 'log');
  await app.click('button', 'Go to the first NaN');
  assert.equal(await app.attribute('select'), 'root');
  assert.match(await text(), /2 NaN and 0 infinite, of 4 elements/);
});

test('what does not fit the budget is computed again', async () => {
  const steps = Array.from({ length: 21 }, (_, index) => ({ name: `step${index}`, type: 'Negative' }));
  await app.open(scratch('large.xml', chain(steps, [2000, 1000])));
  await app.showPanel('Inside');
  // The outputs are not read back here: they are large.
  await app.click('button', 'Run and look inside');
  await app.click('button', 'Sort by Node');
  for (const [id, isKept, lowest] of [
    ['step0', true, /^-1/],
    ['step19', false, /^[0-9]/],
  ] as const) {
    await app.click('option', id);
    assert.match(await app.valueOf('listitem', 'Minimum'), lowest);
    assert.equal(!(await text()).includes('Computed again'), isKept);
    await app.click('button', 'Back to all nodes');
  }
});

test("the graph is coloured by the user's own CSV or JSON, with no run", async () => {
  await app.open(scratch('model.xml', chain(clamped)));
  await app.drop(scratch('board.csv', 'Board times\r\nlayer;µs\r\nnegate;1,5\r\nrelu;1.200,5\r\ngone;3\r\n'));
  await app.control('button', 'Remove board.csv').waitFor();
  await app.settled();
  assert.match(await text(), /2 rows matched\. 1 named no node: gone/);
  const [cold, hot] = [await colorOf('negate'), await colorOf('relu')];
  assert.notEqual(cold, hot);
  await app.click('button', 'Remove board.csv');
  const [chooser] = await Promise.all([app.page.waitForEvent('filechooser'), app.click('button', 'Your file…')]);
  await chooser.setFiles(scratch('error.json', '{"negate": 0.9, "relu": 0.1}'));
  await app.control('button', 'Remove error.json').waitFor();
  await app.settled();
  assert.deepEqual([await colorOf('negate'), await colorOf('relu')], [hot, cold]);
});

test('a constant leads to its stored values', async () => {
  await app.open(sample('digits.tosa'));
  await app.run();
  await app.showPanel('Nodes');
  await app.click('option', 'stem/conv/bias');
  await app.showPanel('Inside');
  assert.match(await text(), /This is a constant/);
  await app.click('button', 'All values');
  assert.equal(await app.control('button', 'Save all weights as .npz').count(), 1);
});
