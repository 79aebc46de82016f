/* The benchmark cases. The default set of either device is sized to take a few minutes. */
#include "bench/bench.h"
#include "shared/command/embed.h"
#include "shared/command/memory.h"

#include <string.h>

EMBED(column_text, EMBEDDED "/benchmarks/column3d.ini");
EMBED(defaults_text, EMBEDDED "/benchmarks/column-defaults.ini");
EMBED(cube_text, EMBEDDED "/benchmarks/cube.ini");
EMBED(flood_text, EMBEDDED "/benchmarks/flood.ini");
EMBED(dam_text, EMBEDDED "/papers/zhu-dam-break.ini");
EMBED(wave_text, EMBEDDED "/validation/standing-wave.ini");
EMBED(vortex_text, EMBEDDED "/validation/taylor-green.ini");

static const benchmark_scene column = {"column3d.ini", column_text}, cube = {"cube.ini", cube_text},
                             dam = {"zhu-dam-break.ini", dam_text}, defaults = {"column-defaults.ini", defaults_text},
                             wave = {"standing-wave.ini", wave_text}, vortex = {"taylor-green.ini", vortex_text},
                             flood = {"flood.ini", flood_text};

enum { QUICK_STEPS = 10 };
static const double QUICK_DURATION = 0.1;

/* The column's sizes, by its particles. */
#define SMALL .spacing = 0.02, .quick_spacing = 0.05
#define USUAL .spacing = 0.01, .quick_spacing = 0.05
#define LARGE .spacing = 0.005, .quick_spacing = 0.025
#define LARGEST .spacing = 0.0025, .quick_spacing = 0.02

#define COLUMN(solver)                                                                                                 \
    "column-" solver, "a collapsing column of 18,000 particles for 1 s, on the defaults of " solver, WHOLE_FLOW,       \
        .scene = &defaults, "pipeline.solver=" solver, SMALL, .duration = 1, .device = "cpu"
/* By linear theory: the starting velocity times cos(omega t). */
#define WAVE_ANSWER                                                                                                    \
    "exact.velocity=-0.006785*sin(2*pi*x)*cosh(2*pi*y)*cos(7.8364*t),"                                                 \
    "0.006785*cos(2*pi*x)*sinh(2*pi*y)*cos(7.8364*t)"
#define WAVE(solver)                                                                                                   \
    "wave-" solver, "two periods of a standing wave to 5%, 20 to 80 particles across, with " solver, TO_ERROR,         \
        .scene = &wave, "pipeline.solver=" solver " " WAVE_ANSWER, .spacing = 0.05, .quick_spacing = 0.05,             \
        .duration = 1.6036, .stated_error = 0.05, .device = "cpu"
#define VORTEX(solver)                                                                                                 \
    "vortex-" solver, "1 s of the Taylor-Green vortex to 0.3%, 20 to 80 particles across, with " solver, TO_ERROR,     \
        .scene = &vortex, "pipeline.solver=" solver, .spacing = 0.05, .quick_spacing = 0.05, .duration = 1,            \
        .stated_error = 0.003, .device = "cpu"

#define LIGHT ONE_PART, .scene = &column, .aim = AIM_LIGHT
#define ENGINEERING                                                                                                    \
    ONE_PART, .scene = &column, "kernel.type=wendland kernel.support=3 solver.wcsph.diffusion=0.1",                    \
              .aim = AIM_ENGINEERING
#define SPLASH .start = 0.5 /* the front has hit the far wall */

#define ITERATIVE(solver)                                                                                              \
    solver, "18,000 particles for 1 s, at 0.1% compression and support 2", ONE_PART,                                   \
        .scene = &column, "pipeline.solver=" solver " solver." solver ".tolerance=0.001", SMALL, .duration = 1,        \
        .device = "cpu", .aim = AIM_SECONDS
#define SUPPORT(smoothing)                                                                                             \
    "support-" smoothing, "18,000 particles for 0.5 s: light with summation density and the smoothing " smoothing,     \
        ONE_PART, .scene = &column, "solver.wcsph.density=summation pipeline.smoothing=" smoothing, SMALL,             \
                  .duration = 0.5, .device = "cpu"
#define DAM(wall)                                                                                                      \
    "dam-" wall, "the 2D dam break of Zhu et al., 1,681 particles for 2 s, with the wall " wall, ONE_PART,             \
        .scene = &dam, "pipeline.boundary=" wall, .spacing = 0.018, .quick_spacing = 0.018, .duration = 2,             \
        .device = "cpu"
#define FLOOD SET_UP, .scene = &flood, .quick_spacing = 0.1, .steps = 1

