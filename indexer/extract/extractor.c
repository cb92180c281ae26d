#include "extractor.h"

#include "outcome.h"
#include "parse/parse.h"
#include "service.h"
#include "solr_cell.h"

#include <trimgate/error.h>

#include <poll.h>
#include <string.h>

/* Loading the libraries on a busy machine has nothing to do with the time that a file may take. */
#define START_TIMEOUT G_TIME_SPAN_MINUTE

struct extractor {
	const struct extract_settings *settings;
	struct child *child; /* started when first needed */
};

void extraction_clear(struct extraction *extraction)
{
	g_free(extraction->content_type);
	g_free(extraction->title);
	g_free(extraction->author);
	g_free(extraction->text);
	g_free(extraction->problem);
	g_free(extraction->recipe);
	*extraction = (struct extraction){ 0 };
}

bool extraction_is_current(const char *recipe, const struct extract_settings *settings)
{
	return recipe_is_current(recipe, settings);
}

static struct extraction conclude(struct extraction found, struct outcome outcome,
				  const struct extract_settings *settings)
{
	found.problem = g_strdup(outcome_problem(outcome));
	found.recipe = outcome_recipe(outcome, settings);
	return found;
}

struct extraction extraction_of_oversized(const struct extract_settings *settings)
{
	return conclude((struct extraction){ 0 },
			(struct outcome){ .gaps = OUTCOME_BIT(GAP_FILE_SIZE) }, settings);
}

struct extractor *extractor_new(const struct extract_settings *settings)
{
	return g_memdup2(&(struct extractor){ settings }, sizeof(struct extractor));
}

void extractor_free(struct extractor *extractor)
{
	if (extractor == NULL)
		return;
	child_stop(extractor->child);
	g_free(extractor);
}

static struct child *start_child(const struct extract_settings *settings, GError **error)
{
	g_autoptr(child) child = child_start(&extractor_role, START_TIMEOUT, error);
	g_autoptr(GVariant) ready = NULL;

	if (child != NULL && child_send(child, extract_settings_pack(settings), error))
		ready = child_receive(child, "()", error);
	if (ready != NULL)
		return g_steal_pointer(&child);
	g_prefix_error(error, "starting the text extractor: ");
	return NULL;
}

/* The child is not trusted to have kept to the limit. GVariant has checked the encoding. */
static char *copy_within(const char *text, size_t limit)
{
	return *text != '\0' && strlen(text) <= limit ? g_strdup(text) : NULL;
}

static void read_answer(GVariant *answer, const struct extract_settings *settings,
			struct extraction *found, struct outcome *outcome)
{
	const char *content_type, *title, *author, *text;

	g_variant_get(answer, "(&s&s&s&suu)", &content_type, &title, &author, &text,
		      &outcome->parsers, &outcome->gaps);
	found->content_type = copy_within(content_type, MAX_PROPERTY);
	found->title = copy_within(title, MAX_PROPERTY);
	found->author = copy_within(author, MAX_PROPERTY);
	found->text = copy_within(text, settings->max_text_size);
}

static bool answers_in_time(struct child *child, int64_t timeout)
{
	struct pollfd answer = { child_fd(child), POLLIN };

	return TEMP_FAILURE_RETRY(poll(&answer, 1, timeout / G_TIME_SPAN_MILLISECOND)) != 0;
}

static bool ask_child(struct extractor *extractor, int fd, struct extraction *found,
		      struct outcome *outcome, GError **error)
{
	const struct extract_settings *settings = extractor->settings;
	g_autoptr(child) child = g_steal_pointer(&extractor->child) ?: start_child(settings, error);
	g_autoptr(GError) cause = NULL;

	if (child == NULL)
		return false;
	if (service_send_file(child_fd(child), fd) &&
	    !answers_in_time(child, settings->extract_timeout)) {
		outcome->gaps = OUTCOME_BIT(GAP_TIMEOUT);
		child_give_up(child);
		return true;
	}

	g_autoptr(GVariant) answer = child_receive(child, SERVICE_ANSWER_TYPE, &cause);

	if (child_is_broken(child)) {
		outcome->gaps = OUTCOME_BIT(GAP_CRASH);
		return true;
	}
	if (answer == NULL)
		return tg_fail(error, TG_ERROR_FAILED, "extracting text: %s", cause->message);
	read_answer(answer, settings, found, outcome);
	extractor->child = g_steal_pointer(&child);
	return true;
}

bool extractor_run(struct extractor *extractor, int fd, struct extraction *extraction_out,
		   GError **error)
{
	const struct extract_settings *settings = extractor->settings;
	struct extraction found = { 0 };
	struct outcome outcome = { 0 };
	bool done = ask_child(extractor, fd, &found, &outcome, error);

	/* An earlier file or a signal may have ended the child, so only a second crash counts. */
	if (done && outcome.gaps == OUTCOME_BIT(GAP_CRASH) && extractor->child == NULL)
		done = ask_child(extractor, fd, &found, &outcome, error);
	if (done && (outcome.gaps & OUTCOME_BIT(GAP_UNKNOWN_TYPE)) && settings->solr_cell_url)
		done = solr_cell_extract(settings, fd, &found, &outcome, error);
	if (done)
		*extraction_out = conclude(found, outcome, settings);
	else
		extraction_clear(&found);
	return done;
}
