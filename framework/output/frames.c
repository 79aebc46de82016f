/* A run's frames: what goes into them, the thread that writes them, and the collections that list them. */
#include "output/frames.h"

#include "config/text.h"
#include "simulation/simulation.h"

/* A collection is rewritten whole. Doing so only when it has grown by 1 part in 64, or after a while, keeps the cost of
 * a frame the same however many came before. */
enum { RELIST_GROWTH = 64, RELIST_SECONDS = 5 };

/* An index still needs the arrays' names and types. */
static void free_values(frame_writer *frames)
{
    for (vtk_grid *grid = frames->grids; grid < frames->grids + FRAME_KINDS; grid++)
        for (size_t i = 0; i < grid->array_count; i++) {
            free(grid->arrays[i].values.data);
            grid->arrays[i].values.data = NULL;
        }
}

static void free_grids(frame_writer *frames)
{
    free_values(frames);
    for (vtk_grid *grid = frames->grids; grid < frames->grids + FRAME_KINDS; grid++) {
        free(grid->arrays);
        *grid = (vtk_grid){0};
    }
}

/* Every rank has the walls' whole surface. */
static bool has_pieces(const frame_writer *frames, frame_kind kind)
{
    return frames->ranks->size > 1 && kind != FRAME_WALLS;
}

/* ---- Copying a frame ---- */

static bool copy_field(vtk_grid *grid, weir_simulation *simulation, weir_set set, const char *name, weir_error *error)
{
    for (size_t i = 0; i < grid->array_count; i++)
        if (strcmp(grid->arrays[i].name, name) == 0)
            return true;
    vtk_array array = {.name = name};
    if (!simulation_read_own(simulation, set, name, &array.values, error))
        return false;
    grid->arrays[grid->array_count++] = array;
    return true;
}

static bool copy_particles(vtk_grid *grid, weir_simulation *simulation, weir_set set, weir_error *error)
{
    enum { MOST_STANDARD = 8 };
    static const char *const standard[][MOST_STANDARD] = {
        [WEIR_FLUID] = {"position", "id", "velocity", "density", "pressure", "support", "neighbours"},
        [WEIR_WALL] = {"position", "velocity", "pressure", "volume"}};
    const weir_case *description = simulation_case(simulation);
    size_t further = description->field_count;
    *grid =
        (vtk_grid){.corners = 1,
                   .arrays = allocate(MOST_STANDARD + further + description->effect_count, sizeof(vtk_array), error)};
    bool good = simulation_ranks(simulation)->agree(error) && grid->arrays;
    for (const char *const *name = standard[set]; good && *name; name++)
        good = copy_field(grid, simulation, set, *name, error);
    for (size_t i = 0; good && i < further; i++)
        good = copy_field(grid, simulation, set, description->fields[i], error);
    for (size_t i = 0; good && set == WEIR_FLUID && i < description->effect_count; i++)
        good =
            !description->effects[i].is_shown || copy_field(grid, simulation, set, description->effects[i].name, error);
    return good;
}

static bool copy_walls(vtk_grid *grid, weir_simulation *simulation, weir_error *error)
{
    int dimension = simulation_case(simulation)->dimension;
    *grid = (vtk_grid){.corners = dimension, .data_on_cells = true, .arrays = allocate(2, sizeof(vtk_array), error)};
    double *corners;
    int32_t *bodies;
    size_t faces;
    if (!grid->arrays)
        return false;
    bool copied = geometry_surface(simulation_geometry(simulation), &corners, &bodies, &faces, error);
    grid->arrays[grid->array_count++] = (vtk_array){"position", {faces * (size_t)dimension, 3, WEIR_FLOAT64, corners}};
    grid->arrays[grid->array_count++] = (vtk_array){"body", {faces, 1, WEIR_INT32, bodies}};
    return copied;
}

/* ---- Writing ---- */

static bool write_collection(const frame_writer *frames, frame_kind kind, const double *times, size_t count,
                             weir_error *error)
{
    const output_folder *folder = frames->folder;
    FILE *file = file_begin(folder, collection_name(kind).text, error);
    if (!file)
        return false;
    vtk_write_collection(file, kind, times, kind == FRAME_WALLS ? NULL : frames->in_pieces.items, count);
    return file_commit(folder, collection_name(kind).text, file, error);
}

