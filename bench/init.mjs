// A full index of a corpus, by cosm and by the peer. Each has a fresh copy.
import { copyCorpus } from "./support/corpora.mjs";
import { timeAndPeak } from "./support/measure.mjs";
import { cosm, peerIn } from "./support/programs.mjs";
import { copyProject } from "./support/projects.mjs";

function compare(label, ourFolder, peerFolder, bounds) {
  const ours = timeAndPeak(cosm(ourFolder, "init"));
  const peer = timeAndPeak(peerIn(peerFolder)("init", "."));
  return [
    { label, unit: "s", value: ours.seconds, against: ["peer", peer.seconds], atMost: bounds.time },
    {
      label: "its peak memory",
      unit: "MB",
      value: ours.megabytes,
      against: ["peer", peer.megabytes],
      atMost: bounds.memory,
    },
  ];
}

export function initAgainstPeer(corpus, bounds = { time: 1 / 2 }) {
  return ({ quick }) => {
    const limit = quick ? { lines: 5000 } : {};
    const { folder, size } = copyCorpus(corpus, limit);
    return compare(`init of ${size}`, folder, copyCorpus(corpus, limit).folder, bounds);
  };
}

export function smallInitAgainstPeer(project) {
  return () => compare("init", copyProject(project), copyProject(project), { time: 1 });
}
