// The wire table: who may call each method of `Universe` over HTTP, and with what. An input is a function of the
// schemas' parts, so that a client reads the table without building any. What depends on a request's values, such as
// whose workspace it moves, is in src/server/routes/seam/guards.ts.
import type { Universe } from "../universe/universe.ts";
import type * as parts from "./schemas.ts";

export type Method = keyof Universe;
export type InputOf<Name extends Method> =
  Parameters<Universe[Name]> extends [] ? object : Parameters<Universe[Name]>[0];

export interface Row<Input> {
  level: "read" | "write" | "admin";
  input(s: typeof parts): parts.Fields<Input>;
  /** It may keep the server's thread busy for minutes. */
  isSlow?: true;
}

type Input<Shape> = Row<Shape>["input"];

const read = <Shape>(input: Input<NoInfer<Shape>>): Row<Shape> => ({ level: "read", input });
const write = <Shape>(input: Input<NoInfer<Shape>>): Row<Shape> => ({ level: "write", input });
const admin = <Shape>(input: Input<NoInfer<Shape>>): Row<Shape> => ({ level: "admin", input });
const slow = <Shape>(row: Row<NoInfer<Shape>>): Row<Shape> => ({ ...row, isSlow: true });
const nothing = (): object => ({});

/** `null` is not offered: it makes a universe, ends one, or names a file of the server's. */
export const WIRE: { [Name in Method]: Row<InputOf<Name>> | null } = {
  create: null,
  createFromRevision: null,
  backup: null,
  close: null,

  info: read(nothing),
  census: read(nothing),
  revisionOf: read((s) => ({ revision: s.word, branch: s.maybeWord })),
  listFiles: read((s) => ({ revision: s.hash })),
  changedFiles: read((s) => ({ from: s.hash, to: s.hash })),
  readContents: read((s) => ({ hashes: s.z.array(s.hash) })),
  storeContents: write((s) => ({ files: s.z.array(s.z.object({ path: s.word, bytes: s.bytes })) })),

  outline: read((s) => ({ ...s.query, path: s.word })),
  show: read((s) => ({ ...s.query, symbol: s.word, isPast: s.flag })),
  context: read((s) => ({ ...s.query, symbol: s.word, budget: s.maybeLimit })),
  search: read((s) => ({
    ...s.query,
    query: s.word,
    by: s.z.enum(["name", "words", "meaning"]).optional(),
    meaning: s.z.object({ model: s.modelName, vector: s.vector }).optional(),
    kinds: s.kinds.optional(),
    paths: s.words.optional(),
    limit: s.limit,
    offset: s.count,
  })),
  symbolNames: read((s) => ({ ...s.query, prefix: s.word, limit: s.limit })),
  map: read((s) => ({ ...s.query, paths: s.words, budget: s.limit })),
  impact: read((s) => ({ ...s.query, symbol: s.word, depth: s.maybeLimit, withTokens: s.flag })),
  impactOfChanges: read((s) => ({ ...s.query, filter: s.filter, depth: s.maybeLimit })),
  graph: read((s) => s.query),
  drift: read((s) => s.query),
  status: read((s) => s.query),
  diff: read((s) => ({
    ...s.query,
    from: s.maybeWord,
    to: s.maybeWord,
    revision: s.maybeWord,
    targets: s.words.optional(),
    withPatches: s.flag,
  })),

  unembedded: read((s) => ({ ...s.query, model: s.modelName, dimensions: s.count, paths: s.words, limit: s.count })),
  storeVectors: write((s) => ({
    model: s.modelName,
    vectors: s.z.array(s.z.object({ version: s.word.max(64), vector: s.vector })),
  })),
  noteMemory: write((s) => ({
    ...s.query,
    kind: s.memoryKind,
    text: s.text.min(1),
    symbols: s.words,
    runId: s.requestId.optional(),
  })),
  recallMemories: read((s) => ({
    ...s.query,
    symbols: s.words,
    query: s.text.optional(),
    kind: s.memoryKind.optional(),
    limit: s.limit,
  })),
  forgetMemory: write((s) => ({ id: s.word })),

  links: read(nothing),
  link: write((s) => ({ universe: s.word })),
  unlink: write((s) => ({ universe: s.word })),

  impactOf: read((s) => ({ ...s.query, ...s.subjects, ...s.paging, depth: s.maybeLimit })),
  callers: read((s) => ({ ...s.query, ...s.paging, symbol: s.word, all: s.flag })),
  callees: read((s) => ({ ...s.query, ...s.paging, symbol: s.word, all: s.flag })),
  path: read((s) => ({ ...s.query, ...s.paging, from: s.word, to: s.word })),
  affectedTests: read((s) => ({ ...s.query, ...s.subjects, ...s.paging, unresolved: s.flag })),
  analyze: read((s) => ({ ...s.query, ...s.paging, path: s.word, symbolsOnly: s.z.boolean().optional() })),
  plan: read((s) => ({ ...s.query, ...s.subjects, ...s.paging, task: s.maybeWord, depth: s.maybeLimit })),
  visualize: read((s) => ({
    ...s.query,
    target: s.maybeWord,
    format: s.z.enum(["mermaid", "dot", "html"]),
    by: s.z.enum(["symbol", "file", "module", "folder"]).optional(),
    depth: s.maybeLimit,
    limit: s.maybeLimit,
    tests: s.flag,
  })),
  scan: slow(read((s) => ({ ...s.query, ...s.paging, force: s.flag, untracked: s.skipped.optional() }))),

  summary: read(nothing),
  activity: read((s) => ({ events: s.count.max(500) })),
  graphLevel: read((s) => ({ path: s.word, match: s.maybeWord, limit: s.limit, offset: s.count })),
  surroundings: read((s) => ({ symbol: s.word, depth: s.maybeLimit, limit: s.limit, path: s.maybeWord })),
  cost: read((s) => ({ days: s.z.number().positive().optional() })),

  log: read((s) => ({ ...s.query, target: s.maybeWord, filter: s.filter.optional(), limit: s.maybeLimit })),
  blame: read((s) => ({ ...s.query, target: s.word })),
  events: read((s) => ({ after: s.count.optional(), limit: s.maybeLimit, waitMs: s.z.number().optional() })),
  operations: read((s) => ({ limit: s.count })),
  erasePrompts: slow(admin((s) => ({ ...s.query, revisions: s.words, filter: s.filter.optional() }))),

  acquireLeases: write((s) => ({
    ...s.query,
    targets: s.words,
    ttlSeconds: s.seconds,
    intent: s.maybeWord,
    wait: s.z.object({ ticket: s.count.optional() }).optional(),
  })),
  awaitTurn: write((s) => ({ ticket: s.count, timeoutMs: s.z.number() })),
  renewLeases: write((s) => ({ ...s.query, targets: s.words, ttlSeconds: s.seconds.optional() })),
  releaseLeases: write((s) => ({ ...s.query, targets: s.words })),
  breakLeases: admin((s) => ({ ...s.query, targets: s.words, holder: s.maybeWord })),
  listLeases: read(nothing),

  write: write((s) => ({
    ...s.query,
    requestId: s.requestId,
    operation: s.word.min(1).max(100),
    intent: s.maybeWord,
    lineage: s.lineage.optional(),
    options: s.writeOptions,
    action: s.action,
    proposal: s.z.object({ number: s.count, revision: s.word }).optional(),
  })),
  receipt: read((s) => ({ requestId: s.requestId })),

  branches: read(nothing),
  unlandedBelow: read((s) => ({ branch: s.word })),
  createBranch: write((s) => ({ ...s.acting, name: s.word, parent: s.word })),
  deleteBranch: write((s) => ({ ...s.acting, name: s.word, force: s.flag })),
  workspaces: read(nothing),
  addWorkspace: write((s) => ({ ...s.acting, name: s.word, path: s.word, parent: s.maybeWord })),
  noteWorkspace: write((s) => ({ workspace: s.word.min(1), branch: s.word, path: s.word, agent_id: s.word })),
  removeWorkspace: write((s) => ({ ...s.acting, name: s.word, force: s.flag })),
  configure: slow(admin((s) => ({ ...s.acting, settings: s.settings }))),
  fsck: slow(read((s) => ({ repair: s.flag, skipIndex: s.flag }))),
  gc: slow(admin((s) => ({ keepDays: s.z.number().min(0).max(36_500), roots: s.words }))),

  knownGitObjects: read((s) => ({ hashes: s.z.array(s.gitHash) })),
  gitFormat: read(nothing),
  storeGitBlobs: write((s) => ({
    format: s.format,
    blobs: s.z.array(s.z.object({ path: s.word, bytes: s.bytes, isCurrent: s.z.boolean() })),
  })),
  storeGitCommits: slow(
    write((s) => ({
      format: s.format,
      trees: s.z.array(s.bytes),
      commits: s.z.array(s.bytes),
      near: s.maybeWord,
      isLast: s.z.boolean(),
    })),
  ),
  storeTags: write((s) => ({
    tags: s.z.array(s.z.object({ name: s.word.min(1), revision: s.hash, git_hash: s.gitHash })),
    objects: s.z.array(s.bytes),
  })),
  tags: read(nothing),
  advanceBranch: slow(
    write((s) => ({
      ...s.acting,
      operation: s.word.min(1).max(100),
      branch: s.word,
      revision: s.hash,
      mode: s.z.enum(["record", "proposal"]),
      options: s.writeOptions,
    })),
  ),
  planGitCommits: slow(
    read((s) => ({
      format: s.format,
      revisions: s.z.array(s.hash),
      prompts: s.flag,
      exported: s.z.array(s.bytes).optional(),
    })),
  ),
  gitTreeOf: slow(read((s) => ({ format: s.format, revision: s.hash }))),
  readGitObjects: read((s) => ({ hashes: s.z.array(s.gitHash) })),

  gitBranches: read(nothing),
  trackBranch: write((s) => ({ branch: s.word, ref: s.word, mirror: s.hash.nullable(), renames: s.flag })),
  pendingRevisions: read((s) => ({ branch: s.word })),
  shelved: read(nothing),
  dropShelved: write((s) => ({ ...s.acting, revisions: s.z.array(s.z.object({ revision: s.hash, branch: s.word })) })),
  forgetWorkspace: write((s) => ({ name: s.word })),

  verificationBasis: read((s) => s.query),
  recordEvidence: write((s) => ({ agent: s.agent, tree: s.hash, trunkTree: s.hash, run: s.gateRun })),
  reuseEvidence: write((s) => ({ tree: s.hash, trunkTree: s.hash, definitions: s.word, flags: s.gateRun.shape.flags })),
  approveGates: admin((s) => ({ agent: s.agent, definitions: s.word, replaces: s.word, revision: s.hash })),
  enqueueLanding: write((s) => ({
    ...s.acting,
    branch: s.word,
    intent: s.word.trim().min(1).optional(),
    lineage: s.lineage.optional(),
    options: s.writeOptions,
    proposal: s.z.object({ number: s.count, revision: s.word }).optional(),
  })),
  landingQueue: read((s) => ({ ticket: s.count.optional(), ended: s.count.max(1000).optional() })),
  cancelLanding: write((s) => ({ agent: s.agent, ticket: s.count })),
  claimQueue: write((s) => ({ agent: s.agent, token: s.count.optional(), ttlSeconds: s.z.number().nonnegative() })),
  queueCandidate: slow(write((s) => ({ token: s.count, size: s.count.min(1).max(100) }))),
  settleQueue: slow(
    write((s) => ({
      token: s.count,
      tickets: s.z.array(s.count),
      tree: s.hash,
      refusal: s.z.object({ message: s.text, hint: s.text, run: s.gateRun.optional() }).optional(),
    })),
  ),

  molecules: read((s) => ({ states: s.moleculeStates.optional(), ids: s.words.optional(), unfinished: s.flag })),
  molecule: read((s) => ({ molecule: s.word, eventsAfter: s.count.optional() })),
  appendMoves: write((s) => ({
    agent: s.agent,
    molecule: s.word,
    moves: s.moves,
    after: s.maybeWord,
    requestId: s.requestId.optional(),
    allowSecrets: s.flag,
  })),
  importMolecule: write((s) => ({ agent: s.agent, events: s.moleculeEvents, allowSecrets: s.flag })),
  handMolecule: write((s) => ({ agent: s.agent, molecule: s.word, universe: s.word })),
  heartbeat: write((s) => ({ molecule: s.word, epoch: s.count })),

  proposals: read((s) => ({
    states: s.z.array(s.z.enum(["open", "landed", "closed"])),
    by: s.maybeWord,
    branch: s.maybeWord,
    target: s.maybeWord,
    draft: s.flag,
    words: s.words.optional(),
    limit: s.limit,
  })),
  proposal: read((s) => ({ proposal: s.word })),
  proposalChanges: read((s) => ({ proposal: s.word, withPatches: s.flag, withRadius: s.flag, depth: s.maybeLimit })),
  proposalChecks: read((s) => ({ proposal: s.word, agent: s.agent })),
  createProposal: write((s) => ({
    ...s.acting,
    branch: s.word,
    target: s.maybeWord,
    title: s.maybeWord,
    body: s.maybeWord,
    fill: s.z.enum(["list", "first", "all"]).optional(),
    draft: s.flag,
    allowSecrets: s.flag,
  })),
  amendProposal: write((s) => ({
    ...s.acting,
    proposal: s.word,
    target: s.maybeWord,
    title: s.maybeWord,
    body: s.maybeWord,
    draft: s.flag,
    allowSecrets: s.flag,
    state: s.z.enum(["open", "closed"]).optional(),
  })),
  addProposalNote: write((s) => ({
    ...s.acting,
    proposal: s.word,
    kind: s.z.enum(["comment", "approval", "changes_requested"]),
    body: s.word,
    symbol: s.maybeWord,
    revision: s.maybeWord,
    allowSecrets: s.flag,
  })),
};
