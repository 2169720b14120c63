// Who is given a Signal, for the two buses that are our own.
import { matchesSubject } from "../subjects.ts";

export interface Subscriber {
  pattern: string;
  queueGroup: string | undefined;
  /** Whether it would have to drop what it was given. */
  isFull(): boolean;
}

interface Route<Member> {
  alone: Member[];
  groups: Member[][];
}

/** Subjects are few, unless a peer makes one for each reply. */
const MAX_ROUTES = 1024;

export class Router<Member extends Subscriber> {
  /** Each with the time of its last turn in its group. */
  readonly #members = new Map<Member, number>();
  readonly #routes = new Map<string, Route<Member>>();
  #turn = 0;

  add(member: Member): void {
    this.#members.set(member, 0);
    this.#routes.clear();
  }

  remove(member: Member): void {
    this.#members.delete(member);
    this.#routes.clear();
  }

  /** All that match and are in no queue group, and one of each group. */
  receiversOf(subject: string): readonly Member[] {
    const { alone, groups } = this.#routes.get(subject) ?? this.#findRoute(subject);
    return groups.length === 0 ? alone : alone.concat(groups.map((group) => this.#nextOf(group)));
  }

  #findRoute(subject: string): Route<Member> {
    const alone: Member[] = [];
    const groups = new Map<string, Member[]>();
    for (const member of this.#members.keys()) {
      if (!matchesSubject(member.pattern, subject)) continue;
      if (member.queueGroup === undefined) alone.push(member);
      else groups.set(member.queueGroup, [...(groups.get(member.queueGroup) ?? []), member]);
    }
    if (this.#routes.size === MAX_ROUTES) this.#routes.clear();
    const route = { alone, groups: [...groups.values()] };
    this.#routes.set(subject, route);
    return route;
  }

  /** Of those that have room, the one that has waited longest. */
  #nextOf(group: Member[]): Member {
    const rank = (member: Member): number => (member.isFull() ? Infinity : (this.#members.get(member) ?? 0));
    const next = group.reduce((best, member) => (rank(member) < rank(best) ? member : best));
    this.#members.set(next, ++this.#turn);
    return next;
  }
}
