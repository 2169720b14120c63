// The frame of Prism and of Genesis, which have no sign-in: their token comes in the address that they print.
import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { ApiError } from "./api.ts";
import { Logo } from "./basics.tsx";
import { Empty } from "./states.tsx";
import { ThemeSwitch } from "./theme.tsx";

interface ToolFrameProps {
  name: string;
  subject?: string;
  tabs?: ReactNode;
  tools?: ReactNode;
  /** The failure of a request that the page cannot do without. */
  error: Error | null;
  children: ReactNode;
}

export function ToolFrame({ name, subject, tabs, tools, error, children }: ToolFrameProps): ReactNode {
  const isShutOut = error instanceof ApiError && error.status === 401;
  return (
    <div className="frame">
      <header className="top">
        <div className="row brand">
          <Logo /> {name}
          {subject && <span className="slash">/</span>}
          <span className="clip">{subject}</span>
        </div>
        {!isShutOut && tabs}
        <div className="row tools">
          {!isShutOut && tools}
          <ThemeSwitch />
        </div>
      </header>
      <main>
        {isShutOut ? (
          <Empty
            icon={KeyRound}
            title={`Open the address that ${name} printed`}
            command={`cosm ${name.toLowerCase()} --open`}
          >
            It holds a secret, which is new each time that {name} starts.
          </Empty>
        ) : (
          children
        )}
      </main>
    </div>
  );
}
