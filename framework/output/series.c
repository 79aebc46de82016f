/* series.csv, which grows by whole lines. */
#include "output/series.h"

#include <zlib.h>

/* As one CSV cell that no spreadsheet takes for a formula. */
static void write_name(FILE *file, const char *name)
{
    const char *quote = strpbrk(name, ",;\"\t\r\n") ? "\"" : "";
    fprintf(file, "%s%s", quote, strspn(name, "=+-@ \t\r\n") ? "'" : "");
    for (; *name; name++)
        fprintf(file, *name == '"' ? "\"%c" : "%c", *name);
    fputs(quote, file);
}

/* A disk that fills in the middle of the line gets none of it. */
static bool append(series_writer *series, const char *line, size_t bytes, weir_error *error)
{
    for (size_t done = 0; done < bytes;) {
        ssize_t written = TEMP_FAILURE_RETRY(write(series->descriptor, line + done, bytes - done));
        if (written < 0) {
            file_failure(series->folder, SERIES_FILE, error);
            (void)!ftruncate(series->descriptor, (off_t)series->mark.bytes);
            return false;
        }
        done += (size_t)written;
    }
    series->mark.bytes += bytes;
    series->mark.checksum = crc32_z(series->mark.checksum, (const Bytef *)line, bytes);
    return true;
}

/* The row's values, or the header if there is no row. The caller frees the line. */
static char *format_line(const weir_simulation *simulation, const double *row, size_t *bytes, weir_error *error)
{
    char *line = NULL;
    FILE *text = open_memstream(&line, bytes);
    for (size_t column = 0, count = weir_series_count(simulation); text && column < count; column++) {
        if (row)
            fprintf(text, "%.12g", row[column] + 0.0); /* the sum turns -0 into 0 */
        else
            write_name(text, weir_series_name(simulation, column));
        fputc(column + 1 < count ? ',' : '\n', text);
    }
    if (text && fclose(text) == 0 && line)
        return line;
    fail(error, WEIR_FAILED, "out of memory for a line of " SERIES_FILE);
    return NULL;
}

static bool write_header(series_writer *series, const weir_simulation *simulation, weir_error *error)
{
    size_t bytes;
    SCOPED char *line = format_line(simulation, NULL, &bytes, error);
    FILE *file = line ? file_begin(series->folder, SERIES_FILE, error) : NULL;
    if (!file)
        return false;
    fputs(line, file);
    series->mark = (series_mark){bytes, crc32_z(0, (const Bytef *)line, bytes)};
    return file_commit(series->folder, SERIES_FILE, file, error);
}

bool series_check(const output_folder *folder, series_mark mark, weir_error *error)
{
    MAPPED mapped_file file = file_map(folder, SERIES_FILE, error);
    return (file.bytes >= mark.bytes && crc32_z(0, (const Bytef *)file.data, mark.bytes) == mark.checksum) ||
           fail(error, WEIR_BAD_INPUT,
                "%s/" SERIES_FILE " has been changed since the checkpoint; move it away to resume with a new one",
                folder->path);
}

bool series_open(series_writer *series, const output_folder *folder, const weir_simulation *simulation,
                 series_mark mark, weir_error *error)
{
    *series = (series_writer){.folder = folder, .descriptor = -1, .mark = mark};
    if (!folder->writes)
        return true;
    if (!mark.bytes && !write_header(series, simulation, error))
        return false;
    series->descriptor = openat(folder->descriptor, SERIES_FILE, O_WRONLY | O_APPEND | O_CLOEXEC);
    return (series->descriptor >= 0 && ftruncate(series->descriptor, (off_t)series->mark.bytes) == 0) ||
           file_failure(folder, SERIES_FILE, error);
}

bool series_add(series_writer *series, weir_simulation *simulation, weir_error *error)
{
    SCOPED double *row = allocate(weir_series_count(simulation), sizeof *row, error);
    bool measured = row && weir_measure(simulation, row, error);
    if (!measured || !series->folder->writes)
        return measured;
    size_t bytes;
    SCOPED char *line = format_line(simulation, row, &bytes, error);
    return line && append(series, line, bytes, error);
}

bool series_flush(series_writer *series, weir_error *error)
{
    return !series->folder->writes || fdatasync(series->descriptor) == 0 ||
           file_failure(series->folder, SERIES_FILE, error);
}

void series_close(series_writer *series)
{
    if (series->folder && series->descriptor >= 0)
        close(series->descriptor);
}

/* Returns whether the line is so many numbers. */
static bool read_row(const char *line, size_t columns, series_values *values, weir_error *error)
{
    for (size_t column = 0; column < columns; column++) {
        char *end;
        double value = strtod(line, &end);
        if (end == line || *end != (column + 1 < columns ? ',' : '\n') || !list_push(*values, value, error))
            return false;
        line = end + 1;
    }
    return true;
}

series_values series_read(const output_folder *folder, const weir_simulation *simulation, weir_error *error)
{
    series_values values = {0};
    MAPPED mapped_file whole = file_map(folder, SERIES_FILE, error);
    FILE *file = whole.bytes ? fmemopen((void *)whole.data, whole.bytes, "r") : NULL;
    SCOPED char *line = NULL;
    size_t columns = weir_series_count(simulation), room = 0;
    while (file && getline(&line, &room, file) > 0)
        if (!read_row(line, columns, &values, error)) /* as the header is not */
            values.count -= values.count % columns;
    if (file)
        fclose(file);
    return values;
}
