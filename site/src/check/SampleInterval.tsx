import { TextField } from '../ui/TextField';
import { faultAt } from '../workload/form';
import { diagnosis, isIntervalNumeric, parts } from './answers';
import { change } from './history';
import { checkWork, sampleInterval } from './state';

/** Stays visible while it has a value, since a wrong value leaves no result to say whether the files have samples. */
export function SampleInterval() {
  const hasSamples = parts.value.some(({ role }) => role === 'metrics' || role === 'lag');
  if (!hasSamples && checkWork.value.sampleInterval === undefined) return null;
  return (
    <TextField
      label="Seconds between samples"
      help="For metrics or lag without timestamps."
      value={sampleInterval.value}
      error={isIntervalNumeric.value ? faultAt(diagnosis.value, 'intervalSeconds') : 'Enter a number of seconds, such as 60.'}
      onInput={(text) => { change('Edit the sample interval', { sampleInterval: text }, 'sampleInterval'); }}
    />
  );
}
