import { readScenario } from '../build/scenarios';
import { enterOverflow, numberAt } from './support/scenario';
import { expect, test } from './support/test';
import { button, download, downloadZip, drop, editor, field, resultTab, unfold } from './support/user';

test('burst-buffer: figures give the parameter sets', async ({ page }) => {
  await page.goto('');
  await field(page, 'Peak rate').fill('20000');
  await field(page, 'Average event size').fill('1KB');
  await unfold(page, 'Assumptions', 'Flume');
  await field(page, 'Flume version').fill('1.11.0');
  await field(page, 'Channel').selectOption('memory');
  await field(page, 'Sink stall').fill('5s');
  await page.getByRole('tab', { name: 'sluice.yaml' }).click();
  await expect(page.getByRole('tabpanel')).toContainText('sinkStall: 5s');

  const files = await downloadZip(page, 'Download all');
  expect(Object.keys(files)).toEqual(expect.arrayContaining(['server.properties', 'topic.properties', 'producer.properties', 'flume.conf', 'flume-env.sh', 'sluice.lock']));
  const conf = files['flume.conf'];
  expect(conf).toMatch(/type = memory/);
  expect(numberAt(conf, '.capacity')).toBeGreaterThanOrEqual(100_000);
  expect(numberAt(conf, '.hdfs.batchSize')).toBeLessThanOrEqual(numberAt(conf, '.transactionCapacity'));

  await page.getByRole('tab', { name: 'flume.conf' }).click();
  expect(String(await download(page, 'Download flume.conf'))).toBe(conf);
});

test('channel-overflow: the capacity line says 1.25 s, and tuning clears it', async ({ page }) => {
  await page.goto('#check');
  await enterOverflow(page);
  const tooSmall = page.locator('.finding').filter({ hasText: '1.25 s' }).filter({ has: button(page, 'pasted:14') });
  await expect(tooSmall).toBeVisible();
  await page.locator('.cm-line', { hasText: 'buffer.capacity' }).locator('.cm-lintRange').first().hover();
  await expect(page.locator('.cm-tooltip')).toContainText('1.25 s');

  await drop(page, readScenario('channel-overflow').files.filter(({ name }) => name === 'flume-env.sh'));
  await unfold(page, 'Stalls, hardware and other assumptions', 'Flume');
  await field(page, 'Sink stall').fill('5s');
  await expect(tooSmall).toContainText(' 5 s');

  await resultTab(page, 'Pictures').click();
  await expect(page.locator('.node.overloaded .node-name')).toHaveText('lake');
  await expect(page.locator('.chart').first()).toContainText('Tuned');

  await resultTab(page, 'Tune').click();
  await expect(page.locator('.diff del').filter({ hasText: 'capacity = 10000' }).first()).toBeVisible();
  const tuned = await downloadZip(page, 'Download tuned files');
  expect(numberAt(tuned['flume.conf'], '.capacity')).toBeGreaterThanOrEqual(40_000);
  expect(numberAt(tuned['flume.conf'], '.hdfs.batchSize')).toBeGreaterThan(100);
  expect(tuned['flume.conf']).toContain('# 业务日志');

  await button(page, 'Apply in the editor').click();
  await expect(page.locator('.diff')).toHaveCount(0);
  await resultTab(page, 'Findings').click();
  await expect(page.getByRole('tabpanel', { name: 'Findings' })).not.toContainText('1.25 s');
});

test('oversized-record: the log names the limit, and the fix raises the whole chain', async ({ page }) => {
  await page.goto('#check');
  await drop(page, readScenario('oversized-record').files);
  await page.getByRole('group', { name: 'Versions' }).getByLabel('Kafka').first().selectOption('another…');
  await page.keyboard.type('2.2.1\n');
  const cause = page.locator('.finding').first();
  await expect(cause).toContainText('max.request.size');
  await expect(cause).toContainText('999,940');

  await cause.locator('.fix').getByRole('button').first().click();
  await expect(button(page, /^Undo: /)).toBeEnabled();
  await page.getByRole('tab', { name: 'producer.properties' }).click();
  expect(numberAt(String(await download(page, 'Download producer.properties')), 'max.request.size')).toBeGreaterThanOrEqual(1_143_824);
  await page.getByRole('tab', { name: 'server.properties' }).click();
  expect(numberAt(String(await download(page, 'Download server.properties')), 'message.max.bytes')).toBeGreaterThan(1_143_736);

  await button(page, /^Undo: /).click();
  await expect(editor(page)).not.toContainText('message.max.bytes');
  await field(page, 'Largest event').fill('1143736B');
  await resultTab(page, 'Pictures').click();
  await expect(page.locator('.ladder .stops')).toContainText('max.request.size');
});

test('large-messages: every limit is raised, and nothing is lost', async ({ page }) => {
  await page.goto('');
  await unfold(page, 'Assumptions');
  await page.locator('input[type=file]').setInputFiles({ name: 'sluice.yaml', mimeType: 'text/yaml', buffer: Buffer.from(readScenario('large-messages').workload) });
  await expect(field(page, 'Average event size')).toHaveValue('2MiB');
  await expect(page.getByRole('region', { name: 'Know before you deploy' })).toContainText(/object stor/);

  const files = await downloadZip(page, 'Download all');
  const largest = 300 * 2 ** 20;
  expect(numberAt(files['producer.properties'], 'message.max.bytes')).toBeGreaterThan(largest);
  expect(numberAt(files['topic.properties'], 'max.message.bytes')).toBeGreaterThan(largest);
  expect(numberAt(files['server.properties'], 'socket.request.max.bytes')).toBeGreaterThan(largest);
  expect(numberAt(files['consumer.properties'], 'receive.message.max.bytes')).toBeGreaterThan(largest);
  expect(files['topic.properties']).toMatch(/unclean\.leader\.election\.enable ?= ?false/);
});

test('upgrade-0.7-to-0.8: keys are renamed and the traps are named', async ({ page }) => {
  await page.goto('#check');
  await drop(page, readScenario('upgrade-0.7-to-0.8').files);
  await page.getByRole('group', { name: 'Versions' }).getByLabel('Kafka').first().selectOption('0.7.2');
  await resultTab(page, 'Upgrade').click();
  await page.getByLabel(/^Kafka to/).selectOption('0.8.1.1');
  await expect(page.getByRole('tabpanel', { name: 'Upgrade' })).toContainText('auto.offset.reset');

  const files = await downloadZip(page, 'Download upgraded files');
  expect(files['server.properties']).toContain('# few, large files');
  expect(files['server.properties']).toMatch(/^zookeeper\.connect=/m);
  expect(numberAt(files['server.properties'], 'message.max.bytes')).toBe(5_000_026);
  expect(files['producer.properties']).toMatch(/^metadata\.broker\.list=mq1/m);
  expect(files['consumer.properties']).toMatch(/^group\.id=reports/m);
});
