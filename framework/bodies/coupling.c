#include "bodies/coupling.h"

dpoint along_freedoms(int freedoms, int kind, dpoint vector)
{
    for (int axis = 0; axis < 3; axis++)
        vector.at[axis] = freedoms >> (3 * kind + axis) & 1 ? vector.at[axis] : 0;
    return vector;
}

/* R T R^T, along the free axes. The others get `locked` on the diagonal. */
static tensor posed(tensor stored, const body_state *state, int freedoms, int kind, double locked)
{
    body_state back = {.axis = state->axis, .angle = -state->angle};
    tensor now = tensor_diagonal(locked);
    for (int axis = 0; axis < 3; axis++) {
        dpoint unit = dpoint_of(axis_direction(axis));
        if (freedoms >> (3 * kind + axis) & 1)
            now.row[axis] =
                along_freedoms(freedoms, kind, state_turned(state, tensor_times(stored, state_turned(&back, unit))));
    }
    return now;
}

/* The largest eigenvalue of the layer over the inertia, by the power method. */
static double lightness_of(const water_coupling *coupling, int freedoms, int kind)
{
    const body_state start = {.axis = {{0, 0, 1}}};
    tensor inertia = posed(coupling->inertia[kind], &start, freedoms, kind, 1);
    tensor layer = posed(coupling->layer[kind], &start, freedoms, kind, 0);
    dpoint mode = {{0.48, 0.64, 0.6}};
    double growth = 1;
    for (int round = 0; round < 20 && growth > 0; round++) {
        mode = tensor_solve(inertia, tensor_times(layer, dpoint_scale(mode, 1 / growth)));
        growth = dpoint_length(mode);
    }
    return growth;
}

/* A hinge mixes shifts and turns, so all must lag alike. */
water_coupling coupling_of(const body_mass *mass, int freedoms, bool is_hinged, double water_density)
{
    water_coupling coupling = {freedoms, {mass->inertia[0], mass->inertia[1]}, .lightness = 0};
    for (int kind = 0; kind < 2; kind++) {
        coupling.layer[kind] = tensor_along((tensor){0}, mass->layer[kind], water_density);
        bool may_come_round = kind == 0 && freedoms >> 3 && freedoms & 7; /* to show any side to a free axis */
        coupling.lightness = fmax(coupling.lightness, lightness_of(&coupling, may_come_round ? 7 : freedoms, kind));
    }
    for (int kind = 0; kind < 2 && is_hinged; kind++)
        coupling.layer[kind] = tensor_along((tensor){0}, coupling.inertia[kind], coupling.lightness);
    return coupling;
}

static tensor with_layer(const water_coupling *coupling, const body_state *state, int kind, double depth)
{
    return posed(tensor_along(coupling->inertia[kind], coupling->layer[kind], depth), state, coupling->freedoms, kind,
                 1);
}

dpoint share_of_impulse(const water_coupling *coupling, const body_state *state, int kind, double depth, dpoint impulse)
{
    impulse = along_freedoms(coupling->freedoms, kind, impulse);
    return tensor_times(with_layer(coupling, state, kind, 0),
                        tensor_solve(with_layer(coupling, state, kind, depth), impulse));
}

dpoint share_of_acceleration(const water_coupling *coupling, const body_state *state, int kind, double depth,
                             dpoint change)
{
    change = along_freedoms(coupling->freedoms, kind, change);
    return tensor_solve(with_layer(coupling, state, kind, depth),
                        tensor_times(with_layer(coupling, state, kind, 0), change));
}
