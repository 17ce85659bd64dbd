import type { Page } from '@playwright/test';
import { decodeLink } from '../src/state/link';
import { expect, test } from './support/test';
import { button, downloadZip, drop, editor, outcome, paste, resultTab, share, stored, waitUntilStored } from './support/user';
import { zooKeeperBroker } from './support/work';

const secret = 'pl4nted';
const clientConfig = 'bootstrap.servers=mq:9092\nacks=all\nsecurity.protocol=SASL_SSL\nsasl.mechanism=PLAIN\n';
const loginModule = 'sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required';

async function readFindings(page: Page): Promise<string[]> {
  await expect(outcome(page)).toBeVisible();
  return [await outcome(page).innerText(), ...(await page.locator('.finding').allInnerTexts())];
}

const cases = {
  'a JAAS value with no final semicolon': { jaas: `${loginModule} username="app" password="${secret}"`, isFailure: true },
  'a quoted user key': { jaas: `${loginModule} username="app" password="x1" "user_dan@example.com"="${secret}";`, isFailure: false },
  'a password wrapped to the next line': { jaas: `${loginModule} username="app" password=\\\n  "${secret}";`, isFailure: false },
  'a password split across lines': { jaas: `${loginModule} username="app" password="${secret}\\\n  ${secret}";`, isFailure: false },
};

for (const [name, { jaas, isFailure }] of Object.entries(cases)) {
  test(`${name} loses only its secret in a link and in storage`, async ({ page }) => {
    await page.goto('#check');
    await paste(page, `${clientConfig}${jaas}\n`);
    const findings = await readFindings(page);
    if (isFailure) await expect(outcome(page)).toHaveAttribute('data-outcome', 'fail');
    const url = await share(page);
    const linkedText = decodeLink(new URL(url).hash).check?.files[0]?.text;
    expect(linkedText).toContain(`${clientConfig}${loginModule} username="app" password=`);
    expect(linkedText).not.toContain(secret);
    await waitUntilStored(page, 'PlainLoginModule');
    expect(await stored(page)).not.toContain(secret);

    await page.reload();
    await expect(editor(page)).toContainText('REDACTED_');
    await expect(page.getByText('Replace their placeholders')).toBeVisible();
    expect(await readFindings(page)).toEqual(findings);
    await page.goto('reference/');
    await page.goto(url);
    expect(await readFindings(page)).toEqual(findings);
  });
}

const brokerFile = { name: 'server.properties', text: `${zooKeeperBroker}ssl.key.password=${secret}\n` };

async function reloadWithRedactedBroker(page: Page): Promise<void> {
  await page.goto('#check');
  await drop(page, [{ name: 'client.properties', text: `${clientConfig}ssl.key.password=0ther\n` }, brokerFile]);
  await waitUntilStored(page, 'zookeeper.connect');
  await page.reload();
  await page.getByRole('tab', { name: brokerFile.name }).click();
  await expect(editor(page)).toContainText('REDACTED_');
}

test('a file with a placeholder downloads as NAME.redacted, singly and in a zip', async ({ page }) => {
  await reloadWithRedactedBroker(page);
  const [saved] = await Promise.all([page.waitForEvent('download'), button(page, 'Download server.properties').click()]);
  expect(saved.suggestedFilename()).toBe('server.properties.redacted');

  await resultTab(page, 'Upgrade').click();
  await page.getByLabel(/^Kafka to/).selectOption({ index: 1 });
  const entries = Object.entries(await downloadZip(page, 'Download all stages'));
  const redactedPaths = entries.filter(([, text]) => text.includes('REDACTED_')).map(([path]) => path);
  expect(redactedPaths).toContainEqual(expect.stringMatching(/^01-.*\/server\.properties\.redacted$/));
  expect(entries.map(([path]) => path).filter((path) => path.endsWith('.redacted'))).toEqual(redactedPaths);
});

test('dropping the original restores its secrets, and another file of that name is added', async ({ page }) => {
  await reloadWithRedactedBroker(page);
  const fileTabs = page.getByRole('tablist', { name: 'Files', exact: true }).getByRole('tab');
  await drop(page, [{ ...brokerFile, text: brokerFile.text.replace('broker.id=1', 'broker.id=2') }]);
  await expect(fileTabs).toHaveCount(3);
  await drop(page, [brokerFile]);
  await expect(editor(page)).toContainText('broker.id=1');
  await expect(editor(page)).toContainText(secret);
  await expect(fileTabs).toHaveCount(3);
});
