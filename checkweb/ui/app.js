// The address says what to show: ?crawl=N is a crawl, and anything else is the form. So a reload loses nothing.

document.addEventListener("click", followIfThere);
addEventListener("pageshow", (event) => event.persisted && location.reload()); // crawls have moved on since
(query.has("crawl") ? showCrawl(Number(query.get("crawl")) || 0) : showSetup(query.get("from"))).catch(complain);
