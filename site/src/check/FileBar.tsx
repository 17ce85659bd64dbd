import type { Part } from '@sluice/wasm';
import { Download, Trash2 } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { Button } from '../ui/Button';
import { CopyButton } from '../ui/CopyButton';
import { downloadFile } from '../ui/download';
import { PlaceholderWarning } from '../ui/PlaceholderWarning';
import { removeFile, renameFile } from './actions';
import { diagnosis, parts } from './answers';
import { changeFile } from './history';
import { openFile } from './state';

const roleTitles: Record<string, string> = {
  flume: 'Flume agent',
  broker: 'Broker',
  topic: 'Topic',
  producer: 'Producer',
  consumer: 'Consumer',
  librdkafka: 'librdkafka client',
  jvm: 'JVM flags',
  workload: 'Workload',
  log: 'Log',
  metrics: 'Flume metrics',
  lag: 'Consumer lag',
};

function describe({ role, form, name, fragment }: Part): string {
  const notes = [name, ![role, 'properties', 'text'].includes(form) && form, fragment && 'fragment'].filter(Boolean);
  return (roleTitles[role] ?? 'Not judged') + (notes.length > 0 ? ` (${notes.join(', ')})` : '');
}

/** The open file's name, and what the core took it for. */
export function FileBar() {
  const file = openFile.value;
  const [draftName, setDraftName] = useState<string>();
  const own = parts.value.filter((part) => part.file === file.name);
  const unrecognised = diagnosis.value.result?.unrecognised?.includes(file.name);
  const taken = own.length > 1 ? `${String(own.length)} parts` : own[0] ? describe(own[0]) : unrecognised ? 'Not recognised' : 'automatic';
  const setRole = (role: string | undefined) => { changeFile('Change the role', file.name, { ...file, role }); };
  return (
    <div class="file-bar">
      <div class="row">
        <input
          aria-label="File name"
          value={draftName ?? file.name}
          spellcheck={false}
          onInput={({ currentTarget }) => { setDraftName(currentTarget.value); }}
          onChange={({ currentTarget }) => {
            renameFile(file, currentTarget.value);
            setDraftName(undefined);
          }}
        />
        <label class="inline">
          Taken as
          <select value={file.role ?? ''} onChange={({ currentTarget }) => { setRole(currentTarget.value || undefined); }}>
            <option value="">{file.role ? 'automatic' : taken}</option>
            <optgroup label="Read it as">
              {Object.entries(roleTitles).map(([role, title]) => <option key={role} value={role}>{title}</option>)}
            </optgroup>
          </select>
        </label>
        <span class="file-actions">
          <CopyButton name={file.name} text={file.text} />
          <Button kind="quiet" icon={Download} label={`Download ${file.name}`} onClick={() => { downloadFile(file); }} />
          <Button kind="quiet" icon={Trash2} label={`Remove ${file.name}`} onClick={() => { removeFile(file.name); }} />
        </span>
      </div>
      {own.length > 1 && <p class="hint file-parts" tabIndex={0}>{own.map((part) => `Line ${String(part.line)}: ${describe(part)}`).join(' · ')}</p>}
      <PlaceholderWarning files={[file]} />
      {file.bytes && (
        <p class="hint">
          This file is not UTF-8, so it is read-only here. Fixes and downloads keep its bytes.{' '}
          <button type="button" class="link" onClick={() => { changeFile('Edit as UTF-8', file.name, { ...file, bytes: undefined }); }}>
            Edit it as the UTF-8 text shown
          </button>
        </p>
      )}
    </div>
  );
}
