// One page in a Chromium of its own, which reaches nothing but loopback.

import { readFileSync } from 'node:fs';
import { type Browser, type CDPSession, chromium, type Page } from 'playwright-core';

export const HOST = '127.0.0.1';

export class Tab {
  readonly page: Page;
  readonly #browser: Browser;
  readonly #session: CDPSession;

  private constructor(browser: Browser, page: Page, session: CDPSession) {
    this.#browser = browser;
    this.page = page;
    this.#session = session;
  }

  static async launch(executablePath: string): Promise<Tab> {
    const browser = await chromium.launch({
      executablePath,
      args: [
        '--enable-unsafe-swiftshader',
        '--no-proxy-server',
        `--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE ${HOST}`,
      ],
    });
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.context().route(
      (url) => url.hostname !== HOST,
      (route) => route.abort(),
    );
    const session = await page.context().newCDPSession(page);
    await session.send('Performance.enable', { timeDomain: 'threadTicks' });
    return new Tab(browser, page, session);
  }

  /** Netron replaces `eval`, which Playwright's own `evaluate` needs. */
  async run<Result, Arguments extends unknown[]>(
    action: (...values: Arguments) => Result | Promise<Result>,
    ...values: Arguments
  ): Promise<Result> {
    const { result, exceptionDetails } = await this.#session.send('Runtime.evaluate', {
      expression: `(${action})(...${JSON.stringify(values)})`,
      awaitPromise: true,
      returnByValue: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.text);
    return result.value;
  }

  /** As a person does in the file dialog. The expression gives the input element. */
  async chooseFiles(input: string, files: string[]): Promise<void> {
    const { result } = await this.#session.send('Runtime.evaluate', { expression: input });
    await this.#session.send('DOM.setFileInputFiles', { objectId: result.objectId, files });
  }

  /** The CPU time that the page's main thread has used. */
  async busyMilliseconds(): Promise<number> {
    const { metrics } = await this.#session.send('Performance.getMetrics');
    return 1000 * (metrics.find(({ name }) => name === 'TaskDuration')?.value ?? Number.NaN);
  }

  /** The most memory that the process of the page and its workers has had resident, as Linux reports it. */
  async peakMegabytes(): Promise<number> {
    const session = await this.#browser.newBrowserCDPSession();
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    const peakOf = (id: number) => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, 'utf8'))?.[1]);
    return (
      (Math.max(...processInfo.filter(({ type }) => type === 'renderer').map(({ id }) => peakOf(id))) * 1024) / 1e6
    );
  }

  async close(): Promise<void> {
    await this.#browser.close();
  }
}
