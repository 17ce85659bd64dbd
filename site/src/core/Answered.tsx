import type { Failure, Operation, RequestOf, ResultOf } from '@sluice/wasm';
import type { ComponentChildren } from 'preact';
import { StaleResultContext } from '../ui/DownloadButton';
import { Verdict } from '../ui/Verdict';
import { describeRefusal } from '../workload/form';
import { coreStatus } from './client';
import type { Answer } from './live';

interface Props<Name extends Operation> {
  answer: Answer<Name>;
  /** Renders nothing in place of a missing result, where another part of the view gives the reason. */
  silent?: boolean;
  children: (result: ResultOf<Name>, request: RequestOf<Name>) => ComponentChildren;
}

/** Shows an answer, or the reason that there is none. */
export function Answered<Name extends Operation>({ answer, silent, children }: Props<Name>) {
  const { result, request, refusal, isStale = false } = answer;
  // Without the core, a result may be for text that has changed since.
  if (!result || !request || refusal || coreStatus.value !== 'ready') return silent ? null : <Unanswered refusal={refusal} />;
  return (
    <StaleResultContext.Provider value={isStale}>
      {isStale && !silent && <p class="callout note stale-notice">Updating. The result below is for your earlier input.</p>}
      {children(result, request)}
    </StaleResultContext.Provider>
  );
}

export function Unanswered({ refusal }: { refusal: Failure | undefined }) {
  if (refusal) return <Verdict tone={refusal.fields || refusal.status >= 500 ? 'error' : 'note'} sentences={describeRefusal(refusal).map(asSentence)} />;
  return <p class="hint waiting" role="status">{coreStatus.value === 'ready' ? 'Working it out…' : 'Waiting for the engine…'}</p>;
}

function asSentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? '' : '.');
}
