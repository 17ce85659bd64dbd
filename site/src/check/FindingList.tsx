import { useSignal } from '@preact/signals';
import type { Finding, Fix } from '@sluice/wasm';
import { Wrench } from 'lucide-preact';
import { rulePath } from '../../reference/paths';
import { Button } from '../ui/Button';
import { counted } from '../ui/numbers';
import { Severity } from '../ui/Severity';
import { steady } from '../ui/steady';
import { Changes } from './Changes';
import { PlaceLink } from './PlaceLink';

/** How many findings are drawn at a time. */
const pageSize = 25;

interface Props {
  findings: Finding[];
  /** Absent where fixes cannot be applied one by one. */
  onFix?: (fix: Fix) => void;
}

export function FindingList({ findings, onFix }: Props) {
  const shown = useSignal(pageSize);
  const hidden = findings.length - shown.value;
  if (findings.length === 0) return null;
  return (
    <>
      <ol class="findings plain-list">
        {findings.slice(0, shown.value).map((finding, index) => (
          <FindingItem key={index} finding={finding} onFix={onFix} />
        ))}
      </ol>
      {hidden > 0 && <Button onClick={() => (shown.value += pageSize)}>Show more ({counted(hidden, 'finding')} left)</Button>}
    </>
  );
}

const FindingItem = steady(function FindingItem({ finding, onFix }: { finding: Finding } & Pick<Props, 'onFix'>) {
  const { rule, severity, message, details, related, fixes, count = 1 } = finding;
  return (
    <li class="finding">
      <div class="row">
        <Severity severity={severity} />
        <PlaceLink place={finding} />
        {count > 1 && <span class="hint">{counted(count, 'time')}</span>}
        <a class="rule-id" href={`reference/${rulePath(rule)}`} target="_blank" title="What this rule is about">
          {rule}
        </a>
      </div>
      <p class="finding-message">{message}</p>
      {details && <div class="detail">{details.map((detail, index) => <p key={index}>{detail}</p>)}</div>}
      {related && (
        <ul class="related plain-list">
          {related.map((other, index) => (
            <li key={index}>
              <PlaceLink place={other} /> {other.message}
            </li>
          ))}
        </ul>
      )}
      {onFix && fixes?.map((fix, index) => <FixOffer key={index} fix={fix} onFix={onFix} />)}
    </li>
  );
});

function getFixLabel({ edits, safe, withheld }: Fix): string {
  if (edits) return safe ? 'safe' : 'judgement call';
  return withheld ? 'withheld' : 'by hand';
}

function FixOffer({ fix, onFix }: { fix: Fix; onFix: (fix: Fix) => void }) {
  return (
    <div class="fix">
      <div class="row">
        {fix.edits ? <Button icon={Wrench} onClick={() => { onFix(fix); }}>{fix.title}</Button> : <span class="by-hand">{fix.title}</span>}
        <span class={`tag ${fix.edits && fix.safe ? 'good' : 'neutral'}`}>{getFixLabel(fix)}</span>
      </div>
      {!fix.safe && <Changes changes={fix.changes} />}
    </div>
  );
}
