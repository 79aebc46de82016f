/* A wall that does nothing but go wrong, for tests: in its tenth step, and on one rank or for one particle. */
#define WEIR_ONE_LANE
#include <weir/physics/half_space.h>

#include <signal.h>
#include <stdlib.h>

enum { NONE, REFUSAL, FAILURE, NOT_FINITE, EXIT, CRASH, SIGNAL };
enum { BAD_STEP = 10, BAD_PARTICLE = 139 };

struct settings {
    int trouble, rank;
};

WEIR_PASS(push, WEIR_FLUID, READS(id, HALF_SPACE_FIELDS), WRITES(wall_acceleration))
{
    bool spoilt = settings->trouble == NOT_FINITE && scene->step == BAD_STEP && own(id) == BAD_PARTICLE;
    put(wall_acceleration, scale(half_space_acceleration(), spoilt ? NAN : 1));
}

static int trouble_here(weir_host *host)
{
    const char *rank = getenv("OMPI_COMM_WORLD_RANK");
    return rank && strtol(rank, NULL, 10) == SETTINGS(host)->rank ? SETTINGS(host)->trouble : NONE;
}

static void start(weir_host *host)
{
    host->declare_walls(host, WEIR_WALLS_NEAREST | WEIR_WALLS_PAIRED);
    if (trouble_here(host) == REFUSAL)
        host->fail(host, "this rank will not start");
}

static void place(weir_host *host)
{
    host->run(host, &sum_half_spaces);
}

static void force(weir_host *host)
{
    int trouble = host->scene->step == BAD_STEP ? trouble_here(host) : NONE;
    if (trouble == FAILURE)
        host->fail(host, "this rank gives up");
    if (trouble == EXIT)
        exit(0);
    if (trouble == CRASH || trouble == SIGNAL)
        raise(trouble == CRASH ? SIGKILL : SIGTERM);
    host->run(host, &push);
}

WEIR_PLUGIN(.name = "troubled", .version = "1.0", .summary = "Goes wrong on request", .citation = "",
            WEIR_BOUNDARY_HOOKS(.start = start, .place = place, .force = force),
            WEIR_SETTINGS(WEIR_CHOICE(trouble, "none", "none|refusal|failure|not-finite|exit|crash|signal", "What"),
                          WEIR_INTEGER(rank, "1", 0, 99, "Where")))
