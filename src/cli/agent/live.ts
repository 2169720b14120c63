// A run as it happens.
import type { RunEvent } from "../../agent/record.ts";
import { plain, tamed } from "../terminal.ts";
import { asText, eventLines, MARGIN } from "./render.ts";

/** The model's text is written as it comes. */
export function liveView(stream: NodeJS.WritableStream): { show(event: RunEvent): void; endLine(): void } {
  let isInLine = false;
  const endLine = (): void => {
    if (isInLine) stream.write("\n");
    isInLine = false;
  };
  const show = (event: RunEvent): void => {
    if (event.type !== "text") {
      endLine();
      if (event.type !== "reply" && event.type !== "person") stream.write(asText(eventLines(tamed(event))));
      return;
    }
    for (const piece of plain(event.text.replaceAll("\r", "")).match(/[^\n]*\n|[^\n]+/g) ?? []) {
      stream.write(isInLine ? piece : MARGIN + piece);
      isInLine = !piece.endsWith("\n");
    }
  };
  return { show, endLine };
}
