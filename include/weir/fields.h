/* Declaring fields, and the fields through which plugins meet. Fluid and wall particles each have their own copy. */
#ifndef WEIR_FIELDS_H
#define WEIR_FIELDS_H

#include <weir/lanes.h>

/* Where a pass finds a value: at its own particles, at one neighbour for all lanes, or at one parent for each. */
typedef struct weir_place {
    const void *data;
    uint64_t stride, index;
    const int32_t *parents;
    int broadcast;
} weir_place;

WEIR_INLINE real weir_load_column(weir_place place, int column)
{
    const float *data = (const float *)place.data + column * place.stride;
    real value = zero;
    if (place.broadcast)
        return splat(data[place.index]);
    if (WEIR_LANES > 1 && !place.parents)
        memcpy(&value, data + place.index, sizeof value);
    else
        for (int lane = 0; lane < WEIR_LANES; lane++)
            WEIR_LANE(value, lane) = data[place.parents ? (uint64_t)place.parents[place.index + lane] : place.index];
    return value;
}

WEIR_INLINE vector weir_load_columns(weir_place place, int first)
{
    return make_vector(weir_load_column(place, first), weir_load_column(place, first + 1),
                       WEIR_DIMENSION == 3 ? weir_load_column(place, first + 2) : zero);
}

#define weir_load_real(place) weir_load_column(place, 0)
#define weir_load_vector(place) weir_load_columns(place, 0)

WEIR_INLINE whole weir_load_whole(weir_place place)
{
    const int32_t *data = (const int32_t *)place.data;
    whole value;
    for (int lane = 0; lane < WEIR_LANES; lane++)
        WEIR_LANE(value, lane) = data[place.broadcast ? place.index
                                      : place.parents ? (uint64_t)place.parents[place.index + lane]
                                                      : place.index + lane];
    return value;
}

/* A store returns a real that is not zero where the value was not finite. */
WEIR_INLINE real weir_store_real(void *data, uint64_t stride, uint64_t index, real value)
{
    (void)stride;
    *(real *)((float *)data + index) = value;
    return value * 0.0f;
}

WEIR_INLINE real weir_store_whole(void *data, uint64_t stride, uint64_t index, whole value)
{
    (void)stride;
    *(whole *)((int32_t *)data + index) = value;
    return zero;
}

WEIR_INLINE real weir_store_vector(void *data, uint64_t stride, uint64_t index, vector value)
{
    real check = weir_store_real(data, 0, index, value.x) + weir_store_real(data, 0, stride + index, value.y);
    return WEIR_DIMENSION == 3 ? check + weir_store_real(data, 0, 2 * stride + index, value.z) : check;
}

#define WEIR_LAYOUT_real(flags) (flags), 1
#define WEIR_LAYOUT_whole(flags) (flags) | WEIR_WHOLE, 1
#define WEIR_LAYOUT_vector(flags) (flags), WEIR_DIMENSION

#define WEIR_JOIN(a, b) WEIR_JOIN_NOW(a, b)
#define WEIR_JOIN_NOW(a, b) a##b
#define WEIR_QUOTE(text) WEIR_QUOTE_NOW(text)
#define WEIR_QUOTE_NOW(text) #text
#define WEIR_FIELD_SECTION WEIR_JOIN(weir_fields_, WEIR_DIMENSION)

/* The linker collects the descriptions in one section, which becomes the plugin's table of fields. */
#define WEIR_DESCRIBE_FIELD(name, ...)                                                                                 \
    static const weir_field weir_field_##name = {sizeof(weir_field), __VA_ARGS__, #name};                              \
    static const weir_field *weir_listed_##name __attribute__((used, section(WEIR_QUOTE(WEIR_FIELD_SECTION)))) =       \
        &weir_field_##name

/* Declares a field of type real, vector or whole, with WEIR_SCRATCH or WEIR_PERSISTENT. Hooks name it as FIELD(name).
 */
