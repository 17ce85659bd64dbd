import { batch, effect } from '@preact/signals';
import { clearHistoryOf, switchCheckDocument } from '../check/history';
import { opening } from '../opening';
import { switchPlanDocument } from '../plan/state';
import { activeDocuments, removeUserDocument, view, WorkDocument } from './documents';
import { isLink } from './link';
import { dismiss, notify } from './notices';
import { blankCheckWork, type View, type Work } from './work';

/** For each view, the user's work that was active before a link, an example or a preset was opened. */
const previousDocuments: Partial<Record<View, WorkDocument>> = {};

export function getDefaultWork(of: View): Work {
  return of === 'plan' ? { view: of, plan: { workload: opening().presets[0].workload } } : { view: of, check: blankCheckWork };
}

/** Makes document active in its view. title names the action for Undo. */
export function activateDocument(document: WorkDocument, title?: string): void {
  if (document.view === 'plan') switchPlanDocument(document);
  else switchCheckDocument(document, title);
}

/** Replaces a link in the address bar, so that a reload shows the active document instead of the link. */
export function replaceLinkInAddress(): void {
  if (isLink(location.hash)) history.replaceState(null, '', `#${view.peek()}`);
}

/** Opens work that the user did not have before, and offers the way back to what it displaces. */
export function openNewDocument(document: WorkDocument, title?: string): void {
  const current = activeDocuments[document.view].peek();
  if (current.hasUserWork && current !== document) previousDocuments[document.view] = current;
  activateDocument(document, title);
  const previous = previousDocuments[document.view];
  if (!previous?.hasUserWork) return;
  const action = { label: 'Back to my work', run: () => { openSavedDocument(previous); } };
  notify({ topic: 'previous-work', tone: 'info', text: 'Your earlier work is kept in Saved work.', action });
  // The notice covers part of the page, so the first edit dismisses it.
  const openedWork = document.work.peek();
  effect(function () {
    if (document.work.value === openedWork) return;
    this.dispose();
    dismiss('previous-work');
  });
}

/** Opens the user's work and shows its view. */
export function openSavedDocument(document: WorkDocument): void {
  previousDocuments[document.view] = undefined;
  batch(() => {
    activateDocument(document, 'Open saved work');
    view.value = document.view;
    dismiss('previous-work');
  });
  history.replaceState(null, '', `#${document.view}`);
}

/** Returns from an unedited link or example to the user's work, if there is any. */
export function reopenPreviousDocument(of: View): void {
  const previous = previousDocuments[of];
  if (previous?.hasUserWork && !activeDocuments[of].peek().isUserWork.peek()) openSavedDocument(previous);
}

/** Drops a deleted document from memory, so that neither Undo nor a notice can bring it back. */
export function discardDocument(document: WorkDocument): void {
  batch(() => {
    if (activeDocuments[document.view].peek() === document) activateDocument(new WorkDocument(getDefaultWork(document.view)));
    if (previousDocuments[document.view] === document) dismiss('previous-work');
    removeUserDocument(document);
    clearHistoryOf(document);
  });
}
