#pragma once

#include "../settings.h"

/* The search page's files, and the paths by which it signs people in. Thread-safe. */
struct page;

struct page *page_open(const struct proxy_settings *settings, GError **error);
void page_close(struct page *page);
bool page_reload(struct page *page, GError **error);

/* These two are what struct tg_service asks for. */
bool page_is_open(const struct page *page, const char *path);
bool page_authenticate(struct page *page, struct tg_request *request);

/* Answers now or later, or returns false if the path is not the page's. */
bool page_serve(struct page *page, struct tg_request *request);