#define WEIR_FIELD(type, name, flags)                                                                                  \
    WEIR_INLINE type weir_get_##name(weir_place place)                                                                 \
    {                                                                                                                  \
        return weir_load_##type(place);                                                                                \
    }                                                                                                                  \
    WEIR_INLINE real weir_set_##name(void *data, uint64_t stride, uint64_t index, type value)                          \
    {                                                                                                                  \
        return weir_store_##type(data, stride, index, value);                                                          \
    }                                                                                                                  \
    WEIR_DESCRIBE_FIELD(name, WEIR_LAYOUT_##type(flags))
#define FIELD(name) (&weir_field_##name)

/* ---- Of fluid and wall particles ---- */

#define WEIR_STATE (WEIR_SHARED | WEIR_PERSISTENT | WEIR_WALL_SCRATCH)
WEIR_FIELD(vector, position, WEIR_STATE); /* m. Add to it, but take separations from n.r, which knows periodic axes */
WEIR_FIELD(vector, velocity, WEIR_STATE); /* m/s: that at which the particle really moves */
WEIR_FIELD(real, density, WEIR_STATE);    /* kg/m^3 */
WEIR_FIELD(real, pressure, WEIR_STATE);   /* Pa */
WEIR_FIELD(real, volume, WEIR_SHARED | WEIR_PERSISTENT); /* m^dimension. A wall particle's is that of water at rest */

/* ---- Of fluid particles ---- */

WEIR_FIELD(whole, id, WEIR_STATE);
WEIR_FIELD(real, support, WEIR_STATE);              /* m: the radius. Only the host writes it */
WEIR_FIELD(real, next_support, WEIR_SHARED);        /* m: from the smoothing policy */
WEIR_FIELD(vector, wall_acceleration, WEIR_SHARED); /* m/s^2: from the boundary's `force`, and from effects */

/* The private wall pair, for walls without particles: their part Z of the kernel sum, its gradient, their velocity.
 * The pair is the particle's mirror image: Z grows at 2 (velocity - pair_velocity) . pair_gradient. */
WEIR_FIELD(real, pair_fill, WEIR_SHARED);
WEIR_FIELD(vector, pair_gradient, WEIR_SHARED);
WEIR_FIELD(vector, pair_velocity, WEIR_SHARED);

/* One of up to three walls near a fluid particle. Their order holds until the lists are rebuilt. */
typedef struct near_wall {
    real distance; /* m; negative behind the wall, and WEIR_FAR if there is no wall */
    real cover;    /* how much of the solid at the particle's mirror image is this wall's: under 1 at convex edges */
    real no_slip;  /* 1 or 0 */
    real body;     /* which solid */
    vector normal; /* from the wall to the water */
    vector velocity;
    vector gravity; /* less the wall's acceleration */
} near_wall;

#define WEIR_FAR 1e9f
#define WEIR_NEAR_WALL_COLUMNS (4 + 3 * WEIR_DIMENSION)
WEIR_DESCRIBE_FIELD(nearest_walls, WEIR_SHARED, 3 * WEIR_NEAR_WALL_COLUMNS);

WEIR_INLINE near_wall weir_load_near_wall(weir_place place, int number)
{
    int first = number * WEIR_NEAR_WALL_COLUMNS;
    near_wall result = {weir_load_column(place, first),
                        weir_load_column(place, first + 1),
                        weir_load_column(place, first + 2),
                        weir_load_column(place, first + 3),
                        weir_load_columns(place, first + 4),
                        weir_load_columns(place, first + 4 + WEIR_DIMENSION),
                        weir_load_columns(place, first + 4 + 2 * WEIR_DIMENSION)};
    return result;
}

/* ---- Of wall particles ---- */

/* The host fills these for the particles of fill_walls and cover_walls; a boundary that emits particles writes them. */
WEIR_FIELD(vector, normal, WEIR_SHARED);           /* towards the nearest water */
WEIR_FIELD(real, depth, WEIR_SHARED);              /* m behind the surface */
WEIR_FIELD(real, no_slip, WEIR_SHARED);            /* 1 or 0 */
WEIR_FIELD(real, body, WEIR_SHARED);               /* which solid */
WEIR_FIELD(vector, surface_velocity, WEIR_SHARED); /* m/s, with a lid's sliding */
WEIR_FIELD(vector, wall_gravity, WEIR_SHARED);     /* m/s^2: gravity less the wall's acceleration */

/* The boundary's side of the contract. Against fluid particle i, a wall particle b has the pressure
 * share * max(0, p_i + rho wall_gravity . (x_b - x_i)) + pressure. */
WEIR_FIELD(real, share, WEIR_SHARED | WEIR_PERSISTENT);
WEIR_FIELD(vector, slip_velocity, WEIR_SHARED);             /* m/s: what viscosity sees */
WEIR_FIELD(real, lookout, WEIR_SHARED | WEIR_PERSISTENT);   /* m along the normal to where it finds its neighbours */
WEIR_FIELD(real, wall_fill, WEIR_SHARED | WEIR_PERSISTENT); /* of solved walls: their own part of the kernel sum */
WEIR_FIELD(whole, sibling, WEIR_SHARED);                    /* of emitted particles: 0, 1, ... for each parent */

#endif
