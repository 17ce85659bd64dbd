import { useSignal } from '@preact/signals';
import type { PlannedFile, PlannedValue } from '@sluice/wasm';
import { Download } from 'lucide-preact';
import { Button } from '../ui/Button';
import { Card } from '../ui/Card';
import { CopyButton } from '../ui/CopyButton';
import { downloadFile, downloadZip } from '../ui/download';
import { PlaceholderWarning } from '../ui/PlaceholderWarning';
import { steady } from '../ui/steady';
import { TabPanel, Tabs } from '../ui/Tabs';
import { Opens } from './Opens';

export function PlannedFiles({ files }: { files: PlannedFile[] }) {
  const chosen = useSignal('');
  const withComments = useSignal(false);
  const file = files.find(({ name }) => name === chosen.value) ?? files[0];
  if (!file) return null;
  const valueAt = new Map(file.values?.map((value) => [value.line, value]));
  return (
    <Card
      title="Files"
      hint="Choose any marked value to see how it was reached."
      actions={<Button kind="primary" icon={Download} onClick={() => { downloadZip('sluice-plan.zip', files); }}>Download all</Button>}
    >
      <PlaceholderWarning files={files} />
      <div class="planned">
        <Tabs panel="planned-file" label="Planned files" tabs={files.map(({ name }) => ({ key: name, label: name }))} selected={file.name} onSelect={(name) => (chosen.value = name)} />
        <TabPanel id="planned-file">
          <div class="planned-bar">
            <p class="hint">{file.purpose}</p>
            {file.values && (
              <label class="inline">
                <input type="checkbox" checked={withComments.value} onChange={({ currentTarget }) => (withComments.value = currentTarget.checked)} /> Show comments
              </label>
            )}
            <CopyButton name={file.name} text={file.text} />
            <Button kind="quiet" icon={Download} label={`Download ${file.name}`} onClick={() => { downloadFile(file); }} />
          </div>
          <pre key={file.name} class="planned-text" tabIndex={0}>
            {linesOf(file, withComments.value).map(({ number, text }, index) => <Line key={index} text={text} chosen={valueAt.get(number)} />)}
          </pre>
        </TabPanel>
      </div>
    </Card>
  );
}

/** Where values open their working, the comments only repeat it, and are left out with the blank lines that set them apart. */
function linesOf({ text, values }: PlannedFile, withComments: boolean): { number: number; text: string }[] {
  const lines = text.trimEnd().split('\n');
  const isComment = (index: number) => /^#(?!!)/.test(lines[index] ?? '');
  const isShown = (index: number) => !isComment(index) && (lines[index] !== '' || !(isComment(index - 1) || isComment(index + 1)));
  return lines.map((line, index) => ({ number: index + 1, text: line })).filter((_, index) => withComments || !values || isShown(index));
}

const Line = steady(function Line({ text, chosen }: { text: string; chosen: PlannedValue | undefined }) {
  if (!chosen) return <span class={text.startsWith('#') ? 'comment' : undefined}>{`${text}\n`}</span>;
  // A value that the file has to escape is not found, and then its whole line opens the working.
  const found = chosen.value === '' ? -1 : text.lastIndexOf(chosen.value);
  const [from, to] = found < 0 ? [0, text.length] : [found, found + chosen.value.length];
  return (
    <span>
      {text.slice(0, from)}
      <Opens class="chosen" working={chosen.working} id={chosen.key} label={`${chosen.key}: ${text.slice(from, to)}`}>{text.slice(from, to)}</Opens>
      {`${text.slice(to)}\n`}
    </span>
  );
});
