// Long lists come in pages.

export const PAGE_LENGTH = 100;

export interface Page {
  offset: number;
  total: number;
  next_offset?: number;
  /** The command for the next page. */
  next?: string;
}

/** Without a limit, the rest of the list. */
export interface Paging {
  limit?: number;
  offset?: number;
}

export function cut<Item>(items: readonly Item[], { limit, offset = 0 }: Paging): Item[] {
  return items.slice(offset, limit === undefined ? undefined : offset + limit);
}

/** Where an answer has several lists, they are all cut alike, and there is a next page until the longest ends. */
export function pageOf({ limit, offset = 0 }: Paging, total: number, longest = total): Page {
  const hasMore = limit !== undefined && offset + limit < Math.max(total, longest);
  return { offset, total, ...(hasMore && { next_offset: offset + limit }) };
}
