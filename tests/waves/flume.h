/* A flume so short that a wave is back at the paddle within two seconds. */
#ifndef WEIR_TEST_FLUME_H
#define WEIR_TEST_FLUME_H

#define SHORT_FLUME                                                                                                    \
    "[simulation]\ndimension = 2\nspacing = 0.05\nduration = 2\n"                                                      \
    "[tank]\nmin = -0.3 0\nmax = 1 0.7\n"                                                                              \
    "[solid.paddle]\nmin = -0.1 -0.1\nmax = 0 0.7\nwave_height = 0.08\nwave_period = 1.3\n"                            \
    "[water.flume]\nmin = 0 0\nmax = 1 0.4\n"

#endif
