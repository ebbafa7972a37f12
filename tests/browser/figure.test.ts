// The element as a figure in someone's prose: what stands in for it, and what it leaves to the page.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { App } from './support/app.ts';
import {
  colorsOf,
  errors,
  examples,
  loads,
  NODE,
  POSTER_COLOR,
  SCRIPT,
  serveHost,
  setAttributes,
  show,
  until,
  visitor,
} from './support/hosting.ts';

const [, WITH_POSTER = ''] = examples('The poster');
const FIGURE = '<tensor-loupe src="model.xml"></tensor-loupe>';
const PROSE = '<p style="height: 3000px">More</p>';

const showsPoster = async (app: App) => (await colorsOf(app))[POSTER_COLOR] === 90 * 90;
const scrolled = (app: App) => app.page.evaluate(() => document.querySelector('main')?.scrollTop || scrollY);

test('nothing heavy loads until it nears the viewport; the poster stands in before that, and in print', async (t) => {
  const host = await serveHost(t);
  let answer = () => {};
  const model = host.routes.get('/model.tosa');
  host.routes.set('/model.tosa', (request, response) => {
    answer = () => model?.(request, response);
  });
  const app = await visitor(t, host);
  await show(app, host, PROSE + WITH_POSTER);
  await app.page.waitForLoadState('networkidle');
  const fetched = host.requests.filter((path) => path !== '/favicon.ico');
  assert.deepEqual([...new Set(fetched)].sort(), ['/', '/model.svg', '/tensorloupe/element.js']);
  assert((await (await fetch(`${host.url}tensorloupe/element.js`)).text()).length < 12_000);

  await app.page.evaluate(() => scrollTo(0, 3000 - innerHeight - 100));
  await until(() => host.requests.includes('/model.tosa'));
  await app.settled();
  assert(await showsPoster(app));
  answer();
  await loads(app);
  assert(!(await showsPoster(app)));

  await app.page.emulateMedia({ media: 'print' });
  assert(await showsPoster(app));
  assert(await app.page.getByRole('application').isHidden());
});

test('loading="eager" starts it out of sight', async (t) => {
  const host = await serveHost(t);
  const app = await visitor(t, host);
  await show(app, host, SCRIPT + PROSE + FIGURE);
  await setAttributes(app, { loading: 'eager' });
  await loads(app);
  assert.equal(await scrolled(app), 0);
});

test('without WebGL the poster stays, with the reason', async (t) => {
  const host = await serveHost(t);
  const app = await visitor(t, host);
  await app.page.addInitScript(() => {
    HTMLCanvasElement.prototype.getContext = () => null;
  });
  await show(app, host, WITH_POSTER);
  assert.match((await app.page.getByRole('alert').textContent()) ?? '', /needs WebGL 2/);
  assert.equal((await errors(app)).length, 1);
  assert(await showsPoster(app));
  await until(() => app.page.workers().length === 0);
});

test('without JavaScript the child image shows', async (t) => {
  const host = await serveHost(t);
  const app = await visitor(t, host, { javaScriptEnabled: false });
  await show(app, host, WITH_POSTER);
  assert.equal((await app.page.getByRole('img', { name: 'Keyword spotter' }).boundingBox())?.width, 90);
});

/** Whether the page, and not the element, gets a turn of the wheel at that point. */
async function wheelScrollsPage(app: App, x: number, y: number): Promise<boolean> {
  await app.page.mouse.move(x, y);
  await app.settled();
  const wheel = await app.page.evaluateHandle(() => ({
    isLeft: new Promise((resolve) =>
      addEventListener('wheel', (event) => resolve(!event.defaultPrevented), { once: true }),
    ),
  }));
  const before = await scrolled(app);
  await app.page.mouse.wheel(0, 10);
  const isLeft = await wheel.evaluate((each) => each.isLeft);
  if (isLeft) await until(async () => (await scrolled(app)) === before + 10);
  return isLeft === true;
}

test('the wheel scrolls the page, also one that scrolls in a box, until the element has a use for it', async (t) => {
  const host = await serveHost(t);
  const app = await visitor(t, host);
  await show(app, host, `${SCRIPT}<main style="position: fixed; inset: 0; overflow: auto">${FIGURE}${PROSE}</main>`);
  await loads(app);
  assert(await wheelScrollsPage(app, 60, 200));
  await app.clickOn(app.box(NODE));
  assert(await wheelScrollsPage(app, 60, 200), 'a quiet graph never takes it');
  const details = await app.middleOf(app.control('listitem'));
  assert(!(await wheelScrollsPage(app, details.x, details.y)), 'its details do');

  await setAttributes(app, { controls: '' });
  assert(!(await wheelScrollsPage(app, 60, 200)));
  await app.press('Escape');
  assert(await wheelScrollsPage(app, 60, 200));
  await app.page.mouse.click(60, 150);
  assert(!(await wheelScrollsPage(app, 60, 200)));
  await app.page.mouse.move(60, 510);
  assert(await wheelScrollsPage(app, 60, 200));
});

