import type { Paging } from "../../model/paging.ts";
import type { Query } from "../requests.ts";
import type { Transactions } from "../transactions.ts";
import type { AnalysisRequest } from "./analyze.ts";
import type {
  AffectedTestsAnswer,
  AnalysisAnswer,
  CalleesAnswer,
  CallersAnswer,
  DrawingAnswer,
  PathAnswer,
  PlanAnswer,
  ReachAnswer,
  ScanAnswer,
} from "./answers.ts";
import type { ScanRequest } from "./scan.ts";
import type { SubjectRequest } from "./subjects.ts";
import type { UsesRequest } from "./uses.ts";
import type { DrawingRequest } from "./visualize.ts";

/** The questions that walk the graph. */
export interface ExploringQueries {
  /** The blast radius of symbols, files or a diff, with what it may have missed. */
  impactOf(input: Query & SubjectRequest & Paging & { depth?: number }): Promise<ReachAnswer>;
  callers(input: Query & UsesRequest): Promise<CallersAnswer>;
  callees(input: Query & UsesRequest): Promise<CalleesAnswer>;
  path(input: Query & Paging & { from: string; to: string }): Promise<PathAnswer>;
  affectedTests(input: Query & SubjectRequest & Paging & { unresolved?: boolean }): Promise<AffectedTestsAnswer>;
  analyze(input: Query & AnalysisRequest): Promise<AnalysisAnswer>;
  plan(input: Query & SubjectRequest & Paging & { task?: string; depth?: number }): Promise<PlanAnswer>;
  visualize(input: Query & DrawingRequest): Promise<DrawingAnswer>;
  scan(input: Query & ScanRequest): Promise<ScanAnswer>;
}

/** The code of each loads when it is first asked. */
export function exploringQueries(run: Transactions): ExploringQueries {
  return {
    impactOf: (input) => run.query(input, async (at, now) => (await import("./impact.ts")).impactOf(at, input, now)),
    callers: (input) => run.query(input, async (at) => (await import("./uses.ts")).callers(at, input)),
    callees: (input) => run.query(input, async (at) => (await import("./uses.ts")).callees(at, input)),
    path: (input) => run.query(input, async (at) => (await import("./uses.ts")).path(at, input)),
    affectedTests: (input) =>
      run.query(input, async (at) => (await import("./affected-tests.ts")).affectedTests(at, input)),
    analyze: (input) => run.query(input, async (at) => (await import("./analyze.ts")).analyze(at, input)),
    plan: (input) => run.query(input, async (at, now) => (await import("./plan.ts")).plan(at, input, now)),
    visualize: (input) => run.query(input, async (at) => (await import("./visualize.ts")).visualize(at, input)),
    scan: async (input) => {
      if (input.force) await run.write((await import("../indexing.ts")).reindex);
      return run.query(input, async (at) => (await import("./scan.ts")).scan(at, input));
    },
  };
}
