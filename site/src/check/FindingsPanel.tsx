import type { Report } from '@sluice/wasm';
import { SlidersHorizontal, WandSparkles } from 'lucide-preact';
import { Answered } from '../core/Answered';
import { Button } from '../ui/Button';
import { Sentences } from '../ui/Sentences';
import { counted } from '../ui/numbers';
import { Account } from './Account';
import { applyFix, applySafeFixes } from './actions';
import { diagnosis, fullDiagnosis, hasTraffic } from './answers';
import { Measurements, Triage } from './Diagnosis';
import { FindingList } from './FindingList';
import { Outcome } from './Outcome';
import { panel } from './state';
import { Steps } from './Steps';

export function FindingsPanel() {
  return (
    <Answered answer={diagnosis.value}>
      {(result) => (
        <>
          <Summary report={result} />
          <FindingList findings={result.findings} onFix={applyFix} />
          <Steps title="Put the remedy into service in this order" steps={result.steps} />
          <Measurements result={result} />
          <Triage steps={result.triage} />
          <Account report={result} assumptions={<Assumptions meanwhile={result.assumed} />} />
        </>
      )}
    </Answered>
  );
}

function Assumptions({ meanwhile }: { meanwhile: string[] }) {
  return <Sentences sentences={fullDiagnosis.value.result?.assumed ?? meanwhile} />;
}

function Summary({ report }: { report: Report }) {
  const { findings, unrecognised, silenced, omitted } = report;
  const safe = findings.filter((finding) => finding.fixes?.some((fix) => fix.safe && fix.edits)).length;
  const needsTuning = hasTraffic.value && findings.some(({ rule, severity }) => rule.startsWith('traffic/') && severity !== 'note');
  const details = [
    ...(unrecognised ? ['If an unrecognised file is a config, a log or metrics, say which under "Taken as".'] : []),
    ...(silenced ? [`${counted(silenced, 'finding')} silenced.`] : []),
    ...(omitted ? [`${counted(omitted, 'more finding')} past the limit of one report.`] : []),
  ];
  return (
    <Outcome report={report} details={details}>
      {needsTuning && <Button icon={SlidersHorizontal} onClick={() => (panel.value = 'tune')}>See the tuning</Button>}
      {safe > 1 && <Button icon={WandSparkles} onClick={() => void applySafeFixes()}>Apply {safe} safe fixes</Button>}
    </Outcome>
  );
}
