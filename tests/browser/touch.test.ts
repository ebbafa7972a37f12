// A phone: a narrow screen, a high pixel ratio and fingers.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { Locator } from 'playwright-core';
import { App, type Point } from './support/app.ts';
import { browser, site } from './support/suite.ts';

const viewport = { width: 360, height: 640 };
const phone = await App.start(browser, site.url, { viewport, deviceScaleFactor: 1.5, hasTouch: true, isMobile: true });
const session = await phone.page.context().newCDPSession(phone.page);

async function touch(type: 'touchStart' | 'touchMove' | 'touchEnd', ...points: Point[]): Promise<void> {
  await session.send('Input.dispatchTouchEvent', { type, touchPoints: points.map((point, id) => ({ ...point, id })) });
}

/** Each finger goes from its first point to its second. */
async function swipe(...fingers: [Point, Point][]): Promise<void> {
  const at = (share: number) =>
    fingers.map(([a, b]) => ({ x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share }));
  await Promise.all([touch('touchStart', ...at(0)), touch('touchMove', ...at(0.5))]);
  await touch('touchMove', ...at(1));
  await touch('touchEnd');
  await phone.settled();
}

async function tap(control: Locator): Promise<void> {
  const { x, y } = await phone.middleOf(control);
  await phone.page.touchscreen.tap(x, y);
  await phone.settled();
}

test('the canvas has a pixel for each of the screen', async () => {
  await phone.visit('?src=samples/digits.xml');
  const size = await phone.page.locator('canvas').evaluate(({ width, height }: HTMLCanvasElement) => [width, height]);
  assert.deepEqual(size, [540, 960]);
});

test('one finger pans and two zoom', async () => {
  const gap = async () =>
    (await phone.middleOf(phone.box('stem/conv/product'))).y - (await phone.middleOf(phone.box('image'))).y;
  const before = await phone.middleOf(phone.box('image'));
  await swipe([
    { x: 20, y: 200 },
    { x: 20, y: 280 },
  ]);
  assert.equal(Math.round((await phone.middleOf(phone.box('image'))).y - before.y), 80);
  const gapBefore = await gap();
  await swipe(
    [
      { x: 80, y: 200 },
      { x: 130, y: 200 },
    ],
    [
      { x: 280, y: 200 },
      { x: 230, y: 200 },
    ],
  );
  assert(Math.abs((await gap()) / gapBefore - 0.5) < 0.02);
  assert.equal(await phone.attribute('select'), null);
});

test('a tap selects, the details scroll under a finger, and a long press copies', async () => {
  await tap(phone.box('stem/conv/product'));
  assert.equal(await phone.attribute('select'), 'stem/conv/product');
  assert.equal(await phone.box('stem/conv/product').count(), 1, 'it is still in sight above the details');
  assert.equal(await phone.control('listitem', 'auto_pad').count(), 0);
  await swipe([
    { x: 200, y: 570 },
    { x: 200, y: 350 },
  ]);
  await touch('touchStart', await phone.middleOf(phone.control('listitem', 'auto_pad')));
  await phone.control('menuitem', 'Copy “explicit”').waitFor();
  await touch('touchEnd');
  await tap(phone.control('menuitem', 'Copy “explicit”'));
  assert.equal(await phone.clipboard(), 'explicit');
});

test('every tab fits the width, and the model runs', async () => {
  for (const tab of await phone.control('tab').all()) {
    const area = await tab.boundingBox();
    assert(area && area.width >= 36 && area.x + area.width <= viewport.width);
  }
  await tap(phone.control('tab', 'Run'));
  assert.equal((await phone.awaiting('tl-run', () => tap(phone.control('button', 'Run')))).type, 'tl-run');
});
