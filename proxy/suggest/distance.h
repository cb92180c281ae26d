#pragma once

#include <glib.h>

enum {
	DISTANCE_MAX_LETTERS = 64
};

/*
 * Returns from 0.5 to 1 for a word that is one or two edits away, and 0 for any other. Swapping
 * two neighbours is one edit.
 */
double distance_closeness(const char *typed, const char *candidate);

/*
 * Returns a Java regular expression that rules out most words that are further away, so that Solr
 * need not count them. typed holds only letters and digits.
 */
char *distance_pattern(const char *typed);
