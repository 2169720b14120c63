import { type ReactNode, useEffect } from "react";
import { ApiError, token } from "../shared/api.ts";
import { Loaded } from "../shared/states.tsx";
import { SignIn } from "./pages/sign-in.tsx";
import { Universes } from "./pages/universes.tsx";
import { useView } from "./routes.ts";
import { StandingContext, useStandingQuery, useUniverseName } from "./session.ts";
import { UniverseShell } from "./shell/universe-shell.tsx";

function SignedIn(): ReactNode {
  const [universe, view] = [useUniverseName(), useView()];
  const subject = view.symbol ?? view.path ?? (view.proposal && `#${view.proposal}`) ?? view.rev ?? view.molecule;
  const title = [subject, view.page, universe, "cosm"].filter(Boolean).join(" · ");
  useEffect(() => {
    document.title = title;
  }, [title]);
  return universe ? <UniverseShell key={universe} /> : <Universes />;
}

export function App(): ReactNode {
  const standing = useStandingQuery();
  // Signing in leaves the address as it is, so a shared link then opens.
  if (token.get() === "" || (standing.error instanceof ApiError && standing.error.status === 401))
    return <SignIn refusal={standing.error} />;
  return (
    <Loaded query={standing}>
      {(known) => (
        <StandingContext value={known}>
          <SignedIn />
        </StandingContext>
      )}
    </Loaded>
  );
}
