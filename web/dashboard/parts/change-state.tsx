// Whether a change is verified, and what its verification flagged.
import { Flag, ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import type { ChangeState } from "../../../src/model/shapes.ts";
import { Badge } from "../../shared/basics.tsx";

export function ChangeStateBadges({ state = "applied", flags = [] }: Partial<ChangeState>): ReactNode {
  return (
    <>
      {[...new Set(flags.map(({ code }) => code))].map((code) => (
        <Badge key={code} tone="warn" icon={Flag}>
          {code.replace("_", " ")}
        </Badge>
      ))}
      {state === "verified" ? (
        <Badge tone="good" icon={ShieldCheck}>
          verified
        </Badge>
      ) : (
        <Badge>{state}</Badge>
      )}
    </>
  );
}

export function FlagList({ flags = [] }: Partial<ChangeState>): ReactNode {
  return flags.map(({ code, message }) => (
    <p key={code + message} className="muted small prose">
      Flagged: {message}
    </p>
  ));
}
