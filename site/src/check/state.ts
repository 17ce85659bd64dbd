import { batch, computed, signal } from '@preact/signals';
import type { Place } from '@sluice/wasm';
import { activeDocuments } from '../state/documents';
import { blankCheckWork, blankFile } from '../state/work';

// The inputs are read-only here. They change only through history.ts, so Undo knows of every change.

export const checkWork = computed(() => activeDocuments.check.value.work.value.check ?? blankCheckWork);

export const files = computed(() => (checkWork.value.files.length > 0 ? checkWork.value.files : blankCheckWork.files));
export const workload = computed(() => checkWork.value.workload);
export const versions = computed(() => checkWork.value.versions);
export const upgradeTo = computed(() => checkWork.value.upgradeTo);
export const sampleInterval = computed(() => checkWork.value.sampleInterval ?? '');

export const isBlank = computed(() => files.value.every((file) => file.text.trim() === ''));

export const openName = signal(blankFile.name);
export const openFile = computed(() => files.value.find((file) => file.name === openName.value) ?? files.value[0] ?? blankFile);

export type Panel = 'findings' | 'tune' | 'upgrade' | 'pictures';
export const panel = signal<Panel>('findings');

/** Where the editor is asked to go. */
export const revealed = signal<Place>();

export function reveal(place: Place): void {
  batch(() => {
    openName.value = place.file;
    revealed.value = { ...place };
  });
}
