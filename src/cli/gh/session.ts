// The universe that a gh command is about.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type * as z from "zod";
import { tryGit } from "../../git/program.ts";
import { CosmError } from "../../model/errors.ts";
import { type Operation, runOperation } from "../../operations/operation.ts";
import { chosen } from "../../operations/proposal-branches.ts";
import { isUrl } from "../../remote/address.ts";
import { actingName } from "../../remote/standing.ts";
import type { ProposalDetail } from "../../universe/proposals/answers.ts";
import type { Universe } from "../../universe/universe.ts";
import { findLocation, joinableLocation } from "../../workspace/location.ts";
import { openSource, type Source } from "../../workspace/source.ts";
import type { Workspace } from "../../workspace/workspace.ts";

export const REMOTE_PREFIX = "cosm::";

interface Place extends Source {
  /** `here`: the folder is that workspace. `origin`: it is a git clone of it. `elsewhere`: it was named by its path or URL. */
  relation: "here" | "origin" | "elsewhere";
}

async function gitLine(folder: string, args: string[]): Promise<string> {
  return (await tryGit(folder, args)).stdout.toString().trim();
}

async function placeAround(cwd: string): Promise<Place> {
  const origin =
    (findLocation(cwd) ?? joinableLocation(cwd))
      ? ""
      : await gitLine(cwd, ["config", "remote.origin.url"]).catch(() => "");
  if (!origin.startsWith(REMOTE_PREFIX)) return { ...(await openSource(cwd, cwd)), relation: "here" };
  const top = await gitLine(cwd, ["rev-parse", "--show-toplevel"]);
  return { ...(await openSource(origin.slice(REMOTE_PREFIX.length), top)), relation: "origin" };
}

/** `repository` is the name of the universe around `cwd`, or the folder of another. A name on GitHub is neither. */
async function placeOf(cwd: string, repository: string | undefined): Promise<Place> {
  if (repository === undefined) return placeAround(cwd);
  const around = await placeAround(cwd).catch(() => undefined);
  if ((await around?.universe.info())?.name === repository && around) return around;
  await around?.close();
  const address = repository.replace(REMOTE_PREFIX, "");
  // A bare URL may be GitHub's, and must not be sent a token.
  if (isUrl(address) ? address !== repository : existsSync(resolve(cwd, address)))
    return { ...(await openSource(address, cwd)), relation: "elsewhere" };
  const hint =
    "Give the name of the universe that you are in, another's folder, or cosm::URL. cosm's gh does not reach GitHub.";
  throw new CosmError("not_found", `No universe named ${repository}`, hint);
}

export class Session {
  readonly agent: string;
  readonly cwd: string;
  readonly place: Place;
  readonly universe: Universe;
  readonly name: string;
  readonly trunk: string;

  private constructor(agent: string, cwd: string, place: Place, { name, trunk }: { name: string; trunk: string }) {
    this.agent = agent;
    this.cwd = cwd;
    this.place = place;
    this.universe = place.universe;
    this.name = name;
    this.trunk = trunk;
  }

  static async open(agent: string, cwd: string, repository: string | undefined): Promise<Session> {
    const place = await placeOf(cwd, repository);
    const info = await place.universe.info();
    return new Session(await actingName(place.address, agent), cwd, place, info);
  }

  get workspace(): Workspace | undefined {
    return this.place.relation === "here" ? this.place.workspace : undefined;
  }

  run<Input extends z.ZodType, Output extends z.ZodType>(
    operation: Operation<Input, Output>,
    input: z.input<Input>,
  ): Promise<z.output<Output>> {
    const { agent, cwd, universe, workspace } = this;
    return runOperation(operation, input, { agent, cwd, universe, workspace });
  }

  async currentBranch(): Promise<string | undefined> {
    if (this.place.relation === "origin") return (await gitLine(this.cwd, ["branch", "--show-current"])) || undefined;
    return this.workspace?.current(async ({ facts }) => facts.branch);
  }

  /** By its number, URL or branch; by default the current branch's. */
  async proposal(selector: string | undefined): Promise<ProposalDetail> {
    const given = selector ?? (this.workspace ? undefined : await this.currentBranch());
    return this.universe.proposal({ proposal: await chosen(this, given) });
  }
}
