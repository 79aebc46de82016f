/* A run's output folder. Every file but series.csv is made here, and nothing is removed anywhere else. */
#include "output/folder.h"

#include <dirent.h>
#include <sys/file.h>
#include <sys/mman.h>

#define PIECES_FOLDER FRAMES_FOLDER "/rank_%d"

static const char *const kind_names[FRAME_KINDS] = {"fluid", "walls", "boundary"};

/* In the order of removal: whatever vouches for a file goes before it, so that a kill leaves no false promise. */
static const char *const result_files[] = {SUMMARY_FILE, CHECKPOINT_FILE, "fluid.pvd",
                                           "walls.pvd",  "boundary.pvd",  SERIES_FILE};
enum { RESULT_FILES = sizeof result_files / sizeof *result_files };

file_name frame_name(frame_kind kind, size_t number)
{
    file_name name;
    snprintf(name.text, sizeof name.text, FRAMES_FOLDER "/%s_%05zu.vtu", kind_names[kind], number);
    return name;
}

file_name index_name(frame_kind kind, size_t number)
{
    file_name name;
    snprintf(name.text, sizeof name.text, FRAMES_FOLDER "/%s_%05zu.pvtu", kind_names[kind], number);
    return name;
}

file_name piece_name(frame_kind kind, size_t number, int rank)
{
    file_name name;
    snprintf(name.text, sizeof name.text, PIECES_FOLDER "/%s_%05zu.vtu", rank, kind_names[kind], number);
    return name;
}

file_name pieces_folder(int rank)
{
    file_name name;
    snprintf(name.text, sizeof name.text, PIECES_FOLDER, rank);
    return name;
}

/* Beside the final name, because frames/ may be a link to another disk. */
static file_name partial_name(const char *name)
{
    file_name partial;
    snprintf(partial.text, sizeof partial.text, "%.*s" PARTIAL_FILE, (int)(basename(name) - name), name);
    return partial;
}

file_name collection_name(frame_kind kind)
{
    file_name name;
    snprintf(name.text, sizeof name.text, "%s.pvd", kind_names[kind]);
    return name;
}

static bool make_with_parents(const char *path)
{
    char parent[PATH_MAX];
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
        snprintf(parent, sizeof parent, "%.*s/", (int)(slash - path), path);
        mkdir(parent, 0777); /* if this matters and fails, so does the last one */
    }
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}

