import * as v from 'valibot';

// Links and stored work outlive releases: add optional fields, and never rename or reuse one.
// Older releases also wrote `redacted` on a file, which parsing drops.

const TextByName = v.optional(v.record(v.string(), v.string()), () => ({}));

const WorkFile = v.object({
  name: v.string(),
  text: v.string(),
  /** Base64 of a file that is not UTF-8. The core works on these, and text is only for show. */
  bytes: v.optional(v.pipe(v.string(), v.base64())),
  role: v.optional(v.string()),
});

const PlanWork = v.object({ workload: TextByName });

const CheckWork = v.object({
  files: v.pipe(
    v.array(WorkFile),
    v.check((files) => new Set(files.map((file) => file.name)).size === files.length),
  ),
  workload: TextByName,
  versions: TextByName,
  upgradeTo: TextByName,
  /** The values that upgrade stages need, by input name. Secret inputs are never here. */
  upgradeInputs: v.optional(v.record(v.string(), v.string())),
  /** Seconds between samples of metrics or lag that carry no timestamps, as typed. */
  sampleInterval: v.optional(v.string()),
});

export const Work = v.object({
  view: v.picklist(['plan', 'check']),
  plan: v.optional(PlanWork),
  check: v.optional(CheckWork),
});

export type Work = v.InferOutput<typeof Work>;
export type View = Work['view'];
export type CheckWork = v.InferOutput<typeof CheckWork>;
export type WorkFile = v.InferOutput<typeof WorkFile>;

/** A workload as typed: each field's path, such as traffic.averageEventSize, and its text. */
export type Typed = Record<string, string>;

/** Returns values with one entry set, or removed if the text is empty. */
export function withEntry(values: Typed, name: string, text: string): Typed {
  return Object.fromEntries(Object.entries({ ...values, [name]: text }).filter(([, value]) => value !== ''));
}

export const views = Work.entries.view.options;

export const blankFile: WorkFile = { name: 'pasted', text: '' };
export const blankCheckWork: CheckWork = { files: [blankFile], workload: {}, versions: {}, upgradeTo: {} };

/** Returns one Work for each view that has inputs. */
export function splitByView({ plan, check }: Work): Work[] {
  return [...(plan ? [{ view: 'plan' as const, plan }] : []), ...(check ? [{ view: 'check' as const, check }] : [])];
}

export function isEmptyWork({ plan, check }: Work): boolean {
  const fields = { ...plan?.workload, ...check?.workload, ...check?.versions, ...check?.upgradeTo };
  return Object.keys(fields).length === 0 && (check?.files ?? []).every((file) => file.text === '');
}

/** Compares by content. Parsing puts the properties in the schema's order. */
export function isSameWork(a: Work, b: Work): boolean {
  return JSON.stringify(v.parse(Work, a)) === JSON.stringify(v.parse(Work, b));
}
