import { useLayoutEffect, useRef } from 'preact/hooks';
import { activeDocuments } from '../state/documents';
import { mountEditor } from './mount';

export function Editor() {
  const host = useRef<HTMLDivElement>(null);
  // Each document gets a new editor, so that Ctrl+Z never brings in another document's text.
  useLayoutEffect(() => (host.current ? mountEditor(host.current) : undefined), [activeDocuments.check.value]);
  return <div ref={host} class="editor" />;
}
