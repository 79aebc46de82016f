/* rewrite CASE.ini STATE: across the ranks, mirrors the water in x = 0.3, saves it, and goes on in a new simulation.
 * The first rank prints the sum of id times x at the end. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <weir/weir.h>

static bool mirror(weir_simulation *simulation, weir_error *error)
{
    weir_values places;
    if (!weir_read(simulation, WEIR_FLUID, "position", &places, error))
        return false;
    double *at = places.data, kept = places.count ? at[1] : 0;
    for (size_t i = 0; i < places.count; i++)
        at[3 * i] = 0.6 - at[3 * i], at[1] = NAN;
    weir_error refusal = {0}; /* which every rank must learn of */
    bool refused = !weir_write(simulation, "position", &places, &refusal) && refusal.status == WEIR_BAD_INPUT;
    if (places.count)
        at[1] = kept;
    bool written = weir_write(simulation, "position", &places, error);
    free(places.data);
    return refused && written;
}

int main(int argc, char **argv)
{
    weir_error error = {0};
    weir_config *config = argc == 3 ? weir_config_read(argv[1], &error) : NULL;
    weir_catalog *catalog = config ? weir_catalog_open(NULL, 0, (weir_log){0}, &error) : NULL;
    weir_options options = {.size = sizeof options, .threads = 1, .across_ranks = getenv("OMPI_COMM_WORLD_SIZE")};
    weir_simulation *first = catalog ? weir_open(config, catalog, &options, &error) : NULL;
    weir_simulation *second = first ? weir_open(config, catalog, &options, &error) : NULL;
    weir_values ids = {0}, places = {0};
    bool good = second && mirror(first, &error) && weir_advance(first, 0.01, NULL, &error) &&
                weir_save(first, argv[2], &error) && weir_restore(second, argv[2], &error) &&
                weir_advance(second, 0.04, NULL, &error) && weir_read(second, WEIR_FLUID, "id", &ids, &error) &&
                weir_read(second, WEIR_FLUID, "position", &places, &error);
    double sum = 0;
    for (size_t i = 0; i < places.count; i++)
        sum += ((int32_t *)ids.data)[i] * ((double *)places.data)[3 * i];
    if (places.count)
        printf("%.9g\n", sum);
    fputs(error.message, stderr);
    free(ids.data);
    free(places.data);
    weir_close(first);
    weir_close(second);
    weir_catalog_close(catalog);
    weir_config_free(config);
    return !good;
}
