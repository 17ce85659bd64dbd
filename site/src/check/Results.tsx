import { computed } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { opening } from '../opening';
import { TabPanel, Tabs } from '../ui/Tabs';
import { Verdict } from '../ui/Verdict';
import { UpgradePanel } from '../upgrade/UpgradePanel';
import { diagnosis, hasConfigs } from './answers';
import { openExample } from './examples';
import { FindingCount } from './FindingCount';
import { FindingsPanel } from './FindingsPanel';
import { PicturesPanel } from './PicturesPanel';
import { isBlank, type Panel, panel } from './state';
import { TunePanel } from './TunePanel';

const panels = { findings: FindingsPanel, tune: TunePanel, upgrade: UpgradePanel, pictures: PicturesPanel };

const lacksConfigs = computed(() => diagnosis.value.result !== undefined && !diagnosis.value.refusal && !hasConfigs.value);

export function Results() {
  if (isBlank.value) return <Examples />;
  const Shown = panels[panel.value];
  const tabs: { key: Panel; label: ComponentChildren }[] = [
    { key: 'findings', label: <>Findings <Count /></> },
    { key: 'tune', label: 'Tune' },
    { key: 'upgrade', label: 'Upgrade' },
    { key: 'pictures', label: 'Pictures' },
  ];
  return (
    <section class="card results" aria-labelledby="results-title">
      <h2 id="results-title" class="unseen">Results</h2>
      <div class="tab-strip">
        <Tabs panel="result" label="Results" tabs={tabs} selected={panel.value} onSelect={(key) => (panel.value = key)} />
      </div>
      <TabPanel id="result">
        {panel.value !== 'findings' && lacksConfigs.value ? <Verdict tone="note" sentences={['This needs a config.', 'Add a tab with the Flume agent, broker or client in question.']} /> : <Shown />}
      </TabPanel>
    </section>
  );
}

function Count() {
  return <FindingCount findings={diagnosis.value.result?.findings ?? []} />;
}

function Examples() {
  return (
    <section class="examples stack" aria-labelledby="examples-title">
      <div>
        <h2 id="examples-title">Nothing at hand? Start from an incident.</h2>
        <p class="hint">Or paste your own. It is read in this tab and sent nowhere.</p>
      </div>
      {opening().examples.map((example) => (
        <button key={example.title} type="button" class="card example" onClick={() => { openExample(example); }}>
          <strong>{example.title}</strong>
          <span class="detail">{example.story}</span>
        </button>
      ))}
    </section>
  );
}
