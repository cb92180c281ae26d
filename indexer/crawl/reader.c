#include "reader.h"

#include "extract/extractor.h"
#include "smb/session.h"
#include "worker/channel.h"

#include <sys/mman.h>
#include <unistd.h>

static void add_entry(const struct smb_entry *entry, void *entries)
{
	g_autofree char *name = g_utf8_make_valid(entry->name, -1);

	g_variant_builder_add(entries, "(sbbtx)", name, entry->is_folder, entry->is_link,
			      entry->size, entry->modified);
}

static bool read_text(struct smb_session *session, const char *path, uint64_t size, char **text_out,
		      GError **error)
{
	int copy = memfd_create("file", MFD_CLOEXEC);
	bool read = smb_session_read(session, path, copy, MIN(size, 1 << 20), error);
	struct extraction found = { 0 };

	read = read && extractor_run(NULL, copy, &found, error);
	*text_out = g_steal_pointer(&found.text);
	extraction_clear(&found);
	close(copy);
	return read;
}

static GVariant *do_job(struct smb_session *session, GVariant *job, GError **error)
{
	g_auto(GVariantBuilder) entries = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(sbbtx)"));
	g_autofree char *text = NULL;
	const char *path;
	guint32 task;
	guint64 size;

	g_variant_get(job, "(u&st)", &task, &path, &size);
	if (task == READER_LIST && !smb_session_list(session, path, add_entry, &entries, error))
		return NULL;
	if (task == READER_READ && !read_text(session, path, size, &text, error))
		return NULL;

	/* After the text, so that new text never goes out under the permissions of the old. */
	g_autofree char *descriptor = smb_session_descriptor(session, path, error);

	return descriptor ? g_variant_new(READER_ANSWER_TYPE, descriptor, text, &entries) : NULL;
}

static bool answer(int channel, GVariant *message, const GError *failure)
{
	return message != NULL ? channel_send(channel, message, NULL)
			       : channel_send_error(channel, failure, NULL);
}

static void reader_serve(int channel)
{
	bool broken = false;
	g_autoptr(GVariant) packed = channel_receive(channel, SMB_SETTINGS_TYPE, &broken, NULL);

	if (packed == NULL)
		return;

	struct smb_settings settings = smb_settings_unpack(packed);
	g_autoptr(GError) failure = NULL;
	g_autoptr(smb_session) session = smb_session_open(&settings, &failure);

	answer(channel, session != NULL ? g_variant_new("()") : NULL, failure);
	while (session != NULL) {
		g_autoptr(GVariant) job = channel_receive(channel, READER_JOB_TYPE, &broken, NULL);
		g_autoptr(GError) error = NULL;
		GVariant *result = job != NULL ? do_job(session, job, &error) : NULL;

		if (job == NULL || !answer(channel, result, error))
			break;
	}
}

const struct child_role reader_role = { "reader", reader_serve };
