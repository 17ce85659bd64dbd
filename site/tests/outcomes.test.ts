import { overflowConf } from './support/scenario';
import { expect, test } from './support/test';
import { downloadZip, drop, field, finding, outcome, paste, resultTab, unfold } from './support/user';
import { buildProducerConfig } from './support/work';

test.beforeEach(async ({ page }) => {
  await page.goto('#check');
});

for (const role of ['Flume agent', 'Consumer lag']) {
  test(`a client file with the role ${role} is not evaluated`, async ({ page }) => {
    await paste(page, buildProducerConfig('own'));
    await expect(outcome(page)).toHaveAttribute('data-outcome', 'pass');
    await page.getByLabel('Taken as').selectOption(role);
    await expect(outcome(page)).toHaveAttribute('data-outcome', 'not-evaluated');
    await expect(outcome(page).getByRole('group', { name: 'Not evaluated' })).toContainText('pasted');
    await expect(page.getByText('No problems found')).toHaveCount(0);
  });
}

test('a config with {{CONTROLLER_VOTERS}} left in it is not evaluated', async ({ page }) => {
  await paste(page, [
    'process.roles=broker',
    'node.id=1',
    'controller.quorum.voters={{CONTROLLER_VOTERS}}',
    'controller.listener.names=CONTROLLER',
    'listener.security.protocol.map=CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT',
    'listeners=PLAINTEXT://k1.example.net:9092',
    'log.dirs=/srv/kafka',
  ].join('\n'));
  await expect(outcome(page)).toHaveAttribute('data-outcome', 'not-evaluated');
  await expect(outcome(page).getByRole('group', { name: 'Not evaluated' })).toContainText('controller.quorum.voters');
  await expect(page.getByText('No problems found')).toHaveCount(0);
});

test('every result lists a file that was not evaluated', async ({ page }) => {
  await drop(page, [{ name: 'flume.conf', text: overflowConf }, { name: 'minutes.txt', text: 'Dear all, the meeting has moved.' }]);
  await field(page, 'Peak rate').fill('8000');
  await field(page, 'Average event size').fill('800B');
  await resultTab(page, 'Upgrade').click();
  await page.getByLabel(/^Flume to/).selectOption({ index: 1 });
  for (const name of ['Upgrade', 'Findings', 'Tune', 'Pictures']) {
    await resultTab(page, name).click();
    const summary = page.getByRole('tabpanel', { name }).locator('.outcome');
    await expect(summary.getByRole('group', { name: 'Not evaluated' })).toContainText('minutes.txt');
    await expect(summary).not.toHaveAttribute('data-outcome', 'pass');
  }
});

test('tuning a config pasted with a log downloads flume.conf without the stack trace', async ({ page }) => {
  const log = [
    '2026-03-09 21:14:07,412 ERROR kafka.KafkaSource: KafkaSource EXCEPTION, {}',
    "org.apache.flume.ChannelFullException: Space for commit to queue couldn't be acquired. Sinks are likely not keeping up with sources",
    '\tat org.apache.flume.channel.MemoryChannel$MemoryTransaction.doCommit(MemoryChannel.java:128)',
    '\tat org.apache.flume.channel.BasicTransactionSemantics.commit(BasicTransactionSemantics.java:151)',
  ].join('\n');
  await paste(page, `${overflowConf}\n${log}\n`);
  await field(page, 'Peak rate').fill('8000');
  await field(page, 'Average event size').fill('800B');
  await resultTab(page, 'Tune').click();
  const files = await downloadZip(page, 'Download tuned files');
  expect(Object.keys(files)).toEqual(['flume.conf']);
  expect(files['flume.conf']).toContain('collector.sources');
  expect(files['flume.conf']).not.toMatch(/Exception|doCommit|capacity = 10000$/m);
});

test('a fix that would change another value is withheld, with its reason', async ({ page }) => {
  const baseDocument = 'spring.kafka.bootstrap-servers=mq:9092\nspring.kafka.producer.properties.enable.idempotence=true\n';
  await drop(page, [
    { name: 'application.properties', text: baseDocument },
    { name: 'application-prod.properties', text: 'spring.kafka.producer.acks=1\n' },
  ]);
  const conflict = finding(page, 'kafka/idempotence-conflict');
  await expect(conflict).toContainText('is withheld: the edit would also change the producer of the base document');
  const withheldFix = conflict.locator('.fix', { hasText: 'Set enable.idempotence = false' });
  await expect(withheldFix.locator('.tag')).toHaveText('withheld');
  await expect(withheldFix.getByRole('button')).toHaveCount(0);
});

test('two lag samples give a trend in total and per partition', async ({ page }) => {
  const header = 'GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID';
  const firstSample = `${header}\nbilling orders 0 100 200 100 c-1 /10.0.0.1 c\nbilling orders 1 100 300 200 c-1 /10.0.0.1 c\n`;
  const secondSample = `${header}\nbilling orders 0 200 9200 9000 c-1 /10.0.0.1 c\nbilling orders 1 400 400 0 c-1 /10.0.0.1 c\n`;
  await paste(page, `${firstSample}\n${secondSample}`);
  await expect(page.locator('.trend .callout.warning')).toContainText('9,000');
  await unfold(page, 'Per partition');
  await expect(page.locator('.trend li')).toHaveCount(2);
});
