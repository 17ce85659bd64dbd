import { CircleCheck, CircleDashed, Info, OctagonX, TriangleAlert } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { Icon } from './Icon';

const icons = { good: CircleCheck, note: Info, unknown: CircleDashed, warning: TriangleAlert, error: OctagonX };

type Tone = keyof typeof icons;

/** The answer of a panel: its first sentence stands out, and the rest explain it. */
export function Verdict({ tone, sentences: [first, ...rest], children }: { tone: Tone; sentences: string[]; children?: ComponentChildren }) {
  return (
    <div class={`verdict ${tone}`}>
      <Icon of={icons[tone]} size={18} />
      <div>
        <p role="status"><strong>{first}</strong></p>
        {rest.length > 0 && <p class="detail">{rest.join(' ')}</p>}
      </div>
      {children}
    </div>
  );
}