const benchmark benchmarks[] = {
    {COLUMN("wcsph")},
    {COLUMN("consistent"), .base = "column-wcsph"},
    {COLUMN("dfsph"), .base = "column-wcsph"},
    {COLUMN("iisph"), .base = "column-wcsph"},
    {COLUMN("pcisph"), .base = "column-wcsph"},
    {WAVE("wcsph")},
    {WAVE("consistent")},
    {WAVE("dfsph")},
    {WAVE("iisph")},
    {WAVE("pcisph")},
    {VORTEX("wcsph")},
    {VORTEX("consistent")},
    {VORTEX("dfsph")},
    {VORTEX("iisph")},
    {VORTEX("pcisph")},
    {"light", "144,000 particles from the lattice: WCSPH, cubic kernel, support 2, no diffusion", LIGHT, USUAL,
     .steps = 200, .device = "cpu"},
    {"light-splash", "light from t = 0.5 s", LIGHT, USUAL, SPLASH, .steps = 200, .device = "cpu"},
    {"light-one-thread", "light on one thread", LIGHT, USUAL, .steps = 200, .threads = 1, .base = "light",
     .device = "cpu"},
    {"light-large", "light at 1.15 million particles", LIGHT, LARGE, .steps = 100, .base = "light", .device = "cpu"},
    {"engineering", "144,000 particles from the lattice: WCSPH, Wendland kernel, support 3, diffusion", ENGINEERING,
     USUAL, .steps = 200, .device = "cpu"},
    {"engineering-splash", "engineering from t = 0.5 s", ENGINEERING, USUAL, SPLASH, .steps = 200},
    {ITERATIVE("dfsph")},
    {ITERATIVE("iisph")},
    {ITERATIVE("pcisph")},
    {"rebuild", "new lists in every step for a lattice of 1 million particles, without walls", ONE_PART, .scene = &cube,
     USUAL, .steps = 10, .device = "cpu", .aim = AIM_REBUILDS},
    {SUPPORT("constant")},
    {SUPPORT("aslsph"), .base = "support-constant"},
    {SUPPORT("count"), .base = "support-constant"},
    {DAM("fixed-ghost")},
    {DAM("mirror")},
    {DAM("static")},
    {DAM("penalty")},
    {DAM("clamp")},
    {"gpu-light", "light at 1.15 million particles", LIGHT, LARGE, .steps = 2000, .device = "cuda"},
    {"gpu-light-splash", "gpu-light from t = 0.5 s", LIGHT, LARGE, SPLASH, .steps = 1000, .device = "cuda"},
    {"gpu-light-large", "light at 9.2 million particles", LIGHT, LARGEST, .steps = 1000, .base = "gpu-light",
     .device = "cuda"},
    {"gpu-engineering", "engineering at 1.15 million particles", ENGINEERING, LARGE, .steps = 2000, .device = "cuda"},
    {"gpu-engineering-splash", "gpu-engineering from t = 0.5 s", ENGINEERING, LARGE, SPLASH, .steps = 1000,
     .device = "cuda"},
    {"gpu-engineering-large", "engineering at 9.2 million particles", ENGINEERING, LARGEST, .steps = 1000,
     .base = "gpu-engineering", .device = "cuda"},
    {"setup-small", "setup with 66,000 particles", FLOOD, .spacing = 0.025},
    {"setup", "from the config to the first step, for a sphere under water of 530,000 particles", FLOOD,
     .spacing = 0.0125, .device = "cpu"},
    {"setup-large", "setup with 1 million particles", FLOOD, .spacing = 0.01},
};
const size_t benchmark_count = LENGTH(benchmarks);

static bool apply_settings(weir_config *config, const benchmark *which, bool quick, weir_error *error)
{
    const char *steps = which->steps ? phrase("%d", quick ? QUICK_STEPS : which->steps) : "none";
    double duration = which->steps ? 1 : quick ? QUICK_DURATION : which->duration;
    char *settings =
        g_strdup_printf("simulation.spacing=%g simulation.steps=%s simulation.duration=%g %s",
                        quick ? which->quick_spacing : which->spacing, steps, duration, which->settings ?: "");
    bool good = true;
    for (char *rest = settings, *value; good && (value = strsep(&rest, " ")) && *value;) {
        const char *key = strsep(&value, "=");
        good = weir_config_set(config, key, value, which->name, error);
    }
    free(settings);
    return good;
}

weir_config *benchmark_config(const benchmark *which, bool quick, const command_line *line, weir_error *error)
{
    weir_config *config = weir_config_parse(which->scene->text, which->scene->name, error);
    if (config && apply_settings(config, which, quick, error) && command_override(config, line, error))
        return config;
    weir_config_free(config);
    return NULL;
}
