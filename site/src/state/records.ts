import * as v from 'valibot';
import { createId } from './id';
import { type View, Work } from './work';

// Each piece of saved work is one localStorage item, so a write cannot affect any other.

const recordPrefix = 'sluice.record.';
const tabPrefix = 'sluice.tab.';

const WorkRecord = v.object({
  id: v.string(),
  /** Changes with every write. */
  revision: v.string(),
  /** Milliseconds since the epoch. */
  savedAt: v.number(),
  /** The link, example, preset or file that the work started from. */
  source: v.optional(v.string()),
  /** Set on migrated work, which an older core redacted less completely. */
  needsRedaction: v.optional(v.boolean()),
  /** Has the inputs of `work.view` only. */
  work: Work,
});

export type WorkRecord = v.InferOutput<typeof WorkRecord>;

/** Returns undefined if storage is disabled, or if the item is missing or does not match schema. Such an item is left in place. */
export function readItem<Schema extends v.GenericSchema>(area: 'localStorage' | 'sessionStorage', key: string, schema: Schema) {
  try {
    return v.parse(schema, JSON.parse(globalThis[area].getItem(key) ?? ''));
  } catch {
    return undefined;
  }
}

export function readRecord(id: string): WorkRecord | undefined {
  return readItem('localStorage', recordPrefix + id, WorkRecord);
}

/** Returns all records, newest first. */
export function listRecords(): WorkRecord[] {
  try {
    const ids = Object.keys(localStorage).filter((key) => key.startsWith(recordPrefix)).map((key) => key.slice(recordPrefix.length));
    return ids.flatMap((id) => readRecord(id) ?? []).sort((a, b) => b.savedAt - a.savedAt);
  } catch {
    // Storage is disabled.
    return [];
  }
}

/** Throws if storage is disabled or full, which leaves the stored record as it was. */
export function writeRecord(record: WorkRecord): void {
  localStorage.setItem(recordPrefix + record.id, JSON.stringify(record));
}

export function buildRecord(work: Work, id = createId()): WorkRecord {
  return { id, revision: createId(), savedAt: Date.now(), work };
}

export function deleteRecord(id: string): void {
  localStorage.removeItem(recordPrefix + id);
}

/** Returns the record that this tab last had open in view. A new tab gets the newest record of any tab. */
export function findTabRecord(view: View): WorkRecord | undefined {
  const id = readItem('sessionStorage', tabPrefix + view, v.string());
  return id === undefined ? listRecords().find((record) => record.work.view === view) : readRecord(id);
}

/** An empty id means that the tab has no record open in view. */
export function setTabRecord(view: View, id: string): void {
  writeTabItem(view, id);
}

/** Returns the name of the file that this tab last had open in the editor. */
export function getTabFileName(): string | undefined {
  return readItem('sessionStorage', `${tabPrefix}file`, v.string());
}

export function setTabFileName(name: string): void {
  writeTabItem('file', name);
}

function writeTabItem(key: View | 'file', value: string): void {
  try {
    sessionStorage.setItem(tabPrefix + key, JSON.stringify(value));
  } catch {
    // The tab then reloads as a new tab does. The record itself is not affected.
  }
}
