import { Answered } from '../core/Answered';
import { Pipeline } from '../pictures/Pipeline';
import { Simulation } from '../pictures/Simulation';
import { SizeLadder } from '../pictures/SizeLadder';
import { hasTraffic, parts, picture, scenario, simulation } from './answers';
import { NotEvaluated, Outcome } from './Outcome';
import { reveal } from './state';

export function PicturesPanel() {
  return (
    <Answered answer={picture.value}>
      {(result) => {
        const { diagrams } = result;
        const drawn = diagrams.filter((diagram) => diagram.nodes.length > 0);
        const ladders = diagrams.flatMap((diagram) => diagram.ladders);
        return (
          <>
            <Outcome report={result} />
            <section class="stack">
              <h3>The pipeline as wired</h3>
              {drawn.map((diagram, index) => <Pipeline key={index} diagram={diagram} onReveal={reveal} />)}
              {drawn.length === 0 && <p class="hint">Paste a Flume agent, a broker or a client to see how it is wired.</p>}
            </section>
            {parts.value.some((part) => part.role === 'flume') && <OverTime />}
            {ladders.length > 0 && (
              <section class="stack">
                <h3>Size limits</h3>
                {ladders.map((ladder, index) => <SizeLadder key={index} ladder={ladder} onReveal={reveal} />)}
              </section>
            )}
          </>
        );
      }}
    </Answered>
  );
}

function OverTime() {
  return (
    <section class="stack">
      <h3>Through a stall and a burst</h3>
      {hasTraffic.value ? (
        <Answered answer={simulation.value}>
          {(result) => (
            <>
              <Simulation result={result} scenario={scenario} />
              <NotEvaluated report={result} />
            </>
          )}
        </Answered>
      ) : (
        <p class="hint">Enter a rate and a size above to see the channel fill and drain, before and after tuning.</p>
      )}
    </section>
  );
}
