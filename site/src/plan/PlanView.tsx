import { useComputed } from '@preact/signals';
import { Unanswered } from '../core/Answered';
import { coreStatus } from '../core/client';
import type { Form } from '../workload/form';
import { Answer } from './Answer';
import { Alerts, Risks } from './Cautions';
import { PlanForm } from './PlanForm';
import { PlannedFiles } from './PlannedFiles';
import { PlanPictures } from './PlanPictures';
import { Refused } from './Refused';
import { editPlanWorkload, isSameWorkload, plan, planWorkload } from './state';
import { WorkingPanel } from './WorkingPanel';

export function PlanView() {
  const { result, request, refusal } = plan.value;
  const isBehind = useComputed(() => coreStatus.value !== 'ready' && !isSameWorkload(plan.value.request?.values ?? {}, planWorkload.value)).value;
  const effective = Object.fromEntries(result?.assumptions.map(({ path, value }) => [path, value]) ?? []);
  const form: Form = { typed: planWorkload, onChange: editPlanWorkload, refusal, effective };
  const isCurrent = result && request && !refusal && !isBehind;
  return (
    <div class="plan">
      <PlanForm form={form} />
      <div class="plan-output">
        {!isCurrent && <div class="plan-status"><Unanswered refusal={refusal} /></div>}
        {result && (
          // A plan for other figures than those in the form stays in place, but cannot be used.
          <div class="stack plan-result" inert={!isCurrent}>
            {result.refusal ? (
              <Refused refusal={result.refusal} />
            ) : (
              <>
                <Answer plan={result} />
                <PlannedFiles files={result.files ?? []} />
                <Risks risks={result.risks} />
                {result.preview && <PlanPictures preview={result.preview} />}
                <Alerts alerts={result.alerts} />
              </>
            )}
          </div>
        )}
      </div>
      <WorkingPanel workings={result?.workings ?? []} form={form} />
    </div>
  );
}
