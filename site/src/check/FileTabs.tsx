import { Plus } from 'lucide-preact';
import { Button } from '../ui/Button';
import { Tabs } from '../ui/Tabs';
import { addBlankFile } from './actions';
import { diagnosis } from './answers';
import { FindingCount } from './FindingCount';
import { files, openFile, openName } from './state';

export function FileTabs() {
  const findings = diagnosis.value.result?.findings ?? [];
  const tabs = files.value.map(({ name }) => ({
    key: name,
    label: <>{name} <FindingCount findings={findings.filter((finding) => finding.file === name)} /></>,
  }));
  return (
    <div class="tab-strip">
      <Tabs panel="open-file" label="Files" tabs={tabs} selected={openFile.value.name} onSelect={(name) => (openName.value = name)} />
      <Button repeatable kind="quiet" icon={Plus} label="Add a tab to paste into" onClick={addBlankFile} />
    </div>
  );
}
