/* Reads tables of numbers: finds the header and the rows among titles, comments and notes. */
#include "input/cells.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <weir/table.h>

enum { MOST_MEGABYTES = 256, MOST_ROWS = 5000000, MOST_COLUMNS = 16000, MOST_CELLS = 50000000 };

typedef struct owned_table {
    weir_table table;
    memory_pool *memory;
} owned_table;

typedef struct table_reader {
    const char *path;
    char **lines; /* line i + 1 of the file */
    size_t count, first_row;
    char separator;
    const char *header;    /* or NULL */
    size_t mark_lines[2];  /* the first lines with a decimal point and with a decimal comma, or 0 */
    bool is_comma_decimal; /* some number can be read in no other way */
    weir_table *table;
    memory_pool **memory;
    weir_error *error;
} table_reader;

#define refuse(index, format, ...)                                                                                     \
    fail(reader->error, WEIR_BAD_INPUT, "%s:%zu: " format, reader->path, (index) + 1, __VA_ARGS__)

/* What follows the comment's mark, or NULL if the line is no comment. */
static const char *comment_text(const char *line)
{
    line += strspn(line, " \t");
    bool is_comment = (*line == '#' && !cells_is_error(line)) || *line == '%' || strncmp(line, "//", 2) == 0;
    return is_comment ? line + strspn(line, "#%/") : NULL;
}

static cell_census census_of(const table_reader *reader, size_t index)
{
    return cells_count(comment_text(reader->lines[index]) ? "" : reader->lines[index], reader->separator);
}

/* A spreadsheet saves a wrapped heading as a quoted cell with a line break. The lines are joined in place. */
static void join_wrapped(table_reader *reader, size_t index)
{
    char *line = reader->lines[index];
    for (size_t next = index + 1; next < reader->count && next < index + 8 && !comment_text(line); next++) {
        size_t quotes = 0;
        for (const char *quote = line; (quote = strchr(quote, '"')); quote++)
            quotes++;
        char *more = reader->lines[next], *end = line + strlen(line);
        const char *opening = strrchr(line, '"');
        if (quotes % 2 == 0 || !strchr(more, '"') || (opening > line && !strchr(",;\t", opening[-1])))
            return;
        *end = ' ';
        memmove(end + 1, more, strlen(more) + 1);
        reader->lines[next] = end + strlen(end);
    }
}

static bool split_lines(table_reader *reader, char *text, memory_pool **scratch)
{
    size_t most = 1;
    for (const char *at = text; *at; at++)
        most += *at == '\n' || (*at == '\r' && at[1] != '\n');
    if (most > MOST_ROWS + 1)
        return fail(reader->error, WEIR_BAD_INPUT, "%s has more lines than the limit of %d", reader->path, MOST_ROWS);
    if (!(reader->lines = pool_take(scratch, most, sizeof *reader->lines, reader->error)))
        return false;
    for (char *line; (line = text_next_line(&text));) {
        char *comment = strchr(line, '"') ? NULL : strstr(line, " # ");
        if (comment && !comment_text(line))
            *comment = '\0';
        reader->lines[reader->count++] = line;
    }
    for (size_t i = 0; i < reader->count; i++)
        if (*reader->lines[i])
            join_wrapped(reader, i);
    return true;
}

/* A title may start with a number, such as a year; then a line of headings soon follows it. */
static bool find_first_row(table_reader *reader)
{
    size_t first = reader->count;
    for (size_t i = 0; i < reader->count && i < first + 10; i++) {
        cell_census census = census_of(reader, i);
        if (census.is_data && first == reader->count)
            first = i;
        if (census.is_data && census.numbers > 1 && census.numbers >= census.texts)
            break;
        if (!census.numbers && census.texts > 1)
            first = reader->count;
    }
    reader->first_row = first;
    return first < reader->count || fail(reader->error, WEIR_BAD_INPUT, "%s holds no rows of numbers", reader->path);
}

/* The last line before `end` that has several headings, or SIZE_MAX. A line of one cell is a title. */
static size_t headings_before(const table_reader *reader, size_t end, size_t width)
{
    while (end-- > 0) {
        cell_census census = census_of(reader, end);
        if (census.texts && (census.texts + census.numbers > 1 || census.width == width))
            return end;
    }
    return SIZE_MAX;
}

static bool is_units(const char *line, char separator)
{
    for (table_cell cell; cells_next(&line, separator, &cell);) {
        char word[16] = "";
        memcpy(word, cell.text, (size_t)fmin(cell.length, sizeof word - 1));
        if (cell.type != CELL_EMPTY && *word != '[' && *word != '(' &&
            text_choice(word, "1|s|ms|sec|m|cm|mm|m/s|deg|degrees|\xc2\xb0|rad|Pa|kPa|mbar|bar|N|Nm|N m") < 0)
            return false;
    }
    return true;
}

