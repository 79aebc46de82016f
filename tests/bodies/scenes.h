/* A small scene with all that free solids do: floating, sinking, contact, a mooring and a hinge. */
#ifndef WEIR_TEST_BODY_SCENES_H
#define WEIR_TEST_BODY_SCENES_H

#define HARBOUR                                                                                                        \
    "[simulation]\ndimension = 2\nspacing = 0.02\nduration = 0.25\n[output]\ninterval = 0.1\n"                         \
    "[tank]\nmin = 0 0\nmax = 0.8 0.4\n[water.pool]\nmin = 0 0\nmax = 0.8 0.2\nvelocity = 0.3*sin(pi*x/0.8), 0\n"      \
    "[solid.boat]\nmin = 0.1 0.16\nmax = 0.3 0.26\ndensity = 400\n"                                                    \
    "[solid.stone]\nmin = 0.4 0.06\nmax = 0.5 0.14\ndensity = 3000\n"                                                  \
    "[solid.flap]\nmin = 0.62 0\nmax = 0.68 0.22\ndensity = 600\n[hinge.foot]\non = flap\nat = 0.65 0.01\n"            \
    "[spring.line]\non = boat\nat = 0.1 0.2\nanchor = 0 0.1\nstiffness = 2000\ndamping = 20\n"                         \
    "[probe.boat]\ntype = position\non = boat\n"

#endif
