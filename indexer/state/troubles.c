#include "troubles.h"

#define KEY "coalesce(parent, '') || name"
#define REASON "coalesce(reason, 'no known file has this id')"
#define MATCHING                                                                                   \
	" FROM items WHERE condition > 1 AND condition BETWEEN ?1 AND ?2 AND (?3 IS NULL"          \
	" OR instr(lower(" KEY "), replace(lower(?3), '\\', '/')) OR instr(lower(" REASON          \
	"), lower(?3)))"

static int first_condition(const struct trouble_query *query)
{
	return MAX(query->condition, CONDITION_LIMITED);
}

static int last_condition(const struct trouble_query *query)
{
	return query->condition < 0 ? CONDITION_COUNT : query->condition;
}

void troubles_list(struct state *state, const struct trouble_query *query, trouble_fn found,
		   void *data)
{
	g_autoptr(db_rows) rows =
		db_query(state->db,
			 "SELECT " KEY ", parent IS NULL, is_folder, condition,"
			 " " REASON MATCHING " ORDER BY condition, parent, name LIMIT ?4 OFFSET ?5",
			 "iisll", first_condition(query), last_condition(query), query->text,
			 query->limit, query->offset);

	while (db_next(state->db, rows))
		found(&(struct trouble){ db_text(rows, 0), db_int(rows, 1), db_int(rows, 2),
					 db_int(rows, 3), db_text(rows, 4) },
		      data);
}

int64_t troubles_count(struct state *state, const struct trouble_query *query)
{
	return db_number(state->db, "SELECT count(*)" MATCHING, "iis", first_condition(query),
			 last_condition(query), query->text);
}

void troubles_tally(struct state *state, const struct trouble_query *query, reason_fn found,
		    void *data)
{
	g_autoptr(db_rows) rows = db_query(state->db,
					   "SELECT condition, " REASON ", count(*)" MATCHING
					   " GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT ?4",
					   "iisl", first_condition(query), last_condition(query),
					   query->text, query->limit);

	while (db_next(state->db, rows))
		found(db_int(rows, 0), db_text(rows, 1), db_int(rows, 2), data);
}
