import { useSignal } from '@preact/signals';
import type { Stage } from '@sluice/wasm';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import { Answered } from '../core/Answered';
import { live } from '../core/live';
import { fromCore, toCore } from '../state/files';
import { hasPlaceholder } from '../state/redact';
import { downloadFile } from '../ui/download';
import { DownloadButton } from '../ui/DownloadButton';
import { TabPanel, Tabs } from '../ui/Tabs';

/** The complete files of a stage. They are displayed redacted, and downloaded with their secrets. */
export function StageFiles({ stage: { id, title, files = [], changed = [] } }: { stage: Stage }) {
  const selectedName = useSignal(changed[0]);
  const currentFiles = useSignal(files);
  useLayoutEffect(() => { currentFiles.value = files; }, [files]);
  const redaction = useMemo(() => live('redact', () => ({ files: currentFiles.value.map(fromCore).map(toCore) })), []);
  const file = files.find(({ name }) => name === selectedName.value) ?? files[0];
  if (!file) return null;
  const panelId = `stage-${id}`;
  const status = file.generated ? 'New file.' : changed.includes(file.name) ? 'Changed in this stage.' : 'Same as in the stage before.';
  const tabs = files.map(({ name }) => ({ key: name, label: name }));
  return (
    <div class="stage-files">
      <Tabs panel={panelId} label={title} tabs={tabs} selected={file.name} onSelect={(name) => (selectedName.value = name)} />
      <TabPanel id={panelId}>
        <div class="row spread">
          <p class="hint">{status} {!hasPlaceholder(file.text ?? '') && 'Secrets are masked here, but not in downloads.'}</p>
          <DownloadButton kind="quiet" label={`Download ${file.name}`} onClick={() => { downloadFile(fromCore(file)); }} />
        </div>
        <Answered answer={redaction.value}>
          {(redacted) => <pre class="snippet">{redacted.files.map(fromCore).find(({ name }) => name === file.name)?.text}</pre>}
        </Answered>
      </TabPanel>
    </div>
  );
}