static bool read_names(table_reader *reader, const char *units)
{
    weir_table *table = reader->table;
    const char *names = reader->header;
    if (!(table->names = pool_take(reader->memory, table->columns, sizeof *table->names, reader->error)))
        return false;
    for (size_t i = 0; i < table->columns; i++) {
        table_cell name = {.text = ""}, unit = {.text = ""};
        cells_next(&names, reader->separator, &name);
        cells_next(&units, reader->separator, &unit);
        bool is_bare = unit.length && *unit.text != '[' && *unit.text != '(';
        char *text = table->names[i] =
            pool_format(reader->memory, reader->error, "%.*s%s%.*s%s", name.length, name.text, is_bare ? "[" : "",
                        unit.length, unit.text, is_bare ? "]" : "");
        if (!text)
            return false;
        for (const char *from = text; (*text++ = *from);)
            from += from[0] == '"' && from[1] == '"' ? 2 : 1;
    }
    return true;
}

static bool read_header(table_reader *reader)
{
    size_t width = census_of(reader, reader->first_row).width;
    size_t last = headings_before(reader, reader->first_row, width);
    size_t earlier = last == SIZE_MAX ? last : headings_before(reader, last, width);
    const char *units = NULL;
    if (earlier != SIZE_MAX && is_units(reader->lines[last], reader->separator)) {
        units = reader->lines[last];
        last = earlier;
    }
    cell_census census = last == SIZE_MAX ? (cell_census){0} : census_of(reader, last);
    if (census.numbers && earlier != SIZE_MAX && !units)
        return refuse(last, "\"%.60s\" is neither a header nor a row of numbers", reader->lines[last]);
    if (census.width && census.width != width && reader->separator == ' ')
        return refuse(last, "%zu headings stand over %zu columns; quote those with spaces, or start a title with #",
                      census.width, width);
    if (census.width) {
        reader->header = reader->lines[last];
        width = census.width;
    }
    for (size_t i = reader->first_row; !reader->header && i-- > 0;) { /* NumPy and gnuplot put it in a comment */
        const char *comment = comment_text(reader->lines[i]);
        if (comment && cells_count(comment, reader->separator).width == width)
            reader->header = comment;
    }
    for (size_t i = reader->first_row; !reader->header && reader->separator != ',' && i < reader->count; i++)
        if (census_of(reader, i).is_data)
            width = (size_t)fmax(width, census_of(reader, i).width);
    reader->table->columns = width;
    if (width > MOST_COLUMNS || width * (reader->count - reader->first_row) > MOST_CELLS)
        return fail(reader->error, WEIR_BAD_INPUT, "%s is beyond the limit of %d columns or %d cells", reader->path,
                    MOST_COLUMNS, MOST_CELLS);
    return read_names(reader, units);
}

static bool check_mark(table_reader *reader, const table_cell *cell, size_t index)
{
    bool is_comma = cell->mark == ',';
    if (!reader->mark_lines[is_comma])
        reader->mark_lines[is_comma] = index + 1;
    const char *digits = cell->text + (*cell->text == '-');
    size_t whole = strspn(digits, "0123456789");
    bool may_be_thousands = *digits != '0' && whole <= 3 && digits + whole + 4 == cell->text + cell->length;
    reader->is_comma_decimal |= is_comma && (!may_be_thousands || reader->separator == ';');
    return !reader->mark_lines[!is_comma] ||
           refuse(index, "\"%.*s\" has a %s where line %zu has a %s; use one decimal mark, and no thousands separator",
                  cell->length, cell->text, is_comma ? "comma" : "point", reader->mark_lines[!is_comma],
                  is_comma ? "point" : "comma");
}

/* A column may hold remarks, but then no numbers. */
typedef struct column_content {
    bool has_numbers;
    table_cell text;
    size_t text_line;
} column_content;

static bool check_cell(table_reader *reader, const table_cell *cell, size_t index, size_t column,
                       column_content *content)
{
    content->has_numbers |= cell->type == CELL_NUMBER;
    if (cell->type == CELL_TEXT && !content->text.length)
        content->text = *cell, content->text_line = index;
    bool is_spoilt_number = reader->separator == ' ' || strspn(cell->text + (*cell->text == '-'), "0123456789") > 0;
    if (content->text.length && (content->has_numbers || (cell->type == CELL_TEXT && is_spoilt_number)))
        return refuse(content->text_line,
                      "\"%.*s\" in column %zu is not a plain number, free of units and thousands separators",
                      (int)fmin(content->text.length, 60), content->text.text, column + 1);
    return cell->type != CELL_NUMBER || !cell->mark || check_mark(reader, cell, index);
}

static bool read_row(table_reader *reader, size_t index, column_content *contents)
{
    weir_table *table = reader->table;
    double *row = &table->values[table->rows++ * table->columns];
    const char *rest = reader->lines[index];
    size_t count = 0;
    bool fits = true;
    for (table_cell cell; cells_next(&rest, reader->separator, &cell); count++) {
        if (count >= table->columns)
            fits &= cell.type == CELL_EMPTY;
        else if (check_cell(reader, &cell, index, count, &contents[count]))
            row[count] = cell.value;
        else
            return false;
    }
    /* Between blanks nothing tells which cell is missing, and between commas the rows may differ by decimal commas. */
    fits &= count >= table->columns || (reader->separator != ' ' && (reader->header || reader->separator != ','));
    if (!fits)
        return refuse(index, "this row has %zu cells, but the table has %zu columns%s", count, table->columns,
                      reader->separator == ',' ? "; if it has decimal commas, separate cells with semicolons" : "");
    while (count < table->columns)
        row[count++] = NAN;
    return true;
}

