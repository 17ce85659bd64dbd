import type { Page } from '@playwright/test';
import { expect, test } from './support/test';
import {
  appendText, button, drop, duplicateTab, editor, field, openSavedWork, paste, readEditor, savedWorkRows, stored, unfold, waitUntilStored,
} from './support/user';
import { buildCheckLink, buildProducerConfig, fillLocalStorage } from './support/work';

const ownConfig = buildProducerConfig('own');
const secret = 'pl4nted-s3cret';

const navigateTo = (page: Page, name: string) => page.getByRole('navigation', { name: 'Sections' }).getByRole('link', { name }).click();
const expectEditorText = (page: Page, text: string) => expect.poll(() => readEditor(page)).toBe(text);

async function saveOwnConfig(page: Page): Promise<void> {
  await page.goto('#check');
  await paste(page, ownConfig);
  await waitUntilStored(page, 'client.id=own');
}

test('"Back to my work" restores the config after a link, Plan and Back', async ({ page }) => {
  await saveOwnConfig(page);
  await page.goto(buildCheckLink(buildProducerConfig('linked')));
  await expect(editor(page)).toContainText('client.id=linked');
  await navigateTo(page, 'Plan');
  await page.goBack();
  await button(page, 'Back to my work').click();
  await expectEditorText(page, ownConfig);
  await page.reload();
  await expectEditorText(page, ownConfig);
});

test("the browser's Back leaves an unedited link for the user's config", async ({ page }) => {
  await saveOwnConfig(page);
  await page.goto(buildCheckLink(buildProducerConfig('linked')));
  await expect(editor(page)).toContainText('client.id=linked');
  await page.goBack();
  await expectEditorText(page, ownConfig);
});

test('configs from one tab and a plan from another both reopen', async ({ page, context }) => {
  const planTab = await context.newPage();
  await planTab.goto('');
  await saveOwnConfig(page);
  await field(planTab, 'Peak rate').fill('31337');
  await waitUntilStored(planTab, '31337');
  await Promise.all([page.close(), planTab.close()]);

  const reopened = await context.newPage();
  await reopened.goto('');
  await expect(field(reopened, 'Peak rate')).toHaveValue('31337');
  await navigateTo(reopened, 'Check');
  await expectEditorText(reopened, ownConfig);
});

test("a fixed reference example leaves the user's files recoverable", async ({ page }) => {
  await saveOwnConfig(page);
  await page.goto('reference/rules/flume/batch-exceeds-transaction/');
  await page.getByRole('link', { name: 'Open in the checker' }).first().click();
  await page.locator('.fix').getByRole('button').first().click();
  await expect(page.locator('.notices')).toContainText('Done in the editor');
  const fixed = await readEditor(page);
  await navigateTo(page, 'Reference');
  await page.goBack();
  await expectEditorText(page, fixed);
  await page.reload();
  await openSavedWork(page, 'client.id=own');
  await expectEditorText(page, ownConfig);
});

test('an example and Clear survive a reload without replacing the config', async ({ page }) => {
  await saveOwnConfig(page);
  await field(page, 'Open an example').selectOption('The channel overflows');
  await page.reload();
  await expect(editor(page)).toContainText('collector.sources');
  await button(page, 'Clear').click();
  await page.reload();
  await expectEditorText(page, '');
  await button(page, 'Back to my work').click();
  await expectEditorText(page, ownConfig);
});

test('a preset and a sluice.yaml start new records', async ({ page }) => {
  await page.goto('');
  await field(page, 'Peak rate').fill('31337');
  await button(page, 'Low latency').click();
  await field(page, 'Peak rate').fill('4242');
  await unfold(page, 'Assumptions');
  const buffer = Buffer.from('traffic:\n  peakEventsPerSecond: 777\n  averageEventSize: 1KB\n');
  await page.locator('input[type=file]').setInputFiles({ name: 'sluice.yaml', mimeType: 'text/yaml', buffer });
  await expect(field(page, 'Peak rate')).toHaveValue('777');
  await page.reload();
  for (const rate of ['31337', '4242', '777']) {
    await openSavedWork(page, `Peak rate: ${rate}`);
    await expect(field(page, 'Peak rate')).toHaveValue(rate);
  }
});

const openNewTab = async (page: Page) => {
  const tab = await page.context().newPage();
  await tab.goto('#check');
  return tab;
};

for (const [kind, openTab] of [['new', openNewTab], ['duplicated', duplicateTab]] as const) {
  test(`a ${kind} tab forks the record that it edits`, async ({ page }) => {
    await saveOwnConfig(page);
    const second = await openTab(page);
    await expectEditorText(second, ownConfig);
    await paste(second, buildProducerConfig('second'));
    await waitUntilStored(second, 'client.id=second');
    await page.reload();
    await expectEditorText(page, ownConfig);

    await paste(page, buildProducerConfig('first'));
    await waitUntilStored(page, 'client.id=first');
    await second.reload();
    await expectEditorText(second, buildProducerConfig('second'));
    // The first tab still owns its record after the reload, so it did not fork a third.
    await button(second, 'Saved work').click();
    await expect(savedWorkRows(second)).toHaveText([/client\.id=first/, /client\.id=second/]);
  });
}

