import type { Page } from '@playwright/test';
import { decodeLink } from '../src/state/link';
import { expect, test } from './support/test';
import { button, download, downloadZip, drop, editor, field, outcome, resultTab, share, stored, waitUntilStored } from './support/user';
import { zooKeeperBroker } from './support/work';

const scramBroker = `${zooKeeperBroker.replaceAll('PLAINTEXT', 'SASL_PLAINTEXT')}security.inter.broker.protocol=SASL_PLAINTEXT
sasl.enabled.mechanisms=SCRAM-SHA-512
sasl.mechanism.inter.broker.protocol=SCRAM-SHA-512
`;

const stages = (page: Page) => page.locator('.stages > li');
const applyButton = (page: Page) => button(page, 'Apply in the editor');
const nextChange = (page: Page) => page.getByRole('heading', { name: /^Next change/ });

async function startUpgrade(page: Page, text = zooKeeperBroker): Promise<void> {
  await page.goto('#check');
  await drop(page, [{ name: 'server.properties', text }]);
  await resultTab(page, 'Upgrade').click();
  await page.getByLabel(/^Kafka to/).selectOption({ index: 1 });
  await expect(stages(page).first()).toBeVisible();
}

async function applyNextStage(page: Page): Promise<void> {
  const heading = await nextChange(page).innerText();
  await applyButton(page).click();
  await expect(page.getByText(heading)).toHaveCount(0);
}

test('the headline names the source release and its basis', async ({ page }) => {
  await startUpgrade(page);
  await expect(outcome(page).getByRole('status')).toContainText(/2\.8.*inter\.broker\.protocol\.version/);
  await expect(page.getByRole('group', { name: 'Versions', exact: true })).toContainText('2.8.2 (inferred)');
});

test('stages are applied one at a time, stay visible, and stop at a missing value', async ({ page }) => {
  await startUpgrade(page);
  const titles = await stages(page).locator('> .row > strong').allInnerTexts();
  await applyNextStage(page);
  await expect(editor(page)).toContainText('zookeeper.connect');
  await expect(stages(page).locator('> .row > strong')).toHaveText(titles);
  await expect(stages(page).filter({ hasText: 'in the editor' })).toHaveCount(1);
  await button(page, /^Undo: /).click();
  expect(String(await download(page, 'Download server.properties'))).toBe(zooKeeperBroker);
  await expect(stages(page).filter({ hasText: 'in the editor' })).toHaveCount(0);

  while (await applyButton(page).isEnabled()) await applyNextStage(page);
  await expect(page.getByText('This stage is incomplete')).toContainText('CONTROLLER_VOTERS');
  await expect(editor(page)).not.toContainText('{{');

  await field(page, 'controllers').fill('3000@c1:9093');
  await field(page, 'cluster-id').fill('MkU3OEVBNTcwNTJENDM2Qg');
  await expect(applyButton(page)).toBeEnabled();
  while (await nextChange(page).isVisible()) await applyNextStage(page);
  await expect(editor(page)).toContainText('process.roles=broker');
  await expect(editor(page)).not.toContainText('zookeeper.connect');
  await expect(page.getByRole('tablist', { name: 'Files', exact: true }).getByRole('tab', { name: /controller/ })).toBeVisible();
  await expect(stages(page).locator('> .row > strong')).toHaveText(titles);
});

test("a stage's complete files are shown, and download singly and as a zip", async ({ page }) => {
  await startUpgrade(page, `${zooKeeperBroker}ssl.key.password=pl4nted\n`);
  const all = await downloadZip(page, 'Download all stages');
  const stageCount = await stages(page).count();
  const lastStage = stages(page).last();
  await lastStage.locator('summary').click();
  await lastStage.getByRole('tab', { name: 'server.properties' }).click();
  await expect(lastStage.getByRole('tabpanel')).toContainText('log.dirs=/srv/kafka');
  await expect(lastStage).not.toContainText('pl4nted');

  const zipped = await downloadZip(page, `Download stage ${String(stageCount)} as a zip`);
  expect(zipped['server.properties']).toContain('ssl.key.password=pl4nted');
  expect(String(await download(page, 'Download server.properties', lastStage))).toBe(zipped['server.properties']);
  const brokerFiles = Object.entries(all).filter(([path]) => /^\d\d-[^/]+\/server\.properties$/.test(path));
  expect(brokerFiles).toHaveLength(stageCount);
  expect(brokerFiles.at(-1)?.[1]).toBe(zipped['server.properties']);
});

test('a wrong input or target gives an inline error and keeps its field', async ({ page }) => {
  await startUpgrade(page);
  const clusterId = field(page, 'cluster-id');
  await clusterId.fill('short');
  await expect(clusterId).toHaveAttribute('aria-invalid', 'true');
  await expect(clusterId).toBeFocused();
  await page.reload();
  await expect(clusterId).toHaveAttribute('aria-invalid', 'true');
  await clusterId.fill('');
  await expect(stages(page).first()).toBeVisible();

  const target = page.getByLabel(/^Kafka to/);
  await target.selectOption('0.8.1.1');
  await expect(target).toHaveAccessibleDescription(/older/);
});

test('a secret input reaches the stages, but neither storage nor a link', async ({ page }) => {
  await startUpgrade(page, scramBroker);
  await field(page, 'controller-password').fill('pl4nted');
  await field(page, 'controllers').fill('3000@c1:9093');
  await expect(stages(page).filter({ hasText: '3000@c1:9093' }).first()).toBeVisible();
  expect(Object.values(await downloadZip(page, 'Download all stages')).join()).toContain('pl4nted');
  await waitUntilStored(page, '3000@c1:9093');
  const linked = JSON.stringify(decodeLink(new URL(await share(page)).hash));
  expect(linked).toContain('3000@c1:9093');
  expect(linked + (await stored(page))).not.toContain('pl4nted');
});

test('a change that the patch omits for its secret is rendered as masked diff lines', async ({ page }) => {
  await startUpgrade(page, scramBroker);
  await applyNextStage(page);
  await field(page, 'controller-password').fill('pl4nted');
  await expect(page.locator('.diff ins').filter({ hasText: 'sasl.jaas.config=${hidden}' }).first()).toBeVisible();
  await expect(page.locator('.diff-file')).toHaveText(['controller.properties']);
  await expect(page.locator('.diff')).not.toContainText(/pl4nted|patch/);
});
