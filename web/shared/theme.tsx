import { Monitor, Moon, Sun } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "./basics.tsx";
import { stored, useStored } from "./stored.ts";

const theme = stored("cosm.theme");

/** Call it before the first render, so that the other theme never flashes. */
export function applyTheme(): void {
  const apply = (): void => document.documentElement.setAttribute("data-theme", theme.get());
  apply();
  theme.subscribe(apply);
}

/** Goes from the system's theme to the other one first, so that the first press always shows. */
export function ThemeSwitch(): ReactNode {
  const chosen = useStored(theme);
  const order = matchMedia("(prefers-color-scheme: dark)").matches ? ["", "light", "dark"] : ["", "dark", "light"];
  const next = order[order.indexOf(chosen) + 1] ?? "";
  return (
    <IconButton
      icon={chosen === "dark" ? Moon : chosen === "light" ? Sun : Monitor}
      label={`Theme: ${chosen || "system"}. Switch to ${next || "system"}`}
      onClick={() => theme.set(next)}
    />
  );
}
