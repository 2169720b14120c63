// What databases, operating systems and hosting platforms provide without any project's declaring it.

const TABLE = /^(?:(?:pg|sqlite|flyway|goose|knex|django|alembic|v\$)_|_|dual$|sys[a-z]+$|(?:schema_)?migrations$)/;

const VARIABLE_PREFIX =
  /^(?:XDG|LC|SSH|GITHUB|RUNNER|CI|KUBERNETES|AWS_LAMBDA|LAMBDA|VERCEL|NETLIFY|FLY|RENDER|HEROKU|CARGO|CONDA|PYTEST|JEST|VITEST|LISTEN|NOTIFY|WATCHDOG|WERKZEUG|npm)_|^(?:PYTHON|GO(?:OS|ARCH|PATH|ROOT|FLAGS|FILE|PACKAGE)$)/;

const VARIABLES = new Set(
  `PATH HOME USER USERNAME LOGNAME SHELL PWD TERM COLORTERM LANG TZ TMP TEMP TMPDIR HOSTNAME EDITOR VISUAL PAGER DISPLAY
  COLUMNS LINES APPDATA LOCALAPPDATA USERPROFILE SYSTEMROOT COMSPEC PATHEXT PROGRAMFILES PROGRAMDATA
  CI DEBUG NO_COLOR FORCE_COLOR
  HTTP_PROXY HTTPS_PROXY NO_PROXY PORT DYNO K_SERVICE K_REVISION AWS_REGION AWS_DEFAULT_REGION AWS_EXECUTION_ENV
  NODE_ENV NODE_OPTIONS RAILS_ENV RACK_ENV VIRTUAL_ENV JAVA_HOME OUT_DIR TARGET PROFILE RUST_LOG PUBLIC_URL
  MODE DEV PROD SSR BASE_URL`.split(/\s+/),
);

/** A table in another schema than the usual one is taken to be someone else's. */
export function isSystemTable(name: string, qualifier = "public"): boolean {
  return TABLE.test(name) || !["public", "main", "dbo"].includes(qualifier);
}

export function isSystemVariable(name: string): boolean {
  return VARIABLES.has(name.toUpperCase()) || VARIABLE_PREFIX.test(name);
}
