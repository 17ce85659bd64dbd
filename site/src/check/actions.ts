import { batch } from '@preact/signals';
import type { File as CoreFile, Fix, RequestOf } from '@sluice/wasm';
import { call } from '../core/client';
import { WorkDocument } from '../state/documents';
import { freeName, fromCore, readDropped } from '../state/files';
import { messageOf, notify } from '../state/notices';
import { getDefaultWork, openNewDocument } from '../state/open';
import { isRedactionOf } from '../state/redact';
import { blankFile, type CheckWork, type WorkFile } from '../state/work';
import { diagnosis, input, isCurrentInput } from './answers';
import { announce, change, changeFile } from './history';
import { files, openName } from './state';

function complain(error: unknown): void {
  notify({ topic: 'files', tone: 'problem', text: messageOf(error) });
}

export function reportStaleResult(): void {
  complain('The inputs changed after this was computed, so nothing was applied. Try again.');
}

/** Replaces or adds files by name as one undo step. A replaced file keeps its role. */
export function replaceFiles(title: string, rewritten: CoreFile[], rest: Partial<CheckWork> = {}): void {
  const byName = new Map(files.value.map((file) => [file.name, file]));
  for (const file of rewritten) byName.set(file.name, fromCore({ ...file, role: byName.get(file.name)?.role }));
  change(title, { ...rest, files: [...byName.values()] });
  announce(`Done in the editor: ${title}`);
}

/** Puts rewritten files in the editor, unless the inputs have changed since request. */
export function takeRewritten(title: string, request: RequestOf<'check'>, rewritten: CoreFile[]): void {
  if (isCurrentInput(request)) replaceFiles(title, rewritten);
  else reportStaleResult();
}

/** Returns the current diagnosis's request if that diagnosis offers fix. A tooltip can outlive the text that its fix is for. */
function findRequestOffering(fix: Fix): RequestOf<'diagnose'> | undefined {
  const { result, request } = diagnosis.peek();
  const json = JSON.stringify(fix);
  const isOffered = result?.findings.some((finding) => finding.fixes?.some((offered) => JSON.stringify(offered) === json));
  return isOffered && isCurrentInput(request) ? request : undefined;
}

export async function applyFix(fix: Fix): Promise<void> {
  const request = findRequestOffering(fix);
  if (!request) {
    reportStaleResult();
    return;
  }
  try {
    const edits = fix.edits ?? [];
    takeRewritten(fix.title, request, (await call('apply', { files: request.files, edits })).files);
    if (edits[0]) openName.value = edits[0].file;
  } catch (error) {
    complain(error);
  }
}

export async function applySafeFixes(): Promise<void> {
  const request = input.value;
  if (!request) return;
  try {
    takeRewritten('Apply the safe fixes', request, (await call('fix', request)).files ?? []);
  } catch (error) {
    complain(error);
  }
}

/** Adds files as one undo step. A file that redactedCopies maps to a file in the editor replaces it, which restores the secrets. */
function addFiles(added: WorkFile[], redactedCopies: Map<WorkFile, WorkFile>): void {
  const all = files.value.filter((file) => file.text !== '');
  const names = added.map((file) => {
    const index = all.findIndex((other) => other === redactedCopies.get(file));
    const name = index === -1 ? freeName(file.name, all) : file.name;
    if (index === -1) all.push({ ...file, name });
    else all[index] = { ...all[index], ...file };
    return name;
  });
  batch(() => {
    change('Add files', { files: all });
    openName.value = names[0] ?? '';
  });
}

async function findRedactedCopies(originals: WorkFile[]): Promise<Map<WorkFile, WorkFile>> {
  const copies = new Map<WorkFile, WorkFile>();
  for (const original of originals) {
    const copy = files.value.find(({ name }) => name === original.name);
    if (copy && (await isRedactionOf(copy, original).catch(complain))) copies.set(original, copy);
  }
  return copies;
}

export async function addDropped(dropped: File[]): Promise<void> {
  const read = await Promise.all(dropped.map((file) => readDropped(file).catch(complain)));
  const added = read.filter((file) => file !== undefined);
  if (added.length > 0) addFiles(added, await findRedactedCopies(added));
}

export function addBlankFile(): void {
  const name = freeName(blankFile.name, files.value);
  batch(() => {
    change('Add a tab', { files: [...files.value, { ...blankFile, name }] });
    openName.value = name;
  });
}

export function removeFile(name: string): void {
  change(`Remove ${name}`, { files: files.value.filter((file) => file.name !== name) });
  announce(`Removed ${name}`);
}

export function renameFile(file: WorkFile, wanted: string): void {
  const name = freeName(wanted.trim() || blankFile.name, files.value.filter((other) => other !== file));
  batch(() => {
    changeFile(`Rename ${file.name}`, file.name, { ...file, name });
    openName.value = name;
  });
}

export function clearChecker(): void {
  openNewDocument(new WorkDocument(getDefaultWork('check'), ''), 'Clear');
}
