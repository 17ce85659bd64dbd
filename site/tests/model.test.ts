import type { BrowserContext, Page } from '@playwright/test';
import * as fc from 'fast-check';
import { expect, test } from './support/test';
import { appendText, button, duplicateTab, field, finding, readEditor, savedWorkRows, stored } from './support/user';
import { buildCheckLink, buildPlanLink, buildProducerConfig } from './support/work';

// Random user sessions. The model knows nothing of records: it only requires that the last content that each tab gave
// to each piece of work stays recoverable. FUZZ_MINUTES=10 runs fresh sessions for that long.

const fuzzMinutes = Number(process.env.FUZZ_MINUTES ?? 0);
const secret = 'pl4nted-s3cret';
const maxTabCount = 3;

/** Content that must stay recoverable: a file's text, or a plan's peak rate. Only a later edit in tab may supersede it. */
interface Version {
  tab: Page;
  content: string;
}

interface Model {
  versions: Version[];
  /** Makes each typed text unique. */
  counter: number;
}

interface Browser {
  context: BrowserContext;
  tab: Page;
}

const maskSecrets = (text: string) => text.replaceAll(/(ssl\.key\.password=)[^\s\\"]*/g, '$1');
const isPlanView = async (tab: Page) => (await tab.locator('h1').innerText()) === 'Plan from traffic';

async function readContent(tab: Page): Promise<string> {
  return (await isPlanView(tab)) ? field(tab, 'Peak rate').inputValue() : maskSecrets(await readEditor(tab));
}

async function showView(tab: Page, view: 'Plan' | 'Check'): Promise<void> {
  if ((await isPlanView(tab)) === (view === 'Plan')) return;
  await tab.getByRole('navigation', { name: 'Sections' }).getByRole('link', { name: view }).click();
  await expect(tab.locator('h1')).toContainText(view);
}

/** Runs edit, and records that its result supersedes what the tab showed before. */
async function trackEdit(model: Model, tab: Page, edit: () => Promise<unknown>): Promise<void> {
  const before = await readContent(tab);
  await edit();
  const content = await readContent(tab);
  model.versions = model.versions.filter((version) => version.tab !== tab || version.content !== before);
  if (content !== '') model.versions.push({ tab, content });
}

async function typeLines(model: Model, tab: Page, lines: string): Promise<void> {
  await showView(tab, 'Check');
  const prefix = (await readEditor(tab)) === '' ? buildProducerConfig(`typed${String(++model.counter)}`) : '';
  await trackEdit(model, tab, () => appendText(tab, prefix + lines));
}

async function expectAllStored({ versions }: Model, tab: Page): Promise<void> {
  const findMissing = async () => {
    const items = maskSecrets(await tab.evaluate(() => Object.values(localStorage).join()));
    return versions.map(({ content }) => content).filter((content) => !items.includes(JSON.stringify(content)));
  };
  await expect.poll(findMissing, 'content that is not in localStorage').toEqual([]);
  expect(await stored(tab)).not.toContain(secret);
}

async function expectContentAfter(tab: Page, navigate: () => Promise<unknown>): Promise<void> {
  const before = await readContent(tab);
  await navigate();
  await expect.poll(() => readContent(tab)).toBe(before);
}

/** Closes every tab, and opens each row of Saved work in a new one. */
async function expectAllRecoverable(model: Model, { context, tab: lastTab }: Browser): Promise<void> {
  await expectAllStored(model, lastTab);
  await closeTabs(context);
  const tab = await context.newPage();
  await tab.goto('');
  await button(tab, 'Saved work').click();
  await expect(savedWorkRows(tab).or(tab.getByText('Nothing is saved yet')).first()).toBeVisible();
  const rowCount = await savedWorkRows(tab).count();
  const recovered: string[] = [];
  for (let index = 0; index < rowCount; index++) {
    await button(savedWorkRows(tab).nth(index), /^Open /).click();
    recovered.push(await readContent(tab));
    await button(tab, 'Saved work').click();
  }
  expect(recovered).toEqual(expect.arrayContaining(model.versions.map(({ content }) => content)));
}

async function closeTabs(context: BrowserContext): Promise<void> {
  await Promise.all(context.pages().map((tab) => tab.close()));
}

/** Reports whether content is the tab's own. Work that the tab only displays follows the tab that edits it. */
async function showsOwnVersion({ versions }: Model, tab: Page): Promise<boolean> {
  const content = await readContent(tab);
  return versions.some((version) => version.tab === tab && version.content === content);
}

async function navigateAndReturn(model: Model, tab: Page, navigate: () => Promise<unknown>): Promise<void> {
  if (await showsOwnVersion(model, tab)) await expectContentAfter(tab, navigate);
  else await navigate();
}

type Action = (model: Model, browser: Browser) => Promise<unknown>;

/** Edits do not wait for autosave, so that the next action can race with it. */
const edits: Record<string, Action> = {
  typeConfig: (model, { tab }) => typeLines(model, tab, `# note ${String(++model.counter)}\n`),
  typeSecret: (model, { tab }) => typeLines(model, tab, `ssl.key.password=${secret}\n# note ${String(++model.counter)}\n`),
  async typeRate(model, { tab }) {
    await showView(tab, 'Plan');
    await trackEdit(model, tab, () => field(tab, 'Peak rate').fill(String(70_000 + ++model.counter)));
  },
  async applyFix(model, { tab }) {
    await showView(tab, 'Check');
    // Only a properties file gets this finding.
    if (!/^(client\.id=|$)/.test(await readEditor(tab))) return;
    await typeLines(model, tab, `linger.ms=${String(++model.counter)}\n`.repeat(2));
    const before = await readEditor(tab);
    await trackEdit(model, tab, () => expect(async () => {
      if ((await readEditor(tab)) === before) await finding(tab, 'text/repeated-key').locator('.fix').getByRole('button').first().click();
      await expect.poll(() => readEditor(tab), { timeout: 3000 }).not.toBe(before);
    }).toPass({ timeout: 60_000 }));
  },
  async undo(model, { tab }) {
    await showView(tab, 'Check');
    const undo = button(tab, /^Undo: /);
    if ((await undo.count()) === 0) return;
    await expectAllStored(model, tab);
    await expectContentAfter(tab, async () => {
      await undo.click();
      await button(tab, /^Redo: /).click();
    });
    // Undoing a switch to other work edits nothing.
    const isSwitch = /^Undo: (Open|Clear)/.test((await undo.getAttribute('aria-label')) ?? '');
    await (isSwitch ? undo.click() : trackEdit(model, tab, () => undo.click()));
  },
};

const navigations: Record<string, Action> = {
  async openCheckLink(model, { tab }) {
    const text = buildProducerConfig(`linked${String(++model.counter)}`);
    await tab.goto(buildCheckLink(text));
    await expect.poll(() => readContent(tab)).toBe(text);
  },
  async openPlanLink(model, { tab }) {
    const rate = String(90_000 + ++model.counter);
    await tab.goto(buildPlanLink(rate));
    await expect.poll(() => readContent(tab)).toBe(rate);
  },
  async openExample(_, { tab }) {
    await showView(tab, 'Check');
    await field(tab, 'Open an example').selectOption('A broker in Docker will not start');
  },
  async openPreset(_, { tab }) {
    await showView(tab, 'Plan');
    await button(tab, 'Low latency').click();
  },
  async clear(_, { tab }) {
    await showView(tab, 'Check');
    await button(tab, 'Clear').click();
  },
  async returnToWork(_, { tab }) {
    if (await button(tab, 'Back to my work').isVisible()) await button(tab, 'Back to my work').click();
  },
  async goBack(_, { tab }) {
    if (await tab.evaluate('navigation.canGoBack')) await tab.goBack();
    // The hashchange event comes in a later task than the navigation.
    await tab.evaluate(() => new Promise((resolve) => setTimeout(resolve, 50)));
  },
  reload: (model, { tab }) => navigateAndReturn(model, tab, () => tab.reload()),
  visitReference: (model, { tab }) => navigateAndReturn(model, tab, async () => {
    await tab.getByRole('link', { name: 'Reference' }).click();
    await tab.getByRole('searchbox').waitFor();
    await tab.goBack();
  }),
  async openTab(_, browser) {
    if (browser.context.pages().length === maxTabCount) return;
    browser.tab = await browser.context.newPage();
    await browser.tab.goto('#check');
  },
  async duplicateTab(_, browser) {
    if (browser.context.pages().length < maxTabCount) browser.tab = await duplicateTab(browser.tab);
  },
  async switchTab(_, browser) {
    const tabs = browser.context.pages();
    browser.tab = tabs[(tabs.indexOf(browser.tab) + 1) % tabs.length]!;
    await browser.tab.bringToFront();
  },
  async closeTab(model, browser) {
    if (browser.context.pages().length === 1) return;
    // Until then, the beforeunload prompt keeps the tab open.
    await expectAllStored(model, browser.tab);
    await browser.tab.close();
    browser.tab = browser.context.pages()[0]!;
  },
};

const runCounts = { sequences: 0, commands: 0 };

function toCommands(actions: Record<string, Action>): fc.Arbitrary<fc.AsyncCommand<Model, Browser>> {
  return fc.constantFrom(...Object.entries(actions).map(([name, action]) => ({
    check: () => true,
    run: async (model: Model, browser: Browser) => {
      runCounts.commands++;
      await test.step(name, () => action(model, browser));
    },
    toString: () => name,
  })));
}

test('no sequence of edits, links, navigations and tabs loses work or stores a secret', async ({ context }) => {
  test.setTimeout((fuzzMinutes + 10) * 60_000);
  const sessions = fc.commands([toCommands(edits), toCommands(navigations)], { maxCommands: 40, size: 'max' });
  const property = fc.asyncProperty(sessions, async (commands) => {
    await closeTabs(context);
    const tab = await context.newPage();
    await tab.goto('reference/');
    await tab.evaluate(() => { localStorage.clear(); });
    await tab.evaluate(() => { location.replace('../#check'); });
    await tab.locator('.check').waitFor();
    const model: Model = { versions: [], counter: 0 };
    const browser: Browser = { context, tab };
    await fc.asyncModelRun(() => ({ model, real: browser }), commands);
    await expectAllRecoverable(model, browser);
    runCounts.sequences++;
  });
  if (fuzzMinutes) fc.installGlobalPlugin(fc.interruptAfterTimeLimit(fuzzMinutes * 60_000));
  // Shrinking would replay hundreds of browser sessions.
  await fc.assert(property, { endOnFailure: true, ...(fuzzMinutes ? { numRuns: Number.MAX_SAFE_INTEGER } : { seed: 12, numRuns: 4 }) });
  console.log(`Completed ${String(runCounts.sequences)} sequences and ran ${String(runCounts.commands)} commands.`);
});
