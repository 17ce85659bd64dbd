import { overflowConf } from './support/scenario';
import { expect, test } from './support/test';
import { button, download, drop, editor, field, outcome, paste, resultTab, unfold } from './support/user';

const misspelt = overflowConf.replace('transactionCapacity', 'transactionCapacty');

test.beforeEach(async ({ page }) => {
  await page.goto('#check');
});

test('a fix is one click, and so is its undo', async ({ page }) => {
  await paste(page, misspelt);
  await page.locator('.finding', { hasText: 'transactionCapacty' }).locator('.fix').getByRole('button').first().click();
  await expect(editor(page)).toContainText('transactionCapacity = 10000');
  await page.locator('.notices').getByRole('button', { name: 'Undo' }).click();
  await expect(editor(page)).toContainText('transactionCapacty');
  await expect(page.locator('.notices')).toBeEmpty();
  await button(page, /^Redo: /).click();
  expect(String(await download(page, 'Download pasted'))).toBe(overflowConf);
});

test("a mark's fix follows the text when typing above it leaves the mark as it was", async ({ page }) => {
  await paste(page, misspelt);
  await expect(page.locator('.findings')).toContainText('transactionCapacty');
  await editor(page).press('ControlOrMeta+Home');
  await editor(page).pressSequentially('## ');
  await page.locator('.cm-line', { hasText: 'transactionCapacty' }).locator('.cm-lintRange').first().hover();
  await page.locator('.cm-diagnosticAction', { hasText: 'transactionCapacity' }).first().click();
  await expect(editor(page)).toContainText('transactionCapacity');
  expect(String(await download(page, 'Download pasted'))).toBe(`## ${overflowConf}`);
});

test('a finding leads to its line', async ({ page }) => {
  await paste(page, misspelt);
  await page.locator('.finding', { hasText: 'transactionCapacty' }).getByRole('button', { name: 'pasted:15' }).first().click();
  await expect(editor(page)).toBeFocused();
  await expect(page.locator('.cm-activeLine')).toContainText('transactionCapacty');
});

test('a fix keeps CRLF line ends and a GBK comment', async ({ page }) => {
  const comment = Buffer.from([0x23, 0x20, 0xc8, 0xd5, 0xd6, 0xbe]);
  const asSaved = (conf: string) => Buffer.concat([comment, Buffer.from(conf.slice(conf.indexOf('\n')).replaceAll('\n', '\r\n'))]);
  await drop(page, [{ name: 'flume.conf', text: asSaved(misspelt) }]);
  await expect(page.getByText('This file is not UTF-8')).toBeVisible();
  await page.locator('.finding', { hasText: 'transactionCapacty' }).locator('.fix').getByRole('button').first().click();
  await expect(editor(page)).toContainText('transactionCapacity');
  expect(await download(page, 'Download flume.conf')).toEqual(asSaved(overflowConf));
});

test('the user can overrule what a file is taken for, and its version', async ({ page }) => {
  await paste(page, 'broker.id=1\nzookeeper.connect=zk1.example.net:2181\nlog.dirs=/srv/kafka\n');
  const role = page.getByLabel('Taken as');
  const kafka = page.getByRole('group', { name: 'Versions' }).getByLabel('Kafka').first();
  await expect(role.locator(':checked')).toHaveText('Broker');
  await expect(kafka.locator(':checked')).toHaveText(/^3\.9.* \(assumed\)/);
  await unfold(page, 'Assumed');
  await expect(page.locator('.account')).toContainText('also finds kafka/zookeeper-removed');

  await kafka.selectOption({ index: 1 });
  await expect(page.locator('.finding', { hasText: 'error' }).first()).toContainText('ZooKeeper');
  await role.selectOption('producer');
  await expect(outcome(page)).toHaveAttribute('data-outcome', 'not-evaluated');
  await expect(outcome(page)).toContainText('producer');
});

test('completion and hover come from the core', async ({ page }) => {
  await paste(page, overflowConf);
  await editor(page).pressSequentially('collector.channels.buffer.keep');
  await page.getByRole('option', { name: /keep-alive/ }).click();
  await expect(editor(page)).toContainText('collector.channels.buffer.keep-alive');
  await page.locator('.cm-line', { hasText: 'rollInterval' }).hover({ position: { x: 220, y: 10 } });
  await expect(page.locator('.cm-hover')).toContainText('30');
});

test('a dropped component is marked in the picture', async ({ page }) => {
  await paste(page, overflowConf.replace('lake.channel = buffer', 'lake.channel = bufer'));
  await resultTab(page, 'Pictures').click();
  await expect(page.locator('.node.dropped')).toContainText('lake');
});

test('text that is not judged is never called fine', async ({ page }) => {
  await paste(page, 'Dear all, the meeting has moved.');
  await expect(outcome(page)).toHaveAttribute('data-outcome', 'not-evaluated');
  await expect(outcome(page)).toContainText('"Taken as"');
  await paste(page, 'name=local-file-sink\nconnector.class=FileStreamSink\ntasks.max=1\ntopics=orders\n');
  await expect(outcome(page)).toContainText('Connect');
  await expect(outcome(page)).toHaveAttribute('data-outcome', 'not-evaluated');
  await resultTab(page, 'Tune').click();
  await expect(page.getByText('This needs a config')).toBeVisible();
});

test('markup in a key, a value or a file name stays text', async ({ page }) => {
  const markup = '<img/src=x/onerror=alert(1)>';
  const key = '<b>bold</b>';
  const text = `${overflowConf.replace('batchSize = 500', `batchSize = ${markup}`).replaceAll('lake', '<i>lake')}collector.channels.buffer.${key} = 1\n`;
  await drop(page, [{ name: `${markup}.conf`, text }]);
  await expect(page.getByRole('tab').first()).toContainText(markup);
  await expect(page.locator('.finding .detail, .finding-message', { hasText: markup }).first()).toBeVisible();
  await expect(editor(page)).toContainText(key);
  await page.locator('.cm-lint-marker-error').first().hover();
  await expect(page.locator('.cm-tooltip')).toContainText(markup);
  await expect(page.getByRole('main').locator('img:not(.cm-widgetBuffer), b, i')).toHaveCount(0);

  await field(page, 'Peak rate').fill(markup);
  await expect(page.locator('.fault')).toContainText('not a rate');
  await field(page, 'Peak rate').fill('');
  await resultTab(page, 'Pictures').click();
  await expect(page.locator('.node', { hasText: '<i>lake' }).first()).toBeVisible();
  await expect(page.getByRole('main').locator('img:not(.cm-widgetBuffer), b, i')).toHaveCount(0);
});

test('every example opens with something to say', async ({ page }) => {
  await page.locator('.example').first().waitFor();
  const titles = await page.locator('.example strong').allInnerTexts();
  expect(titles.length).toBeGreaterThan(2);
  for (const title of titles) {
    await page.locator('.example', { hasText: title }).click();
    await expect(page.locator('.finding .severity:not(.note)').first()).toBeVisible();
    await button(page, 'Clear').click();
  }
});
