import type { Field } from '@sluice/wasm';
import { useId } from 'preact/hooks';
import { releasesOf } from '../opening';
import { withEntry } from '../state/work';
import { faultAt, fieldAt, type Form } from './form';

interface Props {
  form: Form;
  path: string;
  /** Leaves the description to a tooltip and to screen readers. */
  terse?: boolean;
}

export function FieldInput({ form, path, terse }: Props) {
  const id = useId();
  const field = fieldAt(path);
  if (!field) return null;
  const value = form.typed.value[path] ?? '';
  const fault = faultAt(form, path);
  const control = {
    id,
    name: path,
    value,
    'aria-invalid': fault !== undefined,
    'aria-describedby': `${id}-help`,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => {
      form.onChange(withEntry(form.typed.value, path, currentTarget.value), path);
    },
  };
  const unset = whenUnset(field, value === '' ? form.effective?.[path] : undefined, terse);
  const help = field.automatic ? `${field.description} If empty: ${field.automatic}.` : field.description;
  return (
    <div class="field" title={terse ? help : undefined}>
      <label for={id}>{field.title}</label>
      {field.unit && <span class="unit">{field.unit}</span>}
      {field.choices ? (
        <select {...control} class={value === '' ? 'unset' : undefined}>
          <option value="">{unset}</option>
          {[...new Set([...field.choices, value])].filter(Boolean).map((choice) => <option key={choice}>{choice}</option>)}
        </select>
      ) : (
        <input {...control} placeholder={unset} list={field.kind === 'version' ? `${id}-list` : undefined} autocomplete="off" autocapitalize="off" spellcheck={false} />
      )}
      {field.kind === 'version' && (
        <datalist id={`${id}-list`}>
          {releasesOf(path.split('.')[0]).map((release) => <option key={release} value={release} />)}
        </datalist>
      )}
      <p id={`${id}-help`} class={fault ? 'fault' : terse ? 'unseen' : 'help'}>{fault ?? help}</p>
    </div>
  );
}

function whenUnset(field: Field, effective: string | undefined, terse = false): string {
  if (field.default) return `${field.default} (default)`;
  if (effective) return `${effective} (automatic)`;
  return field.example && (terse || !field.automatic) ? `such as ${field.example}` : 'automatic';
}
