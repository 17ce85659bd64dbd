import { addDropped } from '../check/actions';
import { openWorkload } from '../plan/actions';
import { view } from '../state/documents';

function take(files: File[]): void {
  const [first] = files;
  if (view.value === 'plan' && files.length === 1 && first?.name.startsWith('sluice')) {
    void openWorkload(first);
    return;
  }
  if (view.value !== 'check') location.hash = '#check';
  void addDropped(files);
}

/** Takes files dropped anywhere on the page. Left to itself, the browser would leave the page for them. */
export function acceptDrops(): void {
  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes('Files') ?? false;
  const mark = (dropping: boolean) => document.body.classList.toggle('dropping', dropping);
  addEventListener('dragover', (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    mark(true);
  });
  addEventListener('dragleave', (event) => {
    if (!event.relatedTarget) mark(false);
  });
  addEventListener('drop', (event) => {
    mark(false);
    if (!hasFiles(event)) return;
    event.preventDefault();
    take([...(event.dataTransfer?.files ?? [])]);
  });
}
