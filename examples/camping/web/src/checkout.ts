import { ApiError, type Booking, type CampingClient, type Site, type Stay } from "./client.ts";

const TAKEN = 409;

export function formatPrice(cents: number): string {
  return new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" }).format(cents / 100);
}

export function confirmation(booking: Booking, site: Site): string {
  const nights = booking.nights === 1 ? "1 night" : `${booking.nights} nights`;
  return `${site.name} is yours for ${nights} from ${booking.arrive}: ${formatPrice(booking.total_cents)}`;
}

/** Books the smallest free site that sleeps the party, and gives the sentence to show the guest. */
export async function bookAnySite(client: CampingClient, stay: Omit<Stay, "site">): Promise<string> {
  const sites = (await client.sites()).filter((site) => site.capacity >= stay.people);
  for (const site of sites.sort((left, right) => left.capacity - right.capacity)) {
    try {
      return confirmation(await client.book({ ...stay, site: site.id }), site);
    } catch (error) {
      if (!(error instanceof ApiError && error.status === TAKEN)) throw error;
    }
  }
  return "No site is free for those nights.";
}
