// A universe as a git remote: the commands of gitremote-helpers(7), answered through the Universe interface alone.
import { randomUUID } from "node:crypto";
import { asCosmError, CosmError } from "../model/errors.ts";
import type { ObjectFormat } from "../universe/mirror/git-objects.ts";
import type { WriteOptions } from "../universe/requests.ts";
import type { Acting, Universe } from "../universe/universe.ts";
import { storeTags } from "./import.ts";
import { mirrorCommits, type Progress } from "./mirror.ts";
import { findRef, HEADS, isRefName, TAGS } from "./refs.ts";
import { openRepository, type Repository } from "./repository.ts";
import { writeHistory } from "./write-history.ts";

export interface RemoteOptions {
  agent: string;
  /** That of the repository which git runs in; `git ls-remote` needs none. */
  gitDir?: string;
  /** For what git has no field for: warnings, and the next step after a refusal. */
  tell(kind: "warning" | "hint", message: string): void;
  onProgress?: Progress;
}

/** What `git push -o NAME` allows. */
const PUSH_OPTIONS = new Map<string, keyof WriteOptions>([
  ["force", "force"],
  ["allow-syntax-errors", "allowSyntaxErrors"],
  ["allow-secrets", "allowSecrets"],
  ["allow-markers", "allowMarkers"],
  ["release", "release"],
]);

/** Git knows this reason, and adds its own advice. */
const NOT_FORWARD = "non-fast forward";

export class RemoteHelper {
  private readonly universe: Universe;
  private readonly options: RemoteOptions;
  private readonly writeOptions: WriteOptions = {};
  private tellsFormat = false;
  /** By git's hash, what was last listed. */
  private readonly listed = new Map<string, { revision: string; isTag: boolean }>();

  constructor(universe: Universe, options: RemoteOptions) {
    this.universe = universe;
    this.options = options;
  }

  /** The lines that answer one command, or one batch of `fetch` or of `push` commands. */
  async answer(commands: readonly string[]): Promise<string[]> {
    const [verb] = (commands[0] ?? "").split(" ", 1);
    const rests = commands.map((command) => command.slice(command.indexOf(" ") + 1));
    if (verb === "capabilities") return ["fetch", "push", "option", "object-format", ""];
    if (verb === "option") return [this.setOption(rests[0] ?? "")];
    if (verb === "list") return [...(await this.list()), ""];
    if (verb === "fetch") return this.fetch(rests.map((rest) => rest.split(" ", 1)[0] ?? "")).then(() => [""]);
    if (verb !== "push")
      throw new CosmError(
        "usage",
        `git asked for ${verb}, which is unknown`,
        "This program is for git to run: git clone cosm::FOLDER",
      );
    const answers: string[] = [];
    for (const spec of rests) answers.push(await this.push(spec));
    return [...answers, ""];
  }

  private setOption(text: string): string {
    const [name, value = "true"] = text.split(" ");
    const allowed = PUSH_OPTIONS.get(value.replaceAll('"', ""));
    if (name === "object-format") this.tellsFormat = true;
    else if (name === "dry-run") this.writeOptions.dryRun = value === "true";
    else if (name === "push-option" && allowed) this.writeOptions[allowed] = true;
    else if (name === "push-option")
      throw new CosmError("usage", `No push option named ${value}`, `They are ${[...PUSH_OPTIONS.keys()].join(", ")}.`);
    else if (name?.startsWith("deepen") || name === "depth")
      this.options.tell("warning", `The whole history is sent, whatever the ${name}`);
    else return "unsupported";
    return "ok";
  }

  private repository(): Promise<Repository> {
    return openRepository(this.options.gitDir ?? ".");
  }

  /** A universe that has never met git takes the format of whoever asks. */
  private async format(): Promise<ObjectFormat> {
    return (await this.universe.gitFormat()) ?? (await this.repository().catch(() => undefined))?.format ?? "sha1";
  }

