import type { Refusal } from '@sluice/wasm';
import { Changes } from '../check/Changes';
import { withEntry } from '../state/work';
import { Button } from '../ui/Button';
import { editPlanWorkload, planWorkload } from './state';

export function Refused({ refusal: { reason, nearest } }: { refusal: Refusal }) {
  const takeNearest = () => {
    editPlanWorkload((nearest ?? []).reduce((typed, { path, after }) => withEntry(typed, path, after), planWorkload.value));
  };
  return (
    <section class="card answer refused" aria-labelledby="answer-title">
      <h2 id="answer-title" class="eyebrow">No plan meets this</h2>
      <p class="answer-sentence" role="status">{reason}</p>
      {nearest && (
        <>
          <h3>The nearest that can be met</h3>
          <Changes changes={nearest.map(({ title, before, after }) => ({ key: title, before, after }))} />
          <div><Button kind="primary" onClick={takeNearest}>Plan that instead</Button></div>
        </>
      )}
    </section>
  );
}
