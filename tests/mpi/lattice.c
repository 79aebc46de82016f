/* lattice CASE.ini...: fails unless each rank's stretch of the water, and of the walls' sites, has the bytes that it
 * has in the whole. */
#include "plugins/catalog.h"
#include "walls/sites.h"

ranks_opener weir_ranks_open;

static site_list ordered_sites(runtime *run, const geometry *shapes, bool covers)
{
    run->summary.dimension = shapes->view.dimension;
    float spacing = run->scene.spacing = shapes->view.spacing;
    site_list sites = covers ? geometry_cover(shapes, run->ranks, spacing / 2, spacing / 2, &run->error)
                             : geometry_fill(shapes, run->ranks, 3 * spacing, &run->error);
    order_sites(run, &sites);
    return sites;
}

static bool same_sites(const geometry *shapes, bool covers, const communicator *ranks)
{
    runtime alone = {.ranks = &single_rank}, together = {.ranks = ranks};
    SCOPED site_list whole = ordered_sites(&alone, shapes, covers);
    SCOPED site_list part = ordered_sites(&together, shapes, covers);
    SCOPED size_t *counts = gather_from_all(&together, &part.count, sizeof part.count);
    size_t first = 0, total = 0;
    for (int rank = 0; counts && rank < ranks->size; total += counts[rank++])
        first += rank < ranks->rank ? counts[rank] : 0;
    return total && total == whole.count && (double)part.count < 1.2 * (double)total / ranks->size &&
           // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the very bits are to be the same
           memcmp(part.items, whole.items + first, part.count * sizeof *part.items) == 0;
}

static void compare(const char *path, const communicator *ranks, weir_error *error)
{
    weir_config *config = weir_config_read(path, error);
    weir_case *description = config ? case_create(config, NULL, (weir_log){0}, error) : NULL;
    geometry *shapes = description ? geometry_create(description, (weir_log){0}, error) : NULL;
    water_lattice whole = {0}, part = {0};
    if (shapes && geometry_water(shapes, &single_rank, &whole, error) && geometry_water(shapes, ranks, &part, error)) {
        double count = (double)part.count;
        ranks->sum(&count, 1, error);
        if (count != (double)whole.count || part.count > whole.count / (size_t)ranks->size + 1 ||
            part.drop != whole.drop || part.full != whole.full || part.left_out != whole.left_out ||
            memcmp(part.sites, whole.sites + part.first, part.count * sizeof *part.sites) != 0)
            fail(error, WEIR_FAILED, "%s differs on rank %d", path, ranks->rank);
    }
    for (int covers = 0; covers < 2 && ranks->agree(error) && shapes; covers++)
        if (!same_sites(shapes, covers, ranks))
            fail(error, WEIR_FAILED, "the %s of %s differs on rank %d", covers ? "cover" : "fill", path, ranks->rank);
    free(whole.sites);
    free(part.sites);
    geometry_free(shapes);
    case_free(description);
    weir_config_free(config);
}

int main(int argc, char **argv)
{
    weir_error error = {0};
    const communicator *ranks = weir_ranks_open(&error);
    for (int k = 1; k < argc && ranks && ranks->agree(&error); k++)
        compare(argv[k], ranks, &error);
    fputs(error.message, stderr);
    return has_failed(&error);
}
