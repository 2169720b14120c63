export interface Site {
  id: string;
  name: string;
  kind: "tent" | "camper" | "cabin";
  capacity: number;
}

export interface Stay {
  site: string;
  guest: string;
  /** A date, as in 2030-07-05. */
  arrive: string;
  nights: number;
  people: number;
}

export interface Booking extends Stay {
  id: number;
  total_cents: number;
}

/** The API's refusal, with its words for the guest. */
export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

async function accepted(response: Response): Promise<Response> {
  if (response.ok) return response;
  const problem = (await response.json()) as { error: string };
  throw new ApiError(response.status, problem.error);
}

export class CampingClient {
  private readonly origin: string;
  private readonly headers: Record<string, string>;

  constructor(origin: string, apiKey = "") {
    this.origin = origin;
    this.headers = { "Content-Type": "application/json", "X-Api-Key": apiKey };
  }

  async sites(): Promise<Site[]> {
    const response = await accepted(await fetch(`${this.origin}/api/sites`));
    return (await response.json()) as Site[];
  }

  async book(stay: Stay): Promise<Booking> {
    const body = JSON.stringify(stay);
    const response = await fetch(`${this.origin}/api/bookings`, { method: "POST", headers: this.headers, body });
    return (await (await accepted(response)).json()) as Booking;
  }

  async cancel(id: number): Promise<void> {
    await accepted(await fetch(`${this.origin}/api/bookings/${id}`, { method: "DELETE", headers: this.headers }));
  }
}
