import type { RequestOf, Stage, UpgradeResult } from '@sluice/wasm';
import { FindingList } from '../check/FindingList';
import { Rewrite } from '../check/Rewrite';
import { opening } from '../opening';
import { fromCore } from '../state/files';
import { downloadZip } from '../ui/download';
import { DownloadButton } from '../ui/DownloadButton';
import { Fold } from '../ui/Fold';
import { PlaceholderWarning } from '../ui/PlaceholderWarning';
import { Sentences } from '../ui/Sentences';
import { StageFiles } from './StageFiles';
import { applyStage, getStagePosition } from './state';

/** Returns the directory name that the command line gives to a stage. */
function getStageDirectory(stage: Stage, index: number): string {
  return `${String(index + 1).padStart(2, '0')}-${stage.id}`;
}

function downloadAllStages(stages: Stage[]): void {
  const files = stages.flatMap((stage, index) => {
    const directory = getStageDirectory(stage, index);
    return (stage.files ?? []).map((file) => fromCore({ ...file, name: `${directory}/${file.name}` }));
  });
  downloadZip('sluice-upgrade.zip', files);
}

/** The diff of the next stage that changes a file, with the button that applies it. */
export function NextStage({ result, request }: { result: UpgradeResult; request: RequestOf<'upgrade'> }) {
  const { appliedCount, nextIndex } = getStagePosition(result);
  const stage = result.stages[nextIndex];
  if (!stage) return null;
  const missing = stage.missing?.filter(({ file }) => file) ?? [];
  const isLastChange = !result.stages.slice(nextIndex + 1).some((later) => later.changed?.length);
  const passesNoReturn = result.stages.slice(appliedCount, nextIndex + 1).some((passed) => passed.noReturn);
  return (
    <Rewrite
      title={`Next change: stage ${String(nextIndex + 1)} of ${String(result.stages.length)}`}
      downloadLabel={isLastChange ? 'Download upgraded files' : "Download this stage's files"}
      archiveName={`sluice-${getStageDirectory(stage, nextIndex)}.zip`}
      diff={stage.diff ?? ''}
      files={stage.files ?? []}
      onApply={missing.length > 0 ? undefined : () => { applyStage(stage, request); }}
    >
      <p><strong>{stage.title}.</strong> {nextIndex > 0 && 'Finish the earlier stages on every node before you deploy these files.'}</p>
      {passesNoReturn && <p class="callout error">Deploying these files takes the upgrade past a point of no return.</p>}
      {stage.hold && <p class="callout warning">{stage.hold}</p>}
      {missing.length > 0 && (
        <div class="callout warning">
          This stage is incomplete, so it cannot be applied yet.
          <Sentences sentences={missing.map(({ message }) => message)} />
        </div>
      )}
    </Rewrite>
  );
}

export function Stages({ result }: { result: UpgradeResult }) {
  const { stages } = result;
  if (stages.length === 0) return null;
  const { appliedCount } = getStagePosition(result);
  return (
    <section class="stack" aria-label="Upgrade stages">
      <div class="row spread">
        <h3>Upgrade stages</h3>
        <DownloadButton onClick={() => { downloadAllStages(stages); }}>Download all stages</DownloadButton>
      </div>
      <PlaceholderWarning files={stages.at(-1)?.files ?? []} />
      <ol class="steps stages plain-list">
        {stages.map((stage, index) => <StageItem key={stage.id} stage={stage} index={index} isInEditor={index === appliedCount - 1} />)}
      </ol>
    </section>
  );
}

function StageItem({ stage, index, isInEditor }: { stage: Stage; index: number; isInEditor: boolean }) {
  const { title, details, release = {}, settings, commands, restarts, noReturn, hold } = stage;
  const { missing, errors = [], files = [], changed = [] } = stage;
  const releases = opening().products.filter(({ product }) => product in release && product !== 'client');
  const downloadStage = () => { downloadZip(`sluice-${getStageDirectory(stage, index)}.zip`, files.map(fromCore)); };
  return (
    <li>
      <div class="row">
        <strong>{title}</strong>
        {releases.map(({ product, title: name }) => (
          <span key={product} class="tag neutral">{name} {release[product as keyof typeof release]}</span>
        ))}
        {isInEditor && <span class="tag good">in the editor</span>}
        {missing && <span class="tag warning">incomplete</span>}
        {noReturn && <span class="tag error">point of no return</span>}
      </div>
      {details && <p class="detail">{details.join(' ')}</p>}
      {settings && <pre class="snippet">{settings.join('\n')}</pre>}
      {commands && <><h4>Commands</h4><pre class="snippet">{commands.join('\n')}</pre></>}
      {restarts && <p class="detail">Start or restart, in this order: {restarts.join(', ')}.</p>}
      {hold && <p class="callout warning">{hold}</p>}
      {missing && <div class="callout warning"><Sentences sentences={missing.map(({ message }) => message)} /></div>}
      <FindingList findings={errors} />
      {files.length > 0 && (
        <Fold title="Files" aside={`${String(changed.length)} of ${String(files.length)} changed`}>
          <StageFiles stage={stage} />
          <div><DownloadButton onClick={downloadStage}>Download stage {index + 1} as a zip</DownloadButton></div>
        </Fold>
      )}
    </li>
  );
}
