// What a page remembers for as long as its browser tab is open, so that it outlasts a visit to the site's other pages.

const keyOf = (name: string) => `${location.pathname.replace(/index\.html$/, '')} ${name}`;

export function recall<T>(name: string): T | undefined {
  try {
    return JSON.parse(sessionStorage.getItem(keyOf(name)) ?? 'null') ?? undefined;
  } catch {
    // A browser that blocks cookies throws on any use of its storage.
    return undefined;
  }
}

export function remember(name: string, value: unknown): void {
  try {
    sessionStorage.setItem(keyOf(name), JSON.stringify(value));
  } catch {
    // The address still has the settings.
  }
}
