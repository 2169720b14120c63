// An address is `/UNIVERSE?page=…`: a universe's name may hold a slash, so the rest is in the query.
import { useAddress } from "../shared/navigation.tsx";

const KEYS = [
  "page",
  "path",
  "match",
  "offset",
  "symbol",
  "view",
  "depth",
  "tab",
  "rev",
  "by",
  "model",
  "run",
  "limit",
  "proposal",
  "molecule",
  "state",
  "days",
] as const;

export type View = Partial<Record<(typeof KEYS)[number], string>>;
type Wanted = Partial<Record<keyof View, string | number>>;

export function useView(): View {
  return Object.fromEntries([...useAddress().searchParams].filter(([, value]) => value !== ""));
}

/** The address of a view of the universe that is open. */
export function hrefOf(view: Wanted): string {
  const query = new URLSearchParams(KEYS.flatMap((key) => (view[key] ? [[key, String(view[key])]] : [])));
  return location.pathname + (query.size > 0 ? `?${String(query).replaceAll("%2F", "/")}` : "");
}

/** A whole number above zero from the address, which anyone may have edited. */
export function countIn(text: string | undefined): number | undefined {
  return /^[1-9]\d{0,8}$/.test(text ?? "") ? Number(text) : undefined;
}

export const symbolHref = (symbol: string): string => hrefOf({ page: "graph", view: "symbol", symbol });
export const pathHref = (path: string): string => hrefOf({ page: "graph", path });
export const revisionHref = (rev: string): string => hrefOf({ page: "revisions", rev: rev.slice(0, 12) });
export const proposalHref = (proposal: number): string => hrefOf({ page: "proposals", proposal });

export function moleculeHref(molecule: string, universe?: string): string {
  const href = hrefOf({ page: "fleet", molecule });
  return universe === undefined ? href : `/${universe}${href.slice(location.pathname.length)}`;
}
