#include "walls/site_homes.h"

#include "geometry/point.h"

/* Sites go in parcels. One is whole blocks on any device, so a rank wakes the same blocks as if it had all. */
enum { PARCEL = 32 };

/* A ball round its sites, before any motion. */
struct parcel {
    point centre;
    float radius; /* infinite if they lie in walls that may part */
    int32_t body;
};

static size_t lesser(size_t one, size_t another)
{
    return one < another ? one : another;
}

static size_t first_at_home(const site_homes *homes, int rank)
{
    size_t parcels = ((size_t)homes->total + PARCEL - 1) / PARCEL;
    return lesser(homes->total, parcels * (size_t)rank / (size_t)homes->particles->run->ranks->size * PARCEL);
}

static size_t parcel_count(const site_homes *homes)
{
    return ((size_t)homes->count + PARCEL - 1) / PARCEL;
}

static size_t sites_in(const site_homes *homes, size_t parcel)
{
    return lesser(PARCEL, homes->count - parcel * PARCEL);
}

static point centre_now(const site_homes *homes, size_t parcel)
{
    return body_place(&homes->shapes->view.bodies[homes->parcels[parcel].body], homes->parcels[parcel].centre);
}

/* ---- Homes ---- */

static struct parcel parcel_of(const wall_body *bodies, const wall_site *sites, size_t count)
{
    struct parcel made = {.body = sites->body};
    for (size_t k = 0; k < count; k++)
        made.centre = point_along(made.centre, sites[k].position, 1 / (float)count);
    for (size_t k = 0; k < count; k++) {
        bool may_part = sites[k].body != made.body && (bodies[sites[k].body].moves || bodies[made.body].moves);
        made.radius = may_part ? INFINITY : fmaxf(made.radius, point_distance(made.centre, sites[k].position));
    }
    return made;
}

void settle_sites(site_homes *homes, site_list ordered)
{
    runtime *run = homes->particles->run;
    SCOPED size_t *counts = gather_from_all(run, &ordered.count, sizeof ordered.count);
    SCOPED size_t *sent = host_memory(run, (size_t)run->ranks->size, sizeof *sent);
    if (!sent)
        return;
    size_t before = 0, count;
    for (int rank = 0; rank < run->ranks->size; rank++) {
        before += rank < run->ranks->rank ? counts[rank] : 0;
        homes->total += (uint32_t)counts[rank];
    }
    for (size_t rank = 0, done = 0; rank < (size_t)run->ranks->size; done += sent[rank++]) {
        size_t end = first_at_home(homes, (int)rank + 1);
        sent[rank] = end > before ? lesser(end - before, ordered.count) - done : 0;
    }
    homes->sites = trade_items(run, ordered.items, sent, sizeof(wall_site), &count);
    homes->first = (uint32_t)first_at_home(homes, run->ranks->rank);
    homes->count = (uint32_t)count;
    homes->parcels = host_memory(run, parcel_count(homes), sizeof *homes->parcels);
    for (size_t k = 0; homes->parcels && k < parcel_count(homes); k++)
        homes->parcels[k] = parcel_of(homes->shapes->view.bodies, &homes->sites[k * PARCEL], sites_in(homes, k));
}

void clear_homes(site_homes *homes)
{
    free(homes->sites);
    free(homes->parcels);
    free(homes->lent.items);
    free(homes->lent_to);
    free(homes->numbers);
    *homes = (site_homes){homes->particles, .shapes = homes->shapes};
}

rank_box *share_walls(site_homes *homes)
{
    size_t count = parcel_count(homes);
    SCOPED float *centres = host_memory(homes->particles->run, count, 3 * sizeof *centres);
    for (size_t k = 0; centres && k < 3 * count; k++)
        centres[k] = coordinate(centre_now(homes, k % count), (int)(k / count));
    return share_space(homes->particles->run, centres, count);
}

float *values_at_home(site_homes *homes, const field *which)
{
    size_t number = (size_t)(which - homes->particles->fields);
    homes->of[number].is_copied = false;
    /* One to spare, so that a rank with no sites also knows that there are values. */
    return reserve(homes->particles->run, &homes->of[number].values,
                   ((size_t)which->columns * homes->count + 1) * sizeof(float));
}

/* ---- Loans ---- */

static bool touches(const rank_box *box, point centre, float radius)
{
    for (int axis = 0; axis < 3; axis++)
        if (coordinate(centre, axis) + radius < box->low[axis] || coordinate(centre, axis) - radius > box->high[axis])
            return false;
    return true;
}

