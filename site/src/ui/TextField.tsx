import { useId } from 'preact/hooks';

interface Props {
  label: string;
  help: string;
  value: string;
  placeholder?: string;
  secret?: boolean;
  /** Shown instead of help. */
  error?: string;
  onInput: (text: string) => void;
}

export function TextField({ label, help, value, placeholder, secret, error, onInput }: Props) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input
        id={id}
        {...(secret ? { type: 'password' } : { type: 'text' })}
        value={value}
        placeholder={placeholder}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        aria-invalid={error !== undefined}
        aria-describedby={`${id}-help`}
        onInput={({ currentTarget }) => { onInput(currentTarget.value); }}
      />
      <p id={`${id}-help`} class={error ? 'fault' : 'help'}>{error ?? help}</p>
    </div>
  );
}
