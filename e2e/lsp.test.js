import { once } from 'node:events';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { cleanUp, languageServer, scratch, sluice } from './support.js';

afterAll(cleanUp);

const agent = `# 业务日志 😀
a.sources = r
a.channels = 缓冲😀
a.sinks = k
a.sources.r.type = seq
a.sources.r.channels = 缓冲😀
a.channels.缓冲😀.type = file
a.channels.缓冲😀.capacity = 10k
a.sinks.k.type = null
a.sinks.k.channel = 缓冲😀
`;

test('columns, completion, hover and definitions are right after Chinese text and emoji', async () => {
  const editor = await languageServer(sluice, ['lsp']);
  const path = join(scratch(), 'my agent.conf');
  const document = TextDocument.create('', '', 0, agent);
  const [problem] = await editor.open(path, agent);
  expect(document.getText(problem.range)).toBe('10k');

  const items = await editor.ask('completion', path, { position: { line: 9, character: 20 } });
  expect(items).toEqual([]); // The only channel is already written there.
  const keys = await editor.ask('completion', path, { position: { line: 7, character: 19 } });
  expect(document.getText(keys.find((item) => item.label === 'checkpointDir').textEdit.range)).toBe('capacity');
  expect((await editor.ask('hover', path, { position: { line: 7, character: 19 } })).contents.value).toContain('default 1000000');
  expect((await editor.ask('definition', path, { position: { line: 9, character: 22 } }))[0].range.start.line).toBe(6);
});

test('a quick fix clears its diagnostic, and an unsaved edit reaches the other files of the pipeline', async () => {
  const producer = 'bootstrap.servers=b:9092\nlinger.m=5\nmax.request.size=5000000\n';
  const folder = scratch([
    { name: 'producer.properties', text: producer },
    { name: 'topic.properties', text: 'max.message.bytes=1000000\n' },
  ]);
  const editor = await languageServer(sluice, ['lsp', '--kafka', '3.9']);
  const [path, topic] = ['producer.properties', 'topic.properties'].map((name) => join(folder, name));
  const before = [...(await editor.open(path)), ...(await editor.open(topic))];
  const misspelt = before.find((d) => d.message.includes('linger.m'));
  const [fix] = await editor.ask('codeAction', path, { range: misspelt.range, context: { diagnostics: [misspelt] } });
  const fixed = TextDocument.applyEdits(TextDocument.create('', '', 0, producer), Object.values(fix.edit.changes)[0]);
  expect(fixed).toContain('linger.ms=5');
  expect((await editor.change(path, fixed)).map((d) => d.code)).not.toContain(misspelt.code);

  const aboutSize = (d) => d.severity <= 2 && d.message.includes('max.message.bytes');
  expect(before.filter(aboutSize)).toHaveLength(1);
  await editor.ask('hover', path, { position: { line: 0, character: 0 } }); // Lets earlier diagnostics arrive.
  const after = await Promise.all([editor.next(path), editor.change(topic, 'max.message.bytes=6000000\n')]);
  expect(after.flat().filter(aboutSize)).toEqual([]);
});

test('text past a limit is marked as not evaluated, and loses the fixes that no longer fit it', async () => {
  const editor = await languageServer(sluice, ['lsp']);
  const path = join(scratch(), 'flume.conf');
  expect(await editor.open(path, agent)).not.toEqual([]);
  expect(await editor.change(path, '#\n'.repeat(5 << 20) + agent)).toMatchObject([{ severity: 3, message: expect.stringMatching(/^Not evaluated/) }]);
});

test('it is quiet on other files, and ends when told to', async () => {
  const editor = await languageServer(sluice, ['lsp']);
  expect(await editor.open(join(scratch(), 'nginx.conf'), 'worker_processes 4;\n')).toEqual([]);
  await editor.connection.sendRequest('shutdown');
  await editor.connection.sendNotification('exit');
  expect((await once(editor.child, 'exit'))[0]).toBe(0);
});

test('exit without shutdown gives status 1', async () => {
  const editor = await languageServer(sluice, ['lsp']);
  await editor.connection.sendNotification('exit');
  expect((await once(editor.child, 'exit'))[0]).toBe(1);
});
