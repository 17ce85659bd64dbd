import { fieldAt } from '../workload/form';
import { saveDocuments } from './autosave';
import { findDocument, loadDocument, userDocuments, type WorkDocument } from './documents';
import { discardDocument, openSavedDocument } from './open';
import { deleteRecord, listRecords, type WorkRecord } from './records';
import type { Typed, Work, WorkFile } from './work';

/** A row of the Saved work list: a stored record, a document in memory, or both. */
export type SavedWorkItem = { record: WorkRecord; document?: WorkDocument } | { record?: undefined; document: WorkDocument };

/** Returns the documents that have no record, then all records, newest first. */
export function listSavedWork(): SavedWorkItem[] {
  const stored = listRecords().map((record) => ({ record, document: findDocument(record) }));
  const unsaved = userDocuments.value.filter((document) => document.isUnsaved && document.hasUserWork);
  const unstored = unsaved.filter((document) => !stored.some((item) => item.document === document));
  return [...unstored.map((document) => ({ document })), ...stored];
}

export function getItemWork(item: SavedWorkItem): Work {
  return item.record ? item.record.work : item.document.work.value;
}

export function openSavedWork(item: SavedWorkItem): void {
  openSavedDocument(item.record ? loadDocument(item.record) : item.document);
}

export function deleteSavedWork({ record, document }: SavedWorkItem): void {
  if (record) deleteRecord(record.id);
  if (document) discardDocument(document);
  // Work that exceeded the quota may fit now.
  void saveDocuments();
}

const previewLineCount = 3;
const previewLineLength = 300;

function describeFields(workload: Typed): string[] {
  return Object.entries(workload).map(([path, value]) => `${fieldAt(path)?.title ?? path}: ${value}`);
}

function listNonBlankFiles({ check }: Work): WorkFile[] {
  return check?.files.filter((file) => file.text.trim() !== '') ?? [];
}

function getTitle(work: Work): string {
  return work.check ? listNonBlankFiles(work).map((file) => file.name).join(', ') || 'No files' : 'Plan';
}

function listLines(work: Work): string[] {
  const fileLines = listNonBlankFiles(work).flatMap((file) => file.text.split(/\r?\n/).filter((line) => line.trim() !== ''));
  return [...fileLines, ...describeFields((work.check ?? work.plan)?.workload ?? {})];
}

/**
 * Returns a title and the lines that tell work from the others. Copies have the same title and first line, so the preview
 * adds the lines that the newest such copy in olderWorks lacks.
 */
export function describeWork(work: Work, olderWorks: Work[]): { title: string; preview: string[] } {
  const title = getTitle(work);
  const lines = listLines(work);
  const copy = olderWorks.find((older) => getTitle(older) === title && listLines(older)[0] === lines[0]);
  const copyLines = new Set(copy && listLines(copy));
  const addedLines = lines.filter((line) => !copyLines.has(line)).slice(0, previewLineCount);
  const preview = lines.slice(0, previewLineCount);
  const distinctLines = copy ? addedLines.filter((line) => !preview.includes(line)) : [];
  if (distinctLines.length > 0) preview.push('…', ...distinctLines);
  return { title, preview: preview.map((line) => line.slice(0, previewLineLength)) };
}
