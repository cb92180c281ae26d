#include "service.h"

#include "extractor.h"
#include "formats/formats.h"
#include "sandbox.h"
#include "worker/channel.h"

#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* A message of one byte, with room for one descriptor. */
struct envelope {
	struct msghdr message;
	struct iovec content;
	char byte;
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
};

static void envelope_init(struct envelope *envelope)
{
	*envelope = (struct envelope){
		.message = { .msg_iov = &envelope->content,
			     .msg_iovlen = 1,
			     .msg_control = envelope->control,
			     .msg_controllen = sizeof(envelope->control) },
		.content = { &envelope->byte, 1 },
	};
}

bool service_send_file(int channel, int fd)
{
	struct envelope envelope;

	envelope_init(&envelope);

	struct cmsghdr *header = CMSG_FIRSTHDR(&envelope.message);

	*header = (struct cmsghdr){ CMSG_LEN(sizeof(fd)), SOL_SOCKET, SCM_RIGHTS };
	memcpy(CMSG_DATA(header), &fd, sizeof(fd));
	return sendmsg(channel, &envelope.message, MSG_NOSIGNAL) == 1;
}

/* Returns -1 once the parent has gone. */
static int receive_file(int channel)
{
	struct envelope envelope;
	int fd = -1;

	envelope_init(&envelope);
	if (recvmsg(channel, &envelope.message, 0) == 1 && CMSG_FIRSTHDR(&envelope.message) != NULL)
		memcpy(&fd, CMSG_DATA(CMSG_FIRSTHDR(&envelope.message)), sizeof(fd));
	return fd;
}

static bool answer(int channel, int fd, const struct extract_settings *settings,
		   const struct detector *detector)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, FALSE, &error);

	close(fd);
	if (file == NULL)
		return channel_send_error(channel, error, NULL);

	g_autoptr(parse) parse = parse_new(settings, detector);

	file_read(parse, span_of(g_mapped_file_get_contents(file), g_mapped_file_get_length(file)));
	parse_finish(parse);
	return channel_send(channel,
			    g_variant_new(SERVICE_ANSWER_TYPE, parse->content_type ?: "",
					  parse->title ?: "", parse->author ?: "", parse->text->str,
					  parse->outcome.parsers, parse->outcome.gaps),
			    NULL);
}

static void serve(int channel)
{
	bool broken = false;
	g_autoptr(GVariant) packed = channel_receive(channel, EXTRACT_SETTINGS_TYPE, &broken, NULL);

	if (packed == NULL)
		return;

	struct extract_settings settings = extract_settings_unpack(packed);
	g_autoptr(GError) error = NULL;
	struct detector *detector = formats_prepare(&error);

	if (detector == NULL || !sandbox_enter(channel, settings.extract_memory, &error)) {
		channel_send_error(channel, error, NULL);
		_exit(EXIT_FAILURE);
	}
	channel_send(channel, g_variant_new("()"), NULL);
	for (int fd; (fd = receive_file(channel)) >= 0 && answer(channel, fd, &settings, detector);)
		;
	/* The libraries' exit handlers would make calls that the sandbox refuses. */
	_exit(EXIT_SUCCESS);
}

const struct child_role extractor_role = { "extractor", serve };
