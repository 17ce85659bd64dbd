import { call } from '../core/client';
import { fromCore, toCore } from './files';
import type { Typed, Work, WorkFile } from './work';

/** Has the core take the secrets out of work. Nothing goes into a link or a record any other way. */
export async function redact({ view, plan, check }: Work): Promise<{ work: Work; hadSecrets: boolean }> {
  const groups = [asFiles(plan?.workload), asFiles(check?.workload), asFiles(check?.upgradeInputs), check?.files];
  const redacted = await Promise.all(groups.map(redactFiles));
  const [planned, traffic, inputs, files = []] = redacted;
  const upgradeInputs = check?.upgradeInputs && asTyped(inputs);
  return {
    work: {
      view,
      plan: plan && { workload: asTyped(planned) },
      check: check && { ...check, files, workload: asTyped(traffic), upgradeInputs },
    },
    hadSecrets: redacted.flat().some((file) => hasPlaceholder(file.text)),
  };
}

// A field such as an address can carry a password too.
const asFiles = (typed: Typed = {}): WorkFile[] => Object.entries(typed).map(([name, text]) => ({ name, text }));
const asTyped = (fields: WorkFile[] = []): Typed => Object.fromEntries(fields.map(({ name, text }) => [name, text]));

async function redactFiles(files: WorkFile[] = []): Promise<WorkFile[]> {
  if (files.length === 0) return [];
  return (await call('redact', { files: files.map(toCore) })).files.map(fromCore);
}

/** Reports whether redacted is original with its secrets replaced. Placeholder numbers depend on the other files, so they are ignored. */
export async function isRedactionOf(redacted: WorkFile, original: WorkFile): Promise<boolean> {
  if (redacted.name !== original.name || !hasPlaceholder(redacted.text)) return false;
  const [expected] = await redactFiles([{ ...original, role: redacted.role }]);
  const removeNumbers = (text = '') => text.replaceAll(/(?<=REDACTED_)\d+/g, '');
  return removeNumbers(expected?.text) === removeNumbers(redacted.text);
}

/** Reports whether text has a placeholder for a secret. Work from releases 0.1.0 and 0.2.0 has `${hidden}`. */
export function hasPlaceholder(text: string): boolean {
  return /REDACTED_\d|\$\{hidden\}/.test(text);
}
