#include "samr.h"

#include "dom_sid.h"

#include <gen_ndr/ndr_samr.h>

#define SAMR_CALL(rpc, operation, call, error)                                                     \
	rpc_call(rpc, &ndr_table_samr, NDR_SAMR_##operation, &(call), &(call).out.result, error)

enum {
	SERVER,
	DOMAIN,
	GROUP,
	HANDLE_COUNT
};

static bool read_members(struct rpc *rpc, const char *group_sid, struct policy_handle *handles,
			 struct lsa_SidArray *members_out, GError **error)
{
	struct dom_sid *domain = dom_sid_from_text(rpc_scratch(rpc), group_sid);
	uint32_t rid = domain->sub_auths[--domain->num_auths];
	struct samr_Connect2 connect = {
		.in = { rpc_server(rpc),
			SAMR_ACCESS_CONNECT_TO_SERVER | SAMR_ACCESS_LOOKUP_DOMAIN },
		.out.connect_handle = &handles[SERVER],
	};
	struct samr_OpenDomain open_domain = {
		.in = { &handles[SERVER], SAMR_DOMAIN_ACCESS_OPEN_ACCOUNT, domain },
		.out.domain_handle = &handles[DOMAIN],
	};
	struct samr_OpenAlias open_group = {
		.in = { &handles[DOMAIN], SAMR_ALIAS_ACCESS_GET_MEMBERS, rid },
		.out.alias_handle = &handles[GROUP],
	};
	struct samr_GetMembersInAlias list = { .in = { &handles[GROUP] }, .out.sids = members_out };

	return SAMR_CALL(rpc, CONNECT2, connect, error) &&
	       SAMR_CALL(rpc, OPENDOMAIN, open_domain, error) &&
	       SAMR_CALL(rpc, OPENALIAS, open_group, error) &&
	       SAMR_CALL(rpc, GETMEMBERSINALIAS, list, error);
}

char **samr_group_members(struct rpc *rpc, const char *group_sid, GError **error)
{
	g_autoptr(GStrvBuilder) sids = g_strv_builder_new();
	struct policy_handle handles[HANDLE_COUNT] = { 0 };
	struct lsa_SidArray members = { 0 };
	bool read = read_members(rpc, group_sid, handles, &members, error);

	for (size_t i = HANDLE_COUNT; i-- > 0;) {
		struct samr_Close close = { .in.handle = &handles[i], .out.handle = &handles[i] };

		if (!ndr_policy_handle_empty(&handles[i]))
			SAMR_CALL(rpc, CLOSE, close, NULL);
	}
	for (size_t i = 0; read && i < members.num_sids; i++) {
		g_autofree char *sid = members.sids ? dom_sid_to_text(members.sids[i].sid) : NULL;

		if (sid != NULL)
			g_strv_builder_add(sids, sid);
		else
			read = rpc_fail_malformed(error);
	}
	return read ? g_strv_builder_end(sids) : NULL;
}