bool folder_open(output_folder *folder, weir_error *error)
{
    const char *path = folder->path;
    folder->descriptor = make_with_parents(path) ? open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (folder->descriptor < 0 || faccessat(folder->descriptor, ".", W_OK, 0) != 0)
        return fail(error, WEIR_BAD_INPUT, "cannot use %s as the output folder: %m", path);
    /* Some network file systems have no locks, which is no reason to refuse a run. */
    if (flock(folder->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return fail(error, WEIR_BAD_INPUT, "another run is writing to %s; wait for it, or choose another folder", path);
    return true;
}

bool folder_visit(output_folder *folder, weir_error *error)
{
    folder->descriptor = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return folder->descriptor >= 0 ||
           fail(error, WEIR_BAD_INPUT, "cannot read %s: %m; every rank must see it", folder->path);
}

bool folder_make_room_for_pieces(const output_folder *folder, int ranks, weir_error *error)
{
    mkdirat(folder->descriptor, FRAMES_FOLDER, 0777);
    for (int rank = 0; rank < ranks; rank++)
        if (mkdirat(folder->descriptor, pieces_folder(rank).text, 0777) != 0 && errno != EEXIST)
            return file_failure(folder, pieces_folder(rank).text, error);
    return true;
}

void folder_close(output_folder *folder)
{
    if (folder->descriptor >= 0)
        close(folder->descriptor);
    folder->descriptor = -1;
}

bool folder_has(const output_folder *folder, const char *name)
{
    struct stat status;
    return fstatat(folder->descriptor, name, &status, AT_SYMLINK_NOFOLLOW) == 0;
}

/* It must not wait, should the name be a pipe's. */
static int open_to_read(const output_folder *folder, const char *name)
{
    return openat(folder->descriptor, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

mapped_file file_map(const output_folder *folder, const char *name, weir_error *error)
{
    int descriptor = open_to_read(folder, name);
    struct stat status;
    void *data = MAP_FAILED;
    if (descriptor >= 0 && fstat(descriptor, &status) == 0)
        data = status.st_size ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0) : NULL;
    if (data == MAP_FAILED)
        fail(error, WEIR_BAD_INPUT, "cannot read %s%s%s: %m", folder->path, *folder->path ? "/" : "", name);
    if (descriptor >= 0)
        close(descriptor);
    return data == MAP_FAILED ? (mapped_file){0} : (mapped_file){data, (size_t)status.st_size};
}

void file_unmap(mapped_file *file)
{
    if (file->data)
        munmap((void *)file->data, file->bytes);
}

bool folder_file_says(const output_folder *folder, const char *name, const char *text)
{
    int descriptor = open_to_read(folder, name);
    if (descriptor < 0)
        return false;
    char start[256];
    ssize_t bytes = read(descriptor, start, sizeof start);
    close(descriptor);
    return bytes > 0 && memmem(start, (size_t)bytes, text, strlen(text));
}

static DIR *open_entries(const output_folder *folder, const char *name)
{
    int descriptor = openat(folder->descriptor, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return descriptor < 0 ? NULL : fdopendir(descriptor);
}

static size_t number_in(const struct dirent *entry)
{
    return strtoul(entry->d_name + strcspn(entry->d_name, "0123456789"), NULL, 10);
}

static bool is_named(const struct dirent *entry, file_name name)
{
    return strcmp(basename(name.text), entry->d_name) == 0;
}

typedef LIST(int) rank_list;
typedef LIST(file_name) name_list;

/* The ranks that have a folder of pieces, from this run or from an earlier one. */
static rank_list list_ranks(const output_folder *folder, weir_error *error)
{
    rank_list ranks = {0};
    DIR *entries = open_entries(folder, FRAMES_FOLDER);
    if (!entries)
        return ranks;
    for (struct dirent *entry; (entry = readdir(entries));)
        if (is_named(entry, pieces_folder((int)number_in(entry))))
            list_push(ranks, (int)number_in(entry), error);
    closedir(entries);
    return ranks;
}

/* Adds a rank's pieces from number `first` on or, for a negative rank, the whole frames and the indices. */
static void add_frames(name_list *frames, const output_folder *folder, int rank, size_t first, weir_error *error)
{
    DIR *entries = open_entries(folder, rank < 0 ? FRAMES_FOLDER : pieces_folder(rank).text);
    if (!entries)
        return;
    for (struct dirent *entry; (entry = readdir(entries));) {
        size_t number = number_in(entry);
        for (frame_kind kind = 0; kind < FRAME_KINDS && number >= first; kind++) {
            if (is_named(entry, frame_name(kind, number)))
                list_push(*frames, rank < 0 ? frame_name(kind, number) : piece_name(kind, number, rank), error);
            if (rank < 0 && is_named(entry, index_name(kind, number)))
                list_push(*frames, index_name(kind, number), error);
        }
    }
    closedir(entries);
}

/* The frames from number `first` on, with each index before its pieces. Only names that weir would give count. */
static name_list list_frames(const output_folder *folder, size_t first, weir_error *error)
{
    name_list frames = {0};
    add_frames(&frames, folder, -1, first, error);
    SCOPED rank_list ranks = list_ranks(folder, error);
    FOR_ITEMS (rank, ranks)
        add_frames(&frames, folder, *rank, first, error);
    return frames;
}

bool folder_find_results(const output_folder *folder, bool *found, weir_error *error)
{
    SCOPED name_list frames = list_frames(folder, 0, error);
    const char *name = frames.count ? frames.items->text : NULL;
    for (size_t i = 0; i < RESULT_FILES; i++)
        if (folder_has(folder, result_files[i]))
            name = result_files[i];
    if (folder_has(folder, CONFIG_FILE))
        name = CONFIG_FILE;
    *found = name != NULL;
    bool ours = folder_file_says(folder, CONFIG_FILE, CONFIG_MARK) ||
                folder_file_says(folder, SERIES_FILE, "time,step,dt,particles,") ||
                (!folder_has(folder, CONFIG_FILE) && folder_file_says(folder, CHECKPOINT_FILE, CHECKPOINT_MARK));
    if (name && !ours)
        return fail(error, WEIR_BAD_INPUT,
                    "the run would replace %s/%s, which weir did not write; move it, or choose another output folder",
                    folder->path, name);
    return !has_failed(error);
}

bool folder_remove(const output_folder *folder, const char *name, weir_error *error)
{
    return unlinkat(folder->descriptor, name, 0) == 0 || errno == ENOENT ||
           fail(error, WEIR_FAILED, "cannot remove %s/%s: %m", folder->path, name);
}

/* A checkpoint's draft on several ranks has more letters after the usual name. */
static void remove_shared_drafts(const output_folder *folder)
{
    DIR *entries = open_entries(folder, ".");
    if (!entries)
        return;
    for (struct dirent *entry; (entry = readdir(entries));)
        if (strncmp(entry->d_name, PARTIAL_FILE ".", strlen(PARTIAL_FILE ".")) == 0)
            unlinkat(folder->descriptor, entry->d_name, 0);
    closedir(entries);
}

bool folder_remove_frames(const output_folder *folder, size_t first, weir_error *error)
{
    SCOPED name_list frames = list_frames(folder, first, error);
    FOR_ITEMS (name, frames)
        if (!folder_remove(folder, name->text, error))
            return false;
    SCOPED rank_list ranks = list_ranks(folder, error);
    FOR_ITEMS (rank, ranks) { /* a folder that still holds something stays */
        unlinkat(folder->descriptor, partial_name(piece_name(FRAME_FLUID, 0, *rank).text).text, 0);
        unlinkat(folder->descriptor, pieces_folder(*rank).text, AT_REMOVEDIR);
    }
    remove_shared_drafts(folder);
    return !has_failed(error) && folder_remove(folder, PARTIAL_FILE, error) &&
           folder_remove(folder, FRAMES_FOLDER "/" PARTIAL_FILE, error);
}

bool folder_remove_results(const output_folder *folder, weir_error *error)
{
    for (size_t i = 0; i < RESULT_FILES; i++)
        if (!folder_remove(folder, result_files[i], error))
            return false;
    return folder_remove_frames(folder, 0, error);
}

bool folder_flush(const output_folder *folder, const char *name, weir_error *error)
{
    int descriptor = open_to_read(folder, name);
    if (descriptor < 0)
        return errno == ENOENT || file_failure(folder, name, error);
    bool flushed = fsync(descriptor) == 0 || errno == EINVAL || file_failure(folder, name, error);
    close(descriptor);
    return flushed;
}

bool file_failure(const output_folder *folder, const char *name, weir_error *error)
{
    return fail(error, WEIR_FAILED, "cannot write %s%s%s: %m", folder->path, *folder->path ? "/" : "", name);
}

FILE *file_begin(const output_folder *folder, const char *name, weir_error *error)
{
    if (strchr(name, '/'))
        mkdirat(folder->descriptor, FRAMES_FOLDER, 0777);
    unlinkat(folder->descriptor, partial_name(name).text, 0);
    int descriptor = openat(folder->descriptor, partial_name(name).text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!file) {
        file_failure(folder, name, error);
        if (descriptor >= 0)
            close(descriptor);
    }
    return file;
}

bool file_commit(const output_folder *folder, const char *name, FILE *file, weir_error *error)
{
    bool whole = !ferror(file);
    if (fclose(file) == 0 && whole &&
        renameat(folder->descriptor, partial_name(name).text, folder->descriptor, name) == 0)
        return true;
    file_failure(folder, name, error);
    unlinkat(folder->descriptor, partial_name(name).text, 0);
    return false;
}

void file_abandon(const output_folder *folder, const char *name, FILE *file)
{
    fclose(file);
    unlinkat(folder->descriptor, partial_name(name).text, 0);
}
