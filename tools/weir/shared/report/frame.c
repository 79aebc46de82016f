/* Reads the VTK files that weir writes. Every size in them is checked against the file's own. */
#include "shared/report/frame.h"

#include "shared/command/command.h"
#include "shared/command/files.h"
#include "shared/command/memory.h"
#include "shared/report/cells.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_VALUE = 256, MOST_FIELDS = 256, LONGEST_HEADER = 1 << 17, STRETCH = 16384 /* points read at a time */ };

/* The value of an attribute of the tag that starts at `tag`, or "". */
static const char *attribute(const char *tag, const char *name, char value[LONGEST_VALUE])
{
    char key[64];
    size_t key_length = (size_t)snprintf(key, sizeof key, " %s=\"", name);
    const char *start = memmem(tag, strcspn(tag, ">"), key, key_length);
    start = start ? start + key_length : "";
    snprintf(value, LONGEST_VALUE, "%.*s", (int)strcspn(start, "\">"), start);
    return value;
}

static size_t whole_attribute(const char *tag, const char *name)
{
    char value[LONGEST_VALUE];
    return strtoull(attribute(tag, name, value), NULL, 10);
}

bool frame_list_read(const char *folder, const char *name, frame_list *list, weir_error *error)
{
    *list = (frame_list){0};
    char *text = load_file(phrase("%s/%s", folder, name), NULL), value[LONGEST_VALUE];
    if (!text)
        return command_fail(error, WEIR_BAD_INPUT, "cannot read %s/%s: %s", folder, name, strerror(errno));
    bool sound = strstr(text, "</Collection>") != NULL;
    for (const char *tag = text; sound && (tag = strstr(tag, "<DataSet ")); tag++) {
        double time = strtod(attribute(tag, "timestep", value), NULL);
        sound = isfinite(time) && *attribute(tag, "file", value) && !strstr(value, "..");
        APPEND(list->entries, list->count, (frame_entry){time, phrase("%s/%s", folder, value)});
    }
    free(text);
    if (sound)
        return true;
    free(list->entries);
    *list = (frame_list){0};
    return command_fail(error, WEIR_BAD_INPUT, "%s/%s is not a list of frames as weir writes it", folder, name);
}

size_t frame_nearest(const frame_list *list, double time)
{
    size_t best = 0;
    for (size_t k = 1; k < list->count; k++)
        if (fabs(list->entries[k].time - time) < fabs(list->entries[best].time - time))
            best = k;
    return best;
}

bool is_shown_particle(int64_t id, double fraction)
{
    return (double)scrambled((uint64_t)id + 1) < fraction * 0x1p32;
}

/* ---- One .vtu file ---- */

/* One array of the appended data. */
typedef struct block {
    const char *tag;
    size_t start, components, width; /* `start` is in the file */
    bool floating, of_cells;
    const char *data; /* the stretch that was read last */
} block;

typedef struct grid_file {
    int descriptor;
    size_t bytes, appended; /* its length, and where the appended data start */
    char *header, *stretch;
    size_t points, cells;
    block blocks[1 + MOST_FIELDS]; /* the points, then the fields */
    size_t block_count;
} grid_file;

static bool read_bytes(const grid_file *file, size_t offset, void *to, size_t bytes)
{
    return TEMP_FAILURE_RETRY(pread(file->descriptor, to, bytes, (off_t)offset)) == (ssize_t)bytes;
}

static bool add_block(grid_file *file, const char *tag, bool of_cells)
{
    char type[LONGEST_VALUE];
    attribute(tag, "type", type);
    size_t offset = whole_attribute(tag, "offset"), components = whole_attribute(tag, "NumberOfComponents");
    size_t bytes = file->bytes - file->appended;
    uint64_t length;
    block found = {tag,
                   file->appended + offset + sizeof length,
                   components ? components : 1,
                   strtoul(type + strcspn(type, "136"), NULL, 10) / 8,
                   strncmp(type, "Float", 5) == 0,
                   of_cells,
                   NULL};
    if (file->block_count == LENGTH(file->blocks) || (found.width != 4 && found.width != 8) || found.components > 16 ||
        offset > bytes || !read_bytes(file, file->appended + offset, &length, sizeof length))
        return false;
    file->blocks[file->block_count++] = found;
    return length <= file->bytes - found.start &&
           length == (of_cells ? file->cells : file->points) * found.components * found.width;
}

static bool add_blocks(grid_file *file, bool of_cells)
{
    const char *tag = strstr(file->header, of_cells ? "<CellData" : "<PointData");
    const char *end = strstr(file->header, of_cells ? "</CellData>" : "</PointData>");
    for (; tag && end && (tag = strstr(tag, "<DataArray ")) && tag < end; tag++)
        if (!add_block(file, tag, of_cells))
            return false;
    return true;
}

