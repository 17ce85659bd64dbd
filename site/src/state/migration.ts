import { buildRecord, deleteRecord, listRecords, readItem, setTabRecord, type WorkRecord, writeRecord } from './records';
import { isEmptyWork, isSameWork, splitByView, Work } from './work';

/** Releases 0.1.0 and 0.2.0 keep both views in this one item, per tab in sessionStorage and for the last tab in localStorage. */
const legacyKey = 'sluice.work.v1';

/**
 * Converts the legacy items to records, except for work equal to defaultWork, which the user never edited.
 * Returns the work that did not fit in storage. Its legacy item stays in place.
 */
export function migrateLegacyWork(defaultWork: Work): Work[] {
  return (['localStorage', 'sessionStorage'] as const).flatMap((area) => {
    const legacy = readItem(area, legacyKey, Work);
    if (!legacy) return [];
    const works = splitByView(legacy).filter((work) => !isEmptyWork(work) && !isSameWork(work, defaultWork));
    const records = replaceLegacyItem(globalThis[area], works);
    if (!records) return works;
    if (area === 'sessionStorage') for (const { id, work } of records) setTabRecord(work.view, id);
    return [];
  });
}

/** Returns the record of each of works, or undefined after rolling back a failed write. */
function replaceLegacyItem(storage: Storage, works: Work[]): WorkRecord[] | undefined {
  const existing = listRecords();
  const records = works.map((work) => {
    return existing.find((record) => isSameWork(record.work, work)) ?? { ...buildRecord(work), needsRedaction: true };
  });
  const added = records.filter((record) => !existing.includes(record));
  const legacyJson = storage.getItem(legacyKey) ?? '';
  // Removing first frees the quota that the records need.
  storage.removeItem(legacyKey);
  try {
    added.forEach(writeRecord);
    return records;
  } catch {
    for (const { id } of added) deleteRecord(id);
    storage.setItem(legacyKey, legacyJson);
    return undefined;
  }
}
