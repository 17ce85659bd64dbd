import { batch, type Signal, signal } from '@preact/signals';
import type { WorkRecord } from './records';
import { blankCheckWork, isEmptyWork, type View, type Work } from './work';

/** The stored revision that a document was last read from or written to. */
export interface RecordRef {
  id: string;
  revision: string;
  /** Whether this tab wrote that revision. A tab overwrites no other revision: it forks a new record. */
  isOwned: boolean;
}

/** One piece of work in one view. Opening other work switches documents, and never changes one. */
export class WorkDocument {
  readonly work: Signal<Work>;
  /** The last value of work that needs no saving: it is stored, or the user has not edited it. */
  readonly cleanWork: Signal<Work | undefined>;
  readonly record = signal<RecordRef>();
  /** False for an unedited link, example or preset, which is not stored. */
  readonly isUserWork = signal(false);

  /** source names the link, example, preset or file that work comes from. It is empty after Clear, and undefined for a view's default. */
  constructor(work: Work, readonly source?: string) {
    this.work = signal(work);
    this.cleanWork = signal(work);
  }

  get view(): View {
    return this.work.peek().view;
  }

  get isUnsaved(): boolean {
    return this.work.value !== this.cleanWork.value;
  }

  get hasUserWork(): boolean {
    return this.isUserWork.value && !isEmptyWork(this.work.value);
  }
}

export const view = signal<View>('plan');

export const activeDocuments: Record<View, Signal<WorkDocument>> = {
  plan: signal(new WorkDocument({ view: 'plan', plan: { workload: {} } })),
  check: signal(new WorkDocument({ view: 'check', check: blankCheckWork })),
};

/** The documents with the user's work, active or not. They keep their secrets in memory until the page unloads. */
export const userDocuments = signal<WorkDocument[]>([]);

function addUserDocument(document: WorkDocument): void {
  if (userDocuments.peek().includes(document)) return;
  document.isUserWork.value = true;
  userDocuments.value = [...userDocuments.peek(), document];
}

export function removeUserDocument(document: WorkDocument): void {
  document.isUserWork.value = false;
  userDocuments.value = userDocuments.peek().filter((other) => other !== document);
}

export function editDocument(document: WorkDocument, work: Work): void {
  batch(() => {
    addUserDocument(document);
    document.work.value = work;
  });
}

export function createUnsavedDocument(work: Work, source?: string, record?: RecordRef): WorkDocument {
  const document = new WorkDocument(work, source);
  document.cleanWork.value = undefined;
  document.record.value = record;
  addUserDocument(document);
  return document;
}

export function findDocument({ id, revision }: WorkRecord): WorkDocument | undefined {
  return userDocuments.value.find((document) => {
    const record = document.record.value;
    return record?.id === id && record.revision === revision && (record.isOwned || !document.isUnsaved);
  });
}

/** Returns the document of a stored record, from memory if it is there. */
export function loadDocument(record: WorkRecord, isOwned = false): WorkDocument {
  const loaded = findDocument(record);
  if (loaded) return loaded;
  const document = new WorkDocument(record.work, record.source);
  document.record.value = { id: record.id, revision: record.revision, isOwned };
  addUserDocument(document);
  return document;
}
