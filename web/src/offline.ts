// The page's side of the service worker.

/** Unset where the browser has none or refuses one, as on a page that is not secure. */
async function activeWorker(): Promise<ServiceWorker | undefined> {
  try {
    await navigator.serviceWorker.register("service-worker.js");
    return (await navigator.serviceWorker.ready).active ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * Only a page that came through the worker may have threads, so a first visit loads the page again,
 * before it downloads the game. Gives whether it is doing so.
 */
export async function reloadsForThreads(): Promise<boolean> {
  const hasReloaded = history.state === "reloaded";
  if (crossOriginIsolated || hasReloaded) return false;
  const patience = new Promise<undefined>((resolve) => setTimeout(resolve, 3000));
  if (navigator.serviceWorker?.controller || !(await Promise.race([activeWorker(), patience])))
    return false;
  history.replaceState("reloaded", "");
  location.reload();
  return true;
}

/** Has the rest of the site fetched, for use offline. */
export async function keepSite(): Promise<void> {
  (await activeWorker())?.postMessage("keep");
}