static bool read_header(grid_file *file)
{
    struct stat status;
    if (fstat(file->descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    file->bytes = (size_t)status.st_size;
    size_t length = MIN(file->bytes, LONGEST_HEADER);
    char *text = file->header = new_array(length + 1, 1);
    char *appended = read_bytes(file, 0, text, length) ? strstr(text, "<AppendedData") : NULL;
    char *mark = appended ? strchr(appended, '_') : NULL;
    if (!mark)
        return false;
    *appended = '\0';
    file->appended = (size_t)(mark + 1 - text);
    const char *piece = strstr(text, "<Piece "), *points = strstr(text, "<Points");
    if (!piece || !points || !(points = strstr(points, "<DataArray ")))
        return false;
    file->points = whole_attribute(piece, "NumberOfPoints");
    file->cells = whole_attribute(piece, "NumberOfCells");
    return file->points <= file->bytes && file->cells <= file->bytes && add_block(file, points, false) &&
           file->blocks->components == 3 && add_blocks(file, false) && add_blocks(file, true);
}

static bool read_stretch(grid_file *file, block *array, size_t first, size_t count)
{
    size_t each = array->components * array->width;
    array->data = file->stretch = resize_array(file->stretch, count, each);
    return read_bytes(file, array->start + first * each, file->stretch, count * each);
}

static double block_value(const block *array, size_t index)
{
    union {
        float single;
        double twice;
        int32_t narrow;
        int64_t wide;
    } value = {0};
    if (array->width == 4) {
        memcpy(&value, array->data + 4 * index, 4);
        return array->floating ? (double)value.single : (double)value.narrow;
    }
    memcpy(&value, array->data + 8 * index, 8);
    return array->floating ? value.twice : (double)value.wide;
}

static point block_point(const block *array, size_t i)
{
    return (point){block_value(array, 3 * i), block_value(array, 3 * i + 1), block_value(array, 3 * i + 2)};
}

/* ---- A frame, from one such file or several ---- */

typedef struct frame_reader {
    frame *result; /* NULL if the points are only counted */
    double fraction;
    size_t pieces, points; /* so far, with those that are left out */
} frame_reader;

/* The first piece gives the fields. The others must have the same, all on their points. */
static bool take_fields(frame_reader *reader, const grid_file *file)
{
    frame *result = reader->result;
    if (reader->pieces && result->field_count + 1 != file->block_count)
        return false;
    for (size_t k = 0; k + 1 < file->block_count; k++) {
        char name[LONGEST_VALUE];
        const block *array = &file->blocks[k + 1];
        frame_field field = {.components = (int)array->components, .of_cells = array->of_cells};
        snprintf(field.name, sizeof field.name, "%.63s", attribute(array->tag, "Name", name));
        if (!reader->pieces) {
            field.values = new_array(0, sizeof *field.values);
            field.vectors = field.components == 3 ? new_array(0, sizeof *field.vectors) : NULL;
            APPEND(result->fields, result->field_count, field);
        } else if (field.of_cells || result->fields[k].of_cells || field.components != result->fields[k].components ||
                   strcmp(field.name, result->fields[k].name) != 0) {
            return false;
        }
    }
    return true;
}

/* Adds `count` tuples of a stretch after the field's first `earlier`. `chosen` is NULL for all. */
static void add_values(frame_field *field, size_t earlier, const block *array, const size_t *chosen, size_t count)
{
    field->values = resize_array(field->values, earlier + count, sizeof *field->values);
    if (field->vectors)
        field->vectors = resize_array(field->vectors, earlier + count, sizeof *field->vectors);
    for (size_t n = 0; n < count; n++) {
        size_t i = chosen ? chosen[n] : n;
        double squares = 0, value = 0;
        for (size_t k = 0; k < array->components; k++) {
            value = block_value(array, i * array->components + k);
            squares += value * value;
        }
        field->values[earlier + n] = (float)(array->components == 1 ? value : sqrt(squares));
        if (field->vectors)
            field->vectors[earlier + n] = block_point(array, i);
    }
}

static block *id_block(const frame *result, grid_file *file)
{
    for (size_t k = 0; k < result->field_count; k++) {
        block *array = &file->blocks[k + 1];
        if (!array->of_cells && !array->floating && array->width == 4 && strcmp(result->fields[k].name, "id") == 0)
            return array;
    }
    return NULL;
}

static bool add_points(frame_reader *reader, grid_file *file, size_t first, size_t count)
{
    frame *result = reader->result;
    g_autofree size_t *chosen = new_array(count, sizeof *chosen);
    size_t kept = 0;
    block *ids = id_block(result, file);
    if (ids && !read_stretch(file, ids, first, count))
        return false;
    result->ids = resize_array(result->ids, result->count + count, sizeof *result->ids);
    for (size_t i = 0; i < count; i++) {
        int64_t id = ids ? (int64_t)block_value(ids, i * ids->components) : (int64_t)(reader->points + first + i);
        result->ids[result->count + kept] = id;
        if (is_shown_particle(id, reader->fraction))
            chosen[kept++] = i;
    }
    if (!read_stretch(file, file->blocks, first, count))
        return false;
    for (size_t i = 0; i < count; i++)
        if (isfinite(norm(block_point(file->blocks, i))))
            enclose(&result->extent, block_point(file->blocks, i));
    result->points = resize_array(result->points, result->count + kept, sizeof *result->points);
    for (size_t n = 0; n < kept; n++)
        result->points[result->count + n] = block_point(file->blocks, chosen[n]);
    for (size_t k = 0; k < result->field_count && !result->fields[k].of_cells; k++) {
        if (!read_stretch(file, &file->blocks[k + 1], first, count))
            return false;
        add_values(&result->fields[k], result->count, &file->blocks[k + 1], chosen, kept);
    }
    result->count += kept;
    return true;
}

static bool add_grid(frame_reader *reader, grid_file *file)
{
    frame *result = reader->result;
    size_t earlier = result->count;
    bool sound = take_fields(reader, file);
    for (size_t first = 0; sound && first < file->points; first += STRETCH)
        sound = add_points(reader, file, first, MIN(STRETCH, file->points - first));
    for (size_t k = 0; sound && k < result->field_count; k++)
        for (size_t first = 0; sound && result->fields[k].of_cells && first < file->cells; first += STRETCH) {
            size_t count = MIN(STRETCH, file->cells - first);
            sound = read_stretch(file, &file->blocks[k + 1], first, count);
            add_values(&result->fields[k], first, &file->blocks[k + 1], NULL, sound ? count : 0);
        }
    result->cells += file->cells == file->points && reader->fraction < 1 ? result->count - earlier : file->cells;
    return sound;
}

static bool damaged(const char *path, weir_error *error)
{
    command_fail(error, WEIR_BAD_INPUT, "%s is damaged, or is not a frame as weir writes it", path);
    return false;
}

static bool unreadable(const char *path, weir_error *error)
{
    command_fail(error, WEIR_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    return false;
}

static bool read_grid(frame_reader *reader, const char *path, weir_error *error)
{
    grid_file file = {.descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    if (file.descriptor < 0)
        return unreadable(path, error);
    bool sound = read_header(&file) && (!reader->result || add_grid(reader, &file));
    reader->pieces++;
    reader->points += file.points;
    close(file.descriptor);
    free(file.header);
    free(file.stretch);
    return sound || damaged(path, error);
}

static bool read_pieces(frame_reader *reader, const char *path, weir_error *error)
{
    if (!g_str_has_suffix(path, ".pvtu"))
        return read_grid(reader, path, error);
    g_autofree char *text = load_file(path, NULL);
    if (!text)
        return unreadable(path, error);
    g_autofree char *folder = g_path_get_dirname(path);
    bool sound = strstr(text, "</PUnstructuredGrid>") != NULL;
    for (const char *tag = text; sound && (tag = strstr(tag, "<Piece ")); tag++) {
        char source[LONGEST_VALUE];
        g_autofree char *file = g_build_filename(folder, attribute(tag, "Source", source), NULL);
        sound = !strstr(source, "..") && read_grid(reader, file, error);
    }
    return (sound && reader->pieces) || damaged(path, error);
}

bool frame_read_thinned(const char *path, double fraction, frame *result, weir_error *error)
{
    *result = (frame){.points = new_array(0, sizeof(point)), .ids = new_array(0, sizeof(int64_t)), .extent = NO_BOUNDS};
    bool read = read_pieces(&(frame_reader){result, .fraction = fraction}, path, error);
    if (!read)
        frame_free(result);
    return read;
}

bool frame_read(const char *path, frame *result, weir_error *error)
{
    return frame_read_thinned(path, 1, result, error);
}

size_t frame_size(const char *path)
{
    frame_reader counter = {0};
    return read_pieces(&counter, path, &(weir_error){0}) ? counter.points : 0;
}

void frame_free(frame *loaded)
{
    for (size_t k = 0; k < loaded->field_count; k++) {
        free(loaded->fields[k].values);
        free(loaded->fields[k].vectors);
    }
    free(loaded->fields);
    free(loaded->points);
    free(loaded->ids);
    *loaded = (frame){0};
}

const float *frame_values(const frame *loaded, const char *name, bool of_cells)
{
    for (size_t k = 0; k < loaded->field_count; k++)
        if (loaded->fields[k].of_cells == of_cells && strcmp(loaded->fields[k].name, name) == 0)
            return loaded->fields[k].values;
    return NULL;
}

const point *frame_vectors(const frame *loaded, const char *name)
{
    for (size_t k = 0; k < loaded->field_count; k++)
        if (!loaded->fields[k].of_cells && strcmp(loaded->fields[k].name, name) == 0)
            return loaded->fields[k].vectors;
    return NULL;
}
