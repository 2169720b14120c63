// What gh does to branches, for a branch of cosm's or one of git's.
import * as teamwork from "../../operations/teamwork.ts";
import type { Proposal } from "../../universe/proposals/answers.ts";
import type { Session } from "./session.ts";

export async function checkOut(session: Session, branch: string): Promise<void> {
  await session.run(teamwork.switchTo, { branch });
}

export async function deleteBranch(session: Session, { branch, target }: Proposal): Promise<string> {
  if ((await session.currentBranch()) === branch) await checkOut(session, target);
  await session.run(teamwork.branch, { name: branch, delete: true, force: true });
  return `✓ Deleted branch ${branch}`;
}
