import { batch, computed, signal } from '@preact/signals';
import type { Scenario } from '@sluice/wasm';
import { live } from '../core/live';
import { opening } from '../opening';
import { activeDocuments, editDocument, WorkDocument } from '../state/documents';
import type { Typed } from '../state/work';

export const planWorkload = computed<Typed>(() => activeDocuments.plan.value.work.value.plan?.workload ?? {});
export const scenario = signal<Scenario>({});

/** The ids of the workings that were opened, each from the one before. Empty while the panel is closed. */
export const workingTrail = signal<string[]>([]);

export const plan = live('plan', () => ({ values: planWorkload.value, preview: scenario.value }));

export function isSameWorkload(a: Typed, b: Typed): boolean {
  return Object.keys({ ...a, ...b }).every((path) => a[path] === b[path]);
}

export function showOpeningPlan(): void {
  const { presets: [{ workload }], plan: result } = opening();
  batch(() => {
    activeDocuments.plan.value = new WorkDocument({ view: 'plan', plan: { workload } });
    plan.value = { result, request: { values: workload } };
  });
}

export function editPlanWorkload(workload: Typed): void {
  editDocument(activeDocuments.plan.peek(), { view: 'plan', plan: { workload } });
}

/** Makes document active. The displayed plan is cleared if it is for another workload. */
export function switchPlanDocument(document: WorkDocument): void {
  batch(() => {
    const previous = planWorkload.value;
    activeDocuments.plan.value = document;
    if (isSameWorkload(previous, planWorkload.value)) return;
    scenario.value = {};
    plan.value = {};
  });
}
