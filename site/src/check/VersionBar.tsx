import { opening } from '../opening';
import type { Typed } from '../state/work';
import { upgrade } from '../upgrade/state';
import { diagnosis } from './answers';
import { change } from './history';
import { panel, versions } from './state';
import { VersionSelect } from './VersionSelect';

const always = ['kafka', 'flume'];

const changeVersions = (chosen: Typed) => { change('Change a version', { versions: chosen }); };

/** The releases that the visible result uses. An upgrade can infer an older source release than a check assumes. */
export function VersionBar() {
  const judged = diagnosis.value.result?.pipelines.flatMap((pipeline) => pipeline.versions) ?? [];
  const sources = panel.value === 'upgrade' ? (upgrade.value.result?.sources ?? []) : [];
  const usedVersions = [...sources.map(({ product, from, basis }) => ({ product, version: from, basis })), ...judged];
  return (
    <div class="row version-bar" role="group" aria-label="Versions">
      {opening().products.map(({ product }) => {
        const used = usedVersions.find((version) => version.product === product);
        const isChosen = product in versions.value;
        if (!used && !isChosen && !always.includes(product)) return null;
        const unset = used && !isChosen ? `${used.version} (${used.basis === 'proved' ? 'found' : used.basis})` : 'automatic';
        return (
          <VersionSelect
            key={product}
            product={product}
            chosen={versions.value}
            requestField="versions"
            refusal={diagnosis.value.refusal}
            onChange={changeVersions}
            unset={unset}
          />
        );
      })}
    </div>
  );
}
