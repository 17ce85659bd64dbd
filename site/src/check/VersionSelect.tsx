import { useSignal } from '@preact/signals';
import type { Failure } from '@sluice/wasm';
import { useId } from 'preact/hooks';
import { opening, releasesOf } from '../opening';
import { type Typed, withEntry } from '../state/work';
import { faultAt } from '../workload/form';

interface Props {
  product: string;
  chosen: Typed;
  onChange: (chosen: Typed) => void;
  /** What to show while no release is chosen. */
  unset: string;
  suffix?: string;
  /** The request field that chosen fills. */
  requestField: 'versions' | 'to';
  refusal: Failure | undefined;
}

const another = 'another…';
const statusBadRequest = 400;

const focus = (input: HTMLInputElement | null) => input?.focus();

/** A menu of the releases that the catalog knows, which gives way to a text field for any other. */
export function VersionSelect({ product, chosen, onChange, unset, suffix, requestField, refusal }: Props) {
  const typing = useSignal(false);
  const value = chosen[product] ?? '';
  const known = releasesOf(product);
  // A typed version is the only part of a request that can fail to parse, and that failure has no field path.
  const parseError = refusal?.status === statusBadRequest && value !== '' && !known.includes(value) ? refusal.message : undefined;
  const error = faultAt({ refusal }, `${requestField}.${product}`) ?? parseError;
  const errorId = useId();
  const validity = { 'aria-invalid': error !== undefined, 'aria-describedby': error && errorId };
  const choose = (release: string) => {
    typing.value = release === another;
    if (!typing.value && release.trim() !== value) onChange(withEntry(chosen, product, release.trim()));
  };
  return (
    <>
      <label class="inline">
        {opening().products.find((each) => each.product === product)?.title} {suffix}
        {typing.value ? (
          <input ref={focus} class="short" defaultValue={value} onBlur={({ currentTarget }) => { choose(currentTarget.value); }} onKeyDown={({ key, currentTarget }) => { if (key === 'Enter') currentTarget.blur(); }} />
        ) : (
          <select {...validity} value={value} onChange={({ currentTarget }) => { choose(currentTarget.value); }}>
            <option value="">{unset}</option>
            {[...(value && !known.includes(value) ? [value] : []), ...known, another].map((release) => <option key={release}>{release}</option>)}
          </select>
        )}
      </label>
      {error && <p id={errorId} class="fault">{error}</p>}
    </>
  );
}