test('deleting a record needs a confirmation, and leaves the others', async ({ page }) => {
  await saveOwnConfig(page);
  await button(page, 'Clear').click();
  await paste(page, buildProducerConfig('obsolete'));
  await waitUntilStored(page, 'client.id=obsolete');
  await button(page, 'Saved work').click();
  await button(savedWorkRows(page).filter({ hasText: 'obsolete' }), 'Delete pasted').dblclick();
  await expect(savedWorkRows(page)).toHaveCount(2);
  await button(page, 'Delete permanently').click();
  await expect(savedWorkRows(page)).toHaveText([/client\.id=own/]);
  await page.reload();
  await expect(editor(page)).not.toContainText('obsolete');
  expect(await stored(page)).not.toContain('obsolete');
});

test('a full quota is reported, evicts nothing, and clears after a deletion', async ({ page }) => {
  await page.goto('#check');
  await paste(page, `${ownConfig}# ${'x'.repeat(5000)}\n`);
  await waitUntilStored(page, 'client.id=own');
  await fillLocalStorage(page);
  await button(page, 'Clear').click();
  await paste(page, buildProducerConfig('overflow'));
  await expect(page.getByRole('alert')).toContainText('Browser storage is full');
  await page.reload();
  await expectEditorText(page, buildProducerConfig('overflow'));

  await button(page, 'Saved work').click();
  await expect(savedWorkRows(page)).toHaveText([/not saved.*overflow/s, /client\.id=own/]);
  await button(savedWorkRows(page).last(), 'Delete pasted').click();
  await button(page, 'Delete permanently').click();
  await waitUntilStored(page, 'client.id=overflow');
  await expect(page.locator('.banner.problem')).toHaveCount(0);
});

test('text typed before the core loads survives a link and a reload, and is stored only encrypted', async ({ page, context }) => {
  const wasmRelease = Promise.withResolvers<undefined>();
  await context.route('**/*.wasm', (route) => wasmRelease.promise.then(() => route.continue()));
  await page.goto('#check');
  await paste(page, `${ownConfig}ssl.key.password=${secret}\n`);
  await page.goto(buildCheckLink(buildProducerConfig('linked')));
  await page.reload();
  await navigateTo(page, 'Reference');
  await expect(page.getByRole('searchbox')).toBeVisible();
  const values = await page.evaluate(() => [...Object.values<string>(localStorage), ...Object.values<string>(sessionStorage), window.name]);
  expect(values.flatMap((value) => [value, Buffer.from(value, 'base64').toString()]).join()).not.toMatch(/pl4nted|client\.id/);

  await page.goBack();
  await openSavedWork(page, 'client.id=own');
  await expect(editor(page)).toContainText(secret);
  wasmRelease.resolve(undefined);
  await waitUntilStored(page, 'client.id=own');
  expect(await stored(page)).not.toMatch(/pl4nted|handoff/);
});

test('text typed just before a reload survives it', async ({ page }) => {
  await saveOwnConfig(page);
  // A busy worker keeps the edit from being redacted and saved before the reload.
  void page.workers()[0]!.evaluate('for (;;);').catch(() => undefined);
  await appendText(page, 'linger.ms=77');
  await page.reload();
  await expectEditorText(page, `${ownConfig}linger.ms=77`);
  await waitUntilStored(page, 'linger.ms=77');
  await button(page, 'Saved work').click();
  await expect(savedWorkRows(page)).toHaveCount(1);
});

test('closing a tab with unsaved text asks first', async ({ page, context }) => {
  await context.route('**/*.wasm', () => undefined);
  await page.goto('#check');
  await paste(page, ownConfig);
  const [dialog] = await Promise.all([page.waitForEvent('dialog'), page.close({ runBeforeUnload: true })]);
  expect(dialog.type()).toBe('beforeunload');
  await dialog.dismiss();
  await expectEditorText(page, ownConfig);
});

test('Saved work shows the lines that a copy added', async ({ page }) => {
  await saveOwnConfig(page);
  const second = await openNewTab(page);
  await appendText(second, 'linger.ms=77');
  await waitUntilStored(second, 'linger.ms=77');
  await button(second, 'Saved work').click();
  await expect(savedWorkRows(second)).toHaveText([/client\.id=own.*linger\.ms=77/s, /client\.id=own/]);
});

test('a reload keeps the open file', async ({ page }) => {
  await page.goto('#check');
  await drop(page, ['first', 'second'].map((name) => ({ name, text: buildProducerConfig(name) })));
  await page.getByRole('tab', { name: 'second' }).click();
  await page.reload();
  await expectEditorText(page, buildProducerConfig('second'));
});
