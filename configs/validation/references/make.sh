#!/bin/sh
# Writes the tables in this folder that come from formulas.
set -eu
cd "$(dirname "$0")"
export LC_ALL=C

awk 'BEGIN {
    print "# The speed midway between plates 0.1 m apart, at a viscosity of 0.01 m2/s, by Fourier series."
    print "time[s],poiseuille_x[m/s],couette_x[m/s]"
    pi = atan2(0, -1)
    for (row = 1; row <= 40; row++) {
        driven = 1; dragged = 0.5
        for (n = 1; n < 40; n += 2) {
            wave = sin(n * pi / 2) * exp(-(n * pi) ^ 2 * row / 40)
            driven -= 32 * wave / (n * pi) ^ 3; dragged -= 2 * wave / (n * pi)
        }
        printf "%g,%.5f,%.5f\n", row / 40, driven, dragged
    }
}' > channel.csv

awk 'BEGIN {
    print "# A roll like that of SPHERIC test 10: 4 degrees, with a period of 1.6366 s, eased in from rest."
    print "time[s],angle[deg]"
    pi = atan2(0, -1); delay = 0.171
    for (t = 0; t < 7.01; t += 0.04)
        printf "%g,%.5f\n", t, 4 * sin(2 * pi * ((t ^ 4 + delay ^ 4) ^ 0.25 - delay) / 1.6366)
}' > sloshing-roll.csv
