import type { RequestOf, TuneResult } from '@sluice/wasm';
import { Answered } from '../core/Answered';
import { Fold } from '../ui/Fold';
import { Verdict } from '../ui/Verdict';
import { takeRewritten } from './actions';
import { hasTraffic, tuning } from './answers';
import { FindingList } from './FindingList';
import { Outcome } from './Outcome';
import { Rewrite } from './Rewrite';
import { Steps } from './Steps';

export function TunePanel() {
  if (!hasTraffic.value) {
    return <Verdict tone="note" sentences={['Enter your traffic above.', 'A rate and a size give the smallest change that carries them. A largest event alone raises every size limit on its way.']} />;
  }
  return <Answered answer={tuning.value}>{(result, request) => <Tuning result={result} request={request} />}</Answered>;
}

function Tuning({ result, request }: { result: TuneResult; request: RequestOf<'tune'> }) {
  const { summary, steps, diff, files = [], documents = [], findings } = result;
  return (
    <>
      <Outcome report={result} details={summary.slice(1)} />
      <Rewrite
        title="Changes to your files"
        downloadLabel="Download tuned files"
        archiveName="sluice-tuned.zip"
        diff={diff}
        files={documents}
        onApply={() => { takeRewritten('Apply the tuning', request, files); }}
      >
        {steps.some((step) => step.hold) && (
          <p class="callout warning">
            Do not copy these files over those of a running agent: it would reload them too early. Follow the steps below.
          </p>
        )}
      </Rewrite>
      <Steps steps={steps} />
      {findings.length > 0 && (
        <Fold title="Findings that tuning leaves" aside={findings.length}>
          <FindingList findings={findings} />
        </Fold>
      )}
    </>
  );
}
