import type { ReadonlySignal } from '@preact/signals';
import type { Failure, Field } from '@sluice/wasm';
import { opening } from '../opening';
import type { Typed } from '../state/work';

/** What the inputs of one workload share. */
export interface Form {
  typed: ReadonlySignal<Typed>;
  /** path is set when the user typed in that one field. */
  onChange: (typed: Typed, path?: string) => void;
  /** The value that the core used for each field, which an empty input shows. */
  effective?: Typed;
  refusal?: Failure;
}

const streamIndex = /^streams\[(\d+)\]/;

export function streamOf(path: string): number | undefined {
  const index = streamIndex.exec(path)?.[1];
  return index === undefined ? undefined : Number(index);
}

export function inStream(path: string, index: number): string {
  return path.replace(/^streams\[\d*\]/, `streams[${String(index)}]`);
}

export function fieldAt(path: string): Field | undefined {
  const general = path.replace(streamIndex, 'streams[]');
  return opening().fields.find((field) => field.path === general);
}

export function faultAt({ refusal }: Pick<Form, 'refusal'>, path: string): string | undefined {
  return refusal?.fields?.find((fault) => fault.path === path)?.message;
}

/** The titles of the request fields outside the workload, by the first segment of their path. */
const requestFieldTitles: Partial<Record<string, string>> = {
  intervalSeconds: 'Seconds between samples',
  versions: 'Version',
  to: 'Target release',
  inputs: 'Upgrade input',
};

function getFieldTitle(path: string): string {
  return fieldAt(path)?.title ?? requestFieldTitles[path.split('.')[0] ?? ''] ?? path;
}

/** The core's refusal in the form's own words: fields go by their titles. */
export function describeRefusal({ fields, message }: Failure): string[] {
  return fields?.map((fault) => `${getFieldTitle(fault.path)}: ${fault.message}`) ?? [message];
}
