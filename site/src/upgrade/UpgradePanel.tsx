import { computed } from '@preact/signals';
import type { RequestOf, UpgradeInput, UpgradeResult } from '@sluice/wasm';
import { Account } from '../check/Account';
import { FindingList } from '../check/FindingList';
import { change } from '../check/history';
import { Outcome } from '../check/Outcome';
import { upgradeTo } from '../check/state';
import { Steps } from '../check/Steps';
import { VersionSelect } from '../check/VersionSelect';
import { Answered } from '../core/Answered';
import type { Typed } from '../state/work';
import { Fold } from '../ui/Fold';
import { Sentences } from '../ui/Sentences';
import { TextField } from '../ui/TextField';
import { Verdict } from '../ui/Verdict';
import { faultAt } from '../workload/form';
import { NextStage, Stages } from './Stages';
import { setUpgradeInput, upgrade, upgradeInputs } from './state';

const changeTarget = (chosen: Typed) => { change('Change the target release', { upgradeTo: chosen }); };

/** A half-typed input leaves the last headline in place, so that its field does not move. */
const headlineAnswer = computed(() => {
  const { result, request, refusal, isStale } = upgrade.value;
  return result && refusal?.fields?.every(({ path }) => path.startsWith('inputs.')) ? { result, request, isStale } : upgrade.value;
});

export function UpgradePanel() {
  return (
    <>
      <div class="row targets" role="group" aria-label="Target versions">
        {['kafka', 'flume', 'librdkafka'].map((product) => (
          <VersionSelect
            key={product}
            product={product}
            chosen={upgradeTo.value}
            requestField="to"
            refusal={upgrade.value.refusal}
            onChange={changeTarget}
            unset="no change"
            suffix="to"
          />
        ))}
      </div>
      {Object.keys(upgradeTo.value).length === 0 ? (
        <Verdict
          tone="note"
          sentences={[
            'Choose the release to move to.',
            'Set the one that you run today under the editor. You get the complete files of each stage, and the defaults that change.',
          ]}
        />
      ) : (
        <>
          <Answered answer={headlineAnswer.value}>{(result) => <Headline result={result} />}</Answered>
          <Inputs />
          <Answered answer={upgrade.value} silent>{(result, request) => <Procedure result={result} request={request} />}</Answered>
        </>
      )}
    </>
  );
}

function Headline({ result }: { result: UpgradeResult }) {
  const sources = result.sources?.map((source) => source.summary) ?? [];
  const blocker = result.blocked ? ['A component of this pipeline would stop working with the target release.'] : [];
  return <Outcome report={result} title={sources.join(' ')} details={blocker} />;
}

/** Rendered outside the result, so that a wrong value keeps its field. */
function Inputs() {
  const { result, refusal } = upgrade.value;
  const described = result?.inputs ?? [];
  // After a reload with a wrong value, there is no result that describes its field.
  const undescribed = Object.keys(refusal ? upgradeInputs.value : {}).filter((name) => !described.some((input) => input.name === name));
  const inputs: UpgradeInput[] = [...described, ...undescribed.map((name) => ({ name, description: '' }))];
  if (inputs.length === 0) return null;
  return (
    <section class="stack">
      <h3>Values that the stages need</h3>
      <div class="field-grid">
        {inputs.map((input) => (
          <TextField
            key={input.name}
            label={input.name}
            help={input.description}
            placeholder={input.example && `such as ${input.example}`}
            secret={input.secret}
            value={upgradeInputs.value[input.name] ?? ''}
            error={faultAt({ refusal }, `inputs.${input.name}`)}
            onInput={(text) => { setUpgradeInput(input, text); }}
          />
        ))}
      </div>
    </section>
  );
}

function Procedure({ result, request }: { result: UpgradeResult; request: RequestOf<'upgrade'> }) {
  return (
    <>
      {result.needs.length > 0 && <Fold title="Missing values" aside={result.needs.length}><Sentences sentences={result.needs} /></Fold>}
      <NextStage result={result} request={request} />
      <Stages result={result} />
      <Steps title="Put the last stage into service in this order" steps={result.steps} />
      {result.findings.length > 0 && (
        <section class="stack">
          <h3>What changes</h3>
          <FindingList findings={result.findings} />
        </section>
      )}
      <Account report={result} />
    </>
  );
}
