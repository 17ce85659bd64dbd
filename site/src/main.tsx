import { effect } from '@preact/signals';
import { hydrate } from 'preact';
import { App } from './App';
import { coreStatus, startCore } from './core/client';
import { workOffline } from './offline/register';
import { type Opening, setOpening } from './opening';
import { showOpeningPlan } from './plan/state';
import { acceptDrops } from './shell/drops';
import { saveDocuments } from './state/autosave';
import { notify } from './state/notices';
import { startSession } from './state/session';

startCore();
setOpening(JSON.parse(document.getElementById('opening')?.textContent ?? '') as Opening);
showOpeningPlan();
hydrate(<App />, document.getElementById('app') ?? document.body);
startSession();
acceptDrops();

// Caching the whole site waits, so that the wasm has the connection to itself.
effect(function () {
  if (coreStatus.value === 'loading') return;
  this.dispose();
  void workOffline('', (reload) => {
    notify({ topic: 'release', tone: 'info', text: 'A new release of sluice is ready.', action: { label: 'Reload', run: () => void saveDocuments().then(reload) } });
  });
});
