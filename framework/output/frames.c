/* A run's frames: what goes into them, and the collections that list them. */
#include "output/frames.h"

#include "simulation/simulation.h"

/* A collection is rewritten whole. Doing so only when it has grown by 1 part in 64, or after a while, keeps the cost of
 * a frame the same however many came before. */
enum { RELIST_GROWTH = 64, RELIST_SECONDS = 5 };

/* Every rank has the walls' whole surface. */
static bool has_pieces(const frame_writer *frames, frame_kind kind)
{
    return frames->ranks->size > 1 && kind != FRAME_WALLS;
}

/* ---- One file of a frame ---- */

typedef struct particle_source {
    weir_simulation *simulation;
    weir_set set;
    weir_error *error;
} particle_source;

static void stream_array(FILE *file, const vtk_array *array, void *user)
{
    const particle_source *from = user;
    if (!has_failed(from->error))
        simulation_stream(from->simulation, from->set, array->name, vtk_write_values, file, &(weir_values){0},
                          from->error);
}

static bool add_array(vtk_grid *grid, particle_source from, const char *name)
{
    for (size_t i = 0; i < grid->array_count; i++)
        if (strcmp(grid->arrays[i].name, name) == 0)
            return true;
    vtk_array *array = &grid->arrays[grid->array_count++];
    array->name = name;
    return simulation_stream(from.simulation, from.set, name, NULL, NULL, &array->values, from.error);
}

/* The arrays' names, types and lengths. */
static bool describe_particles(vtk_grid *grid, particle_source from)
{
    enum { MOST_STANDARD = 8 };
    static const char *const standard[][MOST_STANDARD] = {
        [WEIR_FLUID] = {"position", "id", "velocity", "density", "pressure", "support", "neighbours"},
        [WEIR_WALL] = {"position", "velocity", "pressure", "volume"}};
    const weir_case *description = simulation_case(from.simulation);
    size_t further = description->field_count;
    *grid = (vtk_grid){
        .corners = 1,
        .arrays = allocate(MOST_STANDARD + further + description->effect_count, sizeof(vtk_array), from.error)};
    bool good = simulation_ranks(from.simulation)->agree(from.error) && grid->arrays;
    for (const char *const *name = standard[from.set]; good && *name; name++)
        good = add_array(grid, from, *name);
    for (size_t i = 0; good && i < further; i++)
        good = add_array(grid, from, description->fields[i]);
    for (size_t i = 0; good && from.set == WEIR_FLUID && i < description->effect_count; i++)
        good = !description->effects[i].is_shown || add_array(grid, from, description->effects[i].name);
    return good;
}

static bool write_particles(const frame_writer *frames, frame_kind kind, vtk_grid *grid, weir_simulation *simulation,
                            weir_error *error)
{
    particle_source from = {simulation, kind == FRAME_FLUID ? WEIR_FLUID : WEIR_WALL, error};
    file_name name = has_pieces(frames, kind) ? piece_name(kind, frames->count, frames->ranks->rank)
                                              : frame_name(kind, frames->count);
    if (!describe_particles(grid, from))
        return false;
    FILE *file = file_begin(frames->folder, name.text, error);
    if (frames->ranks->agree(error) && file)
        vtk_write_grid(file, grid, weir_summarise(simulation)->time, stream_array, &from);
    if (file && has_failed(error))
        file_abandon(frames->folder, name.text, file);
    return !has_failed(error) && file_commit(frames->folder, name.text, file, error);
}

static bool write_walls(const frame_writer *frames, weir_simulation *simulation, size_t number, double time,
                        weir_error *error)
{
    int dimension = simulation_case(simulation)->dimension;
    SCOPED double *corners = NULL;
    SCOPED int32_t *bodies = NULL;
    size_t faces;
    file_name name = frame_name(FRAME_WALLS, number);
    FILE *file = geometry_surface(simulation_geometry(simulation), &corners, &bodies, &faces, error)
                     ? file_begin(frames->folder, name.text, error)
                     : NULL;
    if (!file)
        return false;
    vtk_array arrays[] = {{"position", {faces * (size_t)dimension, 3, WEIR_FLOAT64, corners}},
                          {"body", {faces, 1, WEIR_INT32, bodies}}};
    vtk_write_grid(file, &(vtk_grid){dimension, true, 2, arrays}, time, NULL, NULL);
    return file_commit(frames->folder, name.text, file, error);
}

static bool write_index(const frame_writer *frames, frame_kind kind, const vtk_grid *grid, weir_error *error)
{
    file_name name = index_name(kind, frames->count);
    FILE *file = file_begin(frames->folder, name.text, error);
    if (!file)
        return false;
    vtk_write_index(file, grid, kind, frames->count, frames->ranks->size);
    return file_commit(frames->folder, name.text, file, error);
}

/* ---- All the frames ---- */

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
    return !frames->wanted[FRAME_WALLS] || frames->walls_move ||
           (write_walls(frames, simulation, 0, 0, error) &&
            write_collection(frames, FRAME_WALLS, &(double){0}, 1, error));
}

/* A frame counts only once all of its files are there. */
static bool write_frame(frame_writer *frames, vtk_grid grids[FRAME_KINDS], weir_simulation *simulation,
                        weir_error *error)
{
    double time = weir_summarise(simulation)->time;
    for (frame_kind kind = 0; kind < FRAME_KINDS; kind++)
        if (frames->wanted[kind] && kind != FRAME_WALLS &&
            !write_particles(frames, kind, &grids[kind], simulation, error))
            return false;
    if (frames->walls_move && frames->folder->writes && !write_walls(frames, simulation, frames->count, time, error))
        return false;
    if (!frames->ranks->agree(error))
        return false;
    for (frame_kind kind = 0; frames->folder->writes && kind < FRAME_KINDS; kind++)
        if (frames->wanted[kind] && has_pieces(frames, kind) && !write_index(frames, kind, &grids[kind], error))
            return false;
    return list_push(frames->times, time, error) &&
           list_push(frames->in_pieces, has_pieces(frames, FRAME_FLUID), error) && ++frames->count;
}

bool frames_add(frame_writer *frames, weir_simulation *simulation, weir_error *error)
{
    vtk_grid grids[FRAME_KINDS] = {{0}};
    bool written = write_frame(frames, grids, simulation, error);
    for (frame_kind kind = 0; kind < FRAME_KINDS; kind++)
        free(grids[kind].arrays);
    bool relist = (frames->count - frames->listed) * RELIST_GROWTH >= frames->count ||
                  clock_seconds() - frames->listed_seconds >= RELIST_SECONDS;
    return written && (!relist || write_collections(frames, error));
}

static bool frames_list(frame_writer *frames, weir_error *error)
{
    return frames->listed == frames->count || write_collections(frames, error);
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
    free(frames->times.items);
    free(frames->in_pieces.items);
    return listed || fail(error, own.status, "%s", own.message);
}
