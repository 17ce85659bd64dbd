import { WorkDocument } from '../state/documents';
import { openNewDocument } from '../state/open';
import type { CheckWork } from '../state/work';

export interface CheckExample {
  title: string;
  story: string;
  work: CheckWork;
}

export function openExample({ title, work }: CheckExample): void {
  openNewDocument(new WorkDocument({ view: 'check', check: work }, title), `Open "${title}"`);
}
