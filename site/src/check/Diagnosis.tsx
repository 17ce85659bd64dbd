import type { BacklogTrend, DiagnoseResult, TriageStep } from '@sluice/wasm';
import { Gauge } from 'lucide-preact';
import { full } from '../ui/numbers';
import { messageOf, notify } from '../state/notices';
import { Button } from '../ui/Button';
import { Fold } from '../ui/Fold';
import { Sentences } from '../ui/Sentences';
import { readWorkload } from '../workload/read';
import { change } from './history';
import { panel, workload } from './state';

export function Triage({ steps }: { steps: TriageStep[] | undefined }) {
  if (!steps) return null;
  return (
    <section class="stack">
      <h3>Why is the channel full? Ask in this order</h3>
      <ol class="steps plain-list">
        {steps.map(({ question, answer, atFault, advice }) => (
          <li key={question}>
            <strong>{question}</strong>
            {answer && <p class={atFault ? 'callout warning' : 'callout good'}>{answer}</p>}
            <p class="detail">{advice}</p>
          </li>
        ))}
      </ol>
    </section>
  );
}

async function adoptTraffic(yaml: string): Promise<void> {
  try {
    const measured = await readWorkload(yaml);
    change('Use the measured traffic', { workload: { ...workload.value, ...measured } });
    panel.value = 'tune';
  } catch (error) {
    notify({ topic: 'workload', tone: 'problem', text: messageOf(error) });
  }
}

function Backlog({ trend: { part, total, partitions } }: { trend: BacklogTrend }) {
  return (
    <div class="trend">
      <p class={`callout ${total.direction === 'increasing' ? 'warning' : 'note'}`}><strong>{part}:</strong> {total.summary}</p>
      {partitions && (
        <Fold title="Per partition" aside={partitions.length}>
          <Sentences sentences={partitions.map(({ partition, summary }) => `Partition ${String(partition)}: ${summary}`)} />
        </Fold>
      )}
    </div>
  );
}

export function Measurements({ result: { measurements, trends, workload: measured, unsaved } }: { result: DiagnoseResult }) {
  if (!measurements && !trends && !measured && !unsaved) return null;
  return (
    <section class="stack">
      <h3>Measured</h3>
      {trends?.map((trend, index) => <Backlog key={index} trend={trend} />)}
      {[...Map.groupBy(measurements ?? [], ({ part }) => part)].map(([part, own]) => (
        <div key={part}>
          <h4>{part}</h4>
          <dl class="readings">
            {own.map(({ name, value, unit, lowerBound }) => (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{lowerBound && 'at least '}{full(value)} {unit}</dd>
              </div>
            ))}
          </dl>
        </div>
      ))}
      {measured && <div><Button icon={Gauge} onClick={() => void adoptTraffic(measured)}>Tune for this traffic</Button></div>}
      {unsaved && <p class="hint">{unsaved}</p>}
    </section>
  );
}
