import { decodeLink } from '../src/state/link';
import { enterOverflow, overflowConf } from './support/scenario';
import { expect, test } from './support/test';
import { button, download, drop, editor, field, paste, share, stored, unfold } from './support/user';

const secret = 'pl4nted-s3cret';
const filesWithSecrets = Object.entries({
  'producer.properties': `bootstrap.servers=mq:9092\nssl.key.password=${secret}1\nsasl.jaas.config=a.PlainLoginModule required \\\n  username="app" password="${secret}2";\n# ssl.keystore.password=${secret}3\n`,
  'flume.conf': `${overflowConf}collector.sources.bus.kafka.consumer.ssl.truststore.password = ${secret}4\n`,
  'flume-env.sh': `export JAVA_OPTS="-Xmx1g -Djavax.net.ssl.keyStorePassword=${secret}5"\n`,
  'compose.yaml': `services:\n  kafka:\n    image: apache/kafka:3.9.0\n    environment:\n      KAFKA_SSL_KEY_PASSWORD: ${secret}6\n`,
  'deployment.yaml': `apiVersion: v1\nkind: Pod\nspec:\n  containers:\n    - image: apache/kafka:3.9.0\n      env:\n        - name: KAFKA_SSL_KEYSTORE_PASSWORD\n          value: ${secret}7\n`,
  'application.yml': `spring:\n  kafka:\n    ssl:\n      key-store-password: ${secret}8\n`,
  'client.json': `{"bootstrap.servers": "mq:9092", "sasl.password": "${secret}9"}`,
  'key.txt': `-----BEGIN PRIVATE KEY-----\n${secret}10\n-----END PRIVATE KEY-----\n`,
  'error.log': `2026-03-09 21:14:07,412 ERROR Login failed for PlainLoginModule required password="${secret}11";\n`,
}).map(([name, text]) => ({ name, text }));

test('work survives a reload', async ({ page }) => {
  await page.goto('');
  await field(page, 'Peak rate').fill('31337');
  await page.getByRole('link', { name: 'Check my configs' }).click();
  await enterOverflow(page);
  await expect.poll(() => stored(page)).toContain('800B');
  await page.reload();
  expect(String(await download(page, 'Download pasted'))).toBe(overflowConf);
  await page.getByRole('link', { name: 'Plan from traffic' }).click();
  await expect(page.locator('.answer-sentence')).toContainText('31,337');
});

test('a link opens the same view in another browser', async ({ page, browser }) => {
  await page.goto('#check');
  await enterOverflow(page);
  const url = await share(page);
  expect(url).toMatch(/\/sluice\/#v1\.[\w-]+$/);

  const other = await browser.newPage({ serviceWorkers: 'block' });
  await other.goto(url);
  await expect(field(other, 'Peak rate')).toHaveValue('8000');
  await expect(other.locator('.findings')).toContainText('1.25 s');
  await other.close();
});

test("opening a link does not cost the user's own work", async ({ page }) => {
  await page.goto('');
  await field(page, 'Peak rate').fill('111');
  const url = await share(page);
  await field(page, 'Peak rate').fill('222');
  await expect.poll(() => stored(page)).toContain('222');

  await page.goto(url);
  await expect(page.locator('.answer-sentence')).toContainText('111');
  await button(page, 'Back to my work').click();
  await expect(page.locator('.answer-sentence')).toContainText('222');
});

test('a damaged link gives a message', async ({ page }) => {
  await page.goto('#v1.AAAA');
  await expect(page.getByRole('alert')).toContainText('damaged');
  await expect(field(page, 'Peak rate')).toHaveValue('20000');
});

test('secrets reach neither a link nor storage, and the user is told', async ({ page }) => {
  await page.goto('#check');
  const utf16 = Buffer.from(`\ufeffbootstrap.servers=mq:9092\nssl.key.password=${secret}12\n`, 'utf16le');
  await drop(page, [...filesWithSecrets, { name: 'consumer.properties', text: utf16 }]);
  await expect(editor(page)).toContainText(secret);

  const shared = decodeLink(new URL(await share(page)).hash);
  expect(shared.check?.files).toHaveLength(filesWithSecrets.length + 1);
  const decodedFiles = shared.check?.files.flatMap(({ bytes }) => (bytes ? Buffer.from(bytes, 'base64').toString('utf16le') : []));
  expect(decodedFiles).toEqual([expect.stringMatching(/ssl\.key\.password=REDACTED_\d+\n$/)]);
  expect(JSON.stringify(shared)).not.toContain(secret);
  await expect.poll(() => stored(page)).toContain('ssl.key.password');
  expect(await stored(page)).not.toContain(secret);
  await expect(page.getByRole('region', { name: 'Results' })).not.toContainText(secret);

  await page.reload();
  await expect(page.getByText('Passwords and keys are never stored')).toBeVisible();
  await expect(editor(page)).not.toContainText(secret);
});

test('a password in a field reaches neither a link nor storage', async ({ page }) => {
  await page.goto('');
  await unfold(page, 'Assumptions', 'Flume');
  await page.locator('[name="flume.hdfsPath"]').fill(`s3a://key:${secret}@lake/raw`);
  const shared = JSON.stringify(decodeLink(new URL(await share(page)).hash));
  await expect.poll(() => stored(page)).toContain('@lake/raw');
  expect(shared).toContain('@lake/raw');
  expect(shared + (await stored(page))).not.toContain(secret);
  await button(page, 'Share').click();
  await expect(page.getByRole('dialog')).toContainText('replaced by a placeholder');
});

test('the page works with storage turned off', async ({ page }) => {
  await page.addInitScript(() => {
    const refuse = { get: () => { throw new DOMException('denied', 'SecurityError'); } };
    Object.defineProperties(window, { localStorage: refuse, sessionStorage: refuse });
  });
  await page.goto('#check');
  await paste(page, overflowConf);
  await expect(page.getByRole('alert')).toContainText('would not store');
  await expect(page.getByRole('tabpanel', { name: 'Findings' })).toContainText('Checked');
});

test('a chosen theme lasts', async ({ page }) => {
  await page.goto('');
  await button(page, 'Switch between light and dark').click();
  await page.goto('reference/');
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
});
