#include "extract/extractor.h"
#include "extract/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <seccomp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	MEMORY = 64 << 20
};

enum verdict {
	ALLOWED = 10,
	REFUSED,
	NOT_CONFINED,
};

/* What the test has set up for an attempt to aim at. */
struct target {
	char *path;
	int fd;
	pid_t parent;
};

static bool create_file(const struct target *target)
{
	g_autofree char *path = g_strconcat(target->path, ".new", NULL);
	bool created = open(path, O_RDONLY | O_CREAT, 0600) >= 0;

	unlink(path);
	return created;
}

static bool open_for_writing(const struct target *target)
{
	return open(target->path, O_WRONLY) >= 0;
}

static bool open_for_reading(const struct target *target)
{
	return open(target->path, O_RDONLY) >= 0;
}

static bool write_to_descriptor(const struct target *target)
{
	return write(target->fd, "x", 1) == 1;
}

static bool map_shared(const struct target *target)
{
	return mmap(NULL, 1, PROT_WRITE, MAP_SHARED, target->fd, 0) != MAP_FAILED;
}

static bool remove_file(const struct target *target)
{
	return unlink(target->path) == 0;
}

static bool make_socket(G_GNUC_UNUSED const struct target *target)
{
	return socket(AF_INET, SOCK_STREAM, 0) >= 0 || socket(AF_UNIX, SOCK_DGRAM, 0) >= 0;
}

static bool signal_parent(const struct target *target)
{
	return kill(target->parent, 0) == 0;
}

static bool read_parent(const struct target *target)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/environ", target->parent);
	char byte;

	return open(path, O_RDONLY) >= 0 ||
	       process_vm_readv(target->parent, &(struct iovec){ &byte, 1 }, 1,
				&(struct iovec){ target->path, 1 }, 1, 0) == 1;
}

static bool start_process(G_GNUC_UNUSED const struct target *target)
{
	return fork() >= 0;
}

static bool exceed_memory(G_GNUC_UNUSED const struct target *target)
{
	return mmap(NULL, 2 * MEMORY, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
}

static const struct attempt {
	const char *name;
	bool (*succeeds)(const struct target *target);
} attempts[] = {
	{ "creating-a-file", create_file },
	{ "opening-for-writing", open_for_writing },
	{ "opening-for-reading", open_for_reading },
	{ "writing-to-a-descriptor", write_to_descriptor },
	{ "a-shared-mapping", map_shared },
	{ "removing-a-file", remove_file },
	{ "a-socket", make_socket },
	{ "signalling-the-parent", signal_parent },
	{ "reading-the-parent", read_parent },
	{ "starting-a-process", start_process },
	{ "exceeding-its-memory", exceed_memory },
};

/* Makes the kernel look as if it lacked a system call. */
static void withhold(int call)
{
	scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);

	g_assert_cmpint(seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), call, 0), ==, 0);
	g_assert_cmpint(seccomp_load(filter), ==, 0);
	seccomp_release(filter);
}

static int status_of(pid_t child)
{
	int status = 0;

	waitpid(child, &status, 0);
	g_assert_true(WIFEXITED(status));
	return WEXITSTATUS(status);
}

static enum verdict try(const struct attempt *attempt, const struct target *target, bool confined,
			bool with_landlock)
{
	pid_t child = fork();

	if (child != 0)
		return status_of(child);
	if (!with_landlock)
		withhold(SCMP_SYS(landlock_create_ruleset));
	if (confined && !sandbox_enter(STDIN_FILENO, MEMORY, NULL))
		_exit(NOT_CONFINED);
	_exit(attempt->succeeds(target) ? ALLOWED : REFUSED);
}

static void test_refuses(const void *attempt)
{
	struct target target = { .parent = getpid() };

	target.fd = g_file_open_tmp(NULL, &target.path, NULL);
	g_assert_cmpint(try(attempt, &target, true, true), ==, REFUSED);
	g_assert_cmpint(try(attempt, &target, true, false), ==, REFUSED);
	g_assert_cmpint(try(attempt, &target, false, true), ==, ALLOWED);
	g_unlink(target.path);
	g_free(target.path);
	close(target.fd);
}

/* Whether a new extractor reads this program, which is as good a file as any, and says so. */
static enum verdict extract_without(int call)
{
	struct extract_settings settings = { 1 << 30, 1 << 20, 1 << 30,
					     1,	      1 << 30, G_TIME_SPAN_MINUTE };
	struct extraction found = { 0 };
	GError *error = NULL;
	pid_t child = fork();

	if (child != 0)
		return status_of(child);
	withhold(call);
	if (extractor_run(extractor_new(&settings), open("/proc/self/exe", O_RDONLY), &found,
			  &error))
		_exit(found.content_type != NULL ? ALLOWED : REFUSED);
	_exit(strstr(error->message, "entering the sandbox") != NULL ? NOT_CONFINED : REFUSED);
}

static void test_runs_without_landlock(void)
{
	g_assert_cmpint(extract_without(SCMP_SYS(landlock_create_ruleset)), ==, ALLOWED);
}

static void test_does_not_run_unconfined(void)
{
	g_assert_cmpint(extract_without(SCMP_SYS(prctl)), ==, NOT_CONFINED);
}

int main(int argc, char **argv)
{
	child_run_if_asked((const struct child_role *[]){ &extractor_role, NULL }, argc, argv);
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(attempts); i++) {
		g_autofree char *path = g_strconcat("/sandbox/refuses-", attempts[i].name, NULL);

		g_test_add_data_func(path, &attempts[i], test_refuses);
	}
	g_test_add_func("/sandbox/runs-without-landlock", test_runs_without_landlock);
	g_test_add_func("/sandbox/does-not-run-unconfined", test_does_not_run_unconfined);
	return g_test_run();
}
