// Where the script lives between visits: a link's fragment, which no server sees, or this tab.

const DRAFT = "cloche-draft";

export function shareLink(code: string): string {
  const link = new URL(location.href);
  link.hash = new URLSearchParams({ code }).toString();
  return link.href;
}

export function sharedCode(): string | null {
  return new URLSearchParams(location.hash.slice(1)).get("code");
}

/** Keeps `code` across a reload, and drops a link that no longer holds it. */
export function saveDraft(code: string): void {
  if (location.hash !== "" && sharedCode() !== code) {
    history.replaceState(null, "", location.pathname + location.search);
  }
  try {
    sessionStorage.setItem(DRAFT, code);
  } catch {
    // Storage may be full or switched off.
  }
}

export function draft(): string | null {
  try {
    return sessionStorage.getItem(DRAFT);
  } catch {
    return null;
  }
}
