import { useSignal } from '@preact/signals';
import { History, Trash2, X } from 'lucide-preact';
import { useEffect, useRef } from 'preact/hooks';
import { activeDocuments } from '../state/documents';
import { deleteSavedWork, describeWork, getItemWork, listSavedWork, openSavedWork, type SavedWorkItem } from '../state/savedWork';
import { Button } from '../ui/Button';

const timeFormat = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'medium' });

export function SavedWork() {
  const dialog = useRef<HTMLDialogElement>(null);
  const isOpen = useSignal(false);
  const openDialog = () => {
    isOpen.value = true;
    dialog.current?.showModal();
  };
  const closeDialog = () => dialog.current?.close();
  return (
    <>
      <Button icon={History} onClick={openDialog}>Saved work</Button>
      <dialog ref={dialog} class="dialog saved-work" aria-labelledby="saved-work-title" onClose={() => (isOpen.value = false)}>
        <div class="stack">
          <div class="row spread">
            <h2 id="saved-work-title">Saved work</h2>
            <Button kind="quiet" icon={X} label="Close" onClick={closeDialog} />
          </div>
          <p class="detail">Your edits are saved in this browser, without passwords or keys, until you delete them.</p>
          {isOpen.value && <SavedWorkList onOpen={closeDialog} />}
        </div>
      </dialog>
    </>
  );
}

function SavedWorkList({ onOpen }: { onOpen: () => void }) {
  // localStorage is not a signal, so each change to it replaces this value to render the list again.
  const storageVersion = useSignal(0);
  const refreshList = () => { storageVersion.value++; };
  useEffect(() => {
    addEventListener('storage', refreshList);
    return () => { removeEventListener('storage', refreshList); };
  }, []);
  void storageVersion.value;
  const items = listSavedWork();
  if (items.length === 0) return <p class="hint">Nothing is saved yet.</p>;
  return (
    <ul class="plain-list">
      {items.map((item, index) => (
        <SavedWorkRow
          key={item.record?.id ?? index}
          item={item}
          olderItems={items.slice(index + 1)}
          onOpen={onOpen}
          onDelete={refreshList}
        />
      ))}
    </ul>
  );
}

interface RowProps {
  item: SavedWorkItem;
  olderItems: SavedWorkItem[];
  onOpen: () => void;
  onDelete: () => void;
}

function SavedWorkRow({ item, olderItems, onOpen, onDelete }: RowProps) {
  const isConfirming = useSignal(false);
  const work = getItemWork(item);
  const { title, preview } = describeWork(work, olderItems.map(getItemWork));
  const source = (item.record ?? item.document).source;
  const details = [item.record && timeFormat.format(item.record.savedAt), source && `From: ${source}`].filter(Boolean);
  const openItem = () => {
    openSavedWork(item);
    onOpen();
  };
  const deleteItem = () => {
    isConfirming.value = false;
    deleteSavedWork(item);
    onDelete();
  };
  return (
    <li>
      <div class="row">
        <strong>{title}</strong>
        {item.document === activeDocuments[work.view].value && <span class="tag note">open in this tab</span>}
        {item.document?.isUnsaved && <span class="tag warning">not saved</span>}
      </div>
      <pre class="snippet">{preview.join('\n')}</pre>
      <div class="row">
        <p class="hint">{details.join(' · ')}</p>
        {isConfirming.value ? (
          <>
            <Button onClick={deleteItem}>Delete permanently</Button>
            <Button kind="quiet" onClick={() => (isConfirming.value = false)}>Cancel</Button>
          </>
        ) : (
          <>
            <Button label={`Open ${title}`} onClick={openItem}>Open</Button>
            <Button kind="quiet" icon={Trash2} label={`Delete ${title}`} onClick={() => (isConfirming.value = true)} />
          </>
        )}
      </div>
    </li>
  );
}
