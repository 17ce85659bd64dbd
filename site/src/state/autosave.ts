import { batch, computed, effect } from '@preact/signals';
import { coreStatus } from '../core/client';
import { userDocuments, type WorkDocument } from './documents';
import { dismiss, messageOf, notify } from './notices';
import { buildRecord, listRecords, readRecord, writeRecord } from './records';
import { redact } from './redact';
import { isEmptyWork, type Work } from './work';

const unsavedDocuments = computed(() => userDocuments.value.filter((document) => document.isUnsaved));

async function saveDocument(document: WorkDocument): Promise<void> {
  const work = document.work.peek();
  if (isEmptyWork(work)) {
    // The record keeps its last content, and whatever is entered next starts a new record.
    markSaved(document, work, undefined);
    return;
  }
  const redacted = (await redact(work)).work;
  // The user may have deleted the document during redaction.
  if (!document.isUserWork.peek()) return;
  const previous = document.record.peek();
  const canOverwrite = previous?.isOwned && readRecord(previous.id)?.revision === previous.revision;
  const record = { ...buildRecord(redacted, canOverwrite ? previous.id : undefined), source: document.source };
  writeRecord(record);
  markSaved(document, work, { id: record.id, revision: record.revision, isOwned: true });
}

function markSaved(document: WorkDocument, work: Work, record: WorkDocument['record']['value']): void {
  batch(() => {
    document.record.value = record;
    document.cleanWork.value = work;
  });
}

function describeSaveError(error: unknown): string {
  if (!(error instanceof DOMException)) return `Your latest changes are not saved. ${messageOf(error)}`;
  return error.name === 'QuotaExceededError'
    ? 'Browser storage is full, so your latest changes are not saved. Delete something in Saved work, or download your files.'
    : 'The browser would not store your work. Download your files before you close this tab.';
}

let lastSave = Promise.resolve();

/** Redacts and stores every unsaved document. Calls run one at a time, so an older text never overwrites a newer one. */
export function saveDocuments(): Promise<void> {
  lastSave = lastSave.then(async () => {
    const results = await Promise.allSettled(unsavedDocuments.peek().map(saveDocument));
    const failure = results.find((result) => result.status === 'rejected');
    if (!failure) dismiss('storage');
    // CoreFailure reports a core that has stopped.
    else if (coreStatus.peek() === 'ready') notify({ topic: 'storage', tone: 'problem', text: describeSaveError(failure.reason) });
  });
  return lastSave;
}

/** Redacts migrated records again with the current core. A record that fails keeps its flag for the next page load. */
async function redactMigratedRecords(): Promise<void> {
  const migrated = listRecords().filter((record) => record.needsRedaction);
  await Promise.allSettled(migrated.map(async (record) => {
    const { work } = await redact(record.work);
    if (readRecord(record.id)) writeRecord({ ...record, work, needsRedaction: undefined });
  }));
}

/** Writing to localStorage blocks the page, so large files wait for a longer pause in typing. */
function getSaveDelayMs(works: Work[]): number {
  return works.some((work) => work.check?.files.some((file) => file.text.length > 100_000)) ? 1000 : 40;
}

export function startAutosave(): void {
  void redactMigratedRecords();
  effect(() => {
    const works = unsavedDocuments.value.map((document) => document.work.value);
    if (works.length === 0 || coreStatus.value !== 'ready') return;
    const timer = setTimeout(() => void saveDocuments(), getSaveDelayMs(works));
    return () => { clearTimeout(timer); };
  });
  // A mobile browser can discard a hidden tab without any further event.
  addEventListener('visibilitychange', () => void saveDocuments());
  addEventListener('beforeunload', (event) => {
    if (unsavedDocuments.peek().length > 0) event.preventDefault();
  });
}
