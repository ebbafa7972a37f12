// Models on servers of every kind.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { addressBeside } from '../../web/companions.ts';
import { errors, serveHost, setAttributes, until } from './support/hosting.ts';
import { app, sample, site } from './support/suite.ts';

// The sample, with its weights 5 MB into their file.
const PADDING = 5_000_000;
const XML = readFileSync(sample('digits.xml'), 'utf8').replace(
  /offset="(\d+)"/g,
  (_, at) => `offset="${Number(at) + PADDING}"`,
);
const BIN = Buffer.concat([Buffer.alloc(PADDING), readFileSync(sample('digits.bin')), Buffer.alloc(PADDING)]);

/** Serves ranges, and counts what it sends. */
function rangedFile(content: Buffer, headers: Record<string, string> = {}) {
  const file = { sent: 0, headers };
  const route: RequestListener = (request, response) => {
    const [, first, last] = request.headers.range?.match(/^bytes=(\d+)-(\d*)$/) ?? [];
    const start = Number(first ?? 0);
    const part = content.subarray(start, last ? Number(last) + 1 : undefined);
    const range = first ? { 'content-range': `bytes ${start}-${start + part.length - 1}/${content.length}` } : {};
    if (request.method === 'GET') file.sent += part.length;
    response.writeHead(first ? 206 : 200, { ...file.headers, ...range, 'content-length': part.length }).end(part);
  };
  return Object.assign(file, { route });
}

/** Opens it in the page that is there. */
async function open(src: string, weights: string | null = null) {
  return app.awaiting('tl-load', () => setAttributes(app, { src, weights }));
}

// From the same weights read as a local file, which other tests hold against an oracle.
let expected: number[][];

test('a large .bin stays on a server that takes ranges, until a run needs a part of it', async (t) => {
  await app.visit();
  await app.open(sample('digits.xml'), sample('digits.bin'));
  expected = await app.run();

  // Another origin, which hides Content-Range.
  const cors = { 'access-control-allow-origin': '*', 'cache-control': 'no-store' };
  for (const server of [site, await serveHost(t, { headers: cors })]) {
    const bin = rangedFile(BIN, cors);
    server.add('/large.xml', XML);
    server.routes.set('/large.bin', bin.route);
    assert.equal((await open(`${server.url}large.xml`)).type, 'tl-load');
    assert.equal((await app.section('Model'))['large.bin'], '10.0 MB');
    assert(bin.sent < 300_000, `${bin.sent} bytes`);
    assert.deepEqual(await app.run(), expected);
    assert(bin.sent < 600_000, `${bin.sent} bytes`);
  }
});

test('`weights` is read by ranges too, and a file that changes or goes meanwhile is an error', async () => {
  const bin = rangedFile(BIN, { etag: '"1"', 'cache-control': 'no-store' });
  site.add('/alone.xml', XML);
  site.routes.set('/elsewhere/v1.bin', bin.route);
  await open('alone.xml', 'elsewhere/v1.bin');
  assert(bin.sent < 300_000);
  await app.showPanel('Run');
  const failure = async () => (await app.awaiting('tl-run', () => app.click('button', 'Run'))).detail;
  bin.headers.etag = '"2"';
  assert.match((await failure()).message, /v1\.bin.*changed on the server/);
  site.routes.set('/elsewhere/v1.bin', (request) => request.socket.destroy());
  assert.deepEqual(await failure(), {
    kind: 'network',
    message: 'v1.bin could not be read: its server cannot be reached, or the download broke off',
  });
  bin.headers.etag = '"1"';
  site.routes.set('/elsewhere/v1.bin', bin.route);
  assert.deepEqual(await app.run(), expected);
});

test('a server that ignores ranges, or stores the file compressed, gives it whole; the query goes along', async () => {
  site.add('/whole.xml', XML);
  site.add('/whole.bin', BIN);
  await open('whole.xml?token=a%2Fb#top');
  assert.deepEqual(await app.run(), expected);
  assert.deepEqual(
    site.requests.filter((path) => path.startsWith('/whole.bin')),
    ['/whole.bin?token=a%2Fb'],
  );

  site.add('/packed.xml', XML);
  site.routes.set('/packed.bin', rangedFile(gzipSync(BIN, { level: 0 }), { 'content-encoding': 'gzip' }).route);
  await open('packed.xml');
  assert.deepEqual(await app.run(), expected);
});

