// The OpenAPI document, made from the table of routes.
import { createRequire } from "node:module";
import * as z from "zod";
import { UNIVERSE_NAME } from "../model/access.ts";
import type { Route } from "./route.ts";

const errorSchema = z.object({
  error: z.object({
    code: z.string().describe("For programs, such as leased, stale or not_found"),
    message: z.string(),
    hint: z.string().describe("What to do next"),
    details: z.record(z.string(), z.unknown()),
  }),
});

const REFUSALS = {
  400: "The request is malformed",
  401: "The token is missing, unknown, expired or revoked",
  403: "The token may not do this or use that name, or the trunk is protected",
  404: "No such thing, or a universe that the token may not read",
  409: "Refused for coordination: a lease, a stale version, a conflict or a name in use",
  413: "Over a limit",
  422: "Well formed, but it cannot be done",
  429: "Too many requests: see Retry-After",
  503: "The server is stopping, or its database does not answer: try again",
};

const NEEDS: Record<Route["access"], string> = {
  public: "Needs no token.",
  token: "Needs any token.",
  "server-admin": "Needs a server admin's token.",
  read: "Needs read access to the universe.",
  write: "Needs write access to the universe.",
  admin: "Needs admin access to the universe.",
};

function jsonSchemaOf(schema: z.ZodType, io: "input" | "output"): z.core.JSONSchema.JSONSchema {
  const { $schema: _dialect, ...described } = z.toJSONSchema(schema, {
    io,
    unrepresentable: "any",
    // An answer may gain fields, and a client must not refuse it for that.
    override: ({ jsonSchema }) => {
      if (io === "output" && jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
    },
  });
  return described;
}

const json = (schema: object): object => ({ "application/json": { schema } });

function parametersIn(place: "query" | "header", object?: z.ZodObject): object[] {
  const { properties = {}, required = [] } = object ? jsonSchemaOf(object, "input") : {};
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: place,
    required: required.includes(name),
    schema,
  }));
}

function pathParameters(path: string): object[] {
  return [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: "path",
    required: true,
    ...(name === "universe" && { description: "NAME, or OWNER%2FNAME" }),
    schema: { type: "string", ...(name === "universe" && { pattern: UNIVERSE_NAME.source }) },
  }));
}

function described({ method, path, summary, access, input, output, query, headers, produces }: Route): object {
  const operation = /\/operations\/(.+)$/.exec(path)?.[1];
  const statuses = access === "public" ? ["403", "503"] : Object.keys(REFUSALS);
  const content = produces ? { [produces]: {} } : json(output ? jsonSchemaOf(output, "output") : {});
  return {
    operationId: operation ?? [method, ...(path.replace("/api/", "").match(/\w+/g) ?? [])].join("_"),
    tags: [operation ? "operations" : "server"],
    summary,
    description: NEEDS[access],
    ...(access === "public" && { security: [] }),
    parameters: [...pathParameters(path), ...parametersIn("query", query), ...parametersIn("header", headers)],
    ...(input && { requestBody: { content: json(jsonSchemaOf(input, "input")) } }),
    responses: {
      200: { description: "Done", content },
      ...Object.fromEntries(statuses.map((status) => [status, { $ref: `#/components/responses/${status}` }])),
    },
  };
}

export function openApiDocument(routes: readonly Route[]): object {
  const paths: Record<string, object> = {};
  for (const route of routes)
    if (!route.isUnlisted) paths[route.path] = { ...paths[route.path], [route.method]: described(route) };
  const content = json({ $ref: "#/components/schemas/Error" });
  return {
    openapi: "3.1.0",
    info: { title: "topocosm", version: createRequire(import.meta.url)("#package").version },
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      schemas: { Error: jsonSchemaOf(errorSchema, "output") },
      responses: Object.fromEntries(
        Object.entries(REFUSALS).map(([status, description]) => [status, { description, content }]),
      ),
    },
  };
}
