// What the two agents do, command by command.

export interface Step {
  /** The narration before it. A step without any goes on from the last. */
  say?: string;
  args: string[];
  /** Its standard input. */
  input?: string;
  /** The exit status that the story needs; 0 unless given. */
  status?: number;
}

const REFUSED = 3;
const GUARD_AT = "\tsegments := splitPath(req.Path)";
const GUARD = `\tif req.Path == "" {
\t\treturn Fail(http.StatusBadRequest, "the path is empty")
\t}
`;

/** Alice's new text for `Router.Dispatch`, from the text that `cosm show` gave her. */
export function rejectingEmptyPaths(source: string): string {
  return source.replace(GUARD_AT, GUARD + GUARD_AT);
}

const as = (agent: string): string[] => ["--agent", agent];

export const OPENING: Step[] = [
  { say: "Record the app as a universe: its files, their symbols, and what uses what.", args: ["init"] },
  {
    say: "Alice is to change Router.Dispatch. First she asks what depends on it.",
    args: ["universe", "inspect", "--symbol", "Router.Dispatch", "--blast-radius", "--depth", "2"],
  },
  {
    say: "She leases that one method, not its file.",
    args: ["lease", "acquire", "Router.Dispatch", "--ttl", "120", "-m", "Reject empty paths", ...as("alice")],
  },
  {
    say: "Bob wants it too. He is refused before he has spent any work on it.",
    args: ["lease", "acquire", "Router.Dispatch", ...as("bob")],
    status: REFUSED,
  },
  {
    say: "The rest of the file is free, so he takes the method below it.",
    args: ["lease", "acquire", "Router.Allowed", "--ttl", "120", "-m", "Sort the allowed methods", ...as("bob")],
  },
];

export const ALICE_READS: Step = {
  say: "Alice reads only her method.",
  args: ["show", "Router.Dispatch", ...as("alice")],
};

export function ending(aliceWrites: string): Step[] {
  return [
    {
      say: "Meanwhile Bob changes a line of his, and the file changes under her.",
      args: [
        ...[
          "edit",
          "Router.Allowed",
          "--replace",
          "return methods",
          "--with",
          "slices.Sort(methods)\n\treturn methods",
        ],
        ...["-m", "Sort the allowed methods", "--release", ...as("bob")],
      ],
    },
    {
      say: "She sends the new text of her method on standard input. It lands beside his change, with nothing to merge.",
      args: ["edit", "Router.Dispatch", "--file", "-", "-m", "Reject empty paths", "--release", ...as("alice")],
      input: aliceWrites,
    },
    { say: "Both changes are in the one file, and each has its agent and intent.", args: ["diff", "--from", "HEAD~2"] },
    { args: ["log"] },
  ];
}

export interface Suite {
  name: string;
  /** The first of these that is installed runs it. */
  programs: string[];
  /** Arguments with which the program succeeds if it is installed, and new enough. */
  probe: string[];
  needs: string;
  args: string[];
}

export const SUITES: Suite[] = [
  // The standard library gained go/version in 1.22.
  { name: "API", programs: ["go"], probe: ["list", "go/version"], needs: "Go 1.22", args: ["test", "./..."] },
  {
    name: "pricing",
    programs: ["python3", "python"],
    probe: ["-c", "import sys; sys.exit(sys.version_info < (3, 9))"],
    needs: "Python 3.9",
    args: ["-m", "unittest"],
  },
];
