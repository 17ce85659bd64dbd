import { Eraser, Redo2, Undo2 } from 'lucide-preact';
import { opening } from '../opening';
import { Button } from '../ui/Button';
import { FileButton } from '../ui/FileButton';
import { addDropped, clearChecker } from './actions';
import { openExample } from './examples';
import { future, past, redo, undo } from './history';

export function Toolbar() {
  const [last, next] = [past.value.at(-1), future.value.at(-1)];
  return (
    <div class="row toolbar">
      <h1>Check my configs</h1>
      <select
        aria-label="Open an example"
        value=""
        onChange={({ currentTarget }) => {
          const example = opening().examples.find(({ title }) => title === currentTarget.value);
          currentTarget.value = '';
          if (example) openExample(example);
        }}
      >
        <option value="">Examples</option>
        {opening().examples.map(({ title }) => <option key={title}>{title}</option>)}
      </select>
      <FileButton multiple onFiles={(dropped) => void addDropped(dropped)}>Open files</FileButton>
      <Button kind="quiet" icon={Eraser} onClick={clearChecker}>Clear</Button>
      <Button repeatable kind="quiet" icon={Undo2} label={last ? `Undo: ${last.title}` : 'Undo'} disabled={!last} onClick={undo} />
      <Button repeatable kind="quiet" icon={Redo2} label={next ? `Redo: ${next.title}` : 'Redo'} disabled={!next} onClick={redo} />
    </div>
  );
}
