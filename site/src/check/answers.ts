import { computed, signal } from '@preact/signals';
import type { RequestOf, Scenario } from '@sluice/wasm';
import { live } from '../core/live';
import { toCore } from '../state/files';
import { files, isBlank, sampleInterval, versions, workload } from './state';

const coreFiles = computed(() => files.value.filter((file) => file.text !== '').map(toCore));

/** What every question about the pasted files starts from. */
export const input = computed<RequestOf<'check'> | undefined>(() =>
  isBlank.value ? undefined : { files: coreFiles.value, versions: versions.value, values: workload.value },
);

/** Reports whether request was built from the current inputs. A result for any other request must not be applied. */
export function isCurrentInput(request: RequestOf<'check'> | undefined): boolean {
  const current = input.value;
  if (!current || !request) return false;
  return request.files === current.files && request.versions === current.versions && request.values === current.values;
}

export const scenario = signal<Scenario>({});

export const isIntervalNumeric = computed(() => Number.isFinite(Number(sampleInterval.value)));

const question = computed(() => input.value && { ...input.value, intervalSeconds: Number(sampleInterval.value) || undefined });

export const diagnosis = live('diagnose', () => question.value && { ...question.value, oneRelease: true });
/** Also judges the files at other releases, which only the list of assumptions tells of. */
export const fullDiagnosis = live('diagnose', () => question.value);
export const picture = live('picture', () => input.value);

export const parts = computed(() => diagnosis.value.result?.pipelines.flatMap((pipeline) => pipeline.parts) ?? []);
export const hasConfigs = computed(() => parts.value.some(({ role }) => !['other', 'workload', 'log', 'metrics', 'lag'].includes(role)));
export const hasTraffic = computed(() => Object.keys(workload.value).length > 0 || parts.value.some((part) => part.role === 'workload'));

export const tuning = live('tune', () => (hasTraffic.value ? input.value : undefined));
export const simulation = live('simulate', () => (hasTraffic.value && input.value ? { ...input.value, scenario: scenario.value, tuned: true, skipCheck: true } : undefined));
