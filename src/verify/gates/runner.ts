// Runs gates on one tree, each on a fresh copy, after the install and the build cache that it needs.
import { existsSync, mkdirSync, readFileSync, realpathSync, renameSync } from "node:fs";
import { basename, join } from "node:path";
import { remember } from "../../model/collections.ts";
import { systemCode } from "../../model/errors.ts";
import { folderOf, isWithin } from "../../model/files.ts";
import type { GateResult } from "../../model/gates.ts";
import { shortHash } from "../../model/hash.ts";
import { isCredential } from "../sandbox/credentials.ts";
import { type Backend, DEFAULT_LIMITS, type SandboxResult } from "../sandbox/job.ts";
import { borrowable, installedIn, type Lent } from "../sandbox/lending.ts";
import { type Command, runCommand } from "../sandbox/run.ts";
import { makeScratch, type Scratch } from "../sandbox/scratch.ts";
import type { HomeFolder } from "../sandbox/stores.ts";
import { cacheFolder, keepBuild } from "./caches.ts";
import { matcherOf } from "./config.ts";
import type { Assessment } from "./describe.ts";
import { ecosystemsOf } from "./ecosystems/index.ts";
import type { BuildCache, Gate, Install, Needs } from "./gate.ts";
import { installFailure, resultOf } from "./outcome.ts";
import { joined } from "./project.ts";
import type { GateRequest } from "./request.ts";

interface Installed {
  stores: HomeFolder[];
  failure?: SandboxResult;
}

interface Supplies {
  homeFolders: HomeFolder[];
  variables: Record<string, string>;
}

/** What the steps before a gate share with it. The gate's own variables are not among it. */
type Setting = Pick<Command, "limits" | "image" | "variables" | "homeFolders">;

export class Runner {
  private readonly backend: Backend;
  private readonly assessment: Assessment;
  private readonly signal: AbortSignal | undefined;
  private readonly workspace: string | undefined;
  private readonly installs = new Map<string, Promise<Installed>>();
  private readonly builds = new Map<string, Promise<string | undefined>>();
  private readonly scratches: Scratch[] = [];
  private readonly isShown: (path: string) => boolean;
  private lent: Lent[];

  constructor(backend: Backend, assessment: Assessment, { dependenciesFrom, signal }: GateRequest) {
    this.backend = backend;
    this.assessment = assessment;
    this.signal = signal;
    this.isShown = matcherOf(assessment.plan.config.show);
    this.workspace = dependenciesFrom && realpathSync(dependenciesFrom);
    this.lent = borrowable(backend, this.workspace, assessment.tested.tree);
  }

  /** `argv` is run at the root in place of the gate's own command, with all that the gate would have. */
  async run(gate: Gate, name: string, argv?: readonly string[]): Promise<GateResult> {
    const { tested } = this.assessment;
    const { limits, image } = gate;
    const shown = argv ? { ...gate, name, argv, folder: "", ranNothing: undefined } : gate;
    if (gate.folder !== "" && !tested.tree.files.some(({ path }) => path.startsWith(`${gate.folder}/`)))
      return resultOf(shown, { status: 127, output: `There is no folder ${gate.folder}`, timedOut: false, seconds: 0 });
    const supplies: Supplies = { homeFolders: [], variables: {} };
    for (const ecosystem of ecosystemsOf([...gate.argv, ...(gate.scripts ?? [])])) {
      const needs = await ecosystem.needs(tested, gate.folder);
      const failure = await this.supply(needs, gate, supplies);
      if (failure && needs.install) return installFailure(shown, needs.install, failure);
    }
    const { homeFolders, variables } = supplies;
    const command = { argv: shown.argv, folder: shown.folder, lent: this.lent, limits, image, homeFolders };
    const ran = await this.execute({ ...command, variables: { ...variables, ...gate.variables } });
    const hidden = [...tested.entries.keys()].filter((path) => isCredential(path) && !this.isShown(path));
    return resultOf(shown, ran, hidden);
  }

  async close(): Promise<void> {
    await Promise.all(this.scratches.map((scratch) => scratch.remove()));
  }

  /** Adds to `supplies` what one ecosystem needs. Gives the install step's result if that failed. */
  private async supply(needs: Needs, gate: Gate, supplies: Supplies): Promise<SandboxResult | undefined> {
    const { install, cache, variables } = needs;
    // A quick gate's first download or build is not quick.
    const timeoutSeconds = Math.max(gate.limits?.timeoutSeconds ?? 0, DEFAULT_LIMITS.timeoutSeconds);
    const setting = { image: gate.image, limits: { ...gate.limits, timeoutSeconds } };
    const keyOf = (step: Install | BuildCache): string => JSON.stringify([step.argv, step.folder, gate.image]);
    const installed = install && (await remember(this.installs, keyOf(install), () => this.install(install, setting)));
    if (installed?.failure) return installed.failure;
    const homeFolders = installed?.stores ?? [];
    supplies.homeFolders.push(...homeFolders);
    Object.assign(supplies.variables, variables);
    if (!cache || supplies.homeFolders.some(({ path }) => path === ".build")) return undefined;
    const building = { ...setting, homeFolders, variables: { ...variables, ...cache.variables } };
    const source = await remember(this.builds, keyOf(cache), () => this.build(cache, building));
    if (!source) return undefined;
    supplies.homeFolders.push({ source, path: ".build", access: "disposable" });
    Object.assign(supplies.variables, cache.variables);
    return undefined;
  }

