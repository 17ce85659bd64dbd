import type { File } from '@sluice/wasm';
import { PencilLine } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { fromCore } from '../state/files';
import { Button } from '../ui/Button';
import { downloadZip } from '../ui/download';
import { DownloadButton } from '../ui/DownloadButton';
import { PlaceholderWarning } from '../ui/PlaceholderWarning';
import { Diff } from './Diff';
import { files as editorFiles } from './state';

interface Props {
  title: string;
  downloadLabel: string;
  archiveName: string;
  diff: string;
  /** The contents of the archive. */
  files: File[];
  /** Undefined while the changes cannot be applied. */
  onApply: (() => void) | undefined;
  children?: ComponentChildren;
}

/** Rewritten files as a diff, to download or to take into the editor. */
export function Rewrite({ title, downloadLabel, archiveName, diff, files, onApply, children }: Props) {
  if (files.length === 0) return null;
  return (
    <section class="stack">
      <div class="row spread">
        <h3>{title}</h3>
        <div class="row">
          <Button icon={PencilLine} disabled={!onApply} onClick={() => onApply?.()}>Apply in the editor</Button>
          <DownloadButton kind="primary" onClick={() => { downloadZip(archiveName, files.map(fromCore)); }}>
            {downloadLabel}
          </DownloadButton>
        </div>
      </div>
      {children}
      <PlaceholderWarning files={files} />
      <Diff diff={diff} fileNames={[...files, ...editorFiles.value].map(({ name }) => name)} />
    </section>
  );
}
