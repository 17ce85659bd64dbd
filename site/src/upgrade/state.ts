import { batch, computed, signal } from '@preact/signals';
import type { RequestOf, Stage, UpgradeInput, UpgradeResult } from '@sluice/wasm';
import { replaceFiles, reportStaleResult } from '../check/actions';
import { input } from '../check/answers';
import { change } from '../check/history';
import { checkWork, files, upgradeTo, versions, workload } from '../check/state';
import { live } from '../core/live';
import { activeDocuments, type WorkDocument } from '../state/documents';
import type { CheckWork, Typed, WorkFile } from '../state/work';

/** A stage that was applied in the editor, with the input that its upgrade started from. */
interface Progress {
  start: RequestOf<'check'>;
  stageId: string;
  /** The work right after the stage was applied. */
  work: CheckWork;
}

/** Keyed by the files that the stage produced, so that Undo and Redo restore progress, and an edit starts the upgrade from the new text. */
const progressByFiles = signal(new Map<WorkFile[], Progress>());

const progress = computed(() => {
  const found = progressByFiles.value.get(files.value);
  const { versions: stageVersions, upgradeTo: target, workload: traffic } = found?.work ?? {};
  return stageVersions === versions.value && target === upgradeTo.value && traffic === workload.value ? found : undefined;
});

/** Secret inputs stay outside the work, so they reach neither storage nor a link. */
const secretInputs = signal(new Map<WorkDocument, Typed>());

const storedInputs = computed(() => checkWork.value.upgradeInputs);
export const upgradeInputs = computed<Typed>(() => ({ ...storedInputs.value, ...secretInputs.value.get(activeDocuments.check.value) }));

export function setUpgradeInput({ name, secret }: UpgradeInput, text: string): void {
  if (!secret) {
    change(`Edit ${name}`, { upgradeInputs: { ...storedInputs.value, [name]: text } }, `upgradeInput:${name}`);
    return;
  }
  const document = activeDocuments.check.value;
  secretInputs.value = new Map(secretInputs.value).set(document, { ...secretInputs.value.get(document), [name]: text });
}

const upgradeRequest = computed(() => {
  const start = progress.value?.start ?? input.value;
  if (!start || Object.keys(upgradeTo.value).length === 0) return undefined;
  const inputs = Object.fromEntries(Object.entries(upgradeInputs.value).filter(([, text]) => text !== ''));
  return { ...start, to: upgradeTo.value, inputs };
});

export const upgrade = live('upgrade', () => upgradeRequest.value);

/** Returns the number of stages that the editor's files have passed, and the index of the next stage that changes a file, or -1. */
export function getStagePosition({ stages, next = 0 }: UpgradeResult): { appliedCount: number; nextIndex: number } {
  const appliedCount = stages.findIndex((stage) => stage.id === progress.value?.stageId) + 1;
  const nextIndex = appliedCount === 0 ? next - 1 : stages.findIndex((stage, index) => index >= appliedCount && stage.changed?.length);
  return { appliedCount, nextIndex };
}

/** Puts the files of stage in the editor and selects its releases. request is the one that stage was computed for. */
export function applyStage(stage: Stage, request: RequestOf<'upgrade'>): void {
  // Applying a stage rebuilds the request with the same content, so the comparison is by value.
  const isCurrent = JSON.stringify(request) === JSON.stringify(upgradeRequest.value);
  const start = progress.value?.start ?? input.value;
  if (!start || !isCurrent) {
    reportStaleResult();
    return;
  }
  batch(() => {
    replaceFiles(`Apply "${stage.title}"`, stage.files ?? [], { versions: { ...versions.value, ...stage.release } });
    progressByFiles.value = new Map(progressByFiles.value).set(files.value, { start, stageId: stage.id, work: checkWork.value });
  });
}
