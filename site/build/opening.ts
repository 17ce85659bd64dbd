import type { Core } from '@sluice/wasm';
import type { CheckExample } from '../src/check/examples';
import type { Opening } from '../src/opening';
import type { CheckWork, Typed } from '../src/state/work';
import { readExample, readScenario } from './scenarios';

const traffic = (rate: string, size: string) => ({ 'traffic.peakEventsPerSecond': rate, 'traffic.averageEventSize': size });

function workloadOf(core: Core, scenario: string): Typed {
  return core.call('workload', { text: readScenario(scenario).workload }).values ?? {};
}

function presets(core: Core): Opening['presets'] {
  return [
    { title: 'Kafka to HDFS', workload: traffic('20000', '1KB') },
    { title: 'Log files to Kafka', workload: { ...traffic('50000', '400B'), 'traffic.compressedSize': '25%', 'flume.topology': 'files-to-kafka' } },
    { title: 'Memory buffer', workload: workloadOf(core, 'burst-buffer') },
    { title: 'Large messages', workload: workloadOf(core, 'large-messages') },
    { title: 'Low latency', workload: { ...traffic('5000', '500B'), 'producer.aim': 'latency', 'consumer.processingTime': '2ms' } },
    {
      title: 'Running cluster',
      workload: { ...traffic('10000', '1KB'), 'kafka.existing.brokers': '6', 'kafka.existing.writeRate': '40MB/s', 'kafka.existing.diskUsed': '12TB' },
    },
  ];
}

/** A scenario's versions go to the version menus, and the rest of its workload to the traffic form. */
function scenarioWork(core: Core, scenario: string): CheckWork {
  const { 'kafka.version': kafka, 'flume.version': flume, ...workload } = workloadOf(core, scenario);
  return { files: readScenario(scenario).files, workload, versions: { ...(kafka && { kafka }), ...(flume && { flume }) }, upgradeTo: {} };
}

function examples(core: Core): CheckExample[] {
  return [
    {
      title: 'The channel overflows',
      story: 'A Flume agent moves clicks from Kafka to HDFS, and its memory channel fills whenever HDFS pauses.',
      work: scenarioWork(core, 'channel-overflow'),
    },
    {
      title: 'A record is too large',
      story: 'A stream job dies with a size error. Raising the limit that the log names only moves the failure to the next hop.',
      work: scenarioWork(core, 'oversized-record'),
    },
    {
      title: 'A broker in Docker will not start',
      story: 'A compose file with a bad listener, a misspelt variable and one that belongs to the producer.',
      work: { files: readExample('compose'), workload: {}, versions: {}, upgradeTo: {} },
    },
    {
      title: 'A backlog is growing',
      story: "Two samples of a Flume agent's metrics, a minute apart, show which side is slow and how long is left.",
      work: { files: readExample('full-channel'), workload: {}, versions: {}, upgradeTo: {} },
    },
    {
      title: 'An upgrade from 0.7 to 0.8',
      story: 'A broker, a producer and a consumer move to a release with new key names and new defaults.',
      work: { ...scenarioWork(core, 'upgrade-0.7-to-0.8'), upgradeTo: { kafka: '0.8.1.1' } },
    },
  ];
}

export function workOutOpening(core: Core): Opening {
  const all = presets(core);
  const plan = core.call('plan', { values: all[0].workload, preview: {} });
  if (plan.refusal) throw new Error(`The opening example has no plan: ${plan.answer}`);
  return {
    fields: core.call('fields', {}).fields,
    products: core.call('releases', {}).products,
    presets: all,
    examples: examples(core),
    plan,
  };
}
