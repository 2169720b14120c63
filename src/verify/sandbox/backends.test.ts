// No container engine and no macOS runs these tests, so those back ends are checked by what they would be told.
import { chmodSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { treeWith } from "../../testing/gate-trees.ts";
import { requireProgram } from "../../testing/programs.ts";
import { scratch } from "../../testing/repository.ts";
import { chooseBackend } from "./backends.ts";
import { containers } from "./container.ts";
import { imageFor } from "./images.ts";
import { runInSandbox } from "./index.ts";
import { DEFAULT_LIMITS, type Job } from "./job.ts";
import { seatbelt } from "./seatbelt.ts";

afterEach(() => vi.unstubAllEnvs());

const job: Job = {
  name: "cosm-1",
  argv: ["go", "test"],
  cwd: "/app/api",
  variables: { CI: "true" },
  mounts: [
    { source: "/scratch/project", target: "/app", access: "write" },
    { source: '/odd, "name")', target: "/app/node_modules", access: "read" },
  ],
  toolchains: { paths: ["/sdk"], hidden: ["/sdk/etc"], variables: {} },
  network: false,
  limits: DEFAULT_LIMITS,
  image: "golang:1",
  scratch: "/scratch",
};

test("a container is confined, limited and removed", () => {
  const { argv, stop } = containers({ name: "docker", program: "docker", isRootless: false, user: "501:20" }).launch(
    job,
  );
  expect(argv.filter((word) => !/^--env=\w+_proxy=$/i.test(word))).toEqual([
    ...["docker", "run", "--rm", "--init", "--name=cosm-1", "--read-only", "--cap-drop=ALL"],
    ...["--security-opt=no-new-privileges", "--user=501:20", "--network=none"],
    ...["--memory=4096m", "--memory-swap=4096m", "--pids-limit=4096"],
    ...["--mount", "type=bind,source=/scratch/project,target=/app"],
    ...["--mount", 'type=bind,"source=/odd, ""name"")",target=/app/node_modules,readonly'],
    ...["--env=CI=true", "--workdir=/app/api", "--entrypoint=", "golang:1", "go", "test"],
  ]);
  expect(argv).toContain("--env=HTTPS_PROXY=");
  expect(stop).toEqual(["docker", "rm", "--force", "cosm-1"]);
});

test("a rootless container runs as its root, and an install step has the network", () => {
  const { argv } = containers({ name: "podman", program: "podman", isRootless: true, user: "501:20" }).launch({
    ...job,
    network: true,
  });
  expect(argv).toContain("--user=0:0");
  expect(argv).not.toContain("--network=none");
});

test("the image goes by the first program that is known", () => {
  const images = [["sh", "./mvnw"], ["sh", "-c", "cd web && npm test"], ["make"]].map((argv) =>
    imageFor(argv).split("/").at(-1),
  );
  expect(images).toEqual(["maven:3-eclipse-temurin-21", "node:22", "buildpack-deps:stable"]);
});

test("the macOS profile denies by default, and takes paths only as parameters", () => {
  const [, , profile, ...words] = seatbelt.launch(job).argv;
  const rulesFor = (path: string) => {
    const name = words.find((word) => word.endsWith(`=${path}`))?.split("=")[0];
    return profile
      .split("\n")
      .flatMap((rule) => (rule.includes(`"${name}"`) ? rule.slice(1, rule.indexOf(" (subpath")) : []));
  };
  expect(profile).toMatch(/^\(version 1\)\n\(deny default\)\n/);
  expect(profile).not.toMatch(/network|odd/);
  expect(["/sdk", "/sdk/etc", "/scratch/project", '/odd, "name")'].flatMap(rulesFor)).toEqual([
    "allow file-read*",
    "deny file-read*",
    "allow file-read* file-write*",
    "allow file-read*",
  ]);
  expect(words.slice(-4)).toEqual(["/usr/bin/env", "CI=true", "go", "test"]);
  expect(seatbelt.launch({ ...job, network: true }).argv[2]).toContain("(allow network-outbound");
});

function useDockerThat(script: string) {
  const folder = scratch({ docker: `#!/bin/sh\n${script}\n` });
  chmodSync(join(folder, "docker"), 0o755);
  vi.stubEnv("PATH", `${folder}:${process.env.PATH}`);
  vi.stubEnv("COSM_SANDBOX", "docker");
  vi.stubEnv("COSM_ALLOW_NATIVE_SANDBOX", undefined);
}

test("a docker client is a sandbox only if it has an engine", async () => {
  for (const script of ["exit 1", "echo ' []'"]) {
    useDockerThat(script);
    await expect(chooseBackend()).rejects.toMatchObject({
      code: "unverified",
      hint: expect.stringContaining("COSM_ALLOW_NATIVE_SANDBOX=1"),
    });
  }
  useDockerThat("echo 'linux [name=seccomp]'");
  expect((await chooseBackend()).name).toBe("docker");
});

test("with leave, a command runs unconfined, still on a copy and with few variables", async (context) => {
  requireProgram(context, "sh");
  useDockerThat("exit 1");
  vi.stubEnv("COSM_ALLOW_NATIVE_SANDBOX", "1");
  vi.stubEnv("SAMPLE_API_KEY", "made-up");
  const workspace = scratch({ "a/name": "workspace", "node_modules/dep/name": "dep " });
  symlinkSync(join(workspace, "a"), join(workspace, "node_modules/a"));
  const argv = ["sh", "-c", "cat node_modules/dep/name node_modules/a/name; echo $SAMPLE_API_KEY"];
  const result = await runInSandbox({ tree: treeWith({ "a/name": "candidate" }), argv, dependenciesFrom: workspace });
  expect(result).toMatchObject({ status: 0, output: "dep candidate\n", sandbox: "native" });
});
