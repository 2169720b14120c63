import { useSyncExternalStore } from "react";

interface Stored {
  /** Empty when nothing is kept. */
  get(): string;
  set(value: string): void;
  subscribe(listener: () => void): () => void;
}

/** A text that this browser keeps, and that its tabs share. */
export function stored(key: string): Stored {
  return {
    get: () => localStorage.getItem(key) ?? "",
    set(value): void {
      if (value === "") localStorage.removeItem(key);
      else localStorage.setItem(key, value);
      // The browser tells only the other tabs.
      dispatchEvent(new Event("storage"));
    },
    subscribe(listener): () => void {
      addEventListener("storage", listener);
      return () => removeEventListener("storage", listener);
    },
  };
}

export function useStored({ subscribe, get }: Stored): string {
  return useSyncExternalStore(subscribe, get);
}
