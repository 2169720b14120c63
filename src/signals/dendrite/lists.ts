const NONE: readonly never[] = [];

/** Lists by key. A list that was handed out never changes, so its items may leave while it is being walked. */
export class Lists<Item> {
  readonly #lists = new Map<string, readonly Item[]>();

  get(key: string): readonly Item[] {
    return this.#lists.get(key) ?? NONE;
  }

  all(): Item[] {
    return [...this.#lists.values()].flat();
  }

  add(key: string, item: Item): void {
    const list = this.#lists.get(key);
    this.#lists.set(key, list ? [...list, item] : [item]);
  }

  remove(key: string, item: Item): void {
    const list = this.get(key);
    if (list.length === 1 && list[0] === item) this.#lists.delete(key);
    else if (list.includes(item)) this.#lists.set(key, list.toSpliced(list.indexOf(item), 1));
  }
}