/* `wanted` has two boxes for each rank. Returns whether the loans differ from the last. */
static bool choose_loans(site_homes *homes, const rank_box *wanted)
{
    runtime *run = homes->particles->run;
    size_t ranks = (size_t)run->ranks->size, earlier_count = homes->lent.count;
    SCOPED uint32_t *earlier = homes->lent.items;
    SCOPED size_t *earlier_to = homes->lent_to;
    memset(&homes->lent, 0, sizeof homes->lent);
    homes->lent_to = host_memory(run, ranks, sizeof *homes->lent_to);
    for (size_t rank = 0; homes->lent_to && rank < ranks; rank++)
        for (uint32_t k = 0; k < parcel_count(homes); k++) {
            point centre = centre_now(homes, k);
            float radius = homes->parcels[k].radius;
            if (touches(&wanted[2 * rank], centre, radius) || touches(&wanted[2 * rank + 1], centre, radius))
                homes->lent_to[rank] += list_push(homes->lent, k, &run->error) ? sites_in(homes, k) : 0;
        }
    return !earlier_to || !homes->lent_to || earlier_count != homes->lent.count ||
           memcmp(earlier_to, homes->lent_to, ranks * sizeof *earlier_to) != 0 ||
           (earlier_count && memcmp(earlier, homes->lent.items, earlier_count * sizeof *earlier) != 0);
}

/* From an item for each site that is at home here, to one for each that is borrowed. The caller frees those. */
static void *lend(const site_homes *homes, const void *items, size_t width, size_t *count)
{
    runtime *run = homes->particles->run;
    SCOPED char *outgoing = host_memory(run, homes->lent.count * PARCEL, width);
    for (size_t k = 0, filled = 0; outgoing && k < homes->lent.count; k++) {
        size_t parcel = homes->lent.items[k], bytes = sites_in(homes, parcel) * width;
        memcpy(outgoing + filled, (const char *)items + parcel * PARCEL * width, bytes);
        filled += bytes;
    }
    return trade_items(run, outgoing, homes->lent_to, width, count);
}

wall_site *borrow_sites(site_homes *homes, const rank_box wanted[2], uint32_t *count)
{
    runtime *run = homes->particles->run;
    SCOPED rank_box *all = gather_from_all(run, wanted, 2 * sizeof *wanted);
    double changes = choose_loans(homes, all);
    sum_over_ranks(run, &changes, 1);
    SCOPED uint32_t *numbers = changes > 0 ? host_memory(run, homes->count, sizeof *numbers) : NULL;
    if (!numbers)
        return NULL;
    for (uint32_t k = 0; k < homes->count; k++)
        numbers[k] = homes->first + k;
    for (size_t k = 0; k < MOST_FIELDS; k++)
        homes->of[k].is_copied = false;
    size_t borrowed;
    free(homes->numbers);
    homes->numbers = lend(homes, numbers, sizeof *numbers, &borrowed);
    *count = (uint32_t)borrowed;
    return lend(homes, homes->sites, sizeof *homes->sites, &borrowed);
}

void borrow_values(site_homes *homes)
{
    runtime *run = homes->particles->run;
    FOR_EACH_FIELD (each, homes->particles) {
        __auto_type home = &homes->of[each - homes->particles->fields];
        if (!home->values.data || home->is_copied)
            continue;
        home->is_copied = true;
        release(run, &each->at_sites);
        for (size_t column = 0, count; column < each->columns; column++) {
            SCOPED float *own =
                download(run, (float *)home->values.data + column * homes->count, homes->count * sizeof *own);
            SCOPED float *borrowed = lend(homes, own, sizeof *own, &count);
            float *copies = reserve(run, &each->at_sites, (each->columns * count + 1) * sizeof *copies);
            if (!failed(run))
                copy_bytes(run, copies + column * count, borrowed, count * sizeof *copies);
        }
    }
}

uint32_t *awake_site_numbers(const site_homes *homes)
{
    uint32_t *numbers = download_field(homes->particles, homes->particles->site, WEIR_WALL);
    for (uint32_t k = 0; !failed(homes->particles->run) && k < homes->particles->count[WEIR_WALL]; k++)
        numbers[k] = homes->numbers[numbers[k]];
    return numbers;
}

/* A row is a site's number and then its values. */
void return_values(site_homes *homes, field *which)
{
    particle_data *particles = homes->particles;
    runtime *run = particles->run;
    size_t awake = particles->count[WEIR_WALL], width = which->columns + 1, count;
    SCOPED bool *owned = owned_particles(particles, WEIR_WALL);
    SCOPED uint32_t *numbers = awake_site_numbers(homes);
    SCOPED uint32_t *columns = download_field(particles, which, WEIR_WALL);
    SCOPED uint32_t *rows = host_memory(run, awake, width * sizeof *rows);
    SCOPED size_t *sent = host_memory(run, (size_t)run->ranks->size, sizeof *sent);
    for (size_t index = 0, rank = 0, filled = 0; sent && index < awake; index++) {
        if (!owned[index])
            continue;
        while (numbers[index] >= first_at_home(homes, (int)rank + 1))
            rank++;
        sent[rank]++;
        rows[filled++] = numbers[index];
        for (size_t column = 0; column < which->columns; column++)
            rows[filled++] = columns[column * awake + index];
    }
    SCOPED uint32_t *returned = trade_items(run, rows, sent, width * sizeof *rows, &count);
    size_t bytes = (size_t)which->columns * homes->count * sizeof(float);
    float *kept = values_at_home(homes, which);
    SCOPED uint32_t *merged = download(run, kept, bytes);
    for (size_t row = 0; merged && row < count; row++)
        for (size_t column = 0; column < which->columns; column++)
            merged[column * homes->count + returned[row * width] - homes->first] = returned[row * width + 1 + column];
    copy_bytes(run, kept, merged, bytes);
}
