#pragma once

/* The text of a piece of HTML, without its tags, scripts and styles. Blocks end their lines. */
char *html_to_text(const char *html);
