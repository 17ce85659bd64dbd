import { expect, type Page } from '@playwright/test';
import { button, drop, field, paste, resultTab, unfold } from './user';
import { zooKeeperBroker } from './work';

const example = (page: Page, title: string) => field(page, 'Open an example').selectOption(title);
const shown = (page: Page, selector: string) => expect(page.locator(selector).first()).toBeVisible({ timeout: 30_000 });

/** Every view of the site, each reached from the one before. */
export const views: Record<string, (page: Page) => Promise<unknown>> = {
  async plan(page) {
    await page.goto('');
    await shown(page, 'canvas');
  },
  async working(page) {
    await unfold(page, 'More figures, and how busy each resource is', 'Assumptions', 'Traffic');
    await page.locator('.figure').first().click();
  },
  async refusal(page) {
    await page.keyboard.press('Escape');
    await field(page, 'Largest event').fill('5GiB');
    await shown(page, '.refused');
  },
  async share(page) {
    await button(page, 'Share').click();
    await shown(page, 'dialog[open]');
  },
  async blank(page) {
    await page.keyboard.press('Escape');
    await page.getByRole('link', { name: 'Check my configs' }).click();
    await shown(page, '.example');
  },
  async findings(page) {
    await example(page, 'The channel overflows');
    await shown(page, '.finding');
  },
  async tune(page) {
    await resultTab(page, 'Tune').click();
    await shown(page, '.diff');
  },
  async pictures(page) {
    await resultTab(page, 'Pictures').click();
    await shown(page, 'canvas');
  },
  async diagnosis(page) {
    await example(page, 'A record is too large');
    await expect(page.locator('.findings')).toContainText('max.request.size');
  },
  async metrics(page) {
    await example(page, 'A backlog is growing');
    await shown(page, '.readings');
  },
  async upgrade(page) {
    await example(page, 'An upgrade from 0.7 to 0.8');
    await shown(page, '.diff');
  },
  async stages(page) {
    await button(page, 'Clear').click();
    await drop(page, [{ name: 'server.properties', text: zooKeeperBroker }]);
    await resultTab(page, 'Upgrade').click();
    await page.getByLabel(/^Kafka to/).selectOption({ index: 1 });
    await page.locator('.stages summary').first().click();
    await shown(page, '.stage-files .snippet');
  },
  async 'saved-work'(page) {
    await example(page, 'A backlog is growing');
    await field(page, 'Seconds between samples').fill('-6');
    await button(page, 'Saved work').click();
    await shown(page, '.saved-work li');
  },
  async 'wrong-field'(page) {
    await page.keyboard.press('Escape');
    await shown(page, '.verdict');
  },
  async 'not-evaluated'(page) {
    await button(page, 'Clear').click();
    await paste(page, 'bootstrap.servers=mq:9092\nssl.key.password=REDACTED_1\n');
    await page.getByLabel('Taken as').selectOption('lag');
    await shown(page, '[data-outcome=not-evaluated]');
  },
  reference: (page) => page.goto('reference/'),
  async search(page) {
    await page.getByRole('searchbox').fill('batch');
    await shown(page, '.search li');
  },
  rules: (page) => page.goto('reference/rules/'),
  rule: (page) => page.goto('reference/rules/flume/batch-exceeds-transaction/'),
  errors: (page) => page.goto('reference/errors/'),
  components: (page) => page.goto('reference/keys/'),
  keys: (page) => page.goto('reference/keys/flume/channel/memory/'),
  formulas: (page) => page.goto('reference/formulas/'),
  advice: (page) => page.goto('reference/advice/'),
};
