// Takes the README's picture from build/site: `node scripts/screenshot.ts` after scripts/build.
import { join } from 'node:path';
import { App } from '../tests/browser/support/app.ts';
import { launchChromium, ROOT, serveSite } from '../tests/browser/support/site.ts';

const site = await serveSite();
const browser = await launchChromium();
try {
  const app = await App.start(browser, site.url, { viewport: { width: 1160, height: 680 }, deviceScaleFactor: 2 });
  await app.visit('?src=samples/digits.ms');
  await app.clickOn(app.control('graphics-symbol', /^conv/i).nth(1));
  await app.page.mouse.move(40, 300);
  await app.settled();
  await app.page.screenshot({ path: join(ROOT, 'docs/images/screenshot.png') });
} finally {
  await browser.close();
  site.close();
}
