import { Download } from 'lucide-preact';
import { type ComponentProps, createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { Button } from './Button';

/** True inside a result that was computed for earlier input. */
export const StaleResultContext = createContext(false);

/** A button that downloads files of the enclosing result. It is disabled while that result is stale. */
export function DownloadButton(props: Omit<ComponentProps<typeof Button>, 'icon' | 'disabled'>) {
  return <Button {...props} icon={Download} disabled={useContext(StaleResultContext)} />;
}
