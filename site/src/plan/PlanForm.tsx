import { opening } from '../opening';
import { FileButton } from '../ui/FileButton';
import { Fold } from '../ui/Fold';
import { FieldInput } from '../workload/FieldInput';
import type { Form } from '../workload/form';
import { Sections } from '../workload/Sections';
import { openPreset, openWorkload } from './actions';
import { isSameWorkload, planWorkload } from './state';

export function PlanForm({ form }: { form: Form }) {
  const required = opening().fields.filter(({ path, required }) => required && path.startsWith('traffic.')).map(({ path }) => path);
  const others = Object.keys(planWorkload.value).filter((path) => !required.includes(path)).length;
  return (
    <section class="card plan-form" aria-labelledby="plan-title">
      <div>
        <h1 id="plan-title">Plan from traffic</h1>
        <p class="hint">Two figures give ready-to-use Kafka and Flume settings, with the working shown.</p>
      </div>
      <div class="lead-fields">
        {required.map((path) => <FieldInput key={path} form={form} path={path} terse />)}
      </div>
      <div class="stack presets" role="group" aria-labelledby="presets-title">
        <p id="presets-title" class="eyebrow">Or start from</p>
        <div class="row">
          {opening().presets.map(({ title, workload }) => (
            <button key={title} type="button" class="chip" aria-pressed={isSameWorkload(workload, planWorkload.value)} onClick={() => { openPreset({ title, workload }); }}>
              {title}
            </button>
          ))}
        </div>
      </div>
      <Fold title="Assumptions" aside={others > 0 ? <span class="count">{others} set</span> : 'all at their defaults'}>
        <Sections form={form} shown={required} />
        <FileButton onFiles={([file]) => file && void openWorkload(file)}>Open a sluice.yaml</FileButton>
      </Fold>
    </section>
  );
}
