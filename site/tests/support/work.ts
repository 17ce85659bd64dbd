import type { Page } from '@playwright/test';
import { encodeLink } from '../../src/state/link';

/** Returns a producer config that clientId identifies. */
export function buildProducerConfig(clientId: string): string {
  return `client.id=${clientId}\nbootstrap.servers=mq:9092\nacks=all\n`;
}

export function buildCheckLink(text: string): string {
  return encodeLink({ view: 'check', check: { files: [{ name: 'linked.properties', text }], workload: {}, versions: {}, upgradeTo: {} } });
}

export function buildPlanLink(peakRate: string): string {
  return encodeLink({ view: 'plan', plan: { workload: { 'traffic.peakEventsPerSecond': peakRate, 'traffic.averageEventSize': '1KB' } } });
}

/** Uses up the quota of localStorage. */
export async function fillLocalStorage(page: Page): Promise<void> {
  await page.evaluate(() => {
    for (let length = 2 ** 23; length >= 1; length /= 2) {
      try {
        localStorage.setItem(`filler-${String(length)}`, 'x'.repeat(length));
      } catch {
        // The next, shorter value may fit.
      }
    }
  });
}

export const zooKeeperBroker = `broker.id=1
zookeeper.connect=zk1.example.net:2181
log.dirs=/srv/kafka
listeners=PLAINTEXT://:9092
advertised.listeners=PLAINTEXT://k1.example.net:9092
inter.broker.protocol.version=2.8
`;