test('the length of a compressed answer is not taken for the size of the file', async () => {
  const packed = gzipSync(BIN);
  site.routes.set('/gzipped.tosa', (_, response) =>
    response
      .writeHead(200, { 'content-encoding': 'gzip', 'content-length': packed.length })
      .write(packed.subarray(0, -2000)),
  );
  await setAttributes(app, { src: 'gzipped.tosa' });
  await app.control('progressbar', /^Downloading: \d+\.\d MB so far$/).waitFor();
  const shares = await app.page.evaluate(() =>
    window.recorded.filter(({ detail }) => detail.name === 'gzipped.tosa').map(({ detail }) => detail.share),
  );
  assert.deepEqual([...new Set(shares)], [0]);
  await app.click('button', 'Cancel');
});

test('a refusal by CORS, a server that is gone and a download that breaks off are told apart', async (t) => {
  const closed = await serveHost(t);
  const visit = async (src: string) => (await app.visit(`?src=${src}`))?.detail.message;
  assert.match(await visit(`${closed.url}model.tosa`), /^model\.tosa.*does not let other sites read it \(CORS\)/);
  assert.match((await app.labels('alert'))[0] ?? '', /CORS/);
  await app.page.route(`${closed.url}**`, (route) => route.abort('connectionrefused'));
  assert.match((await open(`${closed.url}model.xml`)).detail.message, /^model\.xml.*cannot be reached/);
  await app.page.unrouteAll();

  const breakOff: RequestListener = (request, response) =>
    response.writeHead(200, { 'content-length': 9000 }).write(Buffer.alloc(1000), () => request.socket.end());
  site.routes.set('/broken.tosa', breakOff);
  assert.match((await open('broken.tosa')).detail.message, /^broken\.tosa.*broke off/);

  site.add('/half.xml', XML);
  site.routes.set('/half.bin', breakOff);
  await open('half.xml');
  assert.match((await app.labels('alert'))[0] ?? '', /^half\.bin.*broke off/);
  assert.equal((await app.section('Model'))['half.bin'], 'missing');
});

test('weights that are not there, or are a web page, are marked as missing', async () => {
  site.add('/bare.xml', XML);
  site.add('/app.xml', XML);
  site.routes.set('/app.bin', (_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<p>'));
  for (const name of ['bare', 'app']) {
    await open(`${name}.xml`);
    assert.equal((await app.section('Model'))[`${name}.bin`], 'missing');
    assert.deepEqual(await errors(app), []);
  }
});

test('a model names files only inside its own folder', () => {
  const model = new URL('models/a.onnx?v=2', site.url);
  assert.equal(addressBeside(model, './data/w #1.bin').href, `${site.url}models/data/w%20%231.bin?v=2`);
  assert.equal(addressBeside(model, '%2e%2e/w.bin').pathname, '/models/%252e%252e/w.bin');
  for (const name of ['../w.bin', '/w.bin', 'data\\..\\..\\w.bin', `${site.url}w.bin`]) {
    assert.throws(() => addressBeside(model, name), /another folder/);
  }
});

test('a drop during a download, and a second drop during the first, each take over', async () => {
  let isAbandoned = false;
  site.routes.set('/stalled.tosa', (_, response) => {
    response.write('x');
    response.on('close', () => {
      isAbandoned = true;
    });
  });
  await setAttributes(app, { src: 'stalled.tosa' });
  await app.control('progressbar').waitFor();
  await Promise.all([app.drop(sample('digits.xml')), app.drop(sample('digits.xml'))]);
  await app.drop(sample('digits.ms'));
  await app.control('heading', 'digits.ms').first().waitFor();
  await app.settled();
  await until(() => isAbandoned);
  assert.deepEqual(
    [await errors(app), await app.attribute('src'), await app.control('progressbar').count()],
    [[], null, 0],
  );
});
