// Where a Signal is sent: tokens joined by dots, as in NATS.
import { CosmError } from "../model/errors.ts";
import { SIGNAL_TYPES, type SignalType } from "./types.ts";

export const DEFAULT_NAMESPACE = "default";

const SUBJECT = /^[^\s\p{Cc}.*>]+(?:\.[^\s\p{Cc}.*>]+)*$/u;
const PATTERN = /^(?:(?:[^\s\p{Cc}.*>]+|\*)\.)*(?:[^\s\p{Cc}.*>]+|[*>])$/u;
const GROUP = /^[^\s\p{Cc}]+$/u;

/** Kafka's limit on the name of a topic, and the least of any bus. */
const MAX_SUBJECT_LENGTH = 249;
const MAX_NAMESPACE_LENGTH = 200;

export function checkNamespace(namespace: string): string {
  if (namespace.length <= MAX_NAMESPACE_LENGTH && SUBJECT.test(namespace)) return namespace;
  const hint = "Use letters, digits, - and _, such as: team-a";
  throw new CosmError("usage", `${JSON.stringify(namespace)} cannot be a namespace`, hint);
}

export function checkSubject(subject: string): void {
  if (subject.length <= MAX_SUBJECT_LENGTH && SUBJECT.test(subject)) return;
  const hint = "Join words with dots, with no spaces or wildcards, as subjectOf does.";
  throw new CosmError("invalid", `${JSON.stringify(subject)} is not a subject`, hint);
}

export function checkSubscription(pattern: string, queueGroup: string | undefined): void {
  if (pattern.length > MAX_SUBJECT_LENGTH || !PATTERN.test(pattern)) {
    const hint = "Join words with dots. A * stands for one word, and a final > for one or more.";
    throw new CosmError("invalid", `${JSON.stringify(pattern)} is not a pattern of subjects`, hint);
  }
  if (queueGroup !== undefined && !GROUP.test(queueGroup)) {
    const hint = "Give it a name with no spaces. A worker's group is named for its capabilities.";
    throw new CosmError("invalid", `${JSON.stringify(queueGroup)} cannot be a queue group`, hint);
  }
}

export const subjectOf = (namespace: string, type: SignalType): string => `cosmonapse.${namespace}.${type}`;

/** For tasks that name capabilities and no receiver. */
export const routedSubjectOf = (namespace: string): string => `${subjectOf(namespace, "TASK")}.routed`;

export const isRoutedSubject = (subject: string): boolean => subject.endsWith(".routed");

/** The pattern of all that is sent in a namespace, routed tasks included. */
export const allSubjectsOf = (namespace: string): string => `cosmonapse.${namespace}.>`;

/** The subjects that a subscriber to `pattern` will hear on, as far as the protocol tells. */
export function expectedSubjects(pattern: string): string[] {
  if (!/[*>]/.test(pattern)) return [pattern];
  const namespace = /^cosmonapse\.([^*>]+)\.[*>]$/.exec(pattern)?.[1];
  if (namespace === undefined) return [];
  const subjects = [...SIGNAL_TYPES.map((type) => subjectOf(namespace, type)), routedSubjectOf(namespace)];
  return subjects.filter((subject) => matchesSubject(pattern, subject));
}

/** `*` stands for one token, and `>` for one or more. */
export function matchesSubject(pattern: string, subject: string): boolean {
  const wanted = pattern.split(".");
  const given = subject.split(".");
  for (const [at, token] of wanted.entries()) {
    if (at === given.length) return false;
    if (token === ">") return true;
    if (token !== "*" && token !== given[at]) return false;
  }
  return wanted.length === given.length;
}
