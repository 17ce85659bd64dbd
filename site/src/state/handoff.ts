import { xchacha20poly1305 } from '@noble/ciphers/chacha.js';
import { bytesToHex, hexToBytes, managedNonce, randomBytes } from '@noble/ciphers/utils.js';
import { strFromU8, strToU8 } from 'fflate';
import * as v from 'valibot';
import { fromBase64, toBase64 } from './base64';
import { activeDocuments, createUnsavedDocument, loadDocument, userDocuments, WorkDocument } from './documents';
import { readRecord } from './records';
import { isSameWork, Work } from './work';

// The handoff passes a page's documents to the next page load in the same tab. Redaction is asynchronous and needs the
// core, so work that is still unsaved at unload may contain secrets. The handoff is therefore encrypted with a one-time
// key in window.name, which is outside web storage and is discarded with the tab.

const storageKey = 'sluice.handoff';
const keyLength = 32;

const Entry = v.object({
  source: v.optional(v.string()),
  record: v.optional(v.object({ id: v.string(), revision: v.string(), isOwned: v.boolean() })),
  /** Present only if no record has it. */
  work: v.optional(Work),
  isUserWork: v.boolean(),
  isActive: v.boolean(),
});

type Entry = v.InferOutput<typeof Entry>;

const createCipher = managedNonce(xchacha20poly1305);

function toEntry(document: WorkDocument): Entry {
  const isUserWork = document.isUserWork.peek();
  return {
    source: document.source,
    record: document.record.peek(),
    work: document.isUnsaved || !isUserWork ? document.work.peek() : undefined,
    isUserWork,
    isActive: activeDocuments[document.view].peek() === document,
  };
}

export function writeHandoff(): void {
  const opened = Object.values(activeDocuments).map((active) => active.peek()).filter((document) => document.source !== undefined);
  const entries = [...new Set([...userDocuments.peek(), ...opened])].map(toEntry);
  try {
    const ciphertext = createCipher(hexToBytes(window.name)).encrypt(strToU8(JSON.stringify(entries)));
    sessionStorage.setItem(storageKey, toBase64(ciphertext));
  } catch {
    // Storage is disabled or full. If any work is unsaved, the user has confirmed the beforeunload prompt.
  }
}

function takeEntries(): Entry[] {
  const key = window.name;
  // The next key is set now, because Chromium ignores a name that is set during pagehide.
  window.name = bytesToHex(randomBytes(keyLength));
  try {
    const ciphertext = sessionStorage.getItem(storageKey) ?? '';
    sessionStorage.removeItem(storageKey);
    return v.parse(v.array(Entry), JSON.parse(strFromU8(createCipher(hexToBytes(key)).decrypt(fromBase64(ciphertext)))));
  } catch {
    // A new or duplicated tab has no handoff or no key.
    return [];
  }
}

function restoreDocument({ source, record, work, isUserWork }: Entry): WorkDocument | undefined {
  if (work && !isUserWork) return new WorkDocument(work, source);
  if (work) {
    // A page restored from the back/forward cache still has its own documents in memory.
    const inMemory = userDocuments.peek().find((document) => document.isUnsaved && isSameWork(document.work.peek(), work));
    return inMemory ?? createUnsavedDocument(work, source, record);
  }
  const stored = record && readRecord(record.id);
  return stored && loadDocument(stored, record.isOwned && stored.revision === record.revision);
}

/** Restores the documents of the tab's previous page and erases the handoff. Returns the documents that were active. */
export function restoreHandoff(): WorkDocument[] {
  return takeEntries().flatMap((entry) => {
    const document = restoreDocument(entry);
    return document && entry.isActive ? [document] : [];
  });
}
