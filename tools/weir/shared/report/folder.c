/* A folder of generated files, with the record of what was generated. */
#include "shared/report/folder.h"

#include "shared/command/command.h"
#include "shared/command/files.h"
#include "shared/command/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *path_of(const output_folder *folder, const char *name)
{
    return phrase("%s/%s", folder->path, name);
}

static bool exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

static bool cannot_write(const output_folder *folder, const char *path)
{
    return command_fail(folder->error, WEIR_FAILED, "cannot write %s: %s", path, strerror(errno));
}

/* The record is a blank line and then, on each line, a name or the checksum of a script. */
static bool recorded(const output_folder *folder, const char *name)
{
    g_autofree char *record = load_file(path_of(folder, folder->record), NULL);
    return record && strstr(record, phrase("\n%s\n", name));
}

static bool may_write(const output_folder *folder, const char *name, weir_status status)
{
    return !exists(path_of(folder, name)) || recorded(folder, name) ||
           command_fail(folder->error, status, "%s/%s is not weir's to replace: move it, or choose another folder",
                        folder->path, name);
}

/* A command has one such folder, and holds its lock until it ends or takes another. A file system without locks, or a
 * folder that is yet to be made, is no reason to refuse. */
static bool lock(const output_folder *folder)
{
    static int held = -1;
    static const char *held_path;
    if (held >= 0 && strcmp(held_path, folder->path) == 0)
        return true;
    if (held >= 0)
        close(held);
    held_path = phrase("%s", folder->path);
    held = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (held < 0 || flock(held, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return true;
    close(held);
    held = -1;
    return command_fail(folder->error, WEIR_BAD_INPUT,
                        "another weir is writing to %s; wait for it, or choose another folder with -o", folder->path);
}

bool folder_is_free(const output_folder *folder, bool replace, const char *const *names)
{
    if (!lock(folder))
        return false;
    if (!replace && exists(path_of(folder, folder->record)))
        return command_fail(folder->error, WEIR_BAD_INPUT,
                            "%s holds earlier results: replace them with --force, or choose another folder with -o",
                            folder->path);
    for (; *names; names++)
        if (!may_write(folder, *names, WEIR_BAD_INPUT))
            return false;
    return true;
}

/* Users are invited to edit scripts, so the record says what each held. NULL for any other file. */
static const char *checksum_of(const char *name, const char *path)
{
    size_t bytes;
    bool is_script = g_str_has_suffix(name, ".gp") || g_str_has_suffix(name, ".pov");
    g_autofree char *text = is_script ? load_file(path, &bytes) : NULL;
    return text ? phrase("#%016" PRIx64, hash_bytes(text, bytes, 0)) : NULL;
}

/* Returns whether the file is an edited script, which gets a name of its own. */
static bool set_aside(const output_folder *folder, const char *name)
{
    const char *path = path_of(folder, name), *checksum = checksum_of(name, path), *suffix = strrchr(path, '.'), *kept;
    if (!checksum || recorded(folder, checksum))
        return false;
    int number = 0;
    do
        kept = phrase("%.*s.edited-%d%s", (int)(suffix - path), path, ++number, suffix);
    while (exists(kept));
    if (rename(path, kept) == 0)
        command_say(WEIR_NOTE, "your edit of %s is kept as %s", path, kept);
    return true;
}

/* A record may come with somebody else's results, so it is not trusted to stay inside the folder. */
static void remove_recorded(const output_folder *folder, const char *name, bool has_checksums)
{
    const char *slash = strchr(name, '/');
    const char *parent = slash ? phrase("%s/%.*s", folder->path, (int)(slash - name), name) : NULL;
    struct stat status;
    if (strstr(name, "..") || (slash && (strchr(slash + 1, '/') || lstat(parent, &status) || S_ISLNK(status.st_mode))))
        return;
    if (!has_checksums || !set_aside(folder, name))
        unlink(path_of(folder, name));
    unlink(phrase("%s/%s.part", folder->path, name));
    if (slash)
        rmdir(parent);
}

void folder_clear(const output_folder *folder)
{
    g_autofree char *record = load_file(path_of(folder, folder->record), NULL);
    bool has_checksums = record && strstr(record, "\n#");
    for (char *rest = record, *name; (name = strsep(&rest, "\n"));)
        if (*name && *name != '#')
            remove_recorded(folder, name, has_checksums);
    unlink(path_of(folder, folder->record));
}

void folder_rename(const output_folder *folder, const char *name, const char *new_name)
{
    if (!recorded(folder, name) || exists(path_of(folder, new_name)))
        return;
    g_autofree char *text = load_file(path_of(folder, folder->record), NULL);
    g_autoptr(GString) record = g_string_new(text);
    g_string_replace(record, phrase("\n%s\n", name), phrase("\n%s\n", new_name), 0);
    if (g_file_set_contents(path_of(folder, folder->record), record->str, -1, NULL))
        rename(path_of(folder, name), path_of(folder, new_name));
}

static void make_parents(const output_folder *folder, const char *name)
{
    make_folders(path_of(folder, name), &(weir_error){0}); /* a failure shows when the file is opened */
}

static bool add_to_record(const output_folder *folder, const char *name)
{
    make_parents(folder, name);
    FILE *record = fopen(path_of(folder, folder->record), "a");
    if (record)
        fprintf(record, "%s\n", name);
    return (record && fclose(record) == 0) || cannot_write(folder, folder->path);
}

bool folder_claim(const output_folder *folder)
{
    make_parents(folder, "");
    if (!lock(folder))
        return false;
    folder_clear(folder);
    return add_to_record(folder, "");
}

const char *folder_reserve(const output_folder *folder, const char *name)
{
    bool ours = may_write(folder, name, WEIR_FAILED) && add_to_record(folder, name);
    return ours ? path_of(folder, name) : NULL;
}

output_file folder_create(const output_folder *folder, const char *name)
{
    output_file file = {NULL, folder_reserve(folder, name)};
    if (file.path && !(file.stream = fopen(phrase("%s.part", file.path), "wx")))
        cannot_write(folder, file.path);
    return file;
}

bool folder_finish(const output_folder *folder, output_file file)
{
    const char *part = phrase("%s.part", file.path);
    bool whole = !ferror(file.stream);
    whole &= fclose(file.stream) == 0;
    const char *checksum = whole ? checksum_of(file.path, part) : NULL;
    if (whole && (!checksum || add_to_record(folder, checksum)) && rename(part, file.path) == 0)
        return true;
    cannot_write(folder, file.path);
    unlink(part);
    return false;
}
