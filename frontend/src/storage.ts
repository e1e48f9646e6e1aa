/** The browser's storage, as JSON. It may be full or switched off, and then it holds nothing. */

function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export const storage = {
  read: <Item>(key: string) => attempt((): Item => JSON.parse(localStorage.getItem(key) ?? "")),
  /** Whether the item was stored. */
  write: (key: string, item: unknown): boolean =>
    attempt(() => {
      localStorage.setItem(key, JSON.stringify(item));
      return true;
    }) ?? false,
  remove: (key: string) => attempt(() => localStorage.removeItem(key)),
  keys: (prefix: string): string[] =>
    attempt(() => Object.keys(localStorage).filter((key) => key.startsWith(prefix))) ?? [],
};
