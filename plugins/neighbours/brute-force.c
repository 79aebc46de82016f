/* No index: everything is a candidate. The reference for the other searches. */
#include <weir/search.h>

struct settings {
    uint32_t count;
};

typedef struct arguments {
    weir_query query;
    uint32_t count;
} arguments;

WEIR_KERNEL(name_everything, arguments)
{
    given->query.found[item] = 0;
    name_range(&given->query, item, 0, given->count);
}

static void build(weir_host *host, const weir_index *index)
{
    SETTINGS(host)->count = index->count;
}

static void find(weir_host *host, const weir_query *query)
{
    arguments given = {*query, SETTINGS(host)->count};
    LAUNCH(host, name_everything, query->count, given);
}

WEIR_PLUGIN(.name = "brute-force", .version = "1.0", .summary = "Tests everything against everything", .citation = "",
            WEIR_SEARCH_HOOKS(.build = build, .find = find), .settings_size = sizeof(struct settings))
