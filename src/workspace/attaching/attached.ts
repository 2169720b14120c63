// A universe on a server, as this machine's workspaces see it.
import { isAbsolute } from "node:path";
import { addressOf } from "../../remote/address.ts";
import { openRemoteUniverse } from "../../remote/client.ts";
import { siteIn } from "../../remote/protocol.ts";
import { connected, withdrawRequest } from "../../remote/standing.ts";
import type { Receipt } from "../../universe/requests.ts";
import type { Universe, UniverseInfo } from "../../universe/universe.ts";
import { type Attachment, readAttachment, writeAttachment } from "../home.ts";
import { actsOnMachine, machineSettings, pathHere, pathThere } from "./naming.ts";

/** One command asks for the name and the settings several times. */
const INFO_KEPT_MS = 1000;

export async function openAttached(home: string, attachment: Attachment): Promise<Universe> {
  const remote = await openRemoteUniverse(attachment.url, { origin: attachment.origin });
  return {
    ...remote,
    ...withOwnSettings(remote, home, attachment),
    ...withOwnPaths(remote, attachment),
    ...withOwnRefs(remote, attachment),
    backup: async ({ file }) => {
      await remote.backup({ file });
      await (await import("../../universe/transfer/departure.ts")).comeHome(file, {
        settings: machineSettings((readAttachment(home) ?? attachment).settings),
        pathOf: ({ name, path }) => [pathHere(attachment, path)].find((one) => isAbsolute(one) && !siteIn(name)),
        keepsRef: (ref) => !siteIn(ref),
      });
    },
  };
}

export function withdraw({ url, origin }: Attachment, requestId: string): Promise<Receipt | undefined> {
  const address = addressOf(url);
  return connected(address.server, { origin }, (connection) => withdrawRequest(connection, address, requestId));
}

function withOwnSettings(remote: Universe, home: string, attachment: Attachment): Pick<Universe, "info" | "configure"> {
  let kept: { info: UniverseInfo; until: number } | undefined;
  return {
    info: async () => {
      if (!kept || performance.now() > kept.until) {
        const { settings, ...rest } = await remote.info();
        const own = machineSettings((readAttachment(home) ?? attachment).settings);
        kept = { info: { ...rest, settings: { ...settings, ...own } }, until: performance.now() + INFO_KEPT_MS };
      }
      return kept.info;
    },
    configure: async ({ settings, ...acting }) => {
      const shared = Object.entries(settings).filter(([key]) => !actsOnMachine(key));
      if (shared.length > 0) await remote.configure({ ...acting, settings: Object.fromEntries(shared) });
      const now = readAttachment(home);
      if (now && shared.length < Object.keys(settings).length)
        writeAttachment(home, { ...now, settings: machineSettings({ ...now.settings, ...settings }) });
      kept = undefined;
    },
  };
}

function withOwnPaths(remote: Universe, attachment: Attachment): Partial<Universe> {
  const there = <Row extends { path: string }>(row: Row): Row => ({
    ...row,
    path: pathThere(attachment.machine, row.path),
  });
  return {
    workspaces: async () =>
      (await remote.workspaces()).map((one) => ({ ...one, path: pathHere(attachment, one.path) })),
    addWorkspace: (input) => remote.addWorkspace(there(input)),
    noteWorkspace: (input) => remote.noteWorkspace(there(input)),
  };
}

/**
 * Each git repository has its own `main`, and must neither move nor delete what stands for another's. So a guest's refs
 * are `SITE:REF` on the server, and each repository is shown only its own: to it the others are ordinary branches.
 */
function withOwnRefs(remote: Universe, { site }: Attachment): Partial<Universe> {
  const prefix = site === undefined ? "" : `${site}:`;
  return {
    gitBranches: async () =>
      (await remote.gitBranches())
        .filter(({ ref }) => siteIn(ref) === site)
        .map((one) => ({ ...one, ref: one.ref.slice(prefix.length) })),
    trackBranch: (input) => remote.trackBranch({ ...input, ref: prefix + input.ref }),
    write: ({ action, ...request }) =>
      remote.write({ ...request, action: action.type === "follow" ? { ...action, ref: prefix + action.ref } : action }),
  };
}
