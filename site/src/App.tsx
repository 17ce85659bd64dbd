import { CheckView } from './check/CheckView';
import { CoreFailure } from './core/CoreFailure';
import { PlanView } from './plan/PlanView';
import { Footer, Header } from './shell/Header';
import { Notices } from './shell/Notices';
import { SavedWork } from './shell/SavedWork';
import { Share } from './shell/Share';
import { view } from './state/documents';

export function App() {
  return (
    <>
      <Header root="" current={view.value}>
        <SavedWork />
        <Share />
      </Header>
      <main>
        <CoreFailure />
        {view.value === 'plan' ? <PlanView /> : <CheckView />}
        <Notices />
      </main>
      <Footer />
    </>
  );
}
