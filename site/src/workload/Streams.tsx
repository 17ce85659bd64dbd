import { useSignal } from '@preact/signals';
import { Plus, Trash2 } from 'lucide-preact';
import { opening } from '../opening';
import { Button } from '../ui/Button';
import { Fold } from '../ui/Fold';
import { FieldInput } from './FieldInput';
import { type Form, inStream, streamOf } from './form';

const firstFields = ['streams[].topic', 'streams[].peakEventsPerSecond', 'streams[].averageEventSize'];

export function Streams({ form }: { form: Form }) {
  const opened = useSignal(0);
  // Counting distinct streams, not the highest index, keeps a link from asking for a million inputs.
  const typedStreams = Object.keys(form.typed.value).flatMap((path) => streamOf(path) ?? []);
  const streams = [...new Set([...Array(opened.value).keys(), ...typedStreams])].sort((a, b) => a - b);
  const otherFields = opening().fields.map((field) => field.path).filter((path) => path.startsWith('streams[') && !firstFields.includes(path));

  const remove = (removed: number) => {
    const kept = Object.entries(form.typed.value).filter(([path]) => streamOf(path) !== removed);
    opened.value = streams.length - 1;
    form.onChange(Object.fromEntries(kept.map(([path, text]) => {
      const index = streamOf(path) ?? -1;
      return [index > removed ? inStream(path, index - 1) : path, text];
    })));
  };
  const inputs = (paths: string[], index: number) => paths.map((path) => <FieldInput key={path} form={form} path={inStream(path, index)} terse />);

  return (
    <>
      <p class="hint">Other topics that share the cluster and the agents. Their needs add up.</p>
      {streams.map((index) => (
        <div key={index} class="stream stack" role="group" aria-label={`Stream ${String(index + 1)}`}>
          <div class="row spread">
            <strong>Stream {index + 1}</strong>
            <Button kind="quiet" icon={Trash2} label={`Remove stream ${String(index + 1)}`} onClick={() => { remove(index); }} />
          </div>
          {inputs(firstFields, index)}
          <Fold title="More about this stream">{inputs(otherFields, index)}</Fold>
        </div>
      ))}
      <Button repeatable icon={Plus} onClick={() => (opened.value = streams.length + 1)}>Add a stream</Button>
    </>
  );
}
