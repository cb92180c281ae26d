#include "sandbox.h"

#include <trimgate/error.h>

#include <errno.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <seccomp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* PDFs in Chinese, Japanese and Korean refer to tables in here. */
#define POPPLER_DATA "/usr/share/poppler"

/* These reach nothing but the process itself and the descriptors that it holds. */
static const int harmless_calls[] = {
	SCMP_SYS(brk),		SCMP_SYS(clock_gettime),
	SCMP_SYS(close),	SCMP_SYS(exit),
	SCMP_SYS(exit_group),	SCMP_SYS(fstat),
	SCMP_SYS(futex),	SCMP_SYS(getpid),
	SCMP_SYS(getrandom),	SCMP_SYS(gettid),
	SCMP_SYS(gettimeofday), SCMP_SYS(lseek),
	SCMP_SYS(mprotect),	SCMP_SYS(mremap),
	SCMP_SYS(munmap),	SCMP_SYS(pread64),
	SCMP_SYS(read),		SCMP_SYS(recvfrom),
	SCMP_SYS(recvmsg),	SCMP_SYS(restart_syscall),
	SCMP_SYS(rt_sigaction), SCMP_SYS(rt_sigprocmask),
	SCMP_SYS(rt_sigreturn), SCMP_SYS(sched_yield),
	SCMP_SYS(sigaltstack),	SCMP_SYS(time),
};

static bool fail(GError **error, const char *step, int code)
{
	return tg_fail(error, TG_ERROR_FAILED, "entering the sandbox: %s: %s", step,
		       g_strerror(code));
}

/* The environment may hold secrets, and standard error may be the log file. */
static bool drop_inheritance(GError **error)
{
	int null = open("/dev/null", O_WRONLY | O_CLOEXEC);

	if (null < 0 || dup2(null, STDERR_FILENO) < 0)
		return fail(error, "/dev/null", errno);
	close(null);
	for (char **variable = environ; variable != NULL && *variable != NULL; variable++)
		explicit_bzero(*variable, strlen(*variable));
	clearenv();
	/* Or libc would look for the time zone's file at each date. */
	setenv("TZ", "UTC0", 1);
	return true;
}

/* The limit is on top of what is mapped already, which is terabytes under a sanitizer. */
static bool limit_resources(int64_t memory, GError **error)
{
	g_autofree char *status = NULL;
	struct rlimit data = { 0 };

	if (!g_file_get_contents("/proc/self/status", &status, NULL, error))
		return false;

	const char *line = strstr(status, "VmData:");
	rlim_t mapped = line ? g_ascii_strtoull(line + strlen("VmData:"), NULL, 10) * 1024 : 0;

	getrlimit(RLIMIT_DATA, &data);
	data.rlim_cur = data.rlim_max = MIN(data.rlim_max, mapped + memory);
	if (setrlimit(RLIMIT_DATA, &data) != 0 ||
	    setrlimit(RLIMIT_CORE, &(struct rlimit){ 0 }) != 0)
		return fail(error, "setrlimit", errno);
	if (prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0) != 0 ||
	    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
		return fail(error, "prctl", errno);
	return true;
}

/* Returns whether Landlock now keeps the process from reading anything outside the folder. */
static bool confine_reading(const char *folder)
{
	struct landlock_ruleset_attr handled = { LANDLOCK_ACCESS_FS_READ_FILE |
						 LANDLOCK_ACCESS_FS_READ_DIR };
	int ruleset = syscall(SYS_landlock_create_ruleset, &handled, sizeof(handled), 0);

	if (ruleset < 0)
		return false;

	struct landlock_path_beneath_attr rule = { handled.handled_access_fs,
						   open(folder, O_PATH | O_CLOEXEC) };
	bool confined = syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule,
				0) == 0 &&
			syscall(SYS_landlock_restrict_self, ruleset, 0) == 0;

	close(rule.parent_fd);
	close(ruleset);
	return confined;
}

/* Returns 0, or a negative errno. */
static int allow_calls(scmp_filter_ctx filter, int channel, bool may_open)
{
	const struct {
		int call;
		struct scmp_arg_cmp condition;
	} guarded_calls[] = {
		{ SCMP_SYS(sendto), SCMP_A0(SCMP_CMP_EQ, channel) },
		{ SCMP_SYS(write), SCMP_A0(SCMP_CMP_EQ, STDERR_FILENO) },
		{ SCMP_SYS(tgkill), SCMP_A0(SCMP_CMP_EQ, getpid()) },
		{ SCMP_SYS(madvise), SCMP_A2(SCMP_CMP_EQ, MADV_DONTNEED) },
		/* A shared mapping could write to a file, and both kinds escape RLIMIT_DATA. */
		{ SCMP_SYS(mmap), SCMP_A3(SCMP_CMP_MASKED_EQ, MAP_SHARED | MAP_GROWSDOWN, 0) },
		/* This is how glibc does fstat(). */
		{ SCMP_SYS(newfstatat), SCMP_A3(SCMP_CMP_EQ, AT_EMPTY_PATH) },
	};
	int result = 0;

	for (size_t i = 0; result == 0 && i < G_N_ELEMENTS(harmless_calls); i++)
		result = seccomp_rule_add(filter, SCMP_ACT_ALLOW, harmless_calls[i], 0);
	for (size_t i = 0; result == 0 && i < G_N_ELEMENTS(guarded_calls); i++)
		result = seccomp_rule_add(filter, SCMP_ACT_ALLOW, guarded_calls[i].call, 1,
					  guarded_calls[i].condition);
	if (result != 0 || !may_open)
		return result;
	return seccomp_rule_add(
		filter, SCMP_ACT_ALLOW, SCMP_SYS(openat), 1,
		SCMP_A2(SCMP_CMP_MASKED_EQ, O_ACCMODE | O_CREAT | O_TRUNC | O_PATH, O_RDONLY));
}

static bool filter_calls(int channel, bool may_open, GError **error)
{
	scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
	int result = filter != NULL ? allow_calls(filter, channel, may_open) : -ENOSYS;

	if (result == 0)
		result = seccomp_attr_set(filter, SCMP_FLTATR_API_SYSRAWRC, 1)
				 ?: seccomp_load(filter);
	seccomp_release(filter);
	return result == 0 || fail(error, "seccomp", -result);
}

bool sandbox_enter(int channel, int64_t memory, GError **error)
{
	return drop_inheritance(error) && limit_resources(memory, error) &&
	       filter_calls(channel, confine_reading(POPPLER_DATA), error);
}
