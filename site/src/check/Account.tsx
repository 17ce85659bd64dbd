import type { Report } from '@sluice/wasm';
import type { ComponentChildren } from 'preact';
import { Fold } from '../ui/Fold';
import { Sentences } from '../ui/Sentences';

interface Props {
  report: Pick<Report, 'checked' | 'assumed'>;
  /** Shown in place of the report's assumptions. */
  assumptions?: ComponentChildren;
}

/** What was checked and what was assumed. */
export function Account({ report: { checked, assumed }, assumptions }: Props) {
  const section = (title: string, sentences: string[], instead?: ComponentChildren) =>
    sentences.length > 0 && <Fold title={title} aside={!instead && sentences.length}>{instead ?? <Sentences sentences={sentences} />}</Fold>;
  return (
    <div class="account">
      {section('Checked', checked)}
      {section('Assumed', assumed, assumptions)}
    </div>
  );
}
