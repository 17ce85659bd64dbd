import type { LucideIcon } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { Icon } from './Icon';

interface Props {
  icon?: LucideIcon;
  kind?: 'primary' | 'plain' | 'quiet';
  /** Names a button that shows only its icon, or says more than its text does. */
  label?: string;
  disabled?: boolean;
  /** Counts each click of a double-click. By default only the first counts, since the second can land on another button. */
  repeatable?: boolean;
  onClick: () => void;
  children?: ComponentChildren;
}

export function Button({ icon, kind = 'plain', label, disabled, repeatable, onClick, children }: Props) {
  const handleClick = ({ detail: clickCount }: MouseEvent) => {
    if (repeatable || clickCount <= 1) onClick();
  };
  const ignoreHeldEnter = (event: KeyboardEvent) => {
    if (!repeatable && event.repeat && event.key === 'Enter') event.preventDefault();
  };
  return (
    <button
      type="button"
      class={`button ${kind}`}
      aria-label={label}
      title={label}
      disabled={disabled}
      onClick={handleClick}
      onKeyDown={ignoreHeldEnter}
    >
      {icon && <Icon of={icon} size={15} />}
      {children && <span>{children}</span>}
    </button>
  );
}
