#include "config/columns.h"

const char *const standard_columns[] = {"time",
                                        "step",
                                        "dt",
                                        "particles",
                                        "kinetic_energy",
                                        "potential_energy",
                                        "max_speed",
                                        "density_error",
                                        "neighbours_mean",
                                        "neighbours_variance",
                                        "iterations",
                                        "penetrated"};

column_endings probe_columns(const case_probe *probe, int dimension)
{
    column_endings scalar = {1, {""}}, vector = {dimension, {"_x", "_y", "_z"}};
    switch (probe->type) {
    case PROBE_VELOCITY:
    case PROBE_FORCE:
    case PROBE_POSITION:
    case PROBE_SOLID_VELOCITY:
        return vector;
    case PROBE_TORQUE:
    case PROBE_ANGLE:
        return dimension == 3 ? vector : scalar;
    case PROBE_FLOW:
        return (column_endings){2, {"", "_total"}};
    case PROBE_TENSION:
        return (column_endings){1, {"_tension"}};
    default:
        return scalar;
    }
}
