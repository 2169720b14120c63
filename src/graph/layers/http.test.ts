import { describe, expect, test } from "vitest";
import { checkEdges, edgesIn } from "../../testing/edges.ts";

describe("servers", () => {
  test("net/http: methods in patterns, the most specific route, a stripped prefix and an inline handler", () =>
    checkEdges(
      `
      --- go.mod
      module m
      --- main.go
      package main
      import "net/http"
      func show(w http.ResponseWriter, r *http.Request) {}
      func latest(w http.ResponseWriter, r *http.Request) {}
      func remove(w http.ResponseWriter, r *http.Request) {}
      func stats(w http.ResponseWriter, r *http.Request) {}
      func page(w http.ResponseWriter, r *http.Request) {}
      func main() {
        mux := http.NewServeMux()
        mux.HandleFunc("GET /posts/{id}", show)
        mux.HandleFunc("GET /posts/latest", latest)
        mux.Handle("DELETE /posts/{id}", http.HandlerFunc(remove))
        mux.HandleFunc("/health", func(w http.ResponseWriter, r *http.Request) {})
        mux.HandleFunc("/", page)
        admin := http.NewServeMux()
        admin.HandleFunc("/stats", stats)
        mux.Handle("/admin/", http.StripPrefix("/admin", admin))
      }
      --- web.ts
      export const one = (id: string) => fetch(\`/posts/\${id}?full=1\`);
      export const newest = () => fetch("/posts/latest");
      export const drop = (id: string) => fetch("/posts/" + id, { method: "DELETE" });
      export const ping = () => fetch("http://localhost:8080/health");
      export const count = () => fetch("/admin/stats");
      export const wrongMethod = () => fetch("/posts/1", { method: "PUT" });
      export const outside = () => fetch("https://example.com/posts/latest");
      `,
      [
        "one uses_api main.go#show",
        "newest uses_api main.go#latest",
        "drop uses_api main.go#remove",
        "ping uses_api main.go#main",
        "count uses_api main.go#stats",
      ],
    ));

  test("Gin groups and chi mounts, passed between files", () =>
    checkEdges(
      `
      --- go.mod
      module m
      --- main.go
      package main
      import ("m/users"; "github.com/gin-gonic/gin"; "github.com/go-chi/chi/v5")
      const version = "/v1"
      func main() {
        r := gin.Default()
        api := r.Group("/api" + version)
        users.Register(api.Group("/users"))
        c := chi.NewRouter()
        c.Route("/shops", func(r chi.Router) {
          r.Route("/{shop}", func(r chi.Router) { r.With(log).Get("/", shop) })
          r.Mount("/admin", adminRouter())
        })
      }
      func adminRouter() chi.Router {
        r := chi.NewRouter()
        r.Post("/close", closeShop)
        return r
      }
      func shop() {}
      func closeShop() {}
      --- users/routes.go
      package users
      import "github.com/gin-gonic/gin"
      type Handlers struct{}
      func (h *Handlers) Show(c *gin.Context) {}
      func Register(g *gin.RouterGroup) {
        h := &Handlers{}
        g.GET("/:id", auth(), h.Show)
      }
      --- client.py
      import requests
      BASE = "http://localhost:8080"
      def user(id): return requests.get(f"{BASE}/api/v1/users/{id}")
      def shop(id): return requests.get(BASE + "/shops/%s" % id)
      def close(): return requests.request("POST", "{}/shops/admin/close".format(BASE))
      def unprefixed(id): return requests.get(f"{BASE}/api/users/{id}")
      `,
      ["user uses_api users/routes.go#Handlers.Show", "shop uses_api main.go#shop", "close uses_api main.go#closeShop"],
    ));

  test("Flask blueprints and FastAPI routers, from Go's client", () =>
    checkEdges(
      `
      --- app/__init__.py
      from flask import Flask
      from . import auth
      def create_app():
          app = Flask(__name__)
          app.register_blueprint(auth.bp, url_prefix="/account")
          return app
      --- app/auth.py
      from flask import Blueprint
      bp = Blueprint("auth", __name__, url_prefix="/auth")
      @bp.route("/login", methods=["POST"])
      def login(): pass
      @bp.route("/login")
      def form(): pass
      --- api/main.py
      from fastapi import FastAPI
      from .items import router as items
      from .settings import settings
      app = FastAPI()
      app.include_router(items, prefix=settings.PREFIX)
      --- api/settings.py
      class Settings:
          PREFIX: str = "/v2"
      settings = Settings()
      --- api/items.py
      from fastapi import APIRouter
      router = APIRouter(prefix="/items")
      @router.get("/{item}")
      async def read(item: int): pass
      --- client.go
      package client
      import ("fmt"; "net/http")
      const base = "http://api:8000"
      func Login() { http.NewRequest(http.MethodPost, base+"/account/login", nil) }
      func Form() { http.Get(base + "/account/login") }
      func Item(id int) {
        url := fmt.Sprintf("%s/v2/items/%d", base, id)
        http.Get(url)
      }
      `,
      ["Login uses_api app/auth.py#login", "Form uses_api app/auth.py#form", "Item uses_api api/items.py#read"],
    ));

  test("Express and Hono routers mounted from other files", () =>
    checkEdges(
      `
      --- app.js
      const express = require("express");
      const app = express();
      app.use(express.json());
      app.use("/api/books", auth, require("./books"));
      --- books.js
      const router = require("express").Router();
      function list() {}
      function add() {}
      router.route("/").get(list).post(check, wrap(add));
      module.exports = router;
      --- hono.ts
      import { Hono } from "hono";
      import pens from "./pens";
      export function build() {
        const app = new Hono().basePath("/v1");
        app.route("/pens", pens);
        app.get("/ink", (c) => c.text("blue"));
        return app;
      }
      --- pens.ts
      import { Hono } from "hono";
      const show = () => {};
      const pens = new Hono().get("/:id{[0-9]+}", show);
      export default pens;
      --- web.ts
      export const books = () => fetch("/api/books");
      export const addBook = () => fetch("/api/books/", { method: "post" });
      export const pen = () => fetch("/v1/pens/3");
      export const ink = () => fetch("/v1/ink");
      `,
      [
        "books uses_api books.js#list",
        "addBook uses_api books.js#add",
        "pen uses_api pens.ts#show",
        "ink uses_api hono.ts#build",
      ],
    ));

  test("routers that mount each other end", async () => {
    const files = `
      --- app.js
      const a = Router(), b = Router();
      a.use("/b", b); b.use("/a", a);
      function show() {}
      a.get("/x", show);
      const call = () => fetch("/nowhere");
    `;
    expect(await edgesIn(files, ["uses_api"])).toEqual([]);
  });
});