  private execute(command: Omit<Command, "tree"> & Partial<Command>): Promise<SandboxResult> {
    const { backend, workspace, signal, assessment, isShown } = this;
    return runCommand(backend, {
      ...command,
      tree: command.tree ?? assessment.tested.tree,
      workspace,
      signal,
      isShown,
    });
  }

  private scratch(parent?: string): string {
    const scratch = makeScratch(parent);
    this.scratches.push(scratch);
    return scratch.folder;
  }

  /** Whether the workspace has installed what the candidate asks for. */
  private async hasInstalled({ folder, into }: Install): Promise<boolean> {
    if (!into) return false;
    const { name, lockfile } = into;
    if (!lockfile) return this.lent.some(({ path }) => basename(path) === name && isWithin(folder, folderOf(path)));
    const file = join(this.workspace ?? "", folder, lockfile);
    if (!this.lent.some(({ path }) => path === joined(folder, name)) || !existsSync(file)) return false;
    const words = (text: string): string => text.trim().replace(/\s+/g, " ");
    return words(readFileSync(file, "utf8")) === words(await this.assessment.tested.text(joined(folder, lockfile)));
  }

  private async install(install: Install, setting: Setting): Promise<Installed> {
    const { argv, folder, tree, variables, probe, into } = install;
    const step = { ...setting, folder, tree, variables };
    if (await this.hasInstalled(install)) return { stores: [] };
    if (probe && (await this.execute({ ...step, argv: probe })).status === 0) return { stores: [] };
    const storesWith = (access: HomeFolder["access"]): HomeFolder[] =>
      install.stores.map((path) => ({ source: cacheFolder(this.backend, "downloads", path), path, access }));
    const collect = into && ((copy: string): void => this.keepInstalled(copy, folder, into.name));
    const result = await this.execute({ ...step, argv, network: true, homeFolders: storesWith("write"), collect });
    if (result.status !== 0) return { stores: [], failure: result };
    return { stores: into ? [] : storesWith(install.locksStores ? "disposable" : "read") };
  }

  /** Takes what was installed out of the step's copy, to lend in place of the workspace's. */
  private keepInstalled(copy: string, folder: string, name: string): void {
    const isOurs = ({ path }: Lent): boolean => basename(path) === name && isWithin(path, folder);
    const kept = this.scratch();
    const installed = installedIn(copy, this.assessment.tested.tree)
      .filter((one) => isOurs(one) && one.source === join(copy, one.path))
      .map(({ source, path }, at) => {
        renameSync(source, join(kept, String(at)));
        return { source: join(kept, String(at)), path };
      });
    this.lent = [...this.lent.filter(({ path }) => !installed.some((one) => one.path === path)), ...installed];
  }

  /** The folder of the cache, once it is filled. */
  private async build(cache: BuildCache, setting: Setting): Promise<string | undefined> {
    const { trunk } = this.assessment;
    const fill = (source: string, tree?: Command["tree"]): Promise<SandboxResult> => {
      const homeFolders = [...(setting.homeFolders ?? []), { source, path: ".build", access: "write" } as const];
      return this.execute({ ...setting, argv: cache.argv, folder: cache.folder, tree, homeFolders });
    };
    if (!cache.trunkFiles) {
      const shared = cacheFolder(this.backend, cache.name);
      await fill(shared);
      return shared;
    }
    const files = trunk.matching(cache.trunkFiles).map((path) => [path, trunk.entries.get(path)?.hash]);
    if (files.length === 0) return undefined;
    const builds = cacheFolder(this.backend, "builds");
    const name = `${cache.name}-${shortHash(JSON.stringify([files, cache.folder, setting.image]))}`;
    keepBuild(builds, name);
    if (existsSync(join(builds, name))) return join(builds, name);
    const fresh = join(this.scratch(builds), "build");
    mkdirSync(fresh);
    if ((await fill(fresh, trunk.tree)).status !== 0) return fresh;
    try {
      renameSync(fresh, join(builds, name));
    } catch (error) {
      // Another run has built the same meanwhile.
      if (!["ENOTEMPTY", "EEXIST"].includes(systemCode(error))) throw error;
    }
    return join(builds, name);
  }
}
