import type { ReactNode } from "react";
import { token } from "../../shared/api.ts";
import { Logo } from "../../shared/basics.tsx";
import { Notice } from "../../shared/states.tsx";
import { ThemeSwitch } from "../../shared/theme.tsx";
import { useUniverseName } from "../session.ts";

export function SignIn({ refusal }: { refusal: Error | null }): ReactNode {
  const universe = useUniverseName();
  return (
    <main className="sign-in">
      <div className="corner">
        <ThemeSwitch />
      </div>
      <form
        className="card stack"
        onSubmit={(event) => {
          event.preventDefault();
          token.set(String(new FormData(event.currentTarget).get("token")).trim());
        }}
      >
        <Logo size={40} />
        <h1>Sign in{universe && ` to ${universe}`}</h1>
        {refusal && <Notice tone="bad">{refusal.message}</Notice>}
        <label>
          <strong className="small">Token</strong>
          <input
            className="field"
            name="token"
            type="password"
            required
            autoComplete="current-password"
            ref={(field) => field?.focus()}
          />
        </label>
        <button type="submit" className="button primary">
          Sign in
        </button>
        <p className="muted small">
          On topocosm, an admin makes you a token. With <code>cosm serve</code>, open the address that it printed.
        </p>
      </form>
    </main>
  );
}