static bool write_collections(frame_writer *frames, weir_error *error)
{
    for (frame_kind kind = 0; kind < FRAME_KINDS; kind++)
        if (frames->folder->writes && frames->wanted[kind] && (kind != FRAME_WALLS || frames->walls_move) &&
            !write_collection(frames, kind, frames->times.items, frames->count, error))
            return false;
    frames->listed = frames->count;
    frames->listed_seconds = clock_seconds();
    return true;
}

static bool write_grid(frame_writer *frames, frame_kind kind, size_t number, double time, weir_error *error)
{
    file_name name =
        has_pieces(frames, kind) ? piece_name(kind, number, frames->ranks->rank) : frame_name(kind, number);
    FILE *file = file_begin(frames->folder, name.text, error);
    if (!file)
        return false;
    vtk_write_grid(file, &frames->grids[kind], time);
    return file_commit(frames->folder, name.text, file, error);
}

static bool write_still_walls(frame_writer *frames, weir_simulation *simulation, weir_error *error)
{
    bool written =
        copy_walls(&frames->grids[FRAME_WALLS], simulation, error) && write_grid(frames, FRAME_WALLS, 0, 0, error);
    free_grids(frames);
    return written && write_collection(frames, FRAME_WALLS, &(double){0}, 1, error);
}

static bool write_index(frame_writer *frames, frame_kind kind, weir_error *error)
{
    file_name name = index_name(kind, frames->count);
    FILE *file = file_begin(frames->folder, name.text, error);
    if (!file)
        return false;
    vtk_write_index(file, &frames->grids[kind], kind, frames->count, frames->ranks->size);
    return file_commit(frames->folder, name.text, file, error);
}

/* The frame counts only once all of its files are there. */
static bool count_frame(frame_writer *frames, weir_error *error)
{
    for (frame_kind kind = 0; frames->folder->writes && kind < FRAME_KINDS; kind++)
        if (frames->wanted[kind] && has_pieces(frames, kind) && !write_index(frames, kind, error))
            return false;
    frames->count++;
    bool relist = (frames->count - frames->listed) * RELIST_GROWTH >= frames->count ||
                  clock_seconds() - frames->listed_seconds >= RELIST_SECONDS;
    return !relist || write_collections(frames, error);
}

static bool write_frame(frame_writer *frames, weir_error *error)
{
    for (frame_kind kind = 0; kind < FRAME_KINDS; kind++)
        if (frames->grids[kind].arrays &&
            !write_grid(frames, kind, frames->count, frames->times.items[frames->count], error))
            return false;
    frames->awaits_index = frames->ranks->size > 1;
    return frames->awaits_index || count_frame(frames, error);
}

static void *write_in_background(void *argument)
{
    frame_writer *frames = argument;
    uselocale(text_locale());
    frames->failed = !write_frame(frames, &frames->failure);
    free_values(frames);
    return NULL;
}

/* ---- The stepping thread's side ---- */

bool frames_open(frame_writer *frames, const output_folder *folder, weir_simulation *simulation, const double *times,
                 size_t count, weir_error *error)
{
    const weir_case *description = simulation_case(simulation);
    *frames = (frame_writer){.ranks = simulation_ranks(simulation),
                             .folder = folder,
                             .wanted = {true, description->wall_count > 0, description->boundary_particles},
                             .walls_move = simulation_geometry(simulation)->moves};
    for (size_t i = 0; i < count; i++) {
        bool in_pieces = folder->writes && folder_has(folder, index_name(FRAME_FLUID, i).text);
        bool is_there = in_pieces || (folder->writes && folder_has(folder, frame_name(FRAME_FLUID, i).text));
        if (!list_push(frames->times, is_there ? times[i] : NAN, error) ||
            !list_push(frames->in_pieces, in_pieces, error))
            return false;
    }
    frames->flushed = frames->count = count;
    if (!folder->writes)
        return true;
    /* The collections let go of the later frames before those are removed. */
    if (count && !(write_collections(frames, error) && folder_remove_frames(folder, count, error)))
        return false;
    if (frames->ranks->size > 1 && !folder_make_room_for_pieces(folder, frames->ranks->size, error))
        return false;
    return !frames->wanted[FRAME_WALLS] || frames->walls_move || write_still_walls(frames, simulation, error);
}

