import { zipSync } from 'fflate';
import { contentOf } from '../state/files';
import { hasPlaceholder } from '../state/redact';
import type { WorkFile } from '../state/work';

function save(name: string, bytes: Uint8Array): void {
  const link = document.createElement('a');
  // With a text type, browsers add .txt to names such as flume.conf.
  link.href = URL.createObjectURL(new Blob([new Uint8Array(bytes)], { type: 'application/octet-stream' }));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** A name from a link must not lead out of the folder that the archive is unpacked in. */
function pathInArchive(name: string): string {
  return name.split(/[/\\]/).map((part) => (/^\.{0,2}$/.test(part) ? '_' : part)).join('/');
}

/** Nodes that share a placeholder would authenticate with it, so a redacted file must not have the name that a server loads. */
function getDownloadName({ name, text }: WorkFile): string {
  return hasPlaceholder(text) ? name.replace(/(\.redacted)?$/, '.redacted') : name;
}

export function downloadFile(file: WorkFile): void {
  save(getDownloadName(file), contentOf(file));
}

export function downloadZip(name: string, files: WorkFile[]): void {
  const unix = 3;
  const entries = files.map((file) => {
    const mode = file.name.endsWith('.sh') ? 0o100755 : 0o100644;
    return [pathInArchive(getDownloadName(file)), [contentOf(file), { os: unix, attrs: mode << 16 }]];
  });
  save(name, zipSync(Object.fromEntries(entries) as Parameters<typeof zipSync>[0]));
}
