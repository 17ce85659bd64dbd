import { isolateHistory } from '@codemirror/commands';
import { EditorState, type Transaction } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { computed, effect, untracked } from '@preact/signals';
import { applyFix } from '../check/actions';
import { diagnosis, input, parts } from '../check/answers';
import { changeFile } from '../check/history';
import { openFile, revealed } from '../check/state';
import { assistance } from './assistance';
import { markFindings } from './diagnostics';
import { offsetOf } from './positions';
import { basics, mode, modeFor } from './setup';
import { changeTo, textOf } from './text';

/** Keystrokes merge into one toolbar undo step. A paste, a cut or a replaced selection is a step of its own. */
function isKeystroke(transaction: Transaction): boolean {
  const isTyping = ['input', 'delete'].some((event) => transaction.isUserEvent(event));
  const isClipboard = ['input.paste', 'delete.cut'].some((event) => transaction.isUserEvent(event));
  return isTyping && !isClipboard && transaction.startState.selection.main.empty;
}

/** Shows the open file and its findings in host, until the returned function is called. */
export function mountEditor(host: HTMLElement): () => void {
  // In a shadow root CodeMirror adopts its styles. Elsewhere it writes a <style>, which the
  // Content-Security-Policy refuses.
  const root = host.shadowRoot ?? host.attachShadow({ mode: 'open' });
  const statesByName = new Map<string, EditorState>();
  let shown: { name: string; text: string } | undefined;

  // The core gets the new text first, and works on it while the editor is drawn.
  const dispatchTransactions = (transactions: readonly Transaction[]) => {
    const typed = transactions.findLast((transaction) => transaction.docChanged && !transaction.isUserEvent('outside'));
    if (typed) {
      const file = openFile.peek();
      shown = { name: file.name, text: textOf(typed.newDoc, file.text) };
      changeFile(`Edit ${file.name}`, file.name, { ...file, ...shown }, isKeystroke(typed) ? `file:${file.name}` : undefined);
    }
    view.update(transactions);
  };
  const view = new EditorView({ root, parent: root, dispatchTransactions });

  const showFile = () => {
    const { name, text } = openFile.value;
    if (name === shown?.name && text === shown.text) return;
    if (name !== shown?.name) {
      if (shown) statesByName.set(shown.name, view.state);
      view.setState(statesByName.get(name) ?? EditorState.create({ doc: text, extensions: [basics, assistance, mode.of([])] }));
    }
    shown = { name, text };
    view.dispatch({ changes: changeTo(view.state.doc, text), userEvent: 'outside', annotations: isolateHistory.of('full') });
  };

  const openName = computed(() => openFile.value.name);
  const keepsBytes = computed(() => openFile.value.bytes !== undefined);
  const form = computed(() => parts.value.find((part) => part.file === openName.value)?.form ?? '');

  /** Effects run in no set order, and the others need the open file to be in the view first. */
  const withFile = (run: () => void) => {
    untracked(() => {
      showFile();
      run();
    });
  };

  const showMode = () => {
    const [name, extension] = [openName.value, modeFor(form.value, keepsBytes.value)];
    withFile(() => {
      if (name === shown?.name) view.dispatch({ effects: mode.reconfigure(extension) });
    });
  };

  const showFindings = () => {
    const { result, request, refusal } = diagnosis.value;
    const name = openName.value;
    withFile(() => {
      // Until the answer to the newest text arrives, CodeMirror moves the old marks along with it.
      if (!refusal && request?.files !== input.value?.files) return;
      markFindings(view, refusal ? [] : (result?.findings.filter((finding) => finding.file === name) ?? []), applyFix);
    });
  };

  const showRevealed = () => {
    const place = revealed.value;
    if (!place) return;
    withFile(() => {
      const anchor = offsetOf(view.state.doc, place.line, place.column);
      const head = offsetOf(view.state.doc, place.endLine, place.endColumn);
      view.dispatch({ selection: { anchor, head }, effects: EditorView.scrollIntoView(anchor, { y: 'center' }) });
      view.focus();
      revealed.value = undefined;
    });
  };

  const stops = [showFile, showMode, showFindings, showRevealed].map((show) => effect(show));
  return () => {
    for (const stop of stops) stop();
    view.destroy();
  };
}