void frames_join(frame_writer *frames)
{
    if (frames->busy)
        pthread_join(frames->thread, NULL);
    frames->busy = false;
}

static bool is_sound(const frame_writer *frames, weir_error *error)
{
    return !frames->failed || fail(error, frames->failure.status, "%s", frames->failure.message);
}

bool frames_wait(frame_writer *frames, weir_error *error)
{
    frames_join(frames);
    bool sound = is_sound(frames, error);
    if (frames->ranks->size == 1)
        return sound;
    double pieces = frames->awaits_index;
    if (!frames->ranks->sum(&pieces, 1, error))
        return false;
    if (pieces == frames->ranks->size) {
        frames->awaits_index = false;
        frames->failed = !count_frame(frames, &frames->failure);
    }
    return is_sound(frames, error);
}

static bool hand_to_thread(frame_writer *frames, weir_simulation *simulation, weir_error *error)
{
    if (!list_push(frames->times, weir_summarise(simulation)->time, error) ||
        !list_push(frames->in_pieces, has_pieces(frames, FRAME_FLUID), error) ||
        (frames->walls_move && frames->folder->writes && !copy_walls(&frames->grids[FRAME_WALLS], simulation, error)))
        return false;
    int failure = pthread_create(&frames->thread, NULL, write_in_background, frames);
    frames->busy = !failure || fail(error, WEIR_FAILED, "cannot start the thread for frames: %s", strerror(failure));
    return frames->busy;
}

bool frames_add(frame_writer *frames, weir_simulation *simulation, weir_error *error)
{
    if (!frames_wait(frames, error))
        return false;
    free_grids(frames);
    vtk_grid *grids = frames->grids;
    return copy_particles(&grids[FRAME_FLUID], simulation, WEIR_FLUID, error) &&
           (!frames->wanted[FRAME_BOUNDARY] || copy_particles(&grids[FRAME_BOUNDARY], simulation, WEIR_WALL, error)) &&
           hand_to_thread(frames, simulation, error);
}

static bool frames_list(frame_writer *frames, weir_error *error)
{
    bool written = frames_wait(frames, error); /* if one was not, those before it are still to be listed */
    return (frames->listed == frames->count || write_collections(frames, error)) && written;
}

static bool flush_pieces(const frame_writer *frames, weir_error *error)
{
    int rank = frames->ranks->rank;
    for (frame_kind kind = 0; kind < FRAME_KINDS; kind++)
        for (size_t number = frames->flushed; has_pieces(frames, kind) && number < frames->count; number++)
            if (!folder_flush(frames->folder, piece_name(kind, number, rank).text, error))
                return false;
    return !has_pieces(frames, FRAME_FLUID) || folder_flush(frames->folder, pieces_folder(rank).text, error);
}

bool frames_flush(frame_writer *frames, weir_error *error)
{
    bool good = frames_list(frames, error) && flush_pieces(frames, error);
    for (frame_kind kind = 0; frames->folder->writes && frames->flushed < frames->count && kind < FRAME_KINDS; kind++) {
        for (size_t number = frames->flushed; good && number < frames->count; number++)
            good = folder_flush(frames->folder, (has_pieces(frames, kind) ? index_name : frame_name)(kind, number).text,
                                error);
        good = good && folder_flush(frames->folder, collection_name(kind).text, error);
    }
    frames->flushed = frames->count;
    return good && (!frames->folder->writes || folder_flush(frames->folder, FRAMES_FOLDER, error));
}

bool frames_close(frame_writer *frames, weir_error *error)
{
    weir_error own = {0}; /* the frames of a run that has failed count too */
    bool listed = frames_list(frames, &own);
    free_grids(frames);
    free(frames->times.items);
    free(frames->in_pieces.items);
    return listed || fail(error, own.status, "%s", own.message);
}
