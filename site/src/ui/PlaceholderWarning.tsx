import { hasPlaceholder } from '../state/redact';

/** Warns next to a download or a copy button if redaction has replaced a secret in any of files. */
export function PlaceholderWarning({ files }: { files: { name: string; text?: string }[] }) {
  const names = files.filter(({ text = '' }) => hasPlaceholder(text)).map(({ name }) => name);
  if (names.length === 0) return null;
  return (
    <p class="callout warning">
      Passwords and keys are never stored or shared. Replace their placeholders in {new Intl.ListFormat('en-GB').format(names)} before use.
      Until then, the name of a downloaded file ends in <code>.redacted</code>.
    </p>
  );
}
