import * as fc from 'fast-check';
import { deflateSync, strToU8 } from 'fflate';
import * as v from 'valibot';
import { describe, expect, test } from 'vitest';
import { toBase64 } from './base64';
import { decodeLink, encodeLink, isLink, LinkError, linkLimit } from './link';
import { Work } from './work';

// FUZZ_MINUTES=10 runs each property for that long on fresh inputs.
const minutes = Number(process.env.FUZZ_MINUTES ?? 0);
fc.configureGlobal(minutes ? { numRuns: Number.MAX_SAFE_INTEGER } : { seed: 1, numRuns: 300 });
if (minutes) fc.installGlobalPlugin(fc.interruptAfterTimeLimit(minutes * 60_000));

const text = fc.string({ unit: 'binary' });
const typed = fc.dictionary(fc.stringMatching(/^[a-z]+\.[a-zA-Z]+$/), text, { noNullPrototype: true });
const file = fc.record({ name: text, text, role: text, bytes: fc.uint8Array().map(toBase64) }, { requiredKeys: ['name', 'text'], noNullPrototype: true });
const work: fc.Arbitrary<Work> = fc.record(
  {
    view: fc.constantFrom('plan', 'check'),
    plan: fc.record({ workload: typed }),
    check: fc.record({ files: fc.uniqueArray(file, { selector: ({ name }) => name }), workload: typed, versions: typed, upgradeTo: typed }),
  },
  { requiredKeys: ['view'] },
);

const linkOf = (content: Uint8Array) => `#v1.${toBase64(deflateSync(content))}`;
const withText = (content: string): Work => ({ view: 'check', check: { files: [{ name: 'a', text: content }], workload: {}, versions: {}, upgradeTo: {} } });

function expectWorkOrLinkError(fragment: string): void {
  let opened: Work;
  try {
    opened = decodeLink(fragment);
  } catch (error) {
    expect(error).toBeInstanceOf(LinkError);
    return;
  }
  expect(v.is(Work, opened)).toBe(true);
}

describe('a share link', { timeout: (minutes + 1) * 60_000 }, () => {
  test('gives back any work, and needs no escaping', () => {
    fc.assert(fc.property(work, (original) => {
      const fragment = encodeLink(original);
      expect(fragment).toMatch(/^#v1\.[\w-]+$/);
      expect(decodeLink(fragment)).toEqual(original);
    }));
  });

  test('that was altered opens as valid work or gives a message', () => {
    const altered = fc.tuple(work.map(encodeLink), fc.nat(), fc.nat(8), fc.string()).map(([link, at, cut, added]) => {
      const from = 4 + (at % (link.length - 4));
      return link.slice(0, from) + added + link.slice(from + cut);
    });
    const otherJson = fc.json().map((json) => linkOf(strToU8(json)));
    fc.assert(fc.property(fc.oneof(altered, otherJson, fc.uint8Array().map(linkOf)), expectWorkOrLinkError));
  });

  test('that was cut short says so', () => {
    const link = encodeLink(withText('a1.sources = r1\na1.sinks = k1\n'));
    for (let length = '#v1.'.length; length < link.length - 2; length++) expect(() => decodeLink(link.slice(0, length))).toThrow('cut short');
  });

  test('holds the limit and not a byte more', () => {
    const room = linkLimit - JSON.stringify(withText('')).length;
    expect(decodeLink(encodeLink(withText('a'.repeat(room))))).toEqual(withText('a'.repeat(room)));
    expect(() => encodeLink(withText('a'.repeat(room + 1)))).toThrow('1 MB');
    expect(() => decodeLink(linkOf(strToU8(JSON.stringify(withText('a'.repeat(room + 1))))))).toThrow('limit of 1 MB');
  });

  test('is refused at the limit, before the rest is unpacked', () => {
    // Unpacking to the end would meet the missing tail, and give another message.
    const link = linkOf(new Uint8Array(20 * linkLimit));
    expect(() => decodeLink(link.slice(0, Math.floor(link.length / 8) * 4))).toThrow('limit of 1 MB');
  });

  test('made by 0.1.0 opens whole', () => {
    expect(decodeLink('#v1.q1Yqy0wtV7JSKshJzFPSgVBW1Url-UXZOfmJKSB2SVFiWlpmsl5BamK2a1lqXklxQGpRcGpyfh5QWsnCwMBAqba2FgA')).toEqual({ view: 'plan', plan: { workload: { 'traffic.peakEventsPerSecond': '8000' } } });
    expect(decodeLink('#v1.TY3LTsQwDEX_xWyj8JZGlWaDxGLEEnbAwpM6JWqaVK7bAaJ-GuKT-AUcicesrnyPfVxgCXSABtwLuR7MTzYFfIg0QfNYIOFAujFybk_RaozEEhQaEHoVRTGkjtgO0_b6KWnNOf5ezI64NtSiE2qhEZ5pNX_WvXU5-X_Vydfnh077N6nfYbfptrA-Gzhk7mNGFRQQRu-Ds7gQY0e3CyW5D-9Vd353A6sBBVPISQ0FevQ9Krqwm4rmsWNs6SEfsyt7VtmEwxhpl4R4waj9pdbrNw')).toEqual({
      view: 'check',
      check: {
        files: [{ name: 'prod/a.properties', text: 'linger.ms=5\n', role: 'producer' }, { name: 'b.conf', text: '#\ufffd', bytes: 'I8g=' }],
        workload: { 'traffic.averageEventSize': '1KB' },
        versions: { kafka: '2.8' },
        upgradeTo: { kafka: '4.0' },
        sampleInterval: '30',
      },
    });
  });

  test('of a later format asks for a reload', () => {
    expect(isLink('#v2.abc')).toBe(true);
    expect(() => decodeLink('#v2.abc')).toThrow('newer release');
  });
});