static bool read_rows(table_reader *reader, column_content *contents)
{
    size_t note = 0; /* a line of words, which only the end of the table may have */
    for (size_t i = reader->first_row; i < reader->count; i++) {
        cell_census census = census_of(reader, i);
        if ((!census.numbers && !census.texts) || (reader->header && strcmp(reader->header, reader->lines[i]) == 0))
            continue;
        if (census.numbers && (note || !census.is_data) && (census.is_data || census.numbers >= census.texts))
            return refuse(note ? note : i, "\"%.60s\" is not a row of numbers; start a remark with #",
                          reader->lines[note ? note : i]);
        if (!census.is_data)
            note = note ? note : i;
        else if (!read_row(reader, i, contents))
            return false;
    }
    return !reader->mark_lines[1] || reader->is_comma_decimal ||
           refuse(reader->mark_lines[1] - 1, "%s", "a comma may mark decimals or thousands here; write plain numbers");
}

/* Drops the unnamed columns at the left that are empty, or that number the rows as pandas and R do. */
static void drop_margin(table_reader *reader)
{
    weir_table *table = reader->table;
    size_t margin = 0;
    for (bool is_margin = true; is_margin && margin + 1 < table->columns && !*table->names[margin];
         margin += is_margin) {
        const double *column = table->values + margin;
        bool is_index = reader->header && table->columns - margin > 2 && (*column == 0 || *column == 1);
        for (size_t row = 0; row < table->rows; row++)
            is_margin &= is_index ? column[row * table->columns] == *column + row : isnan(column[row * table->columns]);
    }
    table->names += margin;
    table->columns -= margin;
    for (size_t row = 0; margin && row < table->rows; row++)
        memmove(table->values + row * table->columns, table->values + row * (table->columns + margin) + margin,
                table->columns * sizeof *table->values);
}

static bool read_table(table_reader *reader, char *text, memory_pool **scratch)
{
    if (!split_lines(reader, text, scratch))
        return false;
    reader->separator = cells_separator(reader->lines, reader->count);
    if (!find_first_row(reader) || !read_header(reader))
        return false;
    weir_table *table = reader->table;
    column_content *contents = pool_take(scratch, table->columns, sizeof *contents, reader->error);
    table->values =
        pool_take(reader->memory, (reader->count - reader->first_row) * table->columns, sizeof(double), reader->error);
    if (!contents || !table->values || !read_rows(reader, contents))
        return false;
    drop_margin(reader);
    return true;
}

weir_table *weir_table_read(const char *path, weir_error *error)
{
    char *text = text_load(path, MOST_MEGABYTES, error);
    owned_table *owned = text ? allocate(1, sizeof *owned, error) : NULL;
    memory_pool *scratch = NULL;
    if (owned &&
        !read_table(&(table_reader){.path = path, .table = &owned->table, .memory = &owned->memory, .error = error},
                    text, &scratch)) {
        weir_table_free(&owned->table);
        owned = NULL;
    }
    pool_free(scratch);
    free(text);
    return (weir_table *)owned;
}

void weir_table_free(weir_table *table)
{
    if (table)
        pool_free(((owned_table *)table)->memory);
    free(table);
}

static const char *nearest_column(const weir_table *table, const char *word)
{
    size_t nearest = 0;
    for (size_t i = 1; i < table->columns; i++) {
        column_name best = cells_column_name(table->names[nearest]), next = cells_column_name(table->names[i]);
        if (nearest_name(word, (const char *[]){best.word, next.word}, 2) == next.word)
            nearest = i;
    }
    return table->names[nearest];
}

int weir_table_column(const weir_table *table, const char *name, weir_error *error)
{
    int found = -1, matches = 0;
    for (int i = 0; i < (int)table->columns; i++)
        if (*name &&
            (strcmp(table->names[i], name) == 0 || (*table->names[i] == '\'' && !strcmp(table->names[i] + 1, name))))
            return i;
    column_name wanted = cells_column_name(name);
    for (int i = 0; i < (int)table->columns; i++) {
        column_name known = cells_column_name(table->names[i]);
        if (*wanted.word && text_same(known.word, wanted.word) &&
            (!*wanted.unit || !*known.unit || text_same(known.unit, wanted.unit)))
            found = i, matches++;
    }
    double number;
    if (matches == 1)
        return found;
    if (matches)
        fail(error, WEIR_BAD_INPUT, "%d columns are named \"%.150s\"; give the number of one", matches, name);
    else if (!text_number(name, strlen(name), &number))
        fail(error, WEIR_BAD_INPUT, "there is no column \"%.150s\"; did you mean \"%.150s\"?", name,
             nearest_column(table, wanted.word));
    else if (number >= 1 && number <= table->columns && number == floor(number))
        return (int)number - 1;
    else
        fail(error, WEIR_BAD_INPUT, "there is no column %.150s: they count from 1 to %zu", name, table->columns);
    return -1;
}
