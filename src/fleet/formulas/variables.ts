// A formula's `{{name}}`s.
const PLACEHOLDER = /(\\?)\{\{\s*([A-Za-z_][\w-]*)\s*\}\}/g;

/** With the text of each, as it is written. A backslash before one keeps it as it is. */
export function placeholdersIn(text: string): { name: string; written: string }[] {
  return [...text.matchAll(PLACEHOLDER)].flatMap(([written, slash, name = ""]) => (slash ? [] : [{ name, written }]));
}

/** In one pass, so that a value is never read for more of them. */
export function filled(text: string, values: ReadonlyMap<string, string>): string {
  return text.replace(PLACEHOLDER, (written, slash, name) => (slash ? written.slice(1) : (values.get(name) ?? "")));
}

export const environmentName = (variable: string): string => `COSM_VAR_${variable.toUpperCase()}`;
