import { readFile } from 'node:fs/promises';
import { expect, type Locator, type Page } from '@playwright/test';
import { strFromU8, unzipSync } from 'fflate';

// The things that a user does, for the tests and the benchmark.

export const editor = (page: Page) => page.getByRole('textbox', { name: 'Config, log or metrics' });
export const field = (page: Page | Locator, label: string) => page.getByLabel(label, { exact: true });
export const button = (page: Page | Locator, name: string | RegExp) => page.getByRole('button', { name, exact: true });
export const finding = (page: Page, rule: string) => page.locator('.finding').filter({ has: page.getByRole('link', { name: rule, exact: true }) });
export const resultTab = (page: Page, name: string) => page.getByRole('tablist', { name: 'Results' }).getByRole('tab', { name });
export const outcome = (page: Page) => page.locator('.outcome');
export const savedWorkRows = (page: Page) => page.getByRole('dialog', { name: 'Saved work' }).getByRole('listitem');

/** Replaces the open file's text through a paste event. */
export async function paste(page: Page, text: string): Promise<void> {
  await editor(page).press('ControlOrMeta+a');
  await editor(page).evaluate((element, pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', pasted);
    element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}

export async function drop(page: Page, files: { name: string; text: string | Uint8Array }[]): Promise<void> {
  const payload = files.map(({ name, text }) => ({ name, bytes: [...Buffer.from(text)] }));
  const dataTransfer = await page.evaluateHandle((dropped) => {
    const transfer = new DataTransfer();
    for (const { name, bytes } of dropped) transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, payload);
  await page.getByRole('main').dispatchEvent('drop', { dataTransfer });
  await expect(page.getByRole('tab', { name: files[0]?.name })).toBeVisible();
}

export async function unfold(page: Page, ...titles: string[]): Promise<void> {
  for (const title of titles) await page.locator('summary').getByText(title, { exact: true }).click();
}

export async function download(page: Page, name: string, scope: Page | Locator = page): Promise<Buffer> {
  const [saved] = await Promise.all([page.waitForEvent('download'), button(scope, name).click()]);
  return readFile(await saved.path());
}

export async function downloadZip(page: Page, name: string): Promise<Record<string, string>> {
  return Object.fromEntries(Object.entries(unzipSync(await download(page, name))).map(([path, bytes]) => [path, strFromU8(bytes)]));
}

export async function share(page: Page): Promise<string> {
  await button(page, 'Share').click();
  await expect(page.getByRole('dialog')).toBeVisible();
  const url = await field(page, 'Link').inputValue();
  await button(page, 'Close').click();
  return url;
}

export function stored(page: Page): Promise<string> {
  return page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
}

/** Returns the text in the editor, which must be short enough for CodeMirror to render all of it. */
export async function readEditor(page: Page): Promise<string> {
  return editor(page).evaluate((element) => {
    if (element.querySelector('.cm-placeholder')) return '';
    return [...element.querySelectorAll('.cm-line')].map((line) => line.textContent).join('\n');
  });
}

export async function appendText(page: Page, text: string): Promise<void> {
  await editor(page).press('ControlOrMeta+End');
  await page.keyboard.insertText(text);
}

export async function waitUntilStored(page: Page, text: string): Promise<void> {
  await expect.poll(() => page.evaluate(() => JSON.stringify(localStorage))).toContain(text);
}

/** Opens the one row of Saved work that shows text. */
export async function openSavedWork(page: Page, text: string): Promise<void> {
  await button(page, 'Saved work').click();
  await button(savedWorkRows(page).filter({ hasText: text }), /^Open /).click();
}

/** Opens a tab that starts with a copy of page's sessionStorage, as the browser's Duplicate command does. */
export async function duplicateTab(page: Page): Promise<Page> {
  const [duplicate] = await Promise.all([page.context().waitForEvent('page'), page.evaluate(() => void open(location.href))]);
  await duplicate.waitForLoadState();
  return duplicate;
}
