import { batch, effect, type Signal, signal } from '@preact/signals';
import { activeDocuments, editDocument, type WorkDocument } from '../state/documents';
import { dismiss, notify } from '../state/notices';
import type { CheckWork, Work, WorkFile } from '../state/work';
import { checkWork, files, openFile, openName, panel, upgradeTo } from './state';

// One linear history of every change in the checker: typing, fields, tabs, fixes, and opening other work.

interface Snapshot {
  title: string;
  document: WorkDocument;
  work: Work;
  openName: string;
}

export const past = signal<Snapshot[]>([]);
export const future = signal<Snapshot[]>([]);

/** The merge key of the last change. Consecutive changes with one key are one undo step. */
let lastMergeKey: string | undefined;

function takeSnapshot(title: string): Snapshot {
  const document = activeDocuments.check.peek();
  return { title, document, work: document.work.peek(), openName: openFile.peek().name };
}

function pushSnapshot(title: string, mergeKey?: string): void {
  if (mergeKey === undefined || mergeKey !== lastMergeKey) past.value = [...past.peek(), takeSnapshot(title)];
  if (future.peek().length > 0) future.value = [];
  lastMergeKey = mergeKey;
}

/** Changes the active document as one undo step, or extends the last step if it has the same mergeKey. */
export function change(title: string, next: Partial<CheckWork>, mergeKey?: string): void {
  batch(() => {
    pushSnapshot(title, mergeKey);
    editDocument(activeDocuments.check.peek(), { view: 'check', check: { ...checkWork.peek(), ...next } });
  });
}

export function changeFile(title: string, name: string, file: WorkFile, mergeKey?: string): void {
  change(title, { files: files.peek().map((other) => (other.name === name ? file : other)) }, mergeKey);
}

/** Makes document active. With a title, Undo switches back. */
export function switchCheckDocument(document: WorkDocument, title?: string): void {
  if (document === activeDocuments.check.peek()) return;
  batch(() => {
    if (title) pushSnapshot(title);
    activeDocuments.check.value = document;
    openName.value = '';
    panel.value = Object.keys(upgradeTo.value).length > 0 ? 'upgrade' : 'findings';
  });
}

function restoreSnapshot(from: Signal<Snapshot[]>, to: Signal<Snapshot[]>): void {
  const snapshot = from.value.at(-1);
  if (!snapshot) return;
  lastMergeKey = undefined;
  batch(() => {
    from.value = from.value.slice(0, -1);
    to.value = [...to.value, takeSnapshot(snapshot.title)];
    if (snapshot.document !== activeDocuments.check.value) dismiss('previous-work');
    switchCheckDocument(snapshot.document);
    if (snapshot.work !== snapshot.document.work.value) editDocument(snapshot.document, snapshot.work);
    openName.value = snapshot.openName;
  });
}

export const undo = () => { restoreSnapshot(past, future); };
export const redo = () => { restoreSnapshot(future, past); };

/** Clears the history if any step of it involves document. */
export function clearHistoryOf(document: WorkDocument): void {
  if (![...past.peek(), ...future.peek()].some((snapshot) => snapshot.document === document)) return;
  lastMergeKey = undefined;
  past.value = [];
  future.value = [];
}

/** Says what was just done, with its undo at hand, until anything else changes. */
export function announce(text: string): void {
  const announced = checkWork.value;
  notify({ topic: 'change', tone: 'info', text, action: { label: 'Undo', run: undo } });
  effect(function () {
    if (checkWork.value === announced) return;
    this.dispose();
    dismiss('change');
  });
}
