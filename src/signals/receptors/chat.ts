// A conversation as a Receptor: each turn is a task that carries the turns before it.
import { keepNewest } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import type { Dendrite } from "../dendrite/dendrite.ts";
import { Errand } from "./errand.ts";
import type { ListeningReceptor } from "./http.ts";
import type { Place } from "./port.ts";
import { type Streams, startPrompt } from "./prompt.ts";
import { answerIn, checkReceptor, questionText, type ReceptorSpec, replyText, taskOf } from "./receptor.ts";

/** Well within what the TCP broker carries, however the text is escaped. */
const MOST_HISTORY_BYTES = 16_000;
const MOST_SESSIONS = 1000;

interface Session {
  history: { role: "user" | "assistant"; content: string }[];
  /** The turn that is under way, or is waiting for an answer. */
  turn?: { prompt: string; errand: Errand };
  isBusy: boolean;
}

export interface ChatReceptor extends ListeningReceptor {
  /** Gives the reply, or a question that the session's next words answer. It works once it is hosted. */
  say(words: string, session?: string): Promise<string>;
}

class Conversations {
  private readonly sessions = new Map<string, Session>();
  private readonly spec: ReceptorSpec;
  private readonly dendrite: Dendrite;

  constructor(spec: ReceptorSpec, dendrite: Dendrite) {
    this.spec = spec;
    this.dendrite = dendrite;
  }

  private sessionOf(name: string): Session {
    const session = this.sessions.get(name) ?? { history: [], isBusy: false };
    keepNewest(this.sessions, name, session, MOST_SESSIONS)?.turn?.errand.stop();
    return session;
  }

  private turnFor(session: Session, words: string): NonNullable<Session["turn"]> {
    if (session.turn) {
      const { errand } = session.turn;
      const answer = errand.question && answerIn(words, errand.question);
      if (answer) errand.answer(answer);
      return session.turn;
    }
    const task = taskOf(this.spec, { prompt: words, history: [...session.history] });
    return { prompt: words, errand: new Errand((hooks) => this.dendrite.dispatchAndWait({ ...task, ...hooks })) };
  }

  async say(words: string, name: string): Promise<string> {
    const session = this.sessionOf(name);
    if (session.isBusy) throw new CosmError("busy", "This session's last turn is not over", "Wait for its reply.");
    const turn = this.turnFor(session, words);
    Object.assign(session, { turn, isBusy: true });
    const { question, reply } = await turn.errand.next().finally(() => {
      Object.assign(session, { turn: turn.errand.question && turn, isBusy: false });
    });
    if (question) return questionText(question);
    const [content, { history }] = [replyText(reply), session];
    history.push({ role: "user", content: turn.prompt }, { role: "assistant", content });
    while (Buffer.byteLength(JSON.stringify(history)) > MOST_HISTORY_BYTES) history.splice(0, 2);
    return content;
  }

  /** Whether any turn was under way. */
  stop(): boolean {
    const busy = [...this.sessions.values()].filter(({ turn }) => turn);
    for (const session of busy) {
      session.turn?.errand.stop();
      session.turn = undefined;
    }
    return busy.length > 0;
  }
}

async function listen(spec: ReceptorSpec & Place, { say }: ChatReceptor): Promise<{ url: string; close(): void }> {
  const [{ bodyOf, openPort }, { Hono }] = await Promise.all([import("./port.ts"), import("hono")]);
  const routes = new Hono().post("/chat", async (http) => {
    const { message, session = crypto.randomUUID() } = await bodyOf(http);
    if (typeof message === "string" && typeof session === "string" && session.length <= 200)
      return http.json({ session, reply: await say(message, session) });
    throw new CosmError("usage", "A turn needs a message, and its session a short name", 'Send {"message": "Hello"}.');
  });
  return openPort(spec.id, spec, routes);
}

/** With a `port` it serves `POST /chat`, with `terminal: false` only `say`, and otherwise the terminal. */
export function chatReceptor(spec: ReceptorSpec & Partial<Place> & Streams & { terminal?: boolean }): ChatReceptor {
  checkReceptor(spec);
  const { id, port, terminal = port === undefined } = spec;
  let conversations: Conversations | undefined;
  const receptor: ChatReceptor = {
    role: "receptor",
    id,
    say: async (words, session = "") => {
      if (conversations) return conversations.say(words, session);
      throw new CosmError("usage", `${id} is not hosted`, "First: await dendrite.host(receptor)");
    },
    start: async (dendrite) => {
      const own = new Conversations(spec, dendrite);
      conversations = own;
      const served = port === undefined ? undefined : await listen({ ...spec, port }, receptor);
      receptor.url = served?.url;
      const hear = async (line: string, say: (text: string) => void): Promise<void> => say(await own.say(line, ""));
      const prompt =
        terminal && startPrompt(id, spec, { greeting: "Say something.", hear, interrupt: () => own.stop() });
      return {
        stop: async () => {
          conversations = undefined;
          own.stop();
          served?.close();
          if (prompt) await prompt.stop();
        },
      };
    },
  };
  return receptor;
}
