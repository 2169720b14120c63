// A full index of a corpus, by cosm and by the peer. Each has a fresh copy.
import { copyCorpus } from "./support/corpora.mjs";
import { timeAndPeak } from "./support/measure.mjs";
import { cosm, peerIn } from "./support/programs.mjs";

export function initAgainstPeer(corpus) {
  return ({ quick }) => {
    const limit = quick ? { lines: 5000 } : {};
    const { folder, size } = copyCorpus(corpus, limit);
    const ours = timeAndPeak(cosm(folder, "init"));
    const peer = timeAndPeak(peerIn(copyCorpus(corpus, limit).folder)("init", "."));
    return [
      { label: `init of ${size}`, unit: "s", value: ours.seconds, against: ["peer", peer.seconds], atMost: 1 / 2 },
      { label: "its peak memory", unit: "MB", value: ours.megabytes, against: ["peer", peer.megabytes] },
    ];
  };
}