  private async list(): Promise<string[]> {
    const { universe } = this;
    const format = await this.format();
    const branches = (await universe.branches()).filter(({ branch }) => isRefName(branch));
    const tags = await universe.tags();
    const plan = await universe.planGitCommits({
      format,
      revisions: [...branches, ...tags].map(({ revision }) => revision),
    });
    const commitOf = new Map(plan.map(({ revision, gitHash }) => [revision, gitHash]));
    const line = (name: string, revision: string, hash = commitOf.get(revision) ?? ""): string => {
      this.listed.set(hash, { revision, isTag: hash !== commitOf.get(revision) });
      return `${hash} ${name}`;
    };
    return [
      ...(this.tellsFormat ? [`:object-format ${format}`] : []),
      `@${HEADS}${(await universe.info()).trunk} HEAD`,
      ...branches.map(({ branch, revision }) => line(HEADS + branch, revision)),
      // With what each tag leads to, git fetches the tags of the commits that it takes.
      ...tags.flatMap(({ name, revision, git_hash }) => [
        line(TAGS + name, revision, git_hash),
        ...(git_hash === commitOf.get(revision) ? [] : [line(`${TAGS}${name}^{}`, revision)]),
      ]),
    ];
  }

  private async fetch(hashes: readonly string[]): Promise<void> {
    const { universe, listed } = this;
    const repository = await this.repository();
    const known = await universe.knownGitObjects({ hashes: hashes.filter((hash) => !listed.has(hash)) });
    const revisions = hashes.flatMap((hash) => listed.get(hash)?.revision ?? known[hash] ?? []);
    const plan = await universe.planGitCommits({ format: repository.format, revisions });
    await writeHistory(
      universe,
      repository,
      plan,
      hashes.filter((hash) => listed.get(hash)?.isTag),
      this.options.onProgress,
    );
  }

  /** A leading `+` asks for force, which changes nothing: no push drops a revision. */
  private async push(spec: string): Promise<string> {
    const cut = spec.lastIndexOf(":");
    const [source, target] = [spec.slice(spec.startsWith("+") ? 1 : 0, cut), spec.slice(cut + 1)];
    try {
      const refusal = await (source === "" ? this.remove(target) : this.update(source, target));
      return refusal ? `error ${target} ${refusal}` : `ok ${target}`;
    } catch (cause) {
      const { code, message, hint } = asCosmError(cause);
      this.options.tell("hint", hint.replace(/add --(allow-[a-z-]+)/, "push with -o $1"));
      return `error ${target} ${code}: ${message.replace(/\s+/g, " ")}`;
    }
  }

  private acting(): Acting {
    return { agent: this.options.agent, requestId: randomUUID() };
  }

  private async remove(target: string): Promise<string | undefined> {
    if (!target.startsWith(HEADS)) return "only a branch can be deleted";
    if (!this.writeOptions.dryRun)
      await this.universe.deleteBranch({
        ...this.acting(),
        name: target.slice(HEADS.length),
        force: this.writeOptions.force,
      });
    return undefined;
  }

  /** Gives the reason for a refusal that needs no hint. */
  private async update(source: string, target: string): Promise<string | undefined> {
    const { universe, writeOptions: options } = this;
    if (!target.startsWith(HEADS) && !target.startsWith(TAGS)) return "a universe has only branches and tags";
    const repository = await this.repository();
    const ref = await findRef(repository, source);
    if (!ref?.commit) return "it does not name a commit";
    const { revisionOf } = await mirrorCommits(universe, repository.folder, {
      tips: [ref.commit],
      onProgress: this.options.onProgress,
    });
    if (target.startsWith(TAGS)) {
      const taken = options.dryRun ? [] : await storeTags(universe, repository, [{ ...ref, name: target }], revisionOf);
      return taken.length > 0 ? "already exists" : undefined;
    }
    const [branch, revision] = [target.slice(HEADS.length), revisionOf.get(ref.commit) ?? ""];
    const { outcome, warnings } = await universe.advanceBranch({
      ...this.acting(),
      operation: "git push",
      branch,
      revision,
      mode: "proposal",
      options,
    });
    for (const { message } of warnings) this.options.tell("warning", message);
    const isBehind = outcome === "contained" && (await universe.revisionOf({ revision: branch })) !== revision;
    return outcome === "diverged" || isBehind ? NOT_FORWARD : undefined;
  }
}
