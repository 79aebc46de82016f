/* Small scenes with inlets and outlets. */
#ifndef WEIR_TEST_OPENING_SCENES_H
#define WEIR_TEST_OPENING_SCENES_H

#include "scenarios/cases.h"

/* Poiseuille flow, 10 particles across: 0.01 m2/s, with a pressure that falls by 120 Pa a metre. */
#define CHANNEL                                                                                                        \
    PLANE(0.01)                                                                                                        \
    "gravity = 0 0\n[fluid]\nviscosity = 0.001\n[tank]\nmin = 0 0\nmax = 0.3 0.1\nslip = none\n"                       \
    "[water.all]\nmin = 0 0\nmax = 0.3 0.1\nvelocity = 60*y*(0.1 - y), 0\n"                                            \
    "[inlet.in]\nface = -x\nvelocity = 60*y*(0.1 - y), 0\n[outlet.out]\nface = +x\npressure = 0\n"                     \
    "[probe.first]\nat = 0.05 0.05\n[probe.second]\nat = 0.25 0.05\n[probe.out]\ntype = flow\nat = 0.3 0\n"

/* Uniform flow, 8 particles deep: 0.08 m2/s. */
#define RIVER                                                                                                          \
    PLANE(0.025)                                                                                                       \
    "[tank]\nmin = 0 0\nmax = 0.5 0.4\n[water.all]\nmin = 0 0\nmax = 0.5 0.2\nvelocity = 0.4 0\n"                      \
    "[inlet.in]\nface = -x\nlevel = 0.2\nvelocity = 0.4 0\n[outlet.out]\nface = +x\nlevel = 0.2\n"                     \
    "[probe.level]\ntype = height\nat = 0.25 0\n"

/* An empty tank, and 0.075 m2/s. */
#define HOSE                                                                                                           \
    PLANE(0.025) "[tank]\nmin = 0 0\nmax = 0.5 0.5\n[inlet.hose]\ncenter = 0.1 0.3\nradius = 0.0375\nvelocity = 1 0\n"

/* A dry flume in 3D, with a bed that reaches both its ends: 0.004 m3/s from the face, and pi / 400 from the hose. */
#define FLUME                                                                                                          \
    SPACE(0.025)                                                                                                       \
    "[tank]\nmin = 0 0 0\nmax = 0.3 0.3 0.15\n[solid.bed]\nmin = 0 0 0\nmax = 0.3 0.05 0.05\n"                         \
    "[inlet.in]\nface = -x\nlevel = 0.1\ndischarge = 0.004\n[outlet.out]\nface = +x\n"                                 \
    "[inlet.hose]\ncenter = 0.1 0.2 0.075\nradius = 0.05\nvelocity = 0.6 -0.8 0\n"

static inline void assert_all_counted(const weir_summary *counts)
{
    assert_int_equal(counts->particles + counts->entered, counts->present + counts->left + counts->removed);
}

/* m^dimension */
static inline double volume_of(const flow *run, int64_t particles)
{
    return (double)particles * weir_scene_of(run->simulation)->volume;
}

#endif
