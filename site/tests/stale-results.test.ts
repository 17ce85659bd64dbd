import { enterOverflow } from './support/scenario';
import { expect, test } from './support/test';
import { button, field, resultTab } from './support/user';

test('a result for earlier input is marked, and cannot be downloaded, until the core answers', async ({ page }) => {
  await page.goto('#check');
  await enterOverflow(page);
  await resultTab(page, 'Tune').click();
  const staleNotice = page.getByText('The result below is for your earlier input.');
  const downloadButton = button(page, 'Download tuned files');
  await expect(downloadButton).toBeEnabled();

  const worker = page.workers()[0]!;
  await worker.evaluate(`{
    const originalPostMessage = self.postMessage;
    const queue = [];
    self.postMessage = (message) => queue.push(message);
    self.flushMessages = () => {
      self.postMessage = originalPostMessage;
      queue.forEach((message) => self.postMessage(message));
    };
  }`);
  await field(page, 'Peak rate').fill('9000');
  await expect(staleNotice).toBeVisible();
  await expect(downloadButton).toBeDisabled();

  await worker.evaluate('flushMessages()');
  await expect(page.locator('.steps')).toContainText('9,000');
  await expect(staleNotice).toHaveCount(0);
  await expect(downloadButton).toBeEnabled();
});
