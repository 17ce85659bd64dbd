import type { Page } from '@playwright/test';
import { readExample } from '../build/scenarios';
import { overflowConf } from './support/scenario';
import { expect, test } from './support/test';
import { appendText, button, download, drop, editor, field, outcome, paste, readEditor } from './support/user';
import { buildProducerConfig } from './support/work';

const misspeltConf = overflowConf.replace('transactionCapacity', 'transactionCapacty');

test.beforeEach(async ({ page }) => {
  await page.goto('#check');
});

test('undo is linear across a fix, typing in another file, a field and a new tab', async ({ page }) => {
  const producerConfig = buildProducerConfig('own');
  await drop(page, [{ name: 'flume.conf', text: misspeltConf }, { name: 'producer.properties', text: producerConfig }]);
  await page.locator('.finding', { hasText: 'transactionCapacty' }).locator('.fix').getByRole('button').first().click();
  await expect(editor(page)).toContainText('transactionCapacity');
  await page.getByRole('tab', { name: 'producer.properties' }).click();
  await editor(page).press('ControlOrMeta+End');
  await page.keyboard.type('# typed');
  await field(page, 'Peak rate').pressSequentially('800');
  await button(page, 'Add a tab to paste into').click();
  const fileTabs = page.getByRole('tablist', { name: 'Files' }).getByRole('tab');

  await button(page, 'Undo: Add a tab').click();
  await expect(fileTabs).toHaveCount(2);
  await button(page, 'Undo: Edit the traffic').click();
  await expect(field(page, 'Peak rate')).toHaveValue('');
  expect(await readEditor(page)).toBe(`${producerConfig}# typed`);
  await button(page, 'Undo: Edit producer.properties').click();
  expect(await readEditor(page)).toBe(producerConfig);
  await button(page, /^Undo: /).click();
  await expect(editor(page)).toContainText('transactionCapacty');

  await button(page, /^Redo: /).click({ clickCount: 4 });
  await expect(fileTabs).toHaveCount(3);
  await expect(field(page, 'Peak rate')).toHaveValue('800');
  await fileTabs.nth(1).click();
  expect(await readEditor(page)).toBe(`${producerConfig}# typed`);
  await fileTabs.nth(0).click();
  expect(String(await download(page, 'Download flume.conf'))).toBe(overflowConf);
});

test("undo returns from an example to the user's files, and Ctrl+Z does not mix the two", async ({ page }) => {
  await paste(page, buildProducerConfig('own'));
  await button(page, 'Clear').click();
  await editor(page).press('ControlOrMeta+z');
  expect(await readEditor(page)).toBe('');
  await field(page, 'Open an example').selectOption('The channel overflows');
  await button(page, /^Undo: /).dblclick();
  await expect.poll(() => readEditor(page)).toBe(buildProducerConfig('own'));
});

test('a double-click applies one fix', async ({ page }) => {
  await paste(page, `${buildProducerConfig('own')}lingr.ms=5\nbatch.sise=5000\n`);
  const fixes = page.locator('.fix').getByRole('button');
  await expect(fixes).toHaveCount(2);
  await fixes.first().hover();
  await page.mouse.down();
  await page.mouse.up();
  await expect(fixes).toHaveCount(1);
  // The second click of the pair lands on the next finding's fix.
  await fixes.first().hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  // The worker answers in order, so a second fix would be complete before this finding appears.
  await appendText(page, 'retries=many');
  await expect(page.locator('.findings')).toContainText('many');
  expect(await readEditor(page)).toBe(`${buildProducerConfig('own')}linger.ms=5\nbatch.sise=5000\nretries=many`);
  await expect(page.getByRole('alert')).toHaveCount(0);
});

test('a fix for older text is rejected', async ({ page }) => {
  const config = `${buildProducerConfig('own')}lingr.ms=5\n`;
  await paste(page, config);
  const fix = page.locator('.fix').getByRole('button');
  await expect(fix).toBeVisible();
  // A busy worker leaves the findings of the older text on the page.
  void page.workers()[0]!.evaluate('for (;;);').catch(() => undefined);
  await editor(page).press('ControlOrMeta+Home');
  await page.keyboard.insertText('# shifts every offset\n');
  await fix.click();
  await expect(page.getByRole('alert')).toContainText('nothing was applied');
  expect(await readEditor(page)).toBe(`# shifts every offset\n${config}`);
});

const completeValues = { 'compression.type=lz4': 'lz4', 'enable.idempotence=TRUE': 'true', 'security.protocol=SSL': 'SSL' };

for (const [typed, option] of Object.entries(completeValues)) {
  test(`Enter after ${typed} inserts a line break`, async ({ page }) => {
    await paste(page, buildProducerConfig('own'));
    await expect(outcome(page)).toBeVisible();
    await editor(page).pressSequentially(typed);
    await waitForCompletion(page, option);
    await page.keyboard.type('\n#');
    expect(await readEditor(page)).toBe(`${buildProducerConfig('own')}${typed}\n#`);
  });
}

test('Enter completes a partial value', async ({ page }) => {
  await paste(page, buildProducerConfig('own'));
  await editor(page).pressSequentially('compression.type=sna');
  await waitForCompletion(page, 'snappy');
  await page.keyboard.press('Enter');
  expect(await readEditor(page)).toBe(`${buildProducerConfig('own')}compression.type=snappy`);
});

async function waitForCompletion(page: Page, label: string): Promise<void> {
  await expect(page.locator('.cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled) [aria-selected]')).toContainText(label);
  // CodeMirror ignores Enter for the first 75 ms of a list, which would hide the fault.
  await page.waitForTimeout(200);
}

for (const [value, message] of [['-6', /at least 1 ms/], ['soon', /number of seconds/]] as const) {
  test(`a sample interval of ${value} gives an inline error, also after a reload`, async ({ page }) => {
    await drop(page, readExample('full-channel'));
    const interval = field(page, 'Seconds between samples');
    await interval.fill(value);
    await expect(interval).toHaveAccessibleDescription(message);
    await expect(interval).toBeFocused();
    await page.reload();
    await expect(interval).toHaveValue(value);
    await expect(interval).toHaveAccessibleDescription(message);
    await interval.fill('60');
    await expect(interval).toHaveAttribute('aria-invalid', 'false');
    await expect(page.locator('.readings').first()).toBeVisible();
  });
}

test('a malformed version gives an inline error', async ({ page }) => {
  await paste(page, buildProducerConfig('own'));
  const version = page.getByRole('group', { name: 'Versions' }).getByLabel('Kafka').first();
  await version.selectOption('another…');
  await page.keyboard.type('newest\n');
  await expect(version).toHaveAccessibleDescription(/is not a version/);
  await version.selectOption('');
  await expect(outcome(page)).toBeVisible();
});
