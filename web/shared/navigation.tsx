// The address is the page's state, so that any view can be shared and the back button works.
import { type ComponentProps, type MouseEvent, type ReactNode, useMemo, useSyncExternalStore } from "react";

function subscribe(listener: () => void): () => void {
  addEventListener("popstate", listener);
  return () => removeEventListener("popstate", listener);
}

export function useAddress(): URL {
  const href = useSyncExternalStore(subscribe, () => location.href);
  return useMemo(() => new URL(href), [href]);
}

export function navigate(href: string, how: "pushState" | "replaceState" = "pushState"): void {
  if (new URL(href, location.href).href === location.href) return;
  history[how](null, "", href);
  dispatchEvent(new Event("popstate"));
}

export function Link({ href, ...rest }: ComponentProps<"a"> & { href: string }): ReactNode {
  function open(event: MouseEvent): void {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(href);
  }
  return <a {...rest} href={href} onClick={open} />;
}

interface Choice {
  key: string;
  href: string;
  label: ReactNode;
}

interface ChoicesProps {
  look: "tabs" | "segments";
  label: string;
  choices: readonly Choice[];
  current: string;
}

/** Links of which one is where the person is. */
export function Choices({ look, label, choices, current }: ChoicesProps): ReactNode {
  return (
    <nav className={look} aria-label={label}>
      {choices.map((choice) => (
        <Link key={choice.key} href={choice.href} aria-current={choice.key === current ? "page" : undefined}>
          {choice.label}
        </Link>
      ))}
    </nav>
  );
}
