#pragma once

#include "worker/child.h"

/*
 * A child process that reads one share. Its first message is SMB_SETTINGS_TYPE, which it answers
 * with "()". Then each job gets one answer, or an error.
 */
extern const struct child_role reader_role;

enum reader_task {
	READER_ENTER, /* a folder's descriptor alone */
	READER_LIST,  /* a folder's descriptor and entries */
	READER_READ,  /* a file's descriptor and text */
};

/* The task, the path and the file's size. */
#define READER_JOB_TYPE "(ust)"

/* The descriptor, the text, and each entry: name, is a folder, is a link, size, modified. */
#define READER_ANSWER_TYPE "(smsa(sbbtx))"
