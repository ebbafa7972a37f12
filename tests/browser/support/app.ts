// The page as a user has it. Controls are found in the element's mirror, and then get real input events.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core';

type Name = string | RegExp;
type Role = 'button' | 'tab' | 'menuitem' | 'option' | 'listitem' | 'textbox' | 'heading' | 'paragraph' | 'alert';
type AnyRole = Role | 'tooltip' | 'progressbar' | 'img' | 'graphics-symbol';

export interface Point {
  x: number;
  y: number;
}

export interface Recorded {
  type: string;
  // biome-ignore lint/suspicious/noExplicitAny: each event has a detail of its own.
  detail: any;
}

declare global {
  interface Window {
    recorded: Recorded[];
    framesDrawn: number;
  }
}

function recordEvents(): void {
  window.recorded = [];
  for (const type of ['tl-load', 'tl-error', 'tl-select', 'tl-run', 'tl-progress']) {
    addEventListener(type, (event) => window.recorded.push({ type, detail: (event as CustomEvent).detail }));
  }
  window.framesDrawn = 0;
  const clear = WebGL2RenderingContext.prototype.clear;
  WebGL2RenderingContext.prototype.clear = function (mask) {
    window.framesDrawn++;
    clear.call(this, mask);
  };
}

export class App {
  readonly page: Page;
  /** Exceptions that nothing in the page caught. */
  readonly crashes: string[] = [];

  private constructor(page: Page) {
    this.page = page;
    page.on('pageerror', (error) => this.crashes.push(String(error.stack)));
  }

  static async start(browser: Browser, baseURL: string, options: BrowserContextOptions = {}): Promise<App> {
    const context = await browser.newContext({
      baseURL,
      viewport: { width: 900, height: 640 },
      reducedMotion: 'reduce',
      serviceWorkers: 'block',
      permissions: ['clipboard-read', 'clipboard-write'],
      ...options,
    });
    context.setDefaultTimeout(20_000);
    await context.addInitScript(recordEvents);
    return new App(await context.newPage());
  }

  /** With `src` in the query, it also waits for the model, and gives what `open` gives. */
  async visit(query = ''): Promise<Recorded | undefined> {
    await this.page.goto(`./${query}`);
    const outcome = query.includes('src=') ? await this.#outcome('tl-load') : undefined;
    await this.settled();
    return outcome;
  }

  /** Until nothing is being drawn or awaited from a worker. */
  async settled(): Promise<void> {
    const isSettled = () =>
      [...document.querySelectorAll('tensor-loupe')].every((each) => each.shadowRoot?.querySelector('[data-settled]'));
    await this.page.waitForFunction(isSettled, undefined, { polling: 25, timeout: 60_000 });
    assert.deepEqual(this.crashes, []);
  }

  control(role: AnyRole, name?: Name): Locator {
    const controls = this.page.locator(`.controls > [role=${role}]`);
    return name === undefined ? controls : controls.and(this.page.getByLabel(name, { exact: true }));
  }

  async labels(role: AnyRole, name?: Name): Promise<string[]> {
    return this.control(role, name).evaluateAll((controls) => controls.map((control) => control.ariaLabel ?? ''));
  }

  async valueOf(role: AnyRole, name: Name): Promise<string> {
    return (await this.control(role, name).first().getAttribute('data-value')) ?? '';
  }

  /** The box of the node with that id. */
  box(id: string): Locator {
    return this.control('graphics-symbol').and(this.page.locator(`[data-value=${JSON.stringify(id)}]`));
  }

  async middleOf(control: Locator): Promise<Point> {
    const area = await control.first().boundingBox();
    assert(area);
    return { x: area.x + area.width / 2, y: area.y + area.height / 2 };
  }

  async clickOn(control: Locator, options: { button?: 'right'; clickCount?: number } = {}): Promise<void> {
    const { x, y } = await this.middleOf(control);
    await this.page.mouse.click(x, y, options);
    await this.settled();
  }

