import type { Preset } from '../opening';
import { createUnsavedDocument, WorkDocument } from '../state/documents';
import { readDropped } from '../state/files';
import { messageOf, notify } from '../state/notices';
import { openNewDocument } from '../state/open';
import { readWorkload } from '../workload/read';

export function openPreset({ title, workload }: Preset): void {
  openNewDocument(new WorkDocument({ view: 'plan', plan: { workload } }, title));
}

export async function openWorkload(file: File): Promise<void> {
  try {
    const workload = await readWorkload((await readDropped(file)).text);
    openNewDocument(createUnsavedDocument({ view: 'plan', plan: { workload } }, file.name));
  } catch (error) {
    notify({ topic: 'workload', tone: 'problem', text: messageOf(error) });
  }
}