test('a finger scrolls the page, swipe after swipe, until it has tapped', async (t) => {
  const host = await serveHost(t);
  const app = await visitor(t, host, { viewport: { width: 360, height: 560 }, hasTouch: true });
  await show(app, host, `${SCRIPT}<tensor-loupe controls src="model.xml"></tensor-loupe>${PROSE}`);
  await loads(app);
  const session = await app.page.context().newCDPSession(app.page);
  const swipe = async () => {
    const before = await scrolled(app);
    const touch = (type: 'touchStart' | 'touchMove' | 'touchEnd', ...heights: number[]) =>
      session.send('Input.dispatchTouchEvent', { type, touchPoints: heights.map((y) => ({ x: 30, y })) });
    await touch('touchStart', 220);
    // It comes to rest, so that the page is not flung.
    for (const y of [195, 175, 170, 170]) await touch('touchMove', y);
    await app.page.waitForTimeout(200);
    await touch('touchEnd');
    await app.settled();
    return (await scrolled(app)) - before;
  };
  assert((await swipe()) > 0);
  assert((await swipe()) > 0);
  await app.page.touchscreen.tap(30, 200);
  assert.equal(await swipe(), 0);
});

test('the focus passes through, and the page keeps its keys', async (t) => {
  const host = await serveHost(t);
  const app = await visitor(t, host);
  const listener = `<script>heard = []; addEventListener('keydown', ({ key }) => heard.push(key))</script>`;
  await show(app, host, `${SCRIPT}${listener}<input autofocus>${FIGURE}<button>After</button>${PROSE}`);
  await loads(app);
  const focused = () => app.page.evaluate(() => document.activeElement?.localName);
  assert.equal(await focused(), 'input');
  await app.press('Tab');
  assert.equal(await focused(), 'tensor-loupe');

  await app.page.evaluate('heard.length = 0');
  await app.press('f', 'ArrowDown', 'Control+k');
  assert(await app.attribute('select'));
  await app.press('Escape');
  assert.equal(await app.attribute('select'), null);
  assert.deepEqual(await app.page.evaluate('heard'), ['Control', 'k', 'Escape']);
  assert.equal(await scrolled(app), 0);
  for (const key of ['Space', 'PageDown']) {
    const before = await scrolled(app);
    await app.press(key);
    await until(async () => (await scrolled(app)) > before);
  }
  for (let stops = 0; (await focused()) !== 'button'; stops++) {
    assert(stops < 8);
    await app.press('Tab');
  }
});

test('it follows the theme of the site, however the site switches, and not that of the system', async (t) => {
  const host = await serveHost(t);
  const app = await visitor(t, host, { colorScheme: 'dark' });
  // In turn the ways of MkDocs Material, Furo, the PyData theme and Docusaurus, Tailwind, and a swapped style sheet.
  const styles = `<style>
    [data-md-color-scheme=slate] { background: hsl(225 15% 14%); color: #ddd }
    body[data-theme=dark] { background: #131416; transition: background 50ms }
    html[data-theme=dark] { color-scheme: dark }
    .dark body { background: oklch(0.2 0.03 260) }
  </style><style id="night" media="not all">body { background: #000; color: #fff }</style>`;
  await show(app, host, `${SCRIPT}${styles}<body><tensor-loupe src="model.xml" style="height: 140px"></tensor-loupe>`);
  await loads(app);
  const becomes = async (theme: string) => {
    await app.page.locator(theme === 'dark' ? '.frame.dark' : '.frame:not(.dark)').waitFor();
    await app.settled();
    const [background = ''] = Object.entries(await colorsOf(app)).sort((a, b) => b[1] - a[1])[0] ?? [];
    assert.equal(Number.parseInt(background, 10) < 128 ? 'dark' : 'light', theme);
  };
  await becomes('light');
  const switches = [
    ['body', 'data-md-color-scheme', 'slate', 'default'],
    ['body', 'data-theme', 'dark', 'light'],
    ['html', 'data-theme', 'dark', 'light'],
    ['html', 'class', 'dark', ''],
    ['#night', 'media', 'all', 'not all'],
  ] as const;
  for (const [selector, name, dark, light] of switches) {
    for (const [theme, value] of Object.entries({ dark, light })) {
      await app.page
        .locator(selector)
        .evaluate((element, [a, b]) => element.setAttribute(a, b), [name, value] as const);
      await becomes(theme);
    }
  }
  await setAttributes(app, { theme: 'dark' });
  await becomes('dark');
});