  click(role: AnyRole, name?: Name): Promise<void> {
    return this.clickOn(this.control(role, name));
  }

  async hover(control: Locator): Promise<void> {
    const { x, y } = await this.middleOf(control);
    await this.page.mouse.move(x, y);
    await this.settled();
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.settled();
    }
  }

  /** Replaces what the field holds. */
  async type(field: Name, text: string): Promise<void> {
    await this.click('textbox', field);
    await this.page.keyboard.press('Control+a');
    await this.page.keyboard.type(text);
    await this.settled();
  }

  async showPanel(name: string): Promise<void> {
    if ((await this.control('tab', name).getAttribute('aria-selected')) !== 'true') await this.click('tab', name);
  }

  /** A drag from outside the browser, as its own input pipeline delivers one. */
  async drop(...files: string[]): Promise<void> {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
      await session.send('Input.dispatchDragEvent', { type, x: 150, y: 200, data });
    }
    await session.detach();
  }

  /** Does it, and gives the event of that type, or else the `tl-error`, that follows. */
  async awaiting(type: string, action: () => Promise<unknown>): Promise<Recorded> {
    await this.page.evaluate(() => void window.recorded.splice(0));
    await action();
    const outcome = await this.#outcome(type);
    await this.settled();
    return outcome;
  }

  /** Drops the files, and requires that they open. */
  async open(...files: string[]): Promise<Recorded> {
    const outcome = await this.awaiting('tl-load', () => this.drop(...files));
    assert.equal(outcome.type, 'tl-load', outcome.detail.message);
    return outcome;
  }

  /** Presses Run, and gives the outputs' elements in the model's order. */
  async run(button = 'Run'): Promise<number[][]> {
    await this.showPanel('Run');
    const { type, detail } = await this.awaiting('tl-run', () => this.click('button', button));
    assert.equal(type, 'tl-run', detail.message);
    return Object.values<{ data: number[] }>(detail.outputs).map(({ data }) => Array.from(data));
  }

  /** Does it, and gives the file that the page then saves. */
  async saved(action: () => Promise<unknown>): Promise<{ name: string; bytes: Buffer }> {
    const [download] = await Promise.all([this.page.waitForEvent('download'), action()]);
    return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
  }

  /** A section of the selection's details, as the DOM mirrors it: values by name. */
  section(title: string): Promise<Record<string, string>> {
    return this.page
      .locator(`section[aria-label=Selection] table[aria-label=${JSON.stringify(title)}] tr`)
      .evaluateAll((rows) => Object.fromEntries(rows.map((row) => [...row.children].map((cell) => cell.textContent))));
  }

  attribute(name: string): Promise<string | null> {
    return this.page.locator('tensor-loupe').first().getAttribute(name);
  }

  clipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** How many pixels of the area have each colour, by "red,green,blue". */
  async colorsIn(clip: Point & { width: number; height: number }): Promise<Record<string, number>> {
    return this.colorsOf(await this.page.screenshot({ clip }));
  }

  colorsOf(png: Buffer): Promise<Record<string, number>> {
    return this.page.evaluate(async (base64) => {
      const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
      const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
      context?.drawImage(image, 0, 0);
      const data = context?.getImageData(0, 0, image.width, image.height).data ?? new Uint8Array();
      const counts: Record<string, number> = {};
      for (let at = 0; at < data.length; at += 4) {
        const color = `${data[at]},${data[at + 1]},${data[at + 2]}`;
        counts[color] = (counts[color] ?? 0) + 1;
      }
      return counts;
    }, png.toString('base64'));
  }

  async #outcome(type: string): Promise<Recorded> {
    const find = (wanted: string) =>
      window.recorded.find((event) => event.type === wanted || event.type === 'tl-error');
    const handle = await this.page.waitForFunction(find, type, { polling: 25, timeout: 60_000 });
    return (await handle.jsonValue()) as Recorded;
  }
}
