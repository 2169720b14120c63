/** A universe's settings. They live in its database, so a revision from a stranger cannot change them. */
export interface Settings {
  "limits.parse_bytes": number;
  "limits.file_bytes": number;
  "limits.lease_seconds": number;
  "limits.depth": number;
  "trunk.protected": boolean;
  "trunk.verified": boolean;
  "workspace.copy": string[];
  "workspace.link": string[];
  "workspace.setup": string;
}

export const DEFAULT_SETTINGS: Readonly<Settings> = {
  "limits.parse_bytes": 2_000_000,
  "limits.file_bytes": 100_000_000,
  "limits.lease_seconds": 3600,
  "limits.depth": 20,
  "trunk.protected": false,
  "trunk.verified": false,
  "workspace.copy": [".env", ".env.*"],
  "workspace.link": ["node_modules", ".venv", "venv"],
  "workspace.setup": "",
};

/** Whether the trunk takes only landings, and those on a condition. */
export const guardsTrunk = (settings: Settings): boolean => settings["trunk.protected"] || settings["trunk.verified"];
