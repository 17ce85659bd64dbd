import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { decodeLink } from '../src/state/link';
import type { Work } from '../src/state/work';
import { expect, test } from './support/test';
import { button, download, editor, field, openSavedWork, savedWorkRows, share, stored } from './support/user';
import { buildProducerConfig, fillLocalStorage } from './support/work';

/** The item that release 0.2.0 wrote in Chromium. Release 0.1.0 has the same format. */
const legacyJson = readFileSync(new URL('testdata/storage-0.2.0.json', import.meta.url), 'utf8');
const legacyWork = JSON.parse(legacyJson) as Required<Work>;

function buildLegacyJson(text: string): string {
  return JSON.stringify({ ...legacyWork, check: { ...legacyWork.check, files: [{ name: 'pasted', text }] } });
}

async function seedLegacyStorage(page: Page, items: { localStorage?: string; sessionStorage?: string }): Promise<void> {
  await page.goto('reference/');
  await page.evaluate((entries) => {
    for (const [area, json] of entries) window[area as 'localStorage'].setItem('sluice.work.v1', json);
  }, Object.entries(items));
}

test('work that release 0.2.0 stored opens whole, once', async ({ page }) => {
  await seedLegacyStorage(page, { localStorage: legacyJson, sessionStorage: legacyJson });
  await page.goto('');
  await page.reload();
  expect(decodeLink(new URL(await share(page)).hash).plan).toEqual(legacyWork.plan);
  await page.goto('#check');
  const { files, ...fields } = legacyWork.check;
  const migrated = decodeLink(new URL(await share(page)).hash).check;
  expect(migrated).toMatchObject(fields);
  expect(migrated?.files.map(({ name, role }) => [name, role])).toEqual(files.map(({ name, role }) => [name, role]));
  expect(String(await download(page, 'Download producer.properties'))).toBe(files[0]!.text);
  await expect(page.getByText('Replace their placeholders')).toBeVisible();
  await page.getByRole('tab', { name: 'b.conf' }).click();
  expect(await download(page, 'Download b.conf')).toEqual(Buffer.from([0x23, 0xc8, 0x0a]));
  await button(page, 'Saved work').click();
  await expect(savedWorkRows(page)).toHaveCount(2);
  expect(await stored(page)).not.toContain('sluice.work.v1');
});

test("a tab's own legacy work opens, and the last tab's is kept too", async ({ page }) => {
  const [localStorage, sessionStorage] = ['other-tab', 'this-tab'].map((clientId) => buildLegacyJson(buildProducerConfig(clientId)));
  await seedLegacyStorage(page, { localStorage, sessionStorage });
  await page.goto('#check');
  await expect(editor(page)).toContainText('this-tab');
  await openSavedWork(page, 'other-tab');
  await expect(editor(page)).toContainText('other-tab');
});

test('migrated work is redacted again by the current core', async ({ page }) => {
  const workload = { ...legacyWork.plan.workload, 'flume.hdfsPath': 's3a://key:pl4nted-s3cret@lake/raw' };
  await seedLegacyStorage(page, { localStorage: JSON.stringify({ view: 'plan', plan: { workload } }) });
  await page.goto('');
  await expect(field(page, 'Peak rate')).toHaveValue('31337');
  await expect.poll(() => stored(page)).not.toContain('pl4nted');
  expect(await stored(page)).toContain('@lake/raw');
});

test('legacy work that does not fit as records still opens, and stays stored', async ({ page }) => {
  await seedLegacyStorage(page, { localStorage: legacyJson });
  await fillLocalStorage(page);
  await page.goto('#check');
  await expect(editor(page)).toContainText('client.id=legacy');
  await expect(page.getByRole('alert')).toContainText('Browser storage is full');
  expect(await page.evaluate(() => localStorage.getItem('sluice.work.v1'))).toBe(legacyJson);
});
