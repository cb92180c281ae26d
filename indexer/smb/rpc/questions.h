#pragma once

/* What smb/server.c asks its child process. Each question is its number and a list of strings. */
#define QUESTION_TYPE "(uas)"

enum question {
	ASK_SERVER,	  /* nothing; is it Windows, its domain's SID, its own SID: (bss) */
	ASK_SHARE_ACL,	  /* nothing; the descriptor: s */
	ASK_SIDS,	  /* SIDs; the kind, name and domain SID of each: a(uss) */
	ASK_NAME,	  /* a name; its SID: s */
	ASK_MEMBERS,	  /* a local group's SID; its members: as */
	ASK_LINK_TARGETS, /* a DFS link's path; its targets: as */
	QUESTION_COUNT,
};

/* Takes SMB_SETTINGS_TYPE first, and then answers questions until the channel closes. */
void questions_serve(int channel);
