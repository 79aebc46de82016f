/* lattice CASE.ini...: fails unless each rank's stretch of the water has the bytes that it has in the whole. */
#include "geometry/geometry.h"
#include "plugins/catalog.h"

ranks_opener weir_ranks_open;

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
