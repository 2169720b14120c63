// Following server-sent events. The browser's EventSource cannot send a token, so this uses fetch.
import { createParser } from "eventsource-parser";
import { ApiError, send } from "./api.ts";

export type Connection = "connecting" | "live" | "reconnecting" | "refused";

interface Following<Event> {
  /** The id of the last event that is known already. */
  after: string;
  signal: AbortSignal;
  onEvent(event: Event, id: string): void;
  onConnection(state: Connection): void;
}

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 10_000;
// The server is never silent for more than 15 seconds, but a connection can die without either end being told.
const LONGEST_SILENCE_MS = 40_000;

async function readUntilDropped<Event>(path: string, following: Following<Event>): Promise<void> {
  const silence = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const heard = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => silence.abort(), LONGEST_SILENCE_MS);
  };
  const parser = createParser({
    onEvent({ data, id = following.after }) {
      if (data) following.onEvent(JSON.parse(data), id);
    },
  });
  try {
    heard();
    const signal = AbortSignal.any([following.signal, silence.signal]);
    const { body } = await send(path, { signal, headers: { "Last-Event-ID": following.after } });
    following.onConnection("live");
    const write = (text: string): void => {
      heard();
      parser.feed(text);
    };
    await body?.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }));
  } finally {
    clearTimeout(timer);
  }
}

/** Goes on from the last event after each drop, until it is aborted or the server refuses. */
export async function follow<Event>(path: string, following: Following<Event>): Promise<void> {
  let { after } = following;
  let pauseMs = FIRST_PAUSE_MS;
  const onEvent = (event: Event, id: string): void => {
    after = id;
    following.onEvent(event, id);
  };
  const onConnection = (state: Connection): void => {
    pauseMs = FIRST_PAUSE_MS;
    following.onConnection(state);
  };
  while (!following.signal.aborted) {
    const error = await readUntilDropped(path, { ...following, after, onEvent, onConnection }).catch(
      (thrown) => thrown,
    );
    if (following.signal.aborted) return;
    if (error instanceof ApiError && !error.isPassing) return following.onConnection("refused");
    following.onConnection("reconnecting");
    await new Promise((resolve) => setTimeout(resolve, pauseMs));
    pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS);
  }
}
