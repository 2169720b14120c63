import type { NewTables } from "./definition.ts";

export type CheckoutTables = Record<never, never>;

export const CHECKOUT_TABLES: NewTables<CheckoutTables> = {};