describe("clients", () => {
  const SERVER = `
      --- server.py
      from flask import Flask
      app = Flask(__name__)
      @app.get("/api/sites")
      def sites(): pass
      @app.post("/api/sites")
      def add(): pass`;

  test("an axios instance from another file, and not a map's key", () =>
    checkEdges(
      `${SERVER}
      --- http.ts
      import axios from "axios";
      export const ROOT = process.env.API ?? "http://localhost:5000/api";
      export const backend = axios.create({ baseURL: ROOT });
      export default axios.create({ baseURL: "/api" });
      --- use.ts
      import axios from "axios";
      import other, { backend } from "./http";
      const cache = new Map();
      export const list = () => backend.get<Site[]>("/sites");
      export async function create(site) { await other.post("/sites", site); }
      export const byOptions = () => axios({ method: "post", url: "/api/sites" });
      export const cached = () => cache.get("/api/sites");
      `,
      ["list uses_api server.py#sites", "create uses_api server.py#add", "byOptions uses_api server.py#add"],
    ));

  test("a project's own wrappers, also nested, as methods and as properties", () =>
    checkEdges(
      `${SERVER}
      --- http.ts
      const BASE = "/api";
      export function request(path: string, init?: RequestInit) { return fetch(BASE + path, init); }
      export const post = (path: string) => request(path, { method: "POST" });
      export const verbs = { get: (url) => fetch(\`\${BASE}\${url}\`) };
      export class Api {
        base = "/api";
        send(method: string, path: string) { return fetch(\`\${this.base}\${path}\`, { method }); }
        add() { return this.send("POST", "/sites"); }
      }
      --- use.ts
      import { post, request, verbs } from "./http";
      function open(path: string) {}
      export const list = () => request("/sites");
      export const create = () => request("/sites", { method: "POST" });
      export const nested = () => post("/sites");
      export const property = () => verbs.get("/sites");
      export const file = () => open("/api/sites");
      `,
      [
        "list uses_api server.py#sites",
        "create uses_api server.py#add",
        "nested uses_api server.py#add",
        "property uses_api server.py#sites",
        "Api.add uses_api server.py#add",
      ],
    ));

  test("httpx with a base URL; behind an unknown one, the end of a path is only likely", () =>
    checkEdges(
      `${SERVER}
      --- use.py
      import httpx
      def listed():
          with httpx.Client(base_url="http://localhost/api") as session:
              return session.get("/sites")
      def guessed(base):
          return httpx.post(f"{base}/sites")
      `,
      ["listed uses_api server.py#sites", "guessed uses_api server.py#add?"],
    ));
});

test("paths that are listed, chosen, grown or followed by a query", () =>
  checkEdges(
    `
    --- server.js
    const app = require("express")();
    function list() {}
    function one() {}
    app.get(["/api/pets", "/api/animals"], list);
    app.get("/api/pets/:id", one);
    --- web.ts
    export const listed = () => fetch("/api/animals");
    export const queried = (qs: string) => fetch(\`/api/pets\${qs}\`);
    export const maybe = (q: string) => fetch(\`/api/pets\${q ? \`?q=\${q}\` : ""}\`);
    export const chosen = (id: string) => fetch(id ? \`/api/pets/\${id}\` : "/api/pets");
    export const built = () => fetch(new Request("/api/pets/1"));
    export function grown() { let url = "/api/pets"; url += "/1"; return fetch(url); }
    export class Pets { private base = "/api/pets"; find(id: string) { return fetch(\`\${this.base}/\${id}\`); } }
    --- client.go
    package main
    type C struct { base string; h *http.Client }
    func (c *C) All() { u, _ := url.JoinPath(c.base, "api", "pets"); c.h.Get(u) }
    --- PetsTest.java
    class PetsTest { void lists() { mvc.perform(get("/api/pets").param("a", "b")); } }
    `,
    [
      ...["listed", "queried", "maybe", "chosen"].map((name) => `${name} uses_api server.js#list`),
      ...["chosen", "built", "grown", "Pets.find"].map((name) => `${name} uses_api server.js#one`),
      "C.All uses_api server.js#list",
      "PetsTest.lists uses_api server.js#list",
    ],
    ["grown uses_api server.js#list"],
  ));
