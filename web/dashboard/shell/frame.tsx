import { LogOut } from "lucide-react";
import type { ReactNode } from "react";
import { token } from "../../shared/api.ts";
import { Avatar, IconButton, Logo } from "../../shared/basics.tsx";
import { Link } from "../../shared/navigation.tsx";
import { ThemeSwitch } from "../../shared/theme.tsx";
import { useStanding, useUniverseName } from "../session.ts";

interface FrameProps {
  tabs?: ReactNode;
  tools?: ReactNode;
  /** When it changes, the page starts afresh at its top. */
  subject?: string;
  children: ReactNode;
}

export function Frame({ tabs, tools, subject, children }: FrameProps): ReactNode {
  const [universe, { agent, local }] = [useUniverseName(), useStanding()];
  return (
    <div className="frame">
      <header className="top">
        <button type="button" className="button unseen" onClick={() => document.querySelector("main")?.focus()}>
          Skip to the page
        </button>
        <div className="row brand">
          <Link className="row" href="/" aria-label={local ? "cosm" : "topocosm: all universes"}>
            <Logo /> <span className={universe ? "when-wide" : undefined}>{local ? "cosm" : "topocosm"}</span>
          </Link>
          {universe && (
            <span className="slash when-wide" aria-hidden="true">
              /
            </span>
          )}
          {universe && (
            <Link className="clip" href={location.pathname}>
              {universe}
            </Link>
          )}
        </div>
        {tabs}
        <div className="row tools">
          {tools}
          <ThemeSwitch />
          <span className="row when-wide">
            <Avatar name={agent} />
          </span>
          {!local && <IconButton icon={LogOut} label={`Sign out ${agent}`} onClick={() => token.set("")} />}
        </div>
      </header>
      <main key={subject} tabIndex={-1}>
        {children}
      </main>
    </div>
  );
}
