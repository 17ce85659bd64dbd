import type { Report } from '@sluice/wasm';
import type { ComponentChildren } from 'preact';
import { Fold } from '../ui/Fold';
import { Sentences } from '../ui/Sentences';
import { Verdict } from '../ui/Verdict';

interface Props {
  report: Report;
  /** A sentence that precedes the headline. */
  title?: string;
  /** Sentences that follow the headline. */
  details?: string[];
  children?: ComponentChildren;
}

function getTone({ outcome, counts }: Report) {
  if (outcome === 'fail') return counts.errors > 0 ? 'error' : 'warning';
  return outcome === 'pass' ? 'good' : 'unknown';
}

/** The core's headline for a report, followed by whatever that headline does not cover. */
export function Outcome({ report, title, details = [], children }: Props) {
  return (
    <div class="stack outcome" data-outcome={report.outcome}>
      <Verdict tone={getTone(report)} sentences={[...(title ? [title] : []), report.headline, ...details]}>{children}</Verdict>
      <NotEvaluated report={report} />
    </div>
  );
}

export function NotEvaluated({ report: { unchecked, notEvaluated = [] } }: { report: Pick<Report, 'unchecked' | 'notEvaluated'> }) {
  if (unchecked.length === 0 && notEvaluated.length === 0) return null;
  const summary = new Set(unchecked);
  const entries = notEvaluated.map(({ file, line, message }) => (file && line ? `${file}:${String(line)}: ${message}` : message));
  const hasMoreEntries = notEvaluated.some(({ message }) => !summary.has(message));
  return (
    <div class="not-evaluated" role="group" aria-label="Not evaluated">
      <h3 class="eyebrow">Not evaluated</h3>
      <Sentences sentences={unchecked} />
      {hasMoreEntries && <Fold title="All entries" aside={entries.length}><Sentences sentences={entries} /></Fold>}
    </div>
  );
}
