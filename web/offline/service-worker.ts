// Keeps the site for use offline, and gives its responses the headers without which a browser lets
// no threads share memory. So any host of static files will do.
export type {};

declare const self: ServiceWorkerGlobalScope;
/** The build writes these in. */
declare const SITE: { version: string; files: string[] };

const { scope } = self.registration;
// Another copy of the site may share the origin, under another path.
const prefix = `karst ${scope} `;
const cacheName = prefix + SITE.version;
const addresses = new Set(SITE.files.map((file) => new URL(file, scope).href));

async function kept(address: string): Promise<Response> {
  const cache = await caches.open(cacheName);
  const found = await cache.match(address);
  if (found) return found;
  const response = await fetch(address, { cache: "no-cache" });
  // With no room for a copy, the page still loads.
  if (response.ok) cache.put(address, response.clone()).catch(() => {});
  return response;
}

async function keepAll(): Promise<void> {
  const cache = await caches.open(cacheName);
  for (const address of addresses) {
    if (!(await cache.match(address))) await cache.add(new Request(address, { cache: "no-cache" }));
  }
}

async function isolated(address: string): Promise<Response> {
  // The page must load even if the browser's cache is broken.
  const response = await kept(address).catch(() => fetch(address));
  const headers = new Headers(response.headers);
  headers.set("Cross-Origin-Opener-Policy", "same-origin");
  headers.set("Cross-Origin-Embedder-Policy", "require-corp");
  return new Response(response.body, { status: response.status, headers });
}

// A first visit must not wait for files that it may never need. A new version takes over only whole.
self.addEventListener("install", (event) => {
  if (self.registration.active) event.waitUntil(keepAll());
});

self.addEventListener("activate", (event) => {
  const forget = (names: string[]) =>
    Promise.all(
      names
        .filter((name) => name.startsWith(prefix) && name !== cacheName)
        .map((name) => caches.delete(name)),
    );
  event.waitUntil(caches.keys().then(forget));
});

self.addEventListener("message", (event) => event.waitUntil(keepAll()));

self.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const address = origin + pathname.replace(/index\.html$/, "");
  if (addresses.has(address)) event.respondWith(isolated(address));
});
