import {
  autocompletion, closeCompletion, type CompletionContext, type CompletionResult, currentCompletions, selectedCompletionIndex,
} from '@codemirror/autocomplete';
import { Prec, type Text } from '@codemirror/state';
import { type EditorView, hoverTooltip, keymap, type Tooltip } from '@codemirror/view';
import type { Position, RequestOf } from '@sluice/wasm';
import { input } from '../check/answers';
import { openFile, versions } from '../check/state';
import { call } from '../core/client';

// Completion and hover count as the Language Server Protocol does: from 0, in UTF-16 units.

function cursorAt(doc: Text, offset: number): RequestOf<'hover'> {
  const line = doc.lineAt(offset);
  return { files: input.peek()?.files ?? [], versions: versions.peek(), file: openFile.peek().name, position: { line: line.number - 1, character: offset - line.from } };
}

const offsetAt = (doc: Text, { line, character }: Position) => doc.line(line + 1).from + character;

// Where the core has no answer the editor stays quiet: the findings say why.
const noAnswer = () => undefined;

/** The type of a completion that the user has already typed. */
const typedInFull = 'typed-in-full';

async function complete({ state, pos, explicit }: CompletionContext): Promise<CompletionResult | null> {
  // Unasked, it helps with a word that is being finished, and leaves edits inside one alone.
  if (!explicit && (/[\w.-]/.test(state.sliceDoc(pos, pos + 1)) || state.doc.lineAt(pos).text.trim() === '')) return null;
  const found = await call('complete', cursorAt(state.doc, pos)).catch(noAnswer);
  if (!found) return null;
  const from = offsetAt(state.doc, found.range.start);
  const end = offsetAt(state.doc, found.range.end);
  if (!explicit && end > pos) return null;
  const typed = state.sliceDoc(from, pos).trim().toLowerCase();
  return {
    from,
    options: found.items.map(({ label, detail, description, deprecated }) => ({
      label,
      detail,
      type: label.toLowerCase() === typed ? typedInFull : undefined,
      info: description,
      boost: deprecated ? -50 : 0,
      apply(view, _completion, start, cursor) {
        view.dispatch({ changes: { from: start, to: cursor + Math.max(end - pos, 0), insert: label }, selection: { anchor: start + label.length }, userEvent: 'input.complete' });
      },
    })),
  };
}

/** After a complete key or value, closes the list so that Enter inserts a line break, unless the user has moved the selection. */
function closeRedundantCompletion(view: EditorView): boolean {
  const isComplete = currentCompletions(view.state).some((completion) => completion.type === typedInFull);
  if (isComplete && selectedCompletionIndex(view.state) === 0) closeCompletion(view);
  return false;
}

async function hover({ state: { doc } }: EditorView, offset: number): Promise<Tooltip | null> {
  const tip = await call('hover', cursorAt(doc, offset)).catch(noAnswer);
  if (!tip?.title) return null;
  const dom = Object.assign(document.createElement('div'), { className: 'cm-hover' });
  dom.append(Object.assign(document.createElement('strong'), { textContent: tip.title }), tip.paragraphs?.join('\n') ?? '');
  return { pos: offsetAt(doc, tip.range.start), end: offsetAt(doc, tip.range.end), create: () => ({ dom }) };
}

// With no delay, the question follows that for the findings. CodeMirror's 100 ms would put it in the way of the next keystroke.
export const assistance = [
  Prec.highest(keymap.of([{ key: 'Enter', run: closeRedundantCompletion }])),
  autocompletion({ override: [complete], icons: false, activateOnTypingDelay: 0 }),
  hoverTooltip(hover),
];
