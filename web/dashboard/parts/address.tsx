// Symbols and files, as they are named on every page.
import {
  Box,
  Braces,
  Columns3,
  Diamond,
  FileCode,
  FlaskConical,
  Folder,
  List,
  type LucideIcon,
  Package,
  Pi,
  Shapes,
  SquareFunction,
  Table2,
  Variable,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Place } from "../../../src/model/code.ts";
import type { GraphNode } from "../../../src/universe/overview/answers.ts";
import type { Tone } from "../../shared/basics.tsx";
import { Link } from "../../shared/navigation.tsx";
import { pathHref, symbolHref } from "../routes.ts";

const KINDS: Record<GraphNode["kind"], [LucideIcon, Tone]> = {
  Folder: [Folder, "accent"],
  File: [FileCode, "info"],
  Function: [SquareFunction, "accent"],
  Method: [Diamond, "accent"],
  Class: [Box, "teal"],
  Struct: [Box, "teal"],
  Interface: [Shapes, "teal"],
  Type: [Braces, "teal"],
  Enum: [List, "teal"],
  Namespace: [Package, "info"],
  Constant: [Pi, "pink"],
  Variable: [Variable, "pink"],
  Test: [FlaskConical, "good"],
  Table: [Table2, "info"],
  Column: [Columns3, "info"],
};

export function KindIcon({ kind }: { kind: string }): ReactNode {
  const [Icon, tone] = KINDS[kind as GraphNode["kind"]] ?? KINDS.File;
  return <Icon data-tone={tone} role="img" aria-label={kind} />;
}

/** For showing only: a path and a name may both hold `#`, so the server is always given the whole address. */
export function placeOf(address: string): Place {
  const [, path = address, name = ""] = /^(.*?\.[^./#]+)#(.+)$/s.exec(address) ?? [];
  return { path, name };
}

interface AddressProps {
  address: string;
  withPath?: boolean;
  /** The trunk's graph does not have it, so there is nowhere to link to. */
  isAbsent?: boolean;
}

export function AddressLink({ address, withPath, isAbsent }: AddressProps): ReactNode {
  const { path, name } = placeOf(address);
  const words = (
    <>
      <code className={isAbsent ? undefined : "link"}>{name || path}</code>
      {withPath && name && <bdi className="muted small">{path}</bdi>}
    </>
  );
  const look = { className: "address clip", title: address };
  return isAbsent ? (
    <span {...look}>{words}</span>
  ) : (
    <Link {...look} href={name ? symbolHref(address) : pathHref(path)}>
      {words}
    </Link>
  );
}
