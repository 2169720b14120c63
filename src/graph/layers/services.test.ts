import { test } from "vitest";
import { checkEdges } from "../../testing/edges.ts";

test("stubs call RPCs, which lead to their handlers and name their messages", () =>
  checkEdges(
    `
    --- shop.proto
    syntax = "proto3";
    service Shop {
      rpc GetItem (ItemRequest) returns (stream Item);
      rpc Close (google.protobuf.Empty) returns (google.protobuf.Empty) {}
    }
    message ItemRequest { string id = 1; }
    message Item { map<string, Tag> tags = 1; message Tag {} }
    --- go.mod
    module m
    --- server.go
    package m
    import pb "example.com/shoppb"
    type server struct { pb.UnimplementedShopServer }
    func (s *server) GetItem() {}
    --- close.go
    package m
    func (s *server) Close() {}
    type file struct{}
    func (f file) GetItem() {}
    --- client.py
    import shop_pb2_grpc
    def buy(channel, door):
        stub = shop_pb2_grpc.ShopStub(channel)
        door.Close()
        return stub.GetItem(None)
    --- client.js
    const grpc = require("@grpc/grpc-js");
    const shop = new loaded.Shop("localhost:1", grpc.credentials.createInsecure());
    function close() { shop.close({}); }
    `,
    [
      "Shop.GetItem uses_api server.go#server.GetItem",
      "Shop.Close uses_api close.go#server.Close",
      "buy uses_api shop.proto#Shop.GetItem",
      "close uses_api shop.proto#Shop.Close",
      "server.GetItem references shop.proto#Shop.GetItem",
      "close references shop",
      "Shop.GetItem uses_type ItemRequest",
      "Shop.GetItem uses_type Item",
      "Item uses_type Item.Tag",
      "server.GetItem uses_type server",
      "server.Close uses_type server.go#server",
      "file.GetItem uses_type file",
    ],
  ));

test("a variable leads to each place that sets it", () =>
  checkEdges(
    `
    --- docker-compose.prod.yml
    x-shared: &shared
      REGION: north
    services:
      api:
        environment:
          <<: *shared
          DB_URL: postgres://db
        labels: { TOKEN: no }
      worker:
        environment: ["QUEUE=jobs", DB_URL]
    --- main.tf
    resource "aws_lambda_function" "f" {
      tags = { TOKEN = "no" }
      environment {
        variables = {
          BUCKET = aws_s3_bucket.b.id
        }
      }
      env {
        name  = "ZONE"
        value = "a"
      }
    }
    --- Dockerfile
    ENV A=1 \\
        B="two words"
    --- .env.example
    export SECRET=
    --- .env
    LOCAL=hidden
    --- a.ts
    const { QUEUE, BUCKET: bucket = "" } = process.env;
    export const url = () => \`\${process.env.DB_URL}/x\` + process.env["TOKEN"];
    // process.env.SECRET
    --- b.py
    import os
    def f(): return os.environ["REGION"], os.getenv("ZONE"), os.environ.get("B"), "os.getenv('A')"
    --- c.go
    package c
    func g() { os.LookupEnv("SECRET"); getEnv("LOCAL", "x") }
    `,
    [
      "bucket uses_env docker-compose.prod.yml#worker.QUEUE",
      "bucket uses_env main.tf#BUCKET",
      "url uses_env docker-compose.prod.yml#api.DB_URL",
      "url uses_env docker-compose.prod.yml#worker.DB_URL",
      "f uses_env docker-compose.prod.yml#x-shared.REGION",
      "f uses_env main.tf#ZONE",
      "f uses_env Dockerfile#B",
      "g uses_env .env.example#SECRET",
      "g uses_env .env",
    ],
  ));
