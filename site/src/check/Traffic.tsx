import { computed } from '@preact/signals';
import { Card } from '../ui/Card';
import { Fold } from '../ui/Fold';
import { FieldInput } from '../workload/FieldInput';
import type { Form } from '../workload/form';
import { Sections } from '../workload/Sections';
import { diagnosis, tuning } from './answers';
import { change } from './history';
import { SampleInterval } from './SampleInterval';
import { panel, workload } from './state';

const firstFields = ['traffic.peakEventsPerSecond', 'traffic.averageEventSize', 'traffic.maxEventSize'];

const refusal = computed(() => diagnosis.value.refusal ?? (panel.value === 'tune' ? tuning.value.refusal : undefined));

const editTraffic: Form['onChange'] = (typed, path) => { change('Edit the traffic', { workload: typed }, path); };

export function Traffic() {
  const form = { typed: workload, onChange: editTraffic, refusal: refusal.value };
  const others = Object.keys(workload.value).filter((path) => !firstFields.includes(path)).length;
  return (
    <Card title="Traffic" hint="Optional. It tells when things break, and what to tune.">
      <div class="traffic">
        <div class="field-grid">
          {firstFields.map((path) => <FieldInput key={path} form={form} path={path} terse />)}
        </div>
        <SampleInterval />
        <Fold title="Stalls, hardware and other assumptions" aside={others > 0 && <span class="count">{others} set</span>}>
          <Sections form={form} shown={firstFields} />
        </Fold>
      </div>
    </Card>
  );
}
