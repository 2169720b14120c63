import { type ReactNode, useEffect, useState } from "react";
import { ago } from "./format.ts";

export function useNow(everyMs: number): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return now;
}

export function Ago({ time }: { time: string }): ReactNode {
  return (
    <time className="muted small figure" dateTime={time} title={new Date(time).toLocaleString()}>
      {ago(time, useNow(20_000))}
    </time>
  );
}
