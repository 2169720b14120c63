// Who a request is from, and whether they have sent too many.
import { CosmError } from "../model/errors.ts";
import { sha256 } from "../model/hash.ts";
import { rateLimitedError } from "./failures.ts";
import { Fresh } from "./fresh.ts";
import type { Limits } from "./limits.ts";
import { Buckets, type Rate } from "./rate.ts";
import type { Caller } from "./route.ts";
import { stateOf, type Token } from "./tokens.ts";

const BURST_SECONDS = 10;

export interface Pass {
  hash: string;
  token: Token;
  caller: Caller;
}

function refused(why: string): CosmError {
  return new CosmError("unauthenticated", why, "Ask an admin for a token, and give it to cosm login or as COSM_TOKEN.");
}

export class Gate {
  private readonly passes: Fresh<Pass>;
  private readonly limits: Limits;
  private readonly failureRate: Rate;
  private readonly requests = new Buckets();
  private readonly failures = new Buckets();

  constructor(find: (hash: string) => Promise<Pass | undefined>, limits: Limits) {
    this.passes = new Fresh(find);
    this.limits = limits;
    this.failureRate = { perSecond: limits.failedLoginsPerMinute / 60, burst: limits.failedLoginsPerMinute };
  }

  /**
   * An address that has failed too often gets no more guesses. The tokens that this server has seen still work from
   * it, since behind a proxy or a NAT one stranger would otherwise shut everyone out.
   */
  async identify(authorization: string | undefined, address: string): Promise<Pass> {
    const secret = /^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1];
    if (secret === undefined) throw refused("The request has no bearer token");
    const hash = sha256(secret);
    if (!this.passes.wasEverFound(hash)) this.assertFewFailures(address);
    const pass = await this.passes.get(hash);
    if (pass) return pass;
    this.failures.charge(address, this.failureRate);
    throw refused("The server does not know this token");
  }

  /** A client that loops on a dead token uses up that token's allowance, not its address's. */
  admit({ token }: Pass): void {
    if (stateOf(token) !== "active") {
      this.assertFewFailures(token.id);
      this.failures.charge(token.id, this.failureRate);
    }
    assertActive(token);
    const perSecond = token.rate ?? this.limits.requestsPerSecond;
    const rate = { perSecond, burst: perSecond * BURST_SECONDS };
    const seconds = this.requests.secondsToWait(token.id, rate);
    if (seconds > 0) throw rateLimitedError(`This token is over its limit of ${perSecond} requests a second`, seconds);
    this.requests.charge(token.id, rate);
  }

  /** For a request that has been going for a while. */
  async confirm({ hash }: Pass): Promise<void> {
    const pass = await this.passes.get(hash);
    if (!pass) throw refused("The server no longer knows this token");
    assertActive(pass.token);
  }

  noticeRevocation(): void {
    this.passes.expire();
  }

  private assertFewFailures(key: string): void {
    const seconds = this.failures.secondsToWait(key, this.failureRate);
    if (seconds > 0) throw rateLimitedError("Too many requests with a wrong, expired or revoked token", seconds);
  }
}

function assertActive(token: Token): void {
  const state = stateOf(token);
  if (state !== "active") throw refused(state === "revoked" ? "This token was revoked" : "This token has expired");
}
