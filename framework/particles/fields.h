/* The particles of one rank: the fields of all plugins, and their memory. */
#ifndef WEIR_PARTICLES_FIELDS_H
#define WEIR_PARTICLES_FIELDS_H

#include "device/runtime.h"
#include "particles/arguments.h"

enum { MOST_FIELDS = 256, MOST_COLUMNS = 64, FIELD_CACHE = 2048 };

typedef struct field {
    const char *name;
    const weir_plugin *owner; /* NULL if it is shared */
    uint32_t flags, columns;
    const char *title; /* the name of the effect that shows it, which users call it by; else NULL */
    buffer values[2];  /* by set; empty until they are first used */
    buffer at_sites;   /* its values at this rank's wall sites, awake or not, if it is persistent there */
    bool follows;      /* it goes with its fluid particle through sorts and checkpoints */
    bool is_watched;   /* a plugin's own that goes into the frames: it stays with its wall site, scratch or not */
    bool is_result;    /* a plugin has written it, and it does not follow: it is sorted only if somebody asks for it */
    bool unsorted;     /* such a field is still in the order before the latest sort */
    bool stale;        /* the halo's copy is out of date */
    bool changed;      /* the awake wall particles' values differ from `at_sites` */
    bool evolves;      /* `at_sites` has changed since the start */
} field;

typedef struct particle_data {
    runtime *run;
    uint32_t count[2];   /* by set */
    uint32_t halo_count; /* copies of other fluid particles, which follow this rank's own */
    uint64_t stride[2];
    int64_t outside; /* on all ranks: fluid particles that are part of a boundary condition, and not `present` */
    int64_t next_id;
    periodic_box periodic;
    bool emitted;          /* the wall particles have parents in the fluid, and no sites */
    bool walls_referenced; /* they have their reference positions */
    bool walls_extended;   /* the boundary has given them a pressure and velocities */
    bool lookouts_current; /* none has moved or turned since its lookout point was found */
    /* While all sites are awake on several ranks: each one's share of the space further than this from any water. */
    struct rank_box *dry_shares;
    float wet_reach; /* m */

    field fields[MOST_FIELDS];
    size_t field_count;
    field *position, *velocity, *pressure, *id, *support, *normal, *lookout, *reference, *reference_support, *waived,
        *site;
    struct {
        const weir_field *key;
        const weir_plugin *plugin;
        field *value;
    } cache[FIELD_CACHE];
    buffer spares[MOST_COLUMNS + 1], keys, order; /* for sorts; `keys` also serves any scan over the fluid */
    buffer marked;                                /* positions on their way to an effect */
} particle_data;

#define FOR_EACH_FIELD(each, particles)                                                                                \
    for (__auto_type(each) = (particles)->fields; (each) < (particles)->fields + (particles)->field_count; (each)++)

void declare_fields(particle_data *particles, const weir_plugin *plugin);
field *field_of(particle_data *particles, const weir_plugin *plugin, const weir_field *description);
field *field_named(particle_data *particles, const char *name); /* or NULL */
bool is_public(const field *which);
/* One that users may ask for. `where` starts the message if there is none. */
field *public_field(particle_data *particles, const char *name, const char *where, weir_error *error);
bool kept_at_sites(const field *which);

double user_coordinate(const particle_data *particles, int axis, double along); /* of the fluid, wrapped round */

void *values_of(particle_data *particles, field *which, weir_set set); /* on the device */
point_cloud points_of(particle_data *particles, field *places, weir_set set);
void make_room(particle_data *particles, weir_set set, size_t count); /* keeps the fluid's values, and no others */
void mark_written(particle_data *particles, field *which, weir_set set);
void copy_field(particle_data *particles, field *to, field *from, weir_set set); /* the halo too */
void forget_field(particle_data *particles, field *which);
/* Between the device and columns in host memory. The caller frees those that are downloaded. */
void *download_field(particle_data *particles, field *which, weir_set set);
void upload_field(particle_data *particles, field *which, weir_set set, const void *from, size_t from_stride);

/* Sorts the fluid so that each group is compact, and drops those that are lost. It spoils the reference positions. */
void sort_particles(particle_data *particles, const wall_view *screens, float screen_reach, uint32_t lost);
void catch_up_order(particle_data *particles, field *which); /* if it is unsorted */

#endif
