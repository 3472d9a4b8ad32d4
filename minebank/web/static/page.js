// Starts the static game, once the page is known to be of the build that is published now.
// It imports nothing itself, since a page of any earlier build may load it.

const address = new URL(location.href);
const site = await fetch("site.json", { cache: "no-cache" })
  .then((answer) => answer.json())
  .catch(() => null); // site.js says what is wrong

const isStale = site?.build && site.build !== document.documentElement.dataset.build;

if (isStale && address.searchParams.get("build") !== site.build) {
  address.searchParams.set("build", site.build); // no cache has this address yet
  location.replace(address);
} else if (isStale) {
  Object(document.getElementById("status")).textContent = "A new version of the game is on its way. Reload the page in a few minutes.";
} else {
  if (address.searchParams.has("build")) {
    address.searchParams.delete("build");
    history.replaceState(null, "", address);
  }
  import("./app.js").catch(reportError); // the page itself tells of an error
}

export {};
