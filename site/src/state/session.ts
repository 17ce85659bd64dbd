import { batch, effect } from '@preact/signals';
import { openName } from '../check/state';
import { startAutosave } from './autosave';
import { activeDocuments, createUnsavedDocument, loadDocument, userDocuments, view, WorkDocument } from './documents';
import { restoreHandoff, writeHandoff } from './handoff';
import { decodeLink, encodeLink, isLink } from './link';
import { migrateLegacyWork } from './migration';
import { messageOf, notify } from './notices';
import { activateDocument, getDefaultWork, openNewDocument, reopenPreviousDocument, replaceLinkInAddress } from './open';
import { findTabRecord, getTabFileName, setTabFileName, setTabRecord } from './records';
import { redact } from './redact';
import { isSameWork, splitByView, views } from './work';

/** The document of the link in the address bar. */
let linkDocument: WorkDocument | undefined;

function openLink(fragment: string): void {
  const linked = decodeLink(fragment);
  batch(() => {
    view.value = linked.view;
    for (const work of splitByView(linked)) {
      const active = activeDocuments[work.view].peek();
      const isOpen = !active.isUserWork.peek() && isSameWork(active.work.peek(), work);
      const document = isOpen ? active : new WorkDocument(work, 'Link');
      if (work.view === linked.view) linkDocument = document;
      openNewDocument(document, 'Open a link');
    }
  });
}

function followAddress(): void {
  const leftLink = linkDocument;
  linkDocument = undefined;
  try {
    if (isLink(location.hash)) {
      openLink(location.hash);
      return;
    }
    view.value = location.hash === '#check' ? 'check' : 'plan';
    // Back from a link to the same view undoes opening the link.
    if (leftLink?.view === view.peek()) reopenPreviousDocument(leftLink.view);
  } catch (error) {
    notify({ topic: 'link', tone: 'problem', text: messageOf(error) });
  }
}

function restoreDocuments(): void {
  const unmigrated = migrateLegacyWork(getDefaultWork('plan'));
  const wasActive = restoreHandoff();
  for (const record of views.flatMap((each) => findTabRecord(each) ?? [])) activateDocument(loadDocument(record));
  for (const work of unmigrated) {
    const isRestored = userDocuments.peek().some((document) => isSameWork(document.work.peek(), work));
    if (!isRestored) activateDocument(createUnsavedDocument(work));
  }
  for (const document of wasActive) {
    if (document.isUserWork.peek()) activateDocument(document);
    else openNewDocument(document);
  }
  openName.value = getTabFileName() ?? '';
}

/** Remembers the record of the user's active work in each view. An unedited link or example leaves that record selected. */
function saveTabRecords(): void {
  for (const each of views) {
    const document = activeDocuments[each].value;
    if (document.isUserWork.value) setTabRecord(each, document.record.value?.id ?? '');
  }
}

/** Removes the link from the address bar once its document is edited or no longer active. */
function leaveChangedLink(): void {
  const active = views.map((each) => activeDocuments[each].value).filter((document) => !document.isUserWork.value);
  if (!linkDocument || active.includes(linkDocument)) return;
  linkDocument = undefined;
  replaceLinkInAddress();
}

/** Restores this tab's work, follows the address, and from then on saves every change. */
export function startSession(): void {
  restoreDocuments();
  followAddress();
  effect(saveTabRecords);
  effect(() => { setTabFileName(openName.value); });
  effect(leaveChangedLink);
  startAutosave();
  addEventListener('hashchange', followAddress);
  addEventListener('pagehide', writeHandoff);
  addEventListener('pageshow', ({ persisted }) => {
    if (!persisted) return;
    restoreHandoff();
    saveTabRecords();
  });
}

/** Returns a link to the active document of the current view. */
export async function shareLink(): Promise<{ url: string; redacted: boolean }> {
  const { work, hadSecrets } = await redact(activeDocuments[view.peek()].peek().work.peek());
  return { url: new URL(encodeLink(work), location.href).href, redacted: hadSecrets };
}
