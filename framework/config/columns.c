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
        return vector;
    case PROBE_TORQUE:
        return dimension == 3 ? vector : scalar;
    case PROBE_FLOW:
        return (column_endings){2, {"", "_total"}};
    default:
        return scalar;
    }
}
